package corrections_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func analyze(s record.Session, events []record.Event) *explain.Analyzer {
	a := explain.NewAnalyzer(s, func(explain.FrameStats) {})
	for _, e := range events {
		a.Add(e)
	}
	return a
}

func walk(m testmatch.Mishap) testmatch.Walk {
	return testmatch.Walk{Mishap: m, Inputs: 430, Scale: 1, Delay: 4}
}

func TestEachCauseOfACorrectionIsNamed(t *testing.T) {
	for mishap, want := range map[testmatch.Mishap]struct {
		cause explain.Cause
		field string
		fault bool
	}{
		testmatch.Lost:      {explain.InputLost, "", true},
		testmatch.Repeated:  {explain.InputRepeated, "", true},
		testmatch.CoarseYaw: {explain.Controls, "yaw", true},
		testmatch.Slippery:  {explain.Movement, "traction", true},
		testmatch.BadReplay: {explain.Reconcile, "", true},
		testmatch.Knockback: {explain.Pushed, "", false},
		testmatch.Respawn:   {explain.Teleport, "", false},
		testmatch.Bump:      {explain.Contact, "", false},
	} {
		for i, scale := range []float64{1, 0.01, 100} {
			t.Run(fmt.Sprint(mishap, " at scale ", scale), func(t *testing.T) {
				w := walk(mishap)
				w.Scale, w.Delay = scale, 2+5*i
				a := analyze(w.Session(), w.Events())
				all := a.Corrections()
				for n, c := range all {
					began := record.Opt[int64]{}
					if want.cause != explain.Reconcile {
						began = record.Some(int64(testmatch.MishapEvery * (n + 1)))
					}
					if c.Cause != want.cause || c.Field != want.field || c.Fault() != want.fault || c.Began != began {
						t.Errorf("want %+v from %v, got %+v:\n%s", want, began, c.Row(), c.Account())
					}
				}
				stats := a.Stats()
				if tally := stats.Total.Corrections; len(all) < 10 || tally.Count != len(all) || tally.Causes[want.cause] != len(all) {
					t.Fatalf("%d corrections, tallied as %+v", len(all), tally)
				}
				switch found := stats.Findings; {
				case !want.fault && len(found) > 0:
					t.Errorf("a healthy game is blamed: %s", found[0].Summary)
				case want.fault && (len(found) != 1 || found[0].Kind != string(want.cause) || *found[0].Disputes != len(all) || !strings.Contains(found[0].Text, want.field)):
					t.Errorf("the findings are %+v", found)
				}
			})
		}
	}
}

func TestASoundWalkHasNothingToReport(t *testing.T) {
	w := walk(testmatch.NoMishap)
	a := analyze(w.Session(), w.Events())
	if stats := a.Stats(); len(a.Corrections())+len(stats.Findings) > 0 || stats.Total.Corrections == nil || a.Coverage().WhyNoCorrections() != "" {
		t.Errorf("%d corrections, and %+v", len(a.Corrections()), stats)
	}
}

func TestARecordingThatWouldHideCorrectionsSaysSo(t *testing.T) {
	w := walk(testmatch.NoMishap)
	ofAShot := w.Session()
	ofAShot.Clip = record.Some(record.Clip{To: time.Minute, Client: record.Int(1), Shot: record.Int(1)})
	if why := analyze(ofAShot, w.Events()).Coverage().WhyNoCorrections(); !strings.Contains(why, "nothing to check") {
		t.Errorf("the clip of a shot: %q", why)
	}
	stopped := slices.DeleteFunc(w.Events(), func(e record.Event) bool {
		custom, _ := e.(record.Custom)
		move, _ := custom.Move()
		return e.Time() > time.Second && (move.Side == "client" || e.Type() == "frame")
	})
	if why := analyze(w.Session(), stopped).Coverage().WhyNoCorrections(); !strings.Contains(why, "stops") {
		t.Errorf("a client that stops: %q", why)
	}
}

func TestACorrectionsAccountStartsAtTheLastAgreement(t *testing.T) {
	w := walk(testmatch.Slippery)
	a := analyze(w.Session(), w.Events())
	c := a.Corrections()[1]
	if len(c.Inputs) != 2 || c.Inputs[0].Number != 79 || c.Inputs[0].Apart > 1e-9 || !c.Inputs[1].Parted || c.Inputs[1].Apart < 0.039 {
		t.Errorf("%+v", c.Inputs)
	}
	if account := c.Account(); !strings.Contains(account, "traction: 1 against 0.5  <- they part here") || !strings.Contains(account, "moved by 0.04 m") {
		t.Error(account)
	}
	if rate := a.Stats().Total.Corrections.PerMinute; rate < 83 || rate > 85 { // 10 in 429 ticks
		t.Errorf("%v a minute", rate)
	}
}

func TestAFindingSaysWhereOnlyIfThatIsOnePlace(t *testing.T) {
	w := walk(testmatch.Slippery)
	w.Inputs = 3000
	events := w.Events()
	if text := analyze(w.Session(), events).Stats().Findings[0].Text; strings.Contains(text, "all within") {
		t.Error(text)
	}
	events = slices.DeleteFunc(events, func(e record.Event) bool { return e.Type() == "correction" && e.Time() > 3*time.Second })
	if text := analyze(w.Session(), events).Stats().Findings[0].Text; !strings.Contains(text, "in 4 corrections") || !strings.Contains(text, "all within") {
		t.Error(text)
	}
}

func TestMissingMovesAreNoEvidence(t *testing.T) {
	w := walk(testmatch.Lost)
	for says, gone := range map[string]func(record.Move) bool{
		"Neither side":         func(record.Move) bool { return true },
		"The client writes no": func(m record.Move) bool { return m.Side == "client" },
		"merge it":             func(m record.Move) bool { return m.Side == "server" },
		"The server's move":    func(m record.Move) bool { return m.Side == "server" && m.Input > 10 },
		"The client's move":    func(m record.Move) bool { return m.Side == "client" && m.Input > 10 },
	} {
		a := analyze(w.Session(), slices.DeleteFunc(w.Events(), func(e record.Event) bool {
			custom, _ := e.(record.Custom)
			move, ok := custom.Move()
			return ok && gone(move)
		}))
		for _, c := range a.Corrections() {
			if c.Cause != explain.NoEvidence || !strings.Contains(c.Explanation, says) {
				t.Errorf("want %q: %s", says, c.Account())
			}
		}
		if len(a.Corrections()) != 10 || len(a.Stats().Findings) > 0 {
			t.Errorf("%s: %d corrections, and the findings %+v", says, len(a.Corrections()), a.Stats().Findings)
		}
	}
}

func TestReconcileIsNotBlamedForStepsThatCannotBeCompared(t *testing.T) {
	w := walk(testmatch.Slippery)
	for name, gone := range map[string]func(record.Move) bool{
		"the client's move": func(m record.Move) bool { return m.Side == "client" && m.Input < 40 },
		"the server's move": func(m record.Move) bool { return m.Side == "server" && m.Input < 40 },
	} {
		w.Inputs = 60
		session := w.Session()
		session.Clip = record.Some(record.Clip{To: time.Minute})
		a := analyze(session, slices.DeleteFunc(w.Events(), func(e record.Event) bool {
			custom, _ := e.(record.Custom)
			move, ok := custom.Move()
			return ok && gone(move)
		}))
		if c := a.Corrections()[0]; c.Cause != explain.NoEvidence || !strings.Contains(c.Explanation, "cannot be compared") {
			t.Errorf("without %s before: %s", name, c.Account())
		}
	}
}

func TestInputsThatWrapAreNeverGuessedAt(t *testing.T) {
	for mishap, cause := range map[testmatch.Mishap]explain.Cause{testmatch.Slippery: explain.Movement, testmatch.Lost: explain.InputLost, testmatch.CoarseYaw: explain.Controls} {
		for _, wrap := range []int{41, 64, 80, 81, 128, 256} {
			w := walk(mishap)
			w.Wrap = wrap
			named := 0
			for _, c := range analyze(w.Session(), w.Events()).Corrections() {
				if c.Cause == cause {
					named++
				} else if c.Cause != explain.NoEvidence {
					t.Errorf("%s, modulo %d: %s", mishap, wrap, c.Account())
				}
			}
			if wrap > 100 && named < 7 {
				t.Errorf("%s, modulo %d: only %d are named", mishap, wrap, named)
			}
		}
	}
}

func TestEventsThatAGapSwallowedAreNotLostInputs(t *testing.T) {
	w := walk(testmatch.Knockback)
	from, to := 1200*time.Millisecond, 1420*time.Millisecond // the second push is in there
	var events []record.Event
	for _, e := range w.Events() {
		if e.Time() < from || e.Time() > to {
			events = append(events, e)
		} else if events[len(events)-1].Type() != "gap" {
			events = append(events, record.Gap{T: from, End: to})
		}
	}
	if c := analyze(w.Session(), events).Corrections()[1]; c.Cause != explain.NoEvidence || !strings.Contains(c.Explanation, "events were lost") {
		t.Error(c.Account())
	}
}

func TestAPushOnTheNextMoveExplainsOneCorrection(t *testing.T) {
	pushed := steps{client: []float64{0, 1, 2, 3, 9, 10}, server: []float64{0, 1, 2, 8, 9, 10}, change: func(m *record.Move) {
		if m.Side == "server" && m.Input == 4 {
			m.Outside = "rocket"
		}
	}}
	pushed.corrections = map[int]record.Correction{4: {Input: 3, From: geom.Vec{X: 3}, To: geom.Vec{X: 8}}}
	if first := pushed.last(); first.Cause != explain.Pushed {
		t.Error(first.Account())
	}
	pushed.corrections[6] = record.Correction{Input: 5, From: geom.Vec{X: 10}, To: geom.Vec{X: 11}}
	if second := pushed.last(); second.Cause != explain.Reconcile {
		t.Error(second.Account())
	}
}

func TestMemoryDoesNotGrowWithTheMoves(t *testing.T) {
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	a, before := explain.NewAnalyzer(record.Session{TickRate: 60}, nil), heap()
	for input := range int64(50_000) {
		for _, side := range []string{"client", "server"} {
			a.Add(record.Move{T: time.Duration(input) * time.Second / 60, Client: record.Int(1), Side: side, Input: input}.Event())
		}
	}
	if grown := heap() - before; grown > 2<<20 {
		t.Errorf("100,000 moves hold %d bytes", grown)
	}
	runtime.KeepAlive(a)
}

// steps is a walk along x, written out: each side's position after the inputs 1, 2 and so on.
type steps struct {
	client, server []float64
	corrections    map[int]record.Correction // by the last input predicted before each
	change         func(*record.Move)
	others         []record.Entity
	tolerance      float64
}

func (s steps) last() *explain.Correction {
	one := record.Int(1)
	rows := append([]record.Entity{{ID: one, Radius: 1, Predicted: true}}, s.others...)
	events := []record.Event{record.Tick{Entities: rows}, record.Tick{Tick: 60, Entities: rows}, record.Frame{Client: one, Entities: rows}}
	write := func(side string, i int, x float64) {
		move := record.Move{Client: one, Side: side, Input: int64(i + 1), Pos: geom.Vec{X: x}, Life: record.Some[int64](1)}
		if s.change != nil {
			s.change(&move)
		}
		if !math.IsNaN(x) {
			events = append(events, move.Event())
		}
	}
	for i, x := range s.server {
		write("server", i, x)
	}
	for i, x := range s.client {
		write("client", i, x)
		if c, ok := s.corrections[i+1]; ok {
			c.Client = one
			events = append(events, c.Event())
		}
	}
	session := record.Session{TickRate: 60}.With(record.SessionDetails{Tolerance: record.Some(s.tolerance)})
	all := analyze(session, events).Corrections()
	return all[len(all)-1]
}

func TestTheFinerRulesOfACorrection(t *testing.T) {
	type corrections = map[int]record.Correction
	at := func(input int64, from, to float64) record.Correction {
		return record.Correction{Input: input, From: geom.Vec{X: from}, To: geom.Vec{X: to}}
	}
	slip := steps{client: []float64{0, 1, 2}, server: []float64{0, 1, 2.01}, corrections: corrections{3: at(3, 2, 2.01)}}
	with := func(change func(*steps)) steps {
		changed := slip
		change(&changed)
		return changed
	}
	controls := func(client, server string) steps {
		return with(func(s *steps) {
			s.change = func(m *record.Move) {
				m.Controls = record.Extra(map[string]string{"client": client, "server": server}[m.Side])
			}
		})
	}
	respawn := func(to float64) steps {
		return steps{client: []float64{0, 1, 2}, server: []float64{0, 1, 2.5, 50}, corrections: corrections{3: at(3, 2, to)}, change: func(m *record.Move) {
			m.Life.Value += m.Input / 4
		}}
	}
	for name, c := range map[string]struct {
		steps
		cause explain.Cause
		began int64
		fault bool
	}{
		"a hundredth of the hitbox":   {slip, explain.Movement, 3, true},
		"within the tolerance":        {with(func(s *steps) { s.tolerance = 0.1 }), explain.Movement, 3, false},
		"beside a pillar":             {with(func(s *steps) { s.others = []record.Entity{{ID: record.Int(2), Pos: geom.Vec{X: 4}, Radius: 1}} }), explain.Movement, 3, true},
		"a float32 on one side":       {controls(`{"yaw":0.1,"at":[1.0, 2]}`, `{"yaw":0.10000000149,"at":[1,2]}`), explain.Movement, 3, true},
		"one button of many":          {controls(`{"keys":16777216}`, `{"keys":16777217}`), explain.Controls, 2, true},
		"a respawn that has come":     {respawn(50), explain.Teleport, 0, false},
		"a respawn that is yet to be": {respawn(2.5), explain.Movement, 3, true},
		"a lost input that stood still": {
			steps{client: []float64{0, 1, 1, 2}, server: []float64{0, 1, math.NaN(), 2}, corrections: corrections{4: at(4, 2, 3)}}, explain.Reconcile, 0, true,
		},
		"a step from before the last correction is weaker": {
			steps{client: []float64{0, 1, 2, 3}, server: []float64{0, 0.5, 1, 1.5}, corrections: corrections{3: at(2, 2, 1.5), 4: at(4, 3, 1.5)}}, explain.Movement, 4, true,
		},
		"a bad replay spoils the next steps": {
			steps{client: []float64{0, 1, 2, 2}, server: []float64{0, 1, 2, 3}, corrections: corrections{3: at(2, 2, 1.5), 4: at(4, 2, 3)}}, explain.Reconcile, 0, true,
		},
		"but not one that starts alike": {
			steps{client: []float64{0, 1, 2, 2.5}, server: []float64{0, 1, 2, 3}, corrections: corrections{3: at(3, 1.5, 2), 4: at(4, 2.5, 3)}}, explain.Movement, 4, true,
		},
	} {
		if got := c.last(); got.Cause != c.cause || got.Began.Value != c.began || got.Fault() != c.fault {
			t.Errorf("%s: %+v\n%s", name, got.Row(), got.Account())
		}
	}
}
