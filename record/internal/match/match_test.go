package match_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/world"
)

var one, two = record.Int(1), record.Int(2)

func at(tick float64) time.Duration { return time.Duration(tick * 1e9 / 60) }

// game feeds a match at 60 ticks a second, in which entity 2 stands at x = the tick. Client 1 plays entity 1.
type game struct {
	*match.Feed
	tick    float64
	shooter record.Entity
	settled []float64 // the tick of each call of that hook
}

func newGame() *game {
	g := &game{Feed: match.NewFeed(record.Session{TickRate: 60}), shooter: record.Entity{ID: one, Life: record.Some[int64](1)}}
	g.On.Settled.Add(func(*match.Shot) { g.settled = append(g.settled, g.tick) })
	g.runTo(10)
	return g
}

func (g *game) rows() []record.Entity {
	return []record.Entity{g.shooter, {ID: two, Pos: geom.Vec{X: g.tick}, Radius: 1}}
}

func (g *game) runTo(last float64) {
	for g.tick < last {
		g.tick++
		g.Add(record.Tick{T: at(g.tick), Tick: int64(g.tick), Entities: g.rows()})
	}
}

func (g *game) draw(client record.ID, ahead float64) {
	rows := g.rows()
	for i := range rows {
		rows[i].Predicted = rows[i].ID == client
	}
	g.Add(record.Frame{T: at(g.tick), Client: client, RenderTick: g.tick + ahead, Entities: rows})
}

func (g *game) receive(tick int64, rows ...record.Entity) {
	g.Add(record.Snapshot{T: at(g.tick), Client: one, Tick: tick, Entities: rows})
}

func (g *game) newest() (last *match.Shot) {
	for last = range g.Shots() { //nolint:revive // the loop's variable is the result
	}
	return last
}

func (g *game) fire(n int, details record.ShotDetails) *match.Shot {
	g.Add(record.Shot{T: at(g.tick), Client: one, Shooter: one, Shot: record.Int(n), RenderTick: g.tick}.With(details))
	return g.newest()
}

func (g *game) judge(n int, outcome record.Outcome, details record.VerdictDetails) *match.Shot {
	g.Add(record.Verdict{T: at(g.tick), Client: one, Shot: record.Int(n), Tick: int64(g.tick), Outcome: outcome, Target: two, Rewound: g.rows()}.With(details))
	return g.newest()
}

func (g *game) fireRay(n int) *match.Shot { return g.fire(n, record.ShotDetails{}) }
func (g *game) hit(n int) *match.Shot     { return g.judge(n, record.Hit, record.VerdictDetails{}) }

func (g *game) land(n int) {
	g.Add(record.Impact{T: at(g.tick), Client: one, Shot: record.Int(n), Outcome: record.Hit, Target: two}.Event())
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAShotHoldsItsEvidenceUntilItIsSettled(t *testing.T) {
	g := newGame()
	g.draw(one, 0)
	s := g.fireRay(1)
	g.runTo(15)
	g.draw(one, 0)
	g.draw(two, 0)
	g.hit(1)
	g.runTo(16)
	g.draw(one, 0)
	g.draw(two, 0)
	x := func(w *world.World) float64 { return w.Find(two).Pos.X }
	equal(t, "the poses held", []float64{x(&s.Fired.Screen.World), x(s.Judged.Poses), x(&s.Judged.Victim.World)}, []float64{10, 15, 15})
	equal(t, "waiting", []any{s.Waiting, s.Judged.Rewound == nil, s.Fired.LastDrawn.Value}, []any{true, true, at(10)})
	g.runTo(30)
	equal(t, "settled at", g.settled, []float64{17})
	equal(t, "let go", []bool{s.Waiting, s.Fired == nil, s.Judged == nil}, []bool{false, true, true})
	equal(t, "the screen", x(&g.Clients[one].Screen.World), 16)
}

func TestTwoShotsMayShareAScreen(t *testing.T) {
	g := newGame()
	g.draw(one, 0)
	g.fireRay(1)
	second := g.fireRay(2)
	g.hit(1)
	g.draw(one, 0)
	g.runTo(20)
	for n := 3; n < 6; n++ { // these take whatever memory has been freed
		g.fireRay(n)
		g.draw(one, 0)
	}
	equal(t, "the second shot's screen", second.Fired.Screen.Find(two).Pos.X, 10)
}

func TestWhenAShotIsSettled(t *testing.T) {
	for name, c := range map[string]struct {
		play func(*game)
		want []float64
	}{
		"drawn ahead of the server": {func(g *game) { g.draw(one, 8); g.fireRay(1); g.hit(1) }, []float64{18}},
		"drawn absurdly far ahead":  {func(g *game) { g.draw(one, 500); g.fireRay(1); g.hit(1) }, []float64{12}},
		"again when its shot comes": {func(g *game) { g.hit(1); g.runTo(20); g.fireRay(1) }, []float64{12, 21}},
		"once if that comes soon":   {func(g *game) { g.hit(1); g.fireRay(1) }, []float64{12}},
		"never without a verdict":   {func(g *game) { g.fireRay(1) }, nil},
		"by time, without ticks":    {func(g *game) { g.hit(1); g.tick = 100; g.hit(2); g.tick = 140; g.hit(3) }, []float64{140}},
		"again when it lands": {func(g *game) {
			g.fire(1, record.ShotDetails{Projectile: true})
			g.hit(1)
			g.runTo(20)
			g.land(1)
		}, []float64{12, 21}},
	} {
		g := newGame()
		c.play(g)
		g.runTo(40)
		equal(t, name, g.settled, c.want)
	}
}

func TestAStaleFrameIsNoScreen(t *testing.T) {
	g := newGame()
	g.draw(one, 0)
	g.draw(two, 0)
	g.runTo(71)
	s := g.fireRay(1)
	g.hit(1)
	equal(t, "the screens", []bool{s.Fired.Screen == nil, s.Judged.Victim == nil, s.Fired.LastDrawn.Set}, []bool{true, true, true})
}

func TestALongFlightKeepsTheTruthOfItsFirstEnd(t *testing.T) {
	for _, landsFirst := range []bool{true, false} {
		g := newGame()
		s := g.fire(1, record.ShotDetails{Projectile: true})
		g.runTo(200)
		if landsFirst {
			g.land(1)
		} else {
			g.hit(1)
		}
		g.runTo(1500)
		known := func(tick float64, id record.ID) bool {
			moment := g.TruthFor(s, tick)
			return moment.Body(id) != nil
		}
		equal(t, "known", []bool{known(100, two), known(300, two), known(200, one), known(600, two), known(1400, one)}, []bool{true, true, false, false, true})
		g.runTo(4000)
		equal(t, "let go after a minute", s.Fired == nil, !landsFirst)
	}
}

func TestFurtherVerdicts(t *testing.T) {
	for outcome, conflict := range map[record.Outcome]bool{record.Hit: false, record.Refused: false, record.Miss: true} {
		g := newGame()
		g.hit(1)
		g.judge(1, outcome, record.VerdictDetails{})
		s := g.hit(1)
		equal(t, string(outcome), []any{s.Verdicts, s.Conflict, s.LastOutcome, s.Revision}, []any{3, conflict, record.Hit, 1})
	}
}

func TestRulings(t *testing.T) {
	hit := func(hits ...record.Struck) match.Ruling { return match.Ruling{Outcome: record.Hit, Hits: hits} }
	head, leg, whole, other := record.Struck{Target: one, Part: "head"}, record.Struck{Target: one, Part: "leg"}, record.Struck{Target: one}, record.Struck{Target: two}
	var same []bool
	for _, r := range []match.Ruling{hit(head), hit(whole), hit(), hit(leg), hit(other), hit(head, other), {Outcome: record.Miss}} {
		same = append(same, hit(head).Same(r), r.Same(hit(head)))
	}
	equal(t, "same", same, "[true true true true true true false false false false false false false false]")
	equal(t, "words", []any{hit(head, other), hit()}, "[hit on 1 (head) and 2 hit]")
}

func TestAVerdictsOwnTargetComesFirst(t *testing.T) {
	s := newGame().judge(1, record.Hit, record.VerdictDetails{Part: "head", Hits: []record.Struck{{Target: one}, {Target: two}}})
	equal(t, "the claim", s.Judged.Claim, "{true [{2 head} {1 }] true}")
	equal(t, "a miss", newGame().judge(1, record.Miss, record.VerdictDetails{}).Judged.Claim, "{false [] false}")
}

func TestAPelletKnowsTheHitsOfItsOwnPull(t *testing.T) {
	g := newGame()
	earlier := func(n int, pellet int64) int {
		return len(g.judge(n, record.Hit, record.VerdictDetails{Pellet: record.Some(pellet)}).Judged.EarlierHits)
	}
	equal(t, "earlier hits", []int{earlier(1, 0), earlier(1, 1), earlier(1, 2), earlier(2, 0)}, []int{0, 1, 2, 0})
}

func TestWhetherTheShooterWasDeadOnArrival(t *testing.T) {
	for name, c := range map[string]struct {
		at     float64
		change func(*record.Entity)
		want   bool
	}{
		"alive":                 {12, func(*record.Entity) {}, false},
		"out of play":           {15, func(e *record.Entity) { e.Ignored = true }, true},
		"out of play, but late": {16, func(e *record.Entity) { e.Ignored = true }, false},
		"a corpse":              {12, func(e *record.Entity) { e.Blocks = true }, true},
		"respawned":             {12, func(e *record.Entity) { e.Life.Value++ }, true},
		"gone":                  {12, func(e *record.Entity) { e.ID = record.Int(9) }, true},
	} {
		g := newGame()
		g.receive(6) // four ticks down, so it should arrive at tick 15
		g.draw(one, 0)
		s := g.fireRay(1)
		g.runTo(c.at - 1)
		c.change(&g.shooter)
		g.runTo(30)
		equal(t, name, []any{s.Fired.ShooterDead, s.Revision, s.Fired.ClientKnown}, []any{c.want, 2, true})
	}
}

func TestAGapMarksTheShotsWhoseVerdictItMayHaveLost(t *testing.T) {
	g := newGame()
	old := g.fireRay(1)
	g.runTo(400)
	recent, judged := g.fireRay(2), g.fireRay(3)
	g.hit(3)
	g.draw(one, 0)
	g.Add(record.Gap{T: at(401)})
	equal(t, "in the gap", []bool{old.InGap, recent.InGap, judged.InGap, g.Clients[one].Screen == nil}, []bool{false, true, false, true})
}

func TestShotsRetireInFiringOrder(t *testing.T) {
	g := newGame()
	retired := 0
	g.On.Retired.Add(func(s *match.Shot) {
		equal(t, "the shot retired", s.Shot, retired)
		retired++
	})
	for n := range 2400 {
		g.Add(record.Shot{T: at(g.tick), Client: one, Shot: record.Int(n), RenderTick: g.tick + 60})
		g.runTo(g.tick + 1)
	}
	equal(t, "some have retired", retired, 256)
	g.Finish()
	equal(t, "all have", retired, 2400)
}

func TestAClientRemembersItsLastSeconds(t *testing.T) {
	g := newGame()
	for g.tick < 610 {
		g.runTo(g.tick + 10)
		g.receive(int64(g.tick-5), g.rows()...)
		g.draw(one, 0)
	}
	g.receive(590, record.Entity{ID: two, Pos: geom.Vec{X: -1}}.WithPart("arm"), record.Entity{ID: two, Pos: geom.Vec{X: 7}})
	c := g.Clients[one]
	equal(t, "held", []any{len(c.Frames), len(c.Snapshots), c.Newest.Value, c.Played.Round(time.Millisecond)}, []any{25, 26, 605, "9.833s"})
	equal(t, "near", len(c.FramesNear(at(500), at(21))), 5)
	around := func(tick, by float64) []float64 {
		before, after := c.SamplesAround(two, tick, at(by))
		return []float64{before.Value.Tick, before.Value.Pos.X, after.Value.Tick}
	}
	equal(t, "around 500", around(500, 610), []float64{495, 500, 505})
	equal(t, "before the next had come", around(500, 505), []float64{495, 500, 0})
	equal(t, "a late one, with a part", around(591, 610), []float64{590, 7, 595})

	equal(t, "others", c.Frames[24].Others == nil, true)
	g.fire(1, record.ShotDetails{Projectile: true})
	g.runTo(700)
	g.draw(one, 0)
	last := c.Frames[len(c.Frames)-1]
	equal(t, "during a flight, and after a pause", []any{len(last.Others), last.Own.ID, c.Played.Round(time.Millisecond)}, []any{2, one, "9.833s"})
}

func TestTrails(t *testing.T) {
	g := newGame()
	var breaks []match.BreakReason
	g.On.Break.Add(func(b match.Break) { breaks = append(breaks, b.Reason) })
	move := func(side string, input int64, x float64, life int64) {
		g.Add(record.Move{T: at(g.tick), Client: one, Side: side, Input: input, Pos: geom.Vec{X: x, Y: -x, Z: 1}, Life: record.Some(life)}.Event())
	}
	move("client", 100, 1, 1)
	move("client", 102, 3, 1)
	g.Add(record.Correction{Client: one, To: geom.Vec{X: 10}}.Event())
	move("client", 101, 14, 2)
	move("server", 100, 5, 1)
	c := g.Clients[one]
	var got []any
	for _, m := range c.Predicted.Moves {
		got = append(got, []any{m.Serial, m.From.Set, m.Step().X, m.NewLife, m.ServerTick})
	}
	equal(t, "moves", got, "[[1 false 1 false 10] [2 true 2 false 10] [3 true 4 true 10]]")
	equal(t, "the box", []any{c.Predicted.Low, c.Predicted.High, c.Applied.Count, c.Predicts()}, []any{geom.Vec{X: 1, Y: -14, Z: 1}, geom.Vec{X: 14, Y: -1, Z: 1}, 1, true})

	move("client", 3, 0, 2)
	equal(t, "after a restart", []any{len(c.Predicted.Moves), c.Predicted.Newest().From.Set, len(c.Applied.Moves)}, "[1 false 1]")
	g.runTo(400)
	move("client", 4, 0, 2)
	g.runTo(500)
	move("client", 5, 0, 2)
	equal(t, "the oldest input held", c.Predicted.Moves[0].Input, 4)
	g.Add(record.Gap{})
	equal(t, "breaks", []any{breaks, c.Predicted.Newest(), c.Applied.Newest()}, []any{[]match.BreakReason{match.InputsRestarted, match.EventsLost}, nil, nil})
}

func TestMeshesMakeTheLevel(t *testing.T) {
	g := newGame()
	g.Add(record.Custom{Name: "mesh", Extra: `{"vertices":[0,0,0,1,0,0,0,1,0],"triangles":[0,1,2]}`})
	equal(t, "a mesh", []any{len(g.Level().Triangles()), g.Walls.MeshStopsShots(), g.Level().Problem()}, "[1 true <nil>]")
	g.Add(record.Custom{Name: "mesh", Extra: `{"vertices":[0,0,0],"triangles":[0,1,2]}`})
	g.fire(1, record.ShotDetails{Wall: record.Some(1.0)})
	equal(t, "a broken one, and a wall", []any{len(g.Level().Triangles()), g.Walls.MeshStopsShots(), g.Level().Problem() != nil}, "[1 false true]")
}
