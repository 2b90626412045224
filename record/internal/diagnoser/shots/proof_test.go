package shots_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// summary is like "ray/offset shown +history", or "history likely ?ray" where ray is a rival.
func summary(s *explain.Shot) string {
	text := strings.TrimSpace(strings.TrimSuffix(fmt.Sprint(s.Cause, "/", s.Detail), "/") + " " + string(s.Proof))
	for _, also := range s.Also.All() {
		text += " +" + string(also)
	}
	for _, rival := range s.Rivals.All() {
		text += " ?" + string(rival)
	}
	return text
}

func (s *stage) ownRay() { s.testFrom(0) }

func (s *stage) neverRewind() {
	s.session.MaxRewindTicks = record.Some(0.0)
	s.verdict.RewindTick, s.verdict.Rewound = record.Opt[float64]{}, s.truth(112)
}

// moving gives target 1 a place at each tick.
func (s *stage) moving(place func(tick float64) geom.Vec) {
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[0].Pos = place(tick)
		return rows
	})
}

// drawEarlier adds the frames of the last half second, with target 1 moved by something.
func (s *stage) drawEarlier(off func(tick float64) geom.Vec) {
	for tick := 70.0; tick < 100; tick += 5 {
		frame := record.Frame{T: tickTime(tick + 9), Client: record.Int(1), RenderTick: tick, Entities: s.truth(tick)}
		frame.Entities[0].Pos = frame.Entities[0].Pos.Add(off(tick))
		s.insert("snapshot", frame)
	}
	s.frame.Entities[0].Pos = s.frame.Entities[0].Pos.Add(off(100))
}

// sendSnapshots adds those of the last half second, each with the rows from one on.
func (s *stage) sendSnapshots(firstRow int) {
	for tick := 100.0; tick >= 84; tick -= 4 {
		s.insert("snapshot", record.Snapshot{T: tickTime(tick + 3), Client: record.Int(1), Tick: int64(tick), Entities: s.truth(tick)[firstRow:]})
	}
}

// runningShooter has the server fire from where the player is three ticks after the input. The client had them off by some way at that input.
func (s *stage) runningShooter(mispredicted float64) {
	s.withShooter()
	s.change(func(tick float64, rows []record.Entity) []record.Entity {
		rows[3].Pos = s.at(-3*(tick-109)-mispredicted, 0)
		return rows
	})
	s.frame.Entities[3].Pos, s.frame.Entities[3].Predicted = geom.Vec{}, true
	s.verdict.Rewound[3] = s.truth(112)[3]
	s.testFrom(-9 - mispredicted)
	move := record.Move{T: tickTime(109), Client: record.Int(1), Side: "client", Input: 5}
	s.insert("shot", move.Event())
	move.Side, move.Pos = "server", s.at(-mispredicted, 0)
	s.insert("verdict", move.Event())
}

// knife has a reach of 290, and the server refuses it. Target 1 goes away at some speed.
func (s *stage) knife(speed float64) {
	s.moving(func(tick float64) geom.Vec { return s.at(0, 300+speed*(tick-100)) })
	s.shot.Range = s.length(290)
	s.verdict.Outcome, s.verdict.Reason = record.Refused, "reach"
}

// pillar makes target 1 an upright capsule, which the ray passes at some distance beside and above its centre.
func (s *stage) pillar(beside, above float64) {
	s.change(func(_ float64, rows []record.Entity) []record.Entity {
		rows[0].Pos, rows[0].Capsule = geom.Vec{X: beside, Y: 300, Z: -above}.Scale(s.unit), geom.Vec{Z: 30 * s.unit}
		return rows
	})
	s.ownRay()
	s.judgeHit(1)
}

func (s *stage) withEffects(client, server record.Extra) {
	s.judgeHit(1)
	s.shot, s.verdict = s.shot.With(record.ShotDetails{Effect: client}), s.verdict.With(record.VerdictDetails{Effect: server})
}

// countLives has the server's target in life 3, and the client's in another.
func (s *stage) countLives(onClient int64) {
	s.change(func(_ float64, rows []record.Entity) []record.Entity {
		rows[0].Life = record.Some[int64](3)
		return rows
	})
	s.frame.Entities[0].Life.Value = onClient
}

// Each case stands beside its healthy twin, or a harmless difference that looks like it.
var proofCases = map[string]struct {
	plant      func(*stage)
	want, says string
}{
	"one difference":                {func(s *stage) { s.rewindTo(102) }, "rewind_time shown", "<- the cause"},
	"with a harmless hair of aim":   {func(s *stage) { s.rewindTo(102); s.testFrom(-0.05) }, "rewind_time shown", ""},
	"two that are both needed":      {func(s *stage) { s.rewindTo(100.5); s.testFrom(-1) }, "rewind_time shown +ray", "not have been disputed without ray"},
	"two that would each do":        {func(s *stage) { s.rewindTo(102); s.testFrom(-6) }, "rewind_time likely ?ray", "may instead be ray"},
	"a small one that would do too": {func(s *stage) { s.rewindTo(110); s.testFrom(-4) }, "rewind_time likely ?ray", "It may be that"},
	"no poses tested":               {func(s *stage) { s.rewindTo(102); s.verdict.Rewound = nil }, "rewind_time likely ?history", `write "rewound"`},
	"an old frame":                  {func(s *stage) { s.rewindTo(102); s.frame.T -= time.Second / 2 }, "rewind_time likely ?client_view", "record the frame"},
	"a contradiction":               {(*stage).ownRay, "hit_test shown", ""},
	"a contradiction with no ray":   {func(*stage) {}, "hit_test likely ?ray", `"origin" and "aim"`},

	"no rewind": {(*stage).neverRewind, "no_rewind shown", "must lead it by 60"},
	"no rewind, at a target that stands": {func(s *stage) {
		s.moving(func(float64) geom.Vec { return s.at(17, 300) })
		s.neverRewind()
		s.judgeHit(1)
	}, "agreed shown", "!rewinding to"},
	"no rewind, whatever the claim": {func(s *stage) { s.neverRewind(); s.shot.RenderTick = 0 }, "no_rewind shown", "!limit"},
	"a rewind that is left out":     {func(s *stage) { s.rewindTo(112) }, "rewind_time shown", "did not rewind"},

	"a limit from the verdict":     {func(s *stage) { s.session.MaxRewindTicks.Value = 8; s.rewindTo(104) }, "clamped shown", ""},
	"a limit from the newest tick": {func(s *stage) { s.session.MaxRewindTicks.Value = 8; s.rewindTo(103) }, "clamped shown", ""},
	"a tick that is at no limit":   {func(s *stage) { s.session.MaxRewindTicks.Value = 8; s.rewindTo(102) }, "rewind_time shown", ""},

	"another claim was obeyed": {func(s *stage) { s.rewindTo(103); s.verdict.RenderTick = record.Some(103.0) }, "shot_stamp/sent likely", "either side"},
	"the claim arrived whole":  {func(s *stage) { s.rewindTo(103); s.verdict.RenderTick = record.Some(100.0) }, "rewind_time shown", ""},

	"one axis is the present": {func(s *stage) {
		s.moving(func(tick float64) geom.Vec { return s.at(17+5*(tick-100), 300+4*(tick-100)) })
		s.verdict.Rewound[0].Pos.X = s.truth(111)[0].Pos.X
	}, "history/axis shown", "some axes"},
	"both axes are late": {func(s *stage) {
		s.moving(func(tick float64) geom.Vec { return s.at(17+5*(tick-100), 300+4*(tick-100)) })
		s.verdict.Rewound = s.truth(103)
	}, "history shown", ""},

	"a hit on the present": {func(s *stage) {
		s.moving(func(tick float64) geom.Vec { return s.at(60-5*(tick-100), 300) })
		s.judgeHit(1)
	}, "hit_test/present shown", "tested the present"},
	"a hit on neither": {func(s *stage) {
		s.moving(func(tick float64) geom.Vec { return s.at(60+5*(tick-100), 300) })
		s.ownRay()
		s.judgeHit(1)
	}, "hit_test shown", ""},
	"out of reach by now":   {func(s *stage) { s.knife(5) }, "rule/present likely", "out of reach in the present"},
	"still within reach":    {func(s *stage) { s.knife(0) }, "rule shown", ""},
	"the rim of a cylinder": {func(s *stage) { s.pillar(18, 48) }, "hit_test likely ?hitbox", "cylinder"},
	"above a cylinder":      {func(s *stage) { s.pillar(0, 52) }, "hit_test shown", ""},
	"beside a cylinder":     {func(s *stage) { s.pillar(22, 0) }, "hit_test shown", ""},

	"drawn at an offset": {func(s *stage) {
		s.drawEarlier(func(float64) geom.Vec { return geom.Vec{Z: 15 * s.unit} })
		s.judgeHit(1)
	}, "client_view/offset likely", "Either side"},
	"drawn off by ever more": {func(s *stage) {
		s.drawEarlier(func(tick float64) geom.Vec { return geom.Vec{Z: (tick - 70) / 2 * s.unit} })
		s.judgeHit(1)
	}, "client_view shown", ""},
	"drawn late": {func(s *stage) {
		s.drawEarlier(func(float64) geom.Vec { return s.at(-45, 0) })
		s.judgeHit(1)
	}, "client_view shown", "9.0 ticks behind"},

	"never sent":         {func(s *stage) { s.sendSnapshots(1); s.frame.Entities = s.frame.Entities[1:]; s.judgeHit(1) }, "target_state/not_sent shown", ""},
	"sent and not drawn": {func(s *stage) { s.sendSnapshots(0); s.frame.Entities = s.frame.Entities[1:]; s.judgeHit(1) }, "target_state shown", ""},

	"fired at another moment": {func(s *stage) { s.runningShooter(0) }, "ray/shooter_time shown", ""},
	"mispredicted":            {func(s *stage) { s.runningShooter(30) }, "ray/shooter shown", ""},

	"mispredicted, and drawn smoothed": {func(s *stage) {
		s.runningShooter(90)
		s.frame.Entities[3].Pos = s.at(0, -60)
	}, "ray/shooter shown", ""},

	"another effect":            {func(s *stage) { s.withEffects(`{"damage":30,"backstab":true}`, `{"damage":30,"backstab":false}`) }, "effect shown", "backstab is true on the client"},
	"the same effect":           {func(s *stage) { s.withEffects(`{"damage":30}`, `{"damage":30.0}`) }, "agreed shown", ""},
	"an effect that is rounded": {func(s *stage) { s.withEffects(`{"damage":30.04}`, `{"damage":30}`) }, "agreed shown", ""},
	"a key that one side lacks": {func(s *stage) { s.withEffects(`{"damage":30}`, `{"armour":5}`) }, "agreed shown", ""},

	"held fire":        {func(s *stage) { s.without("shot"); s.ownRay(); s.judgeHit(1) }, "unpredicted shown", "would have done the same (derived)"},
	"the server alone": {func(s *stage) { s.without("shot", "frame", "snapshot"); s.ownRay(); s.judgeHit(1) }, "no_evidence", "merge"},

	"a client that counts no lives": {func(s *stage) { s.countLives(0); s.rewindTo(102) }, "rewind_time shown", ""},
	"a client that draws an old life": {func(s *stage) {
		s.moving(func(float64) geom.Vec { return s.at(200, 300) })
		s.countLives(2)
		s.frame.Entities[0].Pos = s.at(0, 300)
	}, "teleport shown", "lives 2 and 3"},
}

func TestACauseMustAccountForItsEffect(t *testing.T) {
	for name, c := range proofCases {
		for _, unit := range []float64{1, 0.015} {
			s := newStage(unit)
			c.plant(s)
			got := s.diagnose()
			account := strings.Join(strings.Fields(got.Account()), " ")
			words, banned := strings.CutPrefix(c.says, "!")
			if summary(got) != c.want || unit == 1 && strings.Contains(account, words) == banned {
				t.Errorf("%s, at scale %g: got %q, want %q and %q\n%s", name, unit, summary(got), c.want, c.says, got.Account())
			}
			if isLikely := got.Proof == incident.Likely; isLikely != (got.Next != "") || isLikely != strings.HasPrefix(got.Headline(), "It may be") {
				t.Errorf("%s: the words do not match the proof:\n%s", name, got.Account())
			}
			checkSums(t, got)
		}
	}
}

// inMillis turns a stage into a game that stamps milliseconds, and records a state at every third step.
func (s *stage) inMillis() {
	ms := func(tick float64) float64 { return math.Round(tick * 1000 / 60) }
	s.session.TickRate, s.session.MaxRewindTicks.Value = 1000, ms(s.session.MaxRewindTicks.Value)
	s.frame.RenderTick, s.shot.RenderTick = ms(100), ms(100)
	s.verdict.Tick, s.verdict.RewindTick.Value = int64(ms(112)), ms(s.verdict.RewindTick.Value)
	s.edit = func(events []record.Event) (kept []record.Event) {
		for _, e := range events {
			if tick, isTick := e.(record.Tick); isTick && tick.Tick%3 == 0 {
				tick.Tick = int64(ms(float64(tick.Tick)))
				kept = append(kept, tick)
			} else if !isTick && e.Type() != "snapshot" {
				kept = append(kept, e)
			}
		}
		return kept
	}
}

func TestAGameWithoutTicksIsToldOfMilliseconds(t *testing.T) {
	for want, plant := range map[string]func(*stage){
		"agreed shown":      func(s *stage) { s.judgeHit(1) },
		"rewind_time shown": func(s *stage) { s.rewindTo(103) },
		"clamped shown":     func(s *stage) { s.session.MaxRewindTicks.Value = 9; s.rewindTo(103) },
		"rounding shown": func(s *stage) { // a millisecond flips a graze
			s.moving(func(tick float64) geom.Vec { return s.at(19.9+5*(tick-100), 300) })
			s.rewindTo(100.05)
			s.ownRay()
		},
		"no_rewind shown": func(s *stage) { // it holds the last position that it received
			s.neverRewind()
			s.verdict.Rewound = s.truth(111)
		},
	} {
		s := newStage(1)
		plant(s)
		s.inMillis()
		got := s.diagnose()
		if summary(got) != want || strings.Contains(got.Account(), "tick") {
			t.Errorf("want %s, and no ticks:\n%s", want, got.Account())
		}
		if (&explain.Finding{Client: got.Client, Kind: string(explain.History)}).Covers(got.Incident()) {
			t.Errorf("the history is blamed:\n%s", got.Account())
		}
	}
}

// bounce adds a second leg to the server's shot, and to the client's if it predicts that. The first ends at a wall, short of target 1.
func (s *stage) bounce(predicted bool, outcome record.Outcome) {
	first, second := record.Some[int64](0), record.Some[int64](1)
	shot, verdict := s.shot.With(record.ShotDetails{Leg: second}), s.verdict.With(record.VerdictDetails{Leg: second, Range: s.length(200)})
	shot.Origin, shot.Aim = s.at(0, 200), s.at(0, 201)
	verdict.Origin, verdict.Aim, verdict.Outcome = record.Some(shot.Origin), record.Some(shot.Aim), outcome
	if outcome == record.Hit {
		verdict.Target = record.Int(1)
	} else {
		verdict.RewindTick, verdict.Rewound = record.Some(103.0), s.truth(103)
	}
	s.shot = s.shot.With(record.ShotDetails{Leg: first, Wall: s.length(200)})
	s.verdict = s.verdict.With(record.VerdictDetails{Leg: first})
	s.edit = func(events []record.Event) []record.Event {
		after := func(kind string) int {
			return 1 + slices.IndexFunc(events, func(e record.Event) bool { return e.Type() == kind })
		}
		if outcome != "" {
			events = slices.Insert(events, after("verdict"), record.Event(verdict))
		}
		if predicted {
			events = slices.Insert(events, after("shot"), record.Event(shot))
		}
		return events
	}
}

func TestABeamIsOneRow(t *testing.T) {
	for name, c := range map[string]struct {
		predicted bool
		outcome   record.Outcome
		want      string
		leg       int64
		disputed  bool
	}{
		"both sides hit":           {true, record.Hit, "agreed shown", 1, false},
		"the second leg is late":   {true, record.Miss, "rewind_time shown", 1, true},
		"only the server's hits":   {false, record.Hit, "unpredicted shown", 1, false},
		"only the server's misses": {false, record.Miss, "agreed shown", 0, false},
		"the server has no bounce": {true, "", "unexplained", 0, true},
	} {
		s := newStage(1)
		s.bounce(c.predicted, c.outcome)
		all := s.diagnoseAll()
		got := all[0]
		if len(all) != 1 || summary(got) != c.want || got.Leg != record.Some(c.leg) || got.Disputed.Value != c.disputed || len(got.Legs) != 2 {
			t.Errorf("%s: %d rows, of which the first is\n%s", name, len(all), got.Account())
		}
		if (got.Verdict == record.Hit) != (c.outcome == record.Hit) {
			t.Errorf("%s: the verdict is %s", name, got.Verdict)
		}
	}
}

func TestALegThatDidNotDecideStillContradictsItself(t *testing.T) {
	s := newStage(1)
	s.bounce(false, record.Hit)
	s.verdict.Rewound = slices.Clone(s.verdict.Rewound)
	s.verdict.Rewound[1].Pos = s.at(0, 100)
	if got := s.diagnose(); got.Consistent != record.Some(false) || !strings.Contains(got.Explanation, "leg 0 contradicts") {
		t.Error(got.Account())
	}
}

func TestAnotherWeaponUnderOneNumber(t *testing.T) {
	// These are the server's names for three shots of the client's rifle. The last is the one looked at.
	for names, want := range map[[3]string]string{
		{"rifle", "rifle", "rifle"}:       "agreed shown",
		{"rifle", "rifle", "pistol"}:      "ray/weapon shown",
		{"W_RIFLE", "W_RIFLE", "W_RIFLE"}: "agreed shown",
	} {
		s := newStage(1)
		s.judgeHit(1)
		var pulls []record.Event
		for i, name := range names {
			shot, verdict := s.shot.With(record.ShotDetails{Weapon: "rifle"}), s.verdict.With(record.VerdictDetails{Weapon: name})
			shot.Shot, verdict.Shot = record.Int(i), record.Int(i)
			pulls = append(pulls, shot, verdict)
		}
		s.without("shot", "verdict")
		events := slices.Concat(s.events(), pulls)
		slices.SortStableFunc(events, func(a, b record.Event) int { return cmp.Compare(a.Time(), b.Time()) })
		if got := analyze(s.session, events).Shots()[2]; summary(got) != want {
			t.Errorf("%q: want %s:\n%s", names, want, got.Account())
		}
	}
}

func TestWhatIfKnowsEveryKindOfLimit(t *testing.T) {
	for name, c := range map[string]struct {
		plant func(*stage)
		needs float64
	}{
		"from the verdict":     {func(s *stage) { s.session.MaxRewindTicks.Value = 8; s.rewindTo(104) }, 12},
		"from the newest tick": {func(s *stage) { s.session.MaxRewindTicks.Value = 8; s.rewindTo(103) }, 11},
		"none at all":          {(*stage).neverRewind, 12},
	} {
		s := newStage(1)
		c.plant(s)
		for limit, settled := range map[float64]int{c.needs: 1, c.needs - 1: 0} {
			got := must(explain.WhatIf(testmatch.Read(s.session, s.events()), explain.Policy{MaxRewindTicks: record.Some(limit)}))
			if got.Settled != settled || got.Limit(1) != record.Some(c.needs) {
				t.Errorf("%s: a limit of %g settles %d, and %v is said to be needed", name, limit, got.Settled, got.Limit(1))
			}
		}
	}
}

func TestALaunchAHairApartIsNeverBlamed(t *testing.T) {
	for seed := range *matches {
		for cause, server := range map[explain.Cause]ballistics{"": {}, explain.CatchUp: {Later: 12}, explain.Flight: {Gravity: 0.003}} {
			server.Muzzle = 0.001 * float64(1+seed%8)
			r := firingRange(ballistics{}, server)
			r.Seed = seed
			a := analyze(r.Session(), r.Events())
			var kinds []explain.Cause
			for _, f := range a.Stats().Findings {
				kinds = append(kinds, explain.Cause(f.Kind))
			}
			if !slices.Equal(kinds, slices.DeleteFunc([]explain.Cause{cause}, func(c explain.Cause) bool { return c == "" })) {
				t.Errorf("seed %d: the findings are %v, want %q", seed, kinds, cause)
			}
			for _, s := range onlyDisputed(a.Shots()) {
				if cause != "" && s.Cause != cause {
					t.Errorf("seed %d: want %s:\n%s", seed, cause, s.Account())
				}
			}
		}
	}
}

func TestASecondSmallerFaultOfAFlightIsFoundToo(t *testing.T) {
	for seed := range *matches {
		r := firingRange(ballistics{Blast: 0.3}, ballistics{Later: 12, Blast: 0.25, Muzzle: 0.002})
		r.Seed, r.Lifetime = seed, 21
		found := analyze(r.Session(), r.Events()).Stats().Findings
		if len(found) != 2 || found[0].Kind != string(explain.CatchUp) || found[1].Kind != string(explain.Blast) {
			t.Errorf("seed %d: %+v", seed, found)
		}
	}
}

// editVerdicts changes each of a match's.
func editVerdicts(events []record.Event, change func(*record.Verdict, *record.VerdictDetails)) []record.Event {
	for i, e := range events {
		if v, ok := e.(record.Verdict); ok {
			details := v.Details()
			change(&v, &details)
			v.Extra = ""
			events[i] = v.With(details)
		}
	}
	return events
}

func TestABlastIsComparedWithoutTheServersPath(t *testing.T) {
	for blast, wanted := range map[float64]int{1: 0, 0.1: 1} {
		r := firingRange(ballistics{Blast: 1}, ballistics{Blast: blast})
		r.Lifetime = 20
		a := analyze(r.Session(), editVerdicts(r.Events(), func(_ *record.Verdict, d *record.VerdictDetails) { d.Path = nil }))
		disputed := onlyDisputed(a.Shots())
		for _, s := range disputed {
			if summary(s) != "blast likely ?flight" {
				t.Error(s.Account())
			}
		}
		if found := a.Stats().Findings; len(found) != wanted || len(disputed) < 3*wanted {
			t.Errorf("with a blast of %g: %d disputes, and %+v", blast, len(disputed), found)
		}
	}
}

func TestAMissInsideTheBlastPointsAtCover(t *testing.T) {
	r := firingRange(ballistics{Blast: 4}, ballistics{Blast: 4})
	r.Lifetime = 18
	shielded := editVerdicts(r.Events(), func(v *record.Verdict, d *record.VerdictDetails) {
		v.Outcome, v.Target, d.Hits = record.Miss, record.ID{}, nil
	})
	disputed := onlyDisputed(analyze(r.Session(), shielded).Shots())
	for _, s := range disputed {
		if summary(s) != "blast likely ?blocked" || !strings.Contains(s.Headline(), "did no harm, although the blast reached the target") {
			t.Error(s.Account())
		}
	}
	if len(disputed) < 3 {
		t.Errorf("only %d disputes", len(disputed))
	}
}

func TestAClientsTimeMayStepBackALittleDuringAFlight(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{Later: 12})
	for back, want := range map[float64]explain.Cause{2: explain.CatchUp, 9: explain.NoEvidence} {
		events := r.Events()
		for i, e := range events {
			if custom, ok := e.(record.Custom); ok {
				impact, _ := custom.Impact()
				impact.Path[5].Tick = impact.Path[4].Tick - back
				events[i] = impact.Event()
			}
		}
		if s := onlyDisputed(analyze(r.Session(), events).Shots())[0]; s.Cause != want {
			t.Errorf("want %s:\n%s", want, s.Account())
		}
	}
}

func TestTwoVerdictsAreDisputedOnlyIfTheyDiffer(t *testing.T) {
	for second, disputed := range map[record.Outcome]bool{record.Hit: false, record.Miss: true} {
		s := newStage(1)
		s.judgeHit(1)
		again := s.verdict
		if again.Outcome = second; second == record.Miss {
			again.Target = record.ID{}
		}
		s.edit = func(events []record.Event) []record.Event {
			return slices.Insert(events, slices.IndexFunc(events, func(e record.Event) bool { return e.Time() > again.T }), record.Event(again))
		}
		if got := s.diagnose(); got.Cause != explain.Duplicate || got.Disputed != record.Some(disputed) {
			t.Error(got.Account())
		}
	}
}

func TestWhatKeepsShotsFromBeingCompared(t *testing.T) {
	for want, c := range map[string]struct {
		plant            func(*stage)
		unjudged, unseen int
	}{
		"":                                      {func(*stage) {}, 0, 0},
		"has no shots of a player":              {func(s *stage) { s.without("shot", "verdict") }, 0, 0},
		"merge it with the server's":            {func(s *stage) { s.without("tick", "verdict") }, 1, 0},
		"has no verdicts":                       {func(s *stage) { s.without("verdict") }, 0, 0},
		"merge it with theirs":                  {func(s *stage) { s.without("shot", "frame", "snapshot") }, 0, 0},
		"rays that the client does not predict": {func(s *stage) { s.without("shot") }, 0, 0},
		"1 of 1 shots, no frame with hitboxes":  {func(s *stage) { s.without("frame") }, 0, 1},
		"their client's recording had stopped":  {func(s *stage) { s.without("shot", "snapshot"); s.frame.T = -time.Minute }, 0, 1},
	} {
		s := newStage(1)
		c.plant(s)
		got := analyze(s.session, s.events()).Coverage()
		if !strings.Contains(got.Missing, want) || want == "" && got.Missing != "" || got.Unjudged != c.unjudged || got.Unseen != c.unseen {
			t.Errorf("want %q, got %+v", want, got)
		}
	}
}
