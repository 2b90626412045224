package corrections

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
)

// moment is what is special about one input of a player of size 40.
type moment struct {
	gap                               float64
	otherState, otherControls, pushed bool
	afterSnapshot, afterCorrection    bool
}

// stand gives 10 seconds of inputs, at 50 a second, each applied 100 ms after it was predicted. It returns the findings.
func stand(at func(input int) moment) string {
	m := match.NewFeed(record.Session{TickRate: 50}).Match
	c := &match.Client{Snapshots: make([]match.Snapshot, 1), WritesCorrections: true}
	s := survey{figure: figure{size: 40, slack: 0.04}}
	for input := range 501 {
		now := at(input)
		p := pair{predicted: &match.Move{AfterSnapshot: now.afterSnapshot, AfterCorrection: now.afterCorrection}, applied: new(match.Move)}
		p.predicted.T, p.applied.T, p.applied.Pos = timeOf(1000+input), timeOf(1005+input), geom.Vec{X: now.gap}
		state := []values.Difference{rounded}
		if now.otherState {
			state = append(state, jumpButton)
		}
		s.pairs++
		s.standing.add(&s, m, c, &p, state, now.otherControls, now.pushed)
	}
	var texts []string
	for _, f := range s.standing.findings(m, c) {
		texts = append(texts, fmt.Sprint(f.Kind, " ", f.Proof, " from ", f.From-timeOf(1005), ": ", f.Text))
	}
	return strings.Join(texts, "\n")
}

type standingCase struct {
	at   func(input int) moment
	says []string // or nil for no finding
}

func checkStanding(t *testing.T, cases map[string]standingCase) {
	t.Helper()
	for name, c := range cases {
		got := stand(c.at)
		if c.says == nil && got != "" {
			t.Errorf("%s: want no finding, got: %s", name, got)
		}
		for _, words := range c.says {
			if !strings.Contains(got, words) {
				t.Errorf("%s: want %q, got: %s", name, words, got)
			}
		}
	}
}

func TestAStateThatKeepsDiffering(t *testing.T) {
	checkStanding(t, map[string]standingCase{
		"only by rounding":          {func(int) moment { return moment{} }, nil},
		"always":                    {func(int) moment { return moment{otherState: true} }, []string{"state shown from 0s", "501 of 501"}},
		"for a quarter of the time": {func(n int) moment { return moment{otherState: n >= 375} }, []string{"from 7.5s", "126 of 501"}},
		"for less":                  {func(n int) moment { return moment{otherState: n >= 376} }, nil},
		"briefly, six times":        {func(n int) moment { return moment{otherState: n%90 < 2} }, []string{"12 of 501"}},
		"briefly, five times":       {func(n int) moment { return moment{otherState: n%110 < 2} }, nil},
		"at six single inputs":      {func(n int) moment { return moment{otherState: n%90 == 0} }, nil},
		"just after each push":      {func(n int) moment { return moment{otherState: n%60 > 20, pushed: n%60 == 20} }, nil},
		"long after a push":         {func(n int) moment { return moment{otherState: n > 100, pushed: n == 100} }, []string{"from 3.02s", "350 of 451"}},
		"with other controls":       {func(n int) moment { return moment{otherState: n%60 > 20, otherControls: n%60 == 21} }, nil},
		"just after other controls": {func(n int) moment { return moment{otherState: n%60 > 20, otherControls: n%60 == 20} }, nil},
		"while the sides are apart": {func(int) moment { return moment{otherState: true, gap: 1} }, nil},
	})
}

func TestAGapThatNoCorrectionCloses(t *testing.T) {
	// apart has the sides some way apart from input 100 to another, while snapshots come.
	apart := func(gap float64, until int) func(int) moment {
		return func(n int) moment {
			if n < 100 || n > until {
				return moment{afterSnapshot: true}
			}
			return moment{gap: gap, afterSnapshot: true}
		}
	}
	but := func(change func(int, *moment)) func(int) moment {
		return func(n int) moment {
			m := apart(12, 500)(n)
			change(n, &m)
			return m
		}
	}
	checkStanding(t, map[string]standingCase{
		"to the end":                     {apart(12, 500), []string{"unreconciled shown from 2s", "typically 12", "for 8.0 of 10 s"}},
		"too small to see":               {apart(9, 500), nil},
		"for a second and a round trip":  {apart(12, 160), []string{"for 1.2 of 10 s"}},
		"for less":                       {apart(12, 159), nil},
		"the sides never agreed":         {but(func(_ int, m *moment) { m.gap = 12 }), nil},
		"corrections keep coming":        {but(func(n int, m *moment) { m.afterCorrection = n%50 == 0 }), nil},
		"three snapshots come":           {but(func(n int, m *moment) { m.afterSnapshot = n%150 == 0 }), []string{"unreconciled"}},
		"only two do":                    {but(func(n int, m *moment) { m.afterSnapshot = n%200 == 0 }), nil},
		"snapshots pull it back quietly": {but(func(n int, m *moment) { m.gap *= float64(1 + n%50) }), nil},
	})
}
