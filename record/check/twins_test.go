package check_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
)

// twin is a change to a sound recording, and what check should say of it: "", "mistake" or "doubt".
type twin struct {
	name, want string
	change     mistake
}

func (g game) test(t *testing.T, kind check.Kind, twins ...twin) {
	t.Helper()
	for _, c := range append(twins, twin{name: "as recorded"}) {
		found := g.problems(c.change)
		got := ""
		switch {
		case len(found) == 0:
		case slices.ContainsFunc(found, func(p check.Problem) bool { return p.Kind != kind }):
			got = "another kind"
		case found[0].IsMistake():
			got = "mistake"
		default:
			got = "doubt"
		}
		if got != c.want {
			t.Errorf("%s: want %q, got %+v", c.name, c.want, found)
		}
	}
}

func TestTicksNumberedOtherwise(t *testing.T) {
	frames := func(by float64) func(*record.Frame) { return func(e *record.Frame) { e.RenderTick += by } }
	claims := func(by float64) func(*record.Shot) { return func(e *record.Shot) { e.RenderTick += by } }
	snapshots := func(by int64) func(*record.Snapshot) { return func(e *record.Snapshot) { e.Tick += by } }
	obeyed := func(e *record.Verdict) { e.RewindTick.Value += 3 }
	silent := func(e *record.Verdict) { e.RewindTick = record.Opt[float64]{} }
	for _, path := range []string{traces + "clean.jsonl.gz", games + "hitscan-mesh-only.jsonl.gz"} {
		load(t, path).test(t, check.Numbering,
			twin{"the client counts from its own start", "mistake", mistake{frame: frames(-500), shot: claims(-500), snapshot: snapshots(-500)}},
			twin{"the client counts from 1", "mistake", mistake{frame: frames(1), shot: claims(1), snapshot: snapshots(1)}},
			twin{"frames have the newest tick", "mistake", mistake{frame: frames(6)}},
			twin{"snapshots far off", "mistake", mistake{snapshot: snapshots(1000)}},
			twin{"snapshots a tick off, or stale", "doubt", mistake{snapshot: snapshots(1)}},
			twin{"no rewind to tell by", "doubt", mistake{frame: frames(3), shot: claims(3), verdict: silent}},
			twin{"a view that really trails", "", mistake{frame: frames(3), shot: claims(3), verdict: obeyed}},
			twin{"a fraction of a tick", "", mistake{frame: frames(0.3)}},
		)
	}
}

func onSide(side string, change func(*record.Move)) mistake {
	return mistake{move: func(e *record.Move) {
		if e.Side == side {
			change(e)
		}
	}}
}

// walking returns ten seconds of a player who is predicted exactly, and whose inputs take five ticks to arrive.
func walking() game {
	g := game{session: record.Session{TickRate: 60}}
	me := record.Int(1)
	after := func(input int64) geom.Vec {
		return geom.Vec{X: 9 * math.Sin(float64(input)/90), Y: 1, Z: float64(input) / 20}
	}
	body := func(input int64, predicted bool) []record.Entity {
		return []record.Entity{{ID: me, Pos: after(input), Radius: 0.5, Predicted: predicted}}
	}
	for tick := range int64(600) {
		now := time.Duration(tick) * time.Second / 60
		g.events = append(g.events,
			record.Move{T: now, Client: me, Side: "server", Input: tick, Pos: after(tick)}.Event(),
			record.Tick{T: now, Tick: tick, Entities: body(tick, false)},
			record.Snapshot{T: now, Client: me, Tick: tick - 5, Entities: body(tick-5, false)},
			record.Move{T: now, Client: me, Side: "client", Input: tick + 5, Pos: after(tick + 5)}.Event(),
			record.Frame{T: now, Client: me, RenderTick: float64(tick - 8), Entities: body(tick+5, true)})
	}
	return g
}

func TestInputsNumberedOtherwise(t *testing.T) {
	g := walking()
	oneOff := onSide("server", func(e *record.Move) { e.Input++ })
	farOff := twin{"the server's own count", "mistake", onSide("server", func(e *record.Move) { e.Input += 5000 })}
	g.test(t, check.Numbering, farOff, twin{"one off", "doubt", oneOff},
		twin{"both sides alike", "", mistake{move: func(e *record.Move) { e.Input += 5000 }}})

	// Where the game keeps correcting the player, the sides really are a step apart.
	corrected := game{session: g.session}
	for _, e := range g.events {
		corrected.events = append(corrected.events, e)
		if s, ok := e.(record.Snapshot); ok {
			corrected.events = append(corrected.events, record.Correction{T: s.T, Client: s.Client, To: geom.Vec{X: 1}}.Event())
		}
	}
	corrected.test(t, check.Numbering, farOff, twin{"a step apart", "", oneOff})
}

func TestMovesThatContradictTheTicks(t *testing.T) {
	placed := func(change func(geom.Vec) geom.Vec) mistake {
		return mistake{move: func(e *record.Move) { e.Pos = change(e.Pos) }}
	}
	walking().test(t, check.Moves,
		twin{"in cm", "mistake", placed(func(p geom.Vec) geom.Vec { return p.Scale(100) })},
		twin{"y and z swapped", "mistake", placed(func(p geom.Vec) geom.Vec { return geom.Vec{X: p.X, Y: p.Z, Z: p.Y} })},
		twin{"another tick", "mistake", mistake{move: func(e *record.Move) { e.Tick = record.Some(1e6) }}},
		twin{"at the feet", "", placed(func(p geom.Vec) geom.Vec { return p.Sub(geom.Vec{Y: 0.9}) })},
		twin{"another origin", "", placed(func(p geom.Vec) geom.Vec { return p.Add(geom.Vec{X: 500}) })},
		twin{"crouching", "", placed(func(p geom.Vec) geom.Vec { return p.Sub(geom.Vec{Y: 0.4 * float64(int(p.Z)%2)}) })},
		twin{"replays anywhere", "", onSide("client", func(e *record.Move) { e.Side, e.Pos, e.Input = "replay", e.Pos.Scale(9), 3 })},
	)
}

func scaled(by float64, only string) mistake {
	return mistake{only: only, row: func(e *record.Entity, _ geom.Vec) {
		e.Box, e.Capsule, e.Radius = e.Box.Scale(by), e.Capsule.Scale(by), by*e.Radius
	}}
}

func TestHitboxesOfTheWrongSize(t *testing.T) {
	load(t, traces+"clean.jsonl.gz").test(t, check.HitboxSize,
		twin{"halved twice", "doubt", scaled(0.5, "")},
		twin{"three times too large", "doubt", scaled(3, "")},
		twin{"in a larger unit", "doubt", scaled(0.01, "")},
		twin{"in a smaller unit", "doubt", scaled(100, "")},
		twin{"rounded", "", scaled(1.01, "")},
	)
	withoutShots := load(t, games+"prediction-healthy.jsonl.gz")
	withoutShots.test(t, check.HitboxSize,
		twin{"drawn in cm", "mistake", scaled(100, "frame")},
		twin{"drawn three times as large", "doubt", scaled(3, "frame")},
		twin{"a server with smaller ones", "", scaled(1.4, "frame")},
	)
	withoutShots.test(t, check.FullSizes, twin{"a diameter drawn", "doubt", scaled(2, "frame")})
}

// clocked returns a server that stamps milliseconds, and whose states come unevenly and are written a little late.
func clocked(seconds int, rate func(second int) float64) game {
	g := game{session: record.Session{TickRate: 1000}}
	var stamp float64
	for i, now := 0, 0; now < 1000*seconds; i++ {
		gap := []int{33, 50, 17, 67, 50}[i%5]
		now += gap
		stamp += float64(gap) * rate(now/1000) / 1000
		late := []int{0, 3, 6, 9, 12, 15, 0}[i%7]
		g.events = append(g.events, record.Tick{T: time.Duration(now+late) * time.Millisecond, Tick: int64(stamp)})
	}
	return g
}

func TestTheRateIsThatOfTheWholeFile(t *testing.T) {
	clocked(30, func(int) float64 { return 1000 }).test(t, check.TickRate,
		twin{"a step's rate", "mistake", mistake{session: func(s *record.Session) { s.TickRate = 60 }}})
	slowStart := func(second int) float64 { return []float64{900, 1000}[min(1, second/900)] }
	clocked(3600, slowStart).test(t, check.TickRate)
}

// lasers returns a game with no rewind, whose beams have a short second leg that misses or comes back to the shooter.
func lasers() game {
	g := game{session: record.Session{TickRate: 50, MaxRewindTicks: record.Some(0.0)}}
	me, wall := record.Int(1), geom.Vec{X: 20, Y: 10}
	shooter := record.Entity{ID: me, Pos: geom.Vec{X: 5, Y: 10}, Radius: 1}
	enemy := record.Entity{ID: record.Int(2), Pos: geom.Vec{X: 20, Y: 30}, Radius: 1}
	for i := range 20 {
		tick := int64(50 * i)
		shot := record.Shot{T: time.Duration(i) * time.Second, Client: me, Shot: record.Int(i), Shooter: me,
			Origin: shooter.Pos, Aim: wall, RenderTick: float64(tick), Range: record.Some(15.0)}
		first := record.Verdict{T: shot.T + 1e8, Client: me, Shot: shot.Shot, Tick: tick + 5, Outcome: record.Miss,
			Origin: record.Some(shot.Origin), Aim: record.Some(wall), Rewound: []record.Entity{enemy}}
		bounce, second, reach := shot, first, 5.0
		bounce.Origin, bounce.Aim, bounce.Range = wall, enemy.Pos, record.Some(40.0)
		if i%5 == 0 {
			bounce.Aim, second.Outcome, second.Target, reach = shooter.Pos, record.Hit, me, 40
		}
		second.Origin, second.Aim = record.Some(bounce.Origin), record.Some(bounce.Aim)
		leg := record.Some[int64](1)
		g.events = append(g.events, shot, bounce.With(record.ShotDetails{Leg: leg}),
			first, second.With(record.VerdictDetails{Leg: leg, Range: record.Some(reach)}))

		// The trigger is held, and the beam ends before the enemy.
		for n := range 2 {
			held := first
			held.T, held.Shot, held.Aim = first.T+time.Duration(n+1)*2e8, record.Int(1000+3*i+n), record.Some(enemy.Pos)
			g.events = append(g.events, held)
		}
	}
	return g
}

func TestLegsAndHeldFireAreOrdinary(t *testing.T) {
	g := lasers()
	g.test(t, check.Contradiction, twin{"held fire that should hit", "doubt", mistake{shot: func(e *record.Shot) { e.Range = record.Some(math.Inf(1)) }}})
	// Held fire happens to rewind to the tick that the shot had claimed.
	coincident := mistake{session: func(s *record.Session) { s.MaxRewindTicks.Value = 2 }, verdict: func(e *record.Verdict) {
		if e.Aim.Value.Y > 10 {
			e.RewindTick = record.Some(float64(e.Tick - 5))
		}
	}}
	g.test(t, check.ShotIDs, twin{"held fire at the tick claimed", "", coincident}, twin{"legs without their number", "mistake", mistake{shot: func(e *record.Shot) { e.Extra, e.Origin = "", geom.Vec{X: 5, Y: 10} },
		verdict: func(e *record.Verdict) { e.Rewound = nil }}})
}

func TestNewFieldsInTheReport(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":60,"max_rewind_ticks":0,"by_design":["no_rewind","ray/shooter_time","ray/shoter_time"]}
{"type":"verdict","t":1,"client":1,"shot":1,"tick":60,"verdict":"miss","leg":1}
{"type":"move","t":1,"client":1,"side":"replay","input":3,"pos":[1,2]}
{"type":"survey","t":1,"client":1,"lone_jump":0}
{"type":"survey","t":1,"client":1,"stars":5}
{"type":"Survey","t":1,"client":1,"stars":5}
`
	r, err := record.NewReader(strings.NewReader(trace), "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Read(r)
	if err != nil || !report.OK || len(report.Doubts) != 1 || report.Doubts[0].Fix != `Write "ray/shooter_time".` {
		t.Fatalf("%+v, %v", report, err)
	}
	for name, want := range map[string]bool{
		"verdict.range": true, "verdict.effect": true, "move.received": true, "move.replay": false, "verdict.rewind_tick": false,
	} {
		if slices.ContainsFunc(report.Missing, func(p check.Piece) bool { return p.Name == name }) != want {
			t.Errorf("%s is missing: want %v", name, want)
		}
	}
}
