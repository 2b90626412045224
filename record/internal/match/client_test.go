package match_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
)

var three = record.Int(3)

func (g *game) move(side string, inputs ...int64) {
	for _, input := range inputs {
		g.Add(record.Move{T: at(g.tick), Client: one, Side: side, Input: input}.Event())
	}
}

// drawPredicting adds a frame of entities 1 to 3, of which the client predicts some.
func (g *game) drawPredicting(client record.ID, predicted ...int) {
	rows := []record.Entity{{ID: one}, {ID: two}, {ID: three}}
	for _, n := range predicted {
		rows[n-1].Predicted = true
	}
	g.Add(record.Frame{T: at(g.tick), Client: client, RenderTick: g.tick, Entities: rows})
}

func TestAClientPredictsOnceItWritesAMoveOrACorrection(t *testing.T) {
	for name, c := range map[string]struct {
		event record.Event
		want  bool
	}{
		"its own move":      {record.Move{Client: one, Side: "client"}.Event(), true},
		"a correction":      {record.Correction{Client: one}.Event(), true},
		"the server's move": {record.Move{Client: one, Side: "server"}.Event(), false},
	} {
		g := newGame()
		g.Add(c.event)
		equal(t, name, g.Clients[one].Predicts(), c.want)
	}
}

func TestASnapshotGivesRootsWhateverTheOneBeforeHeld(t *testing.T) {
	root := func(id record.ID, x float64) record.Entity { return record.Entity{ID: id, Pos: geom.Vec{X: x}} }
	labelled := root(two, 7)
	labelled.Extra = `{"team":"red"}`
	for name, rows := range map[string][]record.Entity{
		"the same rows":             {root(one, 1), root(two, 7)},
		"another order":             {root(two, 7), root(one, 1)},
		"one fewer":                 {root(two, 7)},
		"one more":                  {root(one, 1), root(three, 1), root(two, 7)},
		"a part where the root was": {root(two, 7), root(two, 9).WithPart("head")},
		"a root with its own field": {root(three, 1), labelled},
	} {
		g := newGame()
		g.receive(1, root(one, 0), root(two, 0))
		g.receive(2, rows...)
		pos, known := g.Clients[one].Snapshots[1].Pos(two)
		equal(t, name, []any{pos.X, known}, []any{7, true})
	}
}

func TestSamplesAreTheNearestThoughSnapshotsComeOutOfOrder(t *testing.T) {
	g := newGame()
	for _, tick := range []int64{4, 6, 2, 8} {
		g.receive(tick, g.rows()...)
	}
	before, after := g.Clients[one].SamplesAround(two, 5, at(10))
	equal(t, "the ticks", []float64{before.Value.Tick, after.Value.Tick}, []float64{4, 6})
}

func TestWhichFramesKeepEveryone(t *testing.T) {
	kept := func(g *game, from float64) (count int) {
		g.runTo(from)
		for range 32 {
			g.runTo(g.tick + 1)
			g.draw(one, 0)
			if frames := g.Clients[one].Frames; frames[len(frames)-1].Others != nil {
				count++
			}
		}
		return count
	}
	g := newGame()
	equal(t, "with nothing in the air", kept(g, 600), 3)
	g.fire(1, record.ShotDetails{Projectile: true})
	equal(t, "during a flight", kept(g, 640), 32)
	equal(t, "long after the launch", kept(g, 1300), 3)
}

func TestWhichEntityAClientPlays(t *testing.T) {
	for name, c := range map[string]struct {
		predicted []int
		shooter   record.ID // of an earlier shot
		own       record.ID
		sure      bool
	}{
		"none is predicted":         {nil, record.ID{}, record.ID{}, true},
		"one is":                    {[]int{2}, record.ID{}, two, true},
		"two are":                   {[]int{1, 2}, record.ID{}, one, false},
		"a shot names the second":   {[]int{1, 2}, two, two, true},
		"a shot names the first":    {[]int{1, 2}, one, one, true},
		"a shot names someone else": {[]int{1}, three, one, true},
	} {
		g := newGame()
		g.receive(9)
		g.Add(record.Shot{T: at(g.tick), Client: one, Shot: record.Int(1), Shooter: c.shooter})
		g.drawPredicting(one, c.predicted...)
		equal(t, name, []any{g.Clients[one].Frames[0].Own.ID, g.fireRay(2).Fired.ClientKnown}, []any{c.own, c.sure})
	}
	equal(t, "before any snapshot", newGame().fireRay(1).Fired.ClientKnown, false)
}

func TestFindingTheMoveOfAnInput(t *testing.T) {
	for name, c := range map[string]struct {
		inputs []int64
		serial int // of the move of input 20, or 0 for none
	}{
		"the newest":       {[]int64{19, 20}, 2},
		"far back":         {[]int64{20, 21, 22, 23, 24, 25, 26}, 1},
		"the later of two": {[]int64{20, 20, 21}, 2},
		"never taken":      {[]int64{19, 21}, 0},
		"three came late":  {[]int64{15, 20, 17, 18, 19}, 2},
		"four came late":   {[]int64{15, 20, 16, 17, 18, 19}, 0},
	} {
		g := newGame()
		g.move("server", c.inputs...)
		serial := 0
		if move := g.Clients[one].Applied.Find(20); move != nil {
			serial = move.Serial
		}
		equal(t, name, serial, c.serial)
	}
}

func TestWhenInputsHaveStartedAgain(t *testing.T) {
	for _, c := range []struct {
		inputs []int64
		held   int
	}{
		{[]int64{10, 100, 90}, 3}, // it only came late
		{[]int64{10, 100, 40}, 1},
		{[]int64{95, 100, 90}, 1},
	} {
		g := newGame()
		g.move("client", c.inputs...)
		equal(t, fmt.Sprint(c.inputs), len(g.Clients[one].Predicted.Moves), c.held)
	}
}

func TestALateSnapshotIsNotTheNewestInAGameOfMilliseconds(t *testing.T) {
	f := match.NewFeed(record.Session{TickRate: 1000})
	f.Add(record.Snapshot{Client: one, Tick: 5000})
	f.Add(record.Snapshot{Client: one, Tick: 4900})
	equal(t, "the newest", f.Clients[one].Newest.Value, 5000)
}

func TestEveryBreakHasAReason(t *testing.T) {
	g := newGame()
	var reasons []match.BreakReason
	g.On.Break.Add(func(b match.Break) { reasons = append(reasons, b.Reason) })
	g.move("client", 100, 1)
	g.Add(record.Gap{T: at(g.tick)})
	equal(t, "the reasons", reasons, []match.BreakReason{match.InputsRestarted, match.EventsLost})
	equal(t, "one stands for no break", slices.Contains(reasons, 0), false)
}
