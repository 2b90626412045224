package recordtest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// spy is a test that keeps its failures.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }
func (s *spy) Fatal(args ...any)                 { s.Fatalf("%s", fmt.Sprint(args...)) }
func (s *spy) Fatalf(format string, args ...any) {
	s.Errorf(format, args...)
	runtime.Goexit()
}

// always is a judge with one answer, which checks that it is asked at the right tick.
type always struct {
	outcome record.Outcome
	tick    int64
}

func (a *always) Tick(t record.Tick) { a.tick = t.Tick }

func (a *always) Judge(record.Shot) record.Verdict {
	if a.tick != 2 {
		return record.Verdict{Outcome: record.Refused}
	}
	return record.Verdict{Outcome: a.outcome}
}

const (
	session = `{"type":"session","version":1,"tick_rate":60}` + "\n"
	trace   = session + `{"type":"tick","t":0,"tick":1,"entities":[]}
{"type":"frame","t":0,"client":"al","render_tick":1,"entities":[{"id":1,"pos":[5,0],"radius":1}]}
{"type":"shot","t":0,"client":"al","shot":1,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"verdict","t":1,"client":"al","shot":1,"tick":2,"verdict":"miss","rewound":[]}
{"type":"tick","t":1,"tick":2,"entities":[]}
`
)

// byPellet is a judge that hits a part with each pellet, or for "" misses.
type byPellet []string

func (byPellet) Tick(record.Tick) {}

func (parts byPellet) Judge(s record.Shot) record.Verdict {
	part := parts[s.Details().Pellet.Value]
	if part == "" {
		return record.Verdict{Outcome: record.Miss}
	}
	return record.Verdict{Outcome: record.Hit, Target: record.Int(7)}.With(record.VerdictDetails{Part: part})
}

const (
	bot     = `{"type":"verdict","t":0,"client":2,"shot":1,"tick":1,"verdict":"hit","bot":true}` + "\n"
	pellets = session + `{"type":"tick","t":0,"tick":1,"entities":[]}
{"type":"shot","t":0,"client":1,"shot":1,"pellet":0,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"shot","t":0,"client":1,"shot":1,"pellet":1,"origin":[0,0],"aim":[1,1],"render_tick":1}
{"type":"verdict","t":0,"client":1,"shot":1,"pellet":0,"tick":1,"verdict":"miss"}
{"type":"verdict","t":0,"client":1,"shot":1,"pellet":1,"tick":1,"verdict":"hit","target":7,"part":"head"}
` + bot
)

// byAim is a judge that hits with the shots that are aimed along x.
type byAim struct{}

func (byAim) Tick(record.Tick) {}

func (byAim) Judge(s record.Shot) record.Verdict {
	if s.Aim.X > 0 {
		return record.Verdict{Outcome: record.Hit}
	}
	return record.Verdict{Outcome: record.Miss}
}

// twins are two shots with one number, both fired before either is judged.
const twins = session + `{"type":"tick","t":0,"tick":1,"entities":[]}
{"type":"shot","t":0,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"shot","t":0,"client":1,"shot":1,"origin":[0,0],"aim":[0,1],"render_tick":1}
{"type":"verdict","t":0,"client":1,"shot":1,"tick":1,"verdict":"hit"}
{"type":"verdict","t":0,"client":1,"shot":1,"tick":1,"verdict":"miss"}
`

const slipped = session + `{"type":"move","t":0,"client":1,"side":"client","input":1,"pos":[0,0]}
{"type":"move","t":0,"client":1,"side":"client","input":2,"pos":[1,0]}
{"type":"move","t":0,"client":1,"side":"server","input":1,"pos":[0,0]}
{"type":"move","t":0,"client":1,"side":"server","input":2,"pos":[4,0]}
{"type":"correction","t":0,"client":1,"input":2,"from":[1,0],"to":[4,0]}
`

var pushed = strings.Replace(slipped, `"pos":[4,0]`, `"pos":[4,0],"outside":"blast"`, 1)

// bounced is a beam whose second leg hits, and whose third only the server has.
const bounced = session + `{"type":"tick","t":0,"tick":1,"entities":[{"id":7,"pos":[5,5],"radius":1}]}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":7,"pos":[5,5],"radius":1}]}
{"type":"shot","t":0,"client":1,"shot":1,"leg":0,"origin":[0,0],"aim":[1,0],"range":5,"render_tick":1}
{"type":"shot","t":0,"client":1,"shot":1,"leg":1,"origin":[5,0],"aim":[5,1],"render_tick":1}
{"type":"verdict","t":0,"client":1,"shot":1,"leg":0,"tick":1,"verdict":"miss"}
{"type":"verdict","t":0,"client":1,"shot":1,"leg":1,"tick":1,"verdict":"hit","target":7}
{"type":"verdict","t":0,"client":1,"shot":1,"leg":2,"tick":1,"verdict":"miss","origin":[5,9],"aim":[6,9],"render_tick":1}
`

// byLeg is a judge that hits with each leg that is true. It panics if it is asked about a further one.
type byLeg []bool

func (byLeg) Tick(record.Tick) {}

func (hits byLeg) Judge(s record.Shot) record.Verdict {
	if hits[s.Details().Leg.Value] {
		return record.Verdict{Outcome: record.Hit, Target: record.Int(7)}
	}
	return record.Verdict{Outcome: record.Miss}
}

func gap(end float64) string { return fmt.Sprintf(`{"type":"gap","t":0,"end":%g}`+"\n", end) }

const lastTick = `{"type":"tick","t":1,"tick":61,"entities":[]}` + "\n"

func byDesign(text, name string) string {
	return strings.Replace(text, `"version":1`, `"version":1,"by_design":["`+name+`"]`, 1)
}

func TestAssertionsFailWhenTheyShould(t *testing.T) {
	for name, c := range map[string]struct {
		text   string
		assert func(*Recording)
		want   string
	}{
		"as recorded":                 {trace, func(r *Recording) { r.Verdict("al", 1, record.Miss).Cause("al", 1, explain.TargetState) }, ""},
		"the same judge":              {trace, func(r *Recording) { r.Rejudged(&always{outcome: record.Miss}).SameVerdicts() }, ""},
		"a fixed judge":               {trace, func(r *Recording) { r.Rejudged(&always{outcome: record.Hit}).NoDisputes() }, ""},
		"a changed judge":             {trace, func(r *Recording) { r.Rejudged(&always{outcome: record.Hit}).SameVerdicts() }, "was miss, and is now hit"},
		"another part":                {pellets, func(r *Recording) { r.Verdict(1, 1, record.Hit).Part(1, 1, "head").Part(1, 1, "leg") }, "want a hit in the leg"},
		"the same pellets":            {pellets, func(r *Recording) { r.Rejudged(byPellet{"", "head"}).SameVerdicts() }, ""},
		"a changed pellet":            {pellets, func(r *Recording) { r.Rejudged(byPellet{"", "leg"}).SameVerdicts() }, "shot 1.1: was hit on 7 (head), and is now hit on 7 (leg)"},
		"twins":                       {twins, func(r *Recording) { r.Rejudged(byAim{}).SameVerdicts() }, ""},
		"the same legs":               {bounced, func(r *Recording) { r.Rejudged(byLeg{false, true}).SameVerdicts().NoDisputes() }, ""},
		"a changed leg":               {bounced, func(r *Recording) { r.Rejudged(byLeg{false, false}).SameVerdicts() }, "was hit on 7, and is now miss"},
		"a chosen dispute":            {byDesign(trace, "target_state"), func(r *Recording) { r.NoDisputes() }, ""},
		"another choice":              {byDesign(trace, "ray"), func(r *Recording) { r.NoDisputes() }, "disputed, by target_state"},
		"a chosen correction":         {byDesign(slipped, "movement"), func(r *Recording) { r.MaxCorrections(0).MaxCorrection(0) }, ""},
		"too few frames for glitches": {trace, func(r *Recording) { r.MaxGlitches(0) }, "MaxGlitches could check only 0% of the time"},
		"only bots":                   {session + bot, func(r *Recording) { r.NoDisputes() }, "none could be disputed"},
		"a dispute":                   {trace, func(r *Recording) { r.NoDisputes() }, "disputed, by target_state"},
		"another verdict":             {trace, func(r *Recording) { r.Verdict("al", 1, record.Hit) }, "the verdict is miss, want hit"},
		"another cause":               {trace, func(r *Recording) { r.Cause("al", 1, explain.Agreed) }, "want agreed"},
		"no such shot":                {trace, func(r *Recording) { r.Shot("al", 2) }, "has no shot 2"},
		"no shots":                    {session, func(r *Recording) { r.NoDisputes() }, "none could be disputed"},
		"no verdicts":                 {session, func(r *Recording) { r.SameVerdicts() }, "no verdict to compare"},
		"nothing golden":              {session, func(r *Recording) { r.Golden() }, "no shots to compare"},
		"the server stops": {trace + strings.ReplaceAll(trace[strings.Index(trace, `{"type":"frame"`):strings.Index(trace, `{"type":"verdict"`)], `"t":0`, `"t":9`),
			func(r *Recording) { r.Rejudged(&always{outcome: record.Hit}).NoDisputes() }, "for 1 of 2 shots, the server's recording had stopped"},
		"a short gap":             {twins + gap(0.05) + lastTick, func(r *Recording) { r.SameVerdicts() }, ""},
		"a long gap":              {twins + gap(0.5) + lastTick, func(r *Recording) { r.SameVerdicts() }, "SameVerdicts could check only 2 of 2 shots, and 50% of the time"},
		"an allowed gap":          {twins + gap(0.5) + lastTick, func(r *Recording) { r.MinChecked(0.5).Rejudged(byAim{}).SameVerdicts() }, ""},
		"a gap hides disputes":    {bounced + gap(0.5) + lastTick, func(r *Recording) { r.NoDisputes() }, "NoDisputes could check only"},
		"a gap hides corrections": {pushed + gap(9), func(r *Recording) { r.MaxCorrections(0) }, "MaxCorrections could check only 0% of the time"},
		"a push is no fault": {pushed, func(r *Recording) {
			r.MaxCorrections(0).MaxCorrection(0).CorrectionCause(1, 2, explain.Pushed).NoCorrection(explain.Movement)
		}, ""},
		"within the limits":      {slipped, func(r *Recording) { r.MaxCorrections(1).MaxCorrection(3) }, ""},
		"too many corrections":   {slipped, func(r *Recording) { r.MaxCorrections(0) }, "want at most 0"},
		"too large a correction": {slipped, func(r *Recording) { r.MaxCorrection(2.9) }, "larger than 2.9"},
		"a forbidden cause":      {slipped, func(r *Recording) { r.NoCorrection(explain.Movement) }, "the cause is movement"},
		"a correction's cause":   {slipped, func(r *Recording) { r.CorrectionCause(1, 2, explain.Pushed) }, "want pushed"},
		"no such correction":     {slipped, func(r *Recording) { r.CorrectionCause(1, 3, explain.Pushed) }, "no correction at input 3"},
		"no prediction":          {trace, func(r *Recording) { r.MaxCorrections(9) }, "nothing to check"},
		"only a projectile":      {strings.Replace(trace, `"type":"shot",`, `"type":"shot","projectile":true,`, 1), func(r *Recording) { r.Rejudged(&always{outcome: record.Hit}).SameVerdicts() }, "no verdict to compare"},
		"no golden file":         {trace, func(r *Recording) { r.Golden() }, "-update writes it"},
		"a damaged file":         {trace + `{"type":"ti`, func(*Recording) {}, "cut short"},
		"a foreign file":         {"hello", func(*Recording) {}, "not a recording"},
		"a changed golden": {trace, func(r *Recording) {
			_ = flag.Set("update", "true") // the assertion fails without it
			r.Golden()
			_ = flag.Set("update", "false")
			r.Golden().Rejudged(&always{outcome: record.Hit}).Golden()
		}, "the explanations have changed"},
	} {
		path := filepath.Join(t.TempDir(), "shot.jsonl")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		s, done := &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			c.assert(Open(s, path))
		}()
		if <-done; !strings.Contains(s.said, c.want) || (s.said == "") != (c.want == "") {
			t.Errorf("%s: it said %q, want %q", name, s.said, c.want)
		}
	}
}

func TestEachLooksInSubfolders(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{"a.jsonl": {Data: []byte(trace)}, "bugs/b.jsonl": {Data: []byte(trace)}, "other.jsonl": {Data: []byte(`{"a":1}`)}}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	var names []string
	Each(t, dir, func(t *testing.T, _ *Recording) {
		names = append(names, strings.TrimPrefix(t.Name(), "TestEachLooksInSubfolders/"))
	})
	if got := strings.Join(names, " "); got != "a.jsonl bugs/b.jsonl" {
		t.Errorf("it ran %s", got)
	}
}
