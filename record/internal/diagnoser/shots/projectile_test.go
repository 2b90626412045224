package shots_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

type ballistics = testmatch.Ballistics

func firingRange(client, server ballistics) testmatch.Range {
	return testmatch.Range{Shots: 24, Targets: 3, Scale: 1, Delay: 12, Flight: 20, Lifetime: 40, Client: client, Server: server}
}

func onlyDisputed(shots []*explain.Shot) []*explain.Shot {
	return slices.DeleteFunc(slices.Clone(shots), func(s *explain.Shot) bool { return !s.Disputed.Value })
}

func TestEachFaultOfAFlightIsNamedAndItsTwinIsNot(t *testing.T) {
	grenade := ballistics{Gravity: 0.003, Blast: 1}
	for name, c := range map[string]struct {
		client, server ballistics
		lifetime       int
		cause          explain.Cause
		detail         explain.Detail
		says           string
	}{
		"no catch-up":   {ballistics{}, ballistics{Later: 12}, 40, explain.CatchUp, "", "12.0 ticks (200 ms) later"},
		"other gravity": {ballistics{Gravity: 0.003}, ballistics{Gravity: 0.006}, 40, explain.Flight, "", "the flights parted after"},
		"other speed":   {ballistics{}, ballistics{Faster: 0.5}, 40, explain.Flight, "", "150% of the client's speed"},
		"other muzzle":  {ballistics{}, ballistics{Muzzle: 0.4}, 40, explain.Ray, "", "launched"},
		"small blast":   {grenade, ballistics{Gravity: 0.003, Blast: 0.1}, 20, explain.Blast, "", "on screen but"},
		"points only":   {ballistics{}, ballistics{PointsOnly: true}, 40, explain.HitTest, explain.Tunnelled, "between two points"},
	} {
		for seed, scale := range []float64{1, 0.01, 100, 39.37} {
			t.Run(fmt.Sprint(name, " at scale ", scale), func(t *testing.T) {
				r := firingRange(c.client, c.server)
				r.Seed, r.Scale, r.Lifetime = uint64(seed), scale, c.lifetime
				a := analyze(r.Session(), r.Events())
				disputed, found := onlyDisputed(a.Shots()), a.Stats().Findings
				disputed = slices.DeleteFunc(disputed, func(s *explain.Shot) bool {
					return c.cause == explain.HitTest && s.Cause == c.cause && s.Seen.Margin > -0.003*scale // a graze is no contradiction
				})
				for _, s := range disputed {
					if s.Cause != c.cause || s.Detail != c.detail || !strings.Contains(s.Explanation, c.says) {
						t.Errorf("want %s %s and %q:\n%s", c.cause, c.detail, c.says, s.Account())
					}
				}
				if len(disputed) < 3 || len(found) != 1 || found[0].Kind != string(c.cause) || *found[0].Disputes != len(disputed) {
					t.Errorf("%d disputes, and the findings %+v", len(disputed), found)
				}

				r.Server = r.Client
				a = analyze(r.Session(), r.Events())
				for _, s := range a.Shots() {
					if s.Cause != explain.Agreed || s.Consistent != record.Some(true) {
						t.Errorf("the healthy twin has:\n%s", s.Account())
					}
				}
				if found := a.Stats().Findings; len(found) > 0 || len(a.Shots()) != r.Shots {
					t.Errorf("the healthy twin has %d shots, and the findings %+v", len(a.Shots()), found)
				}
			})
		}
	}
}

func TestTheStepsOfAFlightAddUpAndMarkTheCause(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{Later: 12})
	for _, s := range onlyDisputed(analyze(r.Session(), r.Events()).Shots()) {
		margin := s.Seen.Margin
		for _, step := range s.Steps {
			if margin += step.Change; step.Cause == explain.CatchUp && step.Note != "12.0 ticks ahead" {
				t.Errorf("the step says %q", step.Note)
			}
		}
		if math.Abs(margin-s.Tested.Margin) > 1e-9 || s.Tested.Hit() != (s.Verdict == record.Hit) || !strings.Contains(s.Account(), "ahead  <- the cause") {
			t.Errorf("the steps end at %v, and the test at %v:\n%s", margin, s.Tested.Margin, s.Account())
		}
	}
}

func TestARocketMayOutliveTheTruth(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{Later: 12})
	r.Lifetime = 1500
	disputed := onlyDisputed(analyze(r.Session(), r.Events()).Shots())
	for _, s := range disputed {
		if s.Cause != explain.CatchUp || !strings.Contains(s.Explanation, "which puts it") {
			t.Error(s.Account())
		}
	}
	robbed := func(s *explain.Shot) bool { return s.Verdict == record.Miss }
	if !slices.ContainsFunc(disputed, robbed) || len(slices.DeleteFunc(disputed, robbed)) == 0 {
		t.Error("the match does not have a long flight on each side")
	}
}

func TestAProjectileWithOneEnd(t *testing.T) {
	r := firingRange(ballistics{Silent: true}, ballistics{Later: 12})
	a := analyze(r.Session(), r.Events())
	for _, s := range a.Shots() {
		if s.Cause != explain.Unpredicted || s.Disputed != record.Some(false) || !strings.Contains(s.Explanation, "12.0 ticks (200 ms) later") {
			t.Error(s.Account())
		}
	}
	if c := a.Coverage(); c.Compared != 0 || !strings.Contains(c.Missing, "does not predict") || len(a.Stats().Findings) > 0 {
		t.Errorf("unpredicted shots count as checked, or are blamed: %+v", c)
	}

	for silent, want := range map[bool]explain.Cause{false: explain.Unanswered, true: explain.NoEvidence} {
		r = firingRange(ballistics{Silent: silent}, ballistics{Silent: true})
		if s := analyze(r.Session(), r.Events()).Shots()[0]; s.Cause != want {
			t.Errorf("want %s: %s", want, s.Account())
		}
	}
}

func TestProjectilesInTheAirAtTheEndAreNoFault(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{})
	r.Delay = 2
	events := r.Events()
	for cut := 150; cut < 400; cut += 7 {
		a := analyze(r.Session(), events[:cut])
		for _, s := range a.Shots() {
			if s.Cause != explain.Agreed && s.Cause != explain.NoEvidence {
				t.Errorf("cut after %d events: %s", cut, s.Account())
			}
		}
		if c := a.Coverage(); c.Unjudged+c.Unseen > 0 {
			t.Errorf("cut after %d events: %+v", cut, c)
		}
	}
}

func TestAMissingImpactIsNotTakenForAnUnpredictedProjectile(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{})
	events := slices.DeleteFunc(r.Events(), func(e record.Event) bool {
		custom, _ := e.(record.Custom)
		impact, _ := custom.Impact()
		return impact.Shot == record.Int(1)
	})
	if s := analyze(r.Session(), events).Shots()[0]; s.Cause != explain.NoEvidence || s.Disputed.Set || !strings.Contains(s.Explanation, `no "impact"`) {
		t.Error(s.Account())
	}
}

func TestABrokenPathIsNoEvidence(t *testing.T) {
	at := func(tick, z float64) record.Waypoint { return record.Waypoint{Tick: tick, Pos: geom.Vec{Z: z}} }
	r := firingRange(ballistics{}, ballistics{Later: 12})
	for says, path := range map[string][]record.Waypoint{
		"is missing":    nil,
		"is empty":      {},
		"go back":       {at(40, 0), at(62, 1), at(41, 2)},
		"not finite":    {at(40, 0), at(41, math.NaN())},
		"too far apart": {at(40, 0), at(1e12, 1)},
	} {
		for _, side := range []string{"impact", "verdict"} {
			events := r.Events()
			for i, event := range events {
				if v, ok := event.(record.Verdict); ok && side == "verdict" {
					details := v.Details()
					details.Path, v.Extra = path, ""
					events[i] = v.With(details)
				} else if e, ok := event.(record.Custom); ok && side == "impact" {
					impact, _ := e.Impact()
					impact.Path = path
					events[i] = impact.Event()
				}
			}
			a := analyze(r.Session(), events)
			disputed := onlyDisputed(a.Shots())
			for _, s := range disputed {
				if s.Cause != explain.NoEvidence || !strings.Contains(s.Explanation, says) || !strings.Contains(s.Explanation, side) {
					t.Errorf("the %s's path %s: %s", side, says, s.Account())
				}
			}
			if len(disputed) == 0 || len(a.Stats().Findings) > 0 {
				t.Errorf("the %s's path %s: %d disputes, and the findings %+v", side, says, len(disputed), a.Stats().Findings)
			}
		}
	}
}

// throw is one straight flight along x at a target that stands at x = 10. Each side's path has only its launch and its end.
type throw struct {
	seenTo, testedTo     float64
	seen, tested         record.Outcome
	blast                float64
	seenPart, testedPart string
	drawn, rewound       []record.Entity
}

var bystander = record.Entity{ID: record.Int(2), Pos: geom.Vec{X: 10}, Radius: 1}

func (c throw) shot() *explain.Shot {
	one := record.Int(1)
	path := func(to float64) []record.Waypoint {
		return []record.Waypoint{{Tick: 10}, {Tick: 10 + math.Ceil(to), Pos: geom.Vec{X: to}}}
	}
	hits := func(outcome record.Outcome, part string) []record.Struck {
		return map[record.Outcome][]record.Struck{record.Hit: {{Target: bystander.ID, Part: part}}}[outcome]
	}
	var events []record.Event
	for tick := range 60 {
		events = append(events, record.Tick{T: time.Duration(tick), Tick: int64(tick), Entities: c.rewound})
	}
	events = append(events,
		record.Frame{T: 100, Client: one, RenderTick: 10, Entities: []record.Entity{bystander}},
		record.Shot{T: 100, Client: one, Shot: one, Shooter: one, Aim: geom.Vec{X: 1}, RenderTick: 10}.With(record.ShotDetails{Projectile: true}),
		record.Verdict{T: 200, Client: one, Shot: one, Tick: 50, Outcome: c.tested, Rewound: c.rewound}.
			With(record.VerdictDetails{Hits: hits(c.tested, c.testedPart), Path: path(c.testedTo), Blast: c.blast}),
		record.Frame{T: 300, Client: one, RenderTick: 10 + c.seenTo, Entities: c.drawn},
		record.Impact{T: 300, Client: one, Shot: one, Outcome: c.seen, Hits: hits(c.seen, c.seenPart), Path: path(c.seenTo), Blast: c.blast}.Event())
	return analyze(record.Session{TickRate: 60}, events).Shots()[0]
}

func TestWhatEndsAFlightOnOneSide(t *testing.T) {
	alone, dead := []record.Entity{bystander}, bystander
	dead.Ignored = true
	withDoor := []record.Entity{bystander, {ID: record.Int(3), Pos: geom.Vec{X: 5}, Radius: 1, Blocks: true}}
	for name, c := range map[string]struct {
		throw
		cause      explain.Cause
		detail     explain.Detail
		consistent bool
	}{
		"a door":           {throw{seenTo: 9, testedTo: 4, seen: record.Hit, tested: record.Miss, drawn: alone, rewound: withDoor}, explain.Blocked, "", true},
		"a wall":           {throw{seenTo: 9, testedTo: 4, seen: record.Hit, tested: record.Miss, drawn: alone, rewound: alone}, explain.Blocked, "", true},
		"already dead":     {throw{seenTo: 9, testedTo: 20, seen: record.Hit, tested: record.Miss, drawn: alone, rewound: []record.Entity{dead}}, explain.TargetState, "", true},
		"its own kill":     {throw{seenTo: 20, testedTo: 9, seen: record.Miss, tested: record.Hit, drawn: []record.Entity{dead}, rewound: alone}, explain.TargetState, explain.SameShot, true},
		"shielded":         {throw{seenTo: 7, testedTo: 7, blast: 3, seen: record.Hit, tested: record.Miss, drawn: alone, rewound: alone}, explain.Blast, "", true},
		"straight through": {throw{seenTo: 9, testedTo: 20, seen: record.Hit, tested: record.Miss, drawn: alone, rewound: alone}, explain.HitTest, "", false},
		"out of the blast": {throw{seenTo: 4, testedTo: 4, blast: 3, seen: record.Miss, tested: record.Hit, drawn: alone, rewound: alone}, explain.HitTest, "", false},
	} {
		if s := c.shot(); s.Cause != c.cause || s.Detail != c.detail || s.Consistent != record.Some(c.consistent) || !s.Disputed.Value {
			t.Errorf("%s: consistent %v: %s", name, s.Consistent, s.Account())
		}
	}
}

func TestWhatIfCountsProjectilesApart(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{})
	result := must(explain.WhatIf(testmatch.Read(r.Session(), r.Events()), explain.Policy{NoRewind: true}))
	if result.Projectiles != r.Shots || result.Judged+result.Unknown != 0 || result.Limit(1).Set {
		t.Errorf("%+v", result)
	}
}

// changed returns a match with its events changed.
func changed[E record.Event](events []record.Event, change func(E) E) []record.Event {
	events = slices.Clone(events)
	for i, event := range events {
		if e, ok := record.Clone(event).(E); ok {
			events[i] = change(e)
		}
	}
	return events
}

func TestOnlyASureCrossingIsAContradiction(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{PointsOnly: true})
	events := r.Events()
	rewound := func(change func(*record.Entity)) []record.Event {
		return changed(events, func(v record.Verdict) record.Verdict {
			for i := 0; i < len(v.Rewound) && v.Outcome == record.Miss; i++ {
				change(&v.Rewound[i])
			}
			return v
		})
	}
	lives := changed(rewound(func(e *record.Entity) { e.Life = record.Some[int64](2) }), func(tick record.Tick) record.Tick {
		for i := range tick.Entities {
			tick.Entities[i].Life = record.Some[int64](1)
		}
		return tick
	})
	sound := firingRange(ballistics{}, ballistics{})
	shooter := record.Entity{ID: record.Int(1), Pos: geom.Vec{Y: 1}, Radius: 0.5}
	fromInside := changed(changed(sound.Events(), func(v record.Verdict) record.Verdict {
		v.Rewound = append(v.Rewound, shooter)
		return v
	}), func(tick record.Tick) record.Tick {
		tick.Entities = append(tick.Entities, shooter)
		return tick
	})
	for name, events := range map[string][]record.Event{
		"the server's history is not the truth": rewound(func(e *record.Entity) { e.Pos.Y++ }),
		"the target may have been dead by then": lives,
		"it starts inside its shooter":          fromInside,
		"so it does in the server's own file":   slices.DeleteFunc(slices.Clone(fromInside), func(e record.Event) bool { return e.Type() == "shot" }),
	} {
		for _, s := range analyze(r.Session(), events).Shots() {
			if !s.Consistent.Or(true) || s.Cause == explain.Unexplained {
				t.Errorf("%s: %s", name, s.Account())
			}
		}
	}
}

func TestAClientThatTakesShorterStepsIsNotBlamed(t *testing.T) {
	grenade := ballistics{Gravity: 0.05}
	r := firingRange(grenade, grenade)
	events := changed(r.Events(), func(e record.Custom) record.Custom {
		impact, _ := e.Impact()
		path := impact.Path[:1:1]
		for i := 1; i < len(impact.Path)-1; i++ { // the middle of each step, on the curve, by a clock that runs 1% slow
			from, to := impact.Path[i-1], impact.Path[i]
			path = append(path, record.Waypoint{Tick: from.Tick + 0.5, Pos: from.Pos.Lerp(to.Pos, 0.5).Add(geom.Vec{Y: grenade.Gravity / 8})})
		}
		impact.Path = slices.Concat(path, impact.Path[len(impact.Path)-1:])
		for i := range impact.Path {
			impact.Path[i].Tick -= 0.01 * float64(i)
		}
		return impact.Event()
	})
	if found := analyze(r.Session(), events).Stats().Findings; len(found) > 0 {
		t.Error(found[0].Summary)
	}
}

func TestAFlightPastATargetThatWasDrawnElsewhere(t *testing.T) {
	r := firingRange(ballistics{Lean: 0.4}, ballistics{})
	disputed := onlyDisputed(analyze(r.Session(), r.Events()).Shots())
	for _, s := range disputed {
		if s.Cause != explain.ClientView || !strings.Contains(s.Explanation, "drew it 0.4 m from") {
			t.Error(s.Account())
		}
	}
	if !slices.ContainsFunc(disputed, func(s *explain.Shot) bool { return s.OnScreen == record.Miss }) {
		t.Error("no flight went past on screen")
	}
}

func TestAStepThroughOnePartIntoAnother(t *testing.T) {
	row := func(part string, x float64) record.Entity {
		return record.Entity{ID: bystander.ID, Pos: geom.Vec{X: x}, Radius: 0.1}.WithPart(part)
	}
	body := []record.Entity{{ID: bystander.ID, Pos: geom.Vec{X: 10}}, row("arm", 9.4), row("head", 10)}
	c := throw{seenTo: 9.3, testedTo: 10, seen: record.Hit, tested: record.Hit, drawn: body, rewound: body, seenPart: "arm", testedPart: "head"}
	if s := c.shot(); s.Cause != explain.HitTest || s.Detail != explain.Tunnelled {
		t.Error(s.Account())
	}
	c.testedPart = "arm" // a sound game may write the whole of its last step
	if s := c.shot(); s.Cause != explain.Agreed || s.Consistent != record.Some(true) {
		t.Error(s.Account())
	}
}

func TestABounceAfterTheOtherFlightHasEndedIsNoDifference(t *testing.T) {
	r := firingRange(ballistics{}, ballistics{Later: 12})
	r.Lifetime = 21
	events := changed(r.Events(), func(v record.Verdict) record.Verdict {
		details := v.Details()
		if v.Outcome == record.Hit {
			return v
		}
		details.Path = details.Path[:21] // to the targets, and no further
		for end, n := details.Path[20], 1.0; n < 4; n++ {
			details.Path = append(details.Path, record.Waypoint{Tick: end.Tick + n, Pos: end.Pos.Add(geom.Vec{Y: n, Z: -n})})
		}
		v.Rewound = nil
		return v.With(details)
	})
	disputed := onlyDisputed(analyze(r.Session(), events).Shots())
	for _, s := range disputed {
		if s.Cause != explain.CatchUp {
			t.Error(s.Account())
		}
	}
	if len(disputed) < 3 {
		t.Errorf("only %d disputes", len(disputed))
	}
}
