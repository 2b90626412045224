package corrections

import (
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// findIn gives a finder some corrections of a player who has so many in all.
func findIn(total int, corrections []*Correction) *finder {
	p := &player{Client: new(match.Client), survey: &survey{corrections: total}}
	p.Applied.High = geom.Vec{X: 400}
	pass := &diagnoser.Pass{Match: match.NewFeed(record.Session{TickRate: 50}).Match}
	f := &finder{run: &run{Pass: pass, players: map[record.ID]*player{{}: p}}, causes: map[causeOf]*recurring{}}
	for _, c := range corrections {
		f.Add(c.Incident())
	}
	return f
}

func times(n int, all ...fact) []*Correction { return slices.Repeat([]*Correction{weigh(all...)}, n) }

func TestWhichCorrectionsMakeAFinding(t *testing.T) {
	blamed := func(n int, key fact) []*Correction { return times(n, partsCleanly, key, found(`{"jump":5,"yaw":5}`)) }
	stepAt := func(x float64) []*Correction {
		return times(2, parts(parting{clean: true, where: geom.Vec{X: x}}), lonePartings, usually(100))
	}
	for name, c := range map[string]struct {
		corrections []*Correction
		total       int
		says        string // the end of the text, or nothing for no finding
	}{
		"three that are shown":       {times(3, reaching(InputLost, 100)), 900, "never applied an input in 3 corrections of typically 100.0"},
		"two":                        {times(2, reaching(InputLost, 100)), 2, ""},
		"pushes":                     {times(9, reaching(Pushed, 100)), 9, ""},
		"eight that are likely":      {times(8), 80, "agreed on every input in 8 corrections of typically 100.0"},
		"seven":                      {times(7), 7, ""},
		"eight among many others":    {times(8), 81, ""},
		"eight that were recorded":   {times(8, reaching(InputRepeated, 40)), 900, "an input twice in 8 corrections of typically 100.0"},
		"late inputs":                {times(3, late(jumpButton)), 3, "came late, in 3 corrections of typically 100.0"},
		"snapshots":                  {times(3, reaching(Snapshot, 100)), 3, "than the server did in 3 corrections of typically 100.0"},
		"the commonest key is named": {slices.Concat(blamed(1, control(turned, 5)), blamed(2, control(jumpButton, 5))), 3, "jump differs (such as 0 against the client's 1) in 3 corrections of typically 100.0"},
		"steps in one place":         {slices.Concat(stepAt(0), stepAt(180)), 4, "a step) in 4 corrections of typically 100.0, all within 90.0 of (90, 0)"},
		"steps all over":             {slices.Concat(stepAt(0), stepAt(220)), 4, "a step) in 4 corrections of typically 100.0"},
	} {
		text := ""
		for _, f := range findIn(c.total, c.corrections).Findings() {
			text += f.Text
		}
		if !strings.HasSuffix(text, c.says) || (text == "") != (c.says == "") {
			t.Errorf("%s: got %q, want %q", name, text, c.says)
		}
	}
}

func TestTheExampleIsTheMiddleOneOfThoseThatAreShown(t *testing.T) {
	var all []*Correction
	for _, jump := range []float64{300, 30, 10, 400, 20} { // a reach of 100 is too little to show the large ones
		all = append(all, weigh(reaching(InputLost, 100), func(e *evidence, _ *record.Survey) { e.To.X = jump }))
	}
	f := findIn(5, all).Findings()[0]
	if f.Example.Size.Value != 20 {
		t.Errorf("the example is a jump of %v", f.Example.Size.Value)
	}
	if want := 1 + 0.6 + 0.2 + 1 + 0.4; f.Harm < want-1e-9 || f.Harm > want+1e-9 {
		t.Errorf("the harm is %v, want each jump as a share of the player, and at most 1", f.Harm)
	}
}

func TestAFinderKeepsAnEvenSample(t *testing.T) {
	r := findIn(0, times(3*maxSamples, reaching(InputLost, 100))).causes[causeOf{cause: InputLost}]
	if r.count != 3*maxSamples || len(r.sample) != 3*maxSamples/4 {
		t.Errorf("%d of %d are kept, want every fourth", len(r.sample), r.count)
	}
}
