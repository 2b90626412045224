package corrections

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func TestWhichSnapshotsContradictTheTicks(t *testing.T) {
	runner := func(tick int) record.Entity {
		return record.Entity{ID: record.Int(2), Pos: geom.Vec{X: float64(10 * tick), Z: 1000}, Radius: 20, Life: record.Some[int64](1)}
	}
	same := func(*record.Entity) {}
	// sends has eight snapshots in which another entity is off by some way. Each side's row can be changed too.
	sends := func(off geom.Vec, received, truly func(*record.Entity)) plant {
		return func(k *track) {
			k.others = func(tick int) []record.Entity {
				row := runner(tick)
				truly(&row)
				return []record.Entity{row}
			}
			for tick := 41; tick <= 48; tick++ {
				row := runner(tick)
				row.Pos = row.Pos.Add(off)
				received(&row)
				writes(tick+2, record.Snapshot{T: timeOf(tick + 2), Client: me, Tick: int64(tick), Entities: []record.Entity{row}})(k)
			}
		}
	}
	const right, wrong = "0 of 2 from 0s", "5 of 5 from 920ms" // every fourth is looked at, until one is wrong
	off := geom.Vec{Y: 2}
	ignored := func(e *record.Entity) { e.Ignored = true }
	counts := func(r *run) any {
		s := &r.players[me].survey.snapshots
		return fmt.Sprint(s.wrong, " of ", s.sampled, " from ", s.from)
	}
	checkRuns(t, counts, map[string]trackCase{
		"in place":                 {plants{sends(geom.Vec{}, same, same)}, right},
		"out of place":             {plants{sends(off, same, same)}, wrong},
		"by too little to see":     {plants{sends(geom.Vec{Y: 0.9}, same, same)}, right},
		"within the tolerance":     {plants{sends(off, same, same), tolerating(3)}, right},
		"as at a tick nearby":      {plants{sends(geom.Vec{X: -30}, same, same)}, right},
		"beside that tick's place": {plants{sends(geom.Vec{X: -30, Y: 2}, same, same)}, wrong},
		"as between two ticks":     {plants{sends(geom.Vec{X: -35}, same, same)}, wrong},
		"as at a tick long ago":    {plants{sends(geom.Vec{X: -300}, same, same)}, wrong},
		"ignored by the client":    {plants{sends(off, ignored, same)}, right},
		"ignored by the server":    {plants{sends(off, same, ignored)}, right},
		"a blocker":                {plants{sends(off, same, func(e *record.Entity) { e.Blocks = true })}, right},
		"it has no hitbox":         {plants{sends(off, same, func(e *record.Entity) { e.Radius = 0 })}, right},
		"it has a tick of its own": {plants{sends(off, func(e *record.Entity) { e.Tick = record.Some(1.0) }, same)}, right},
		"it is of another life":    {plants{sends(off, func(e *record.Entity) { e.Life.Value++ }, same)}, right},
		"it is a part, not a root": {plants{sends(off, func(e *record.Entity) { *e = e.WithPart("head") }, same)}, right},
	})
}

func TestWhenASnapshotHasThePlayerWrong(t *testing.T) {
	// asOf is a snapshot of tick 50 with the player where an input left them, on a server that records them 9 higher in its ticks.
	asOf := func(input int64) plant {
		return func(k *track) {
			k.others = func(tick int) []record.Entity {
				return []record.Entity{{ID: me, Pos: geom.Vec{X: float64(10 * (tick - 2)), Z: 9}, Radius: 50}}
			}
			rows := []record.Entity{{ID: me, Pos: geom.Vec{X: float64(10 * input)}}}
			writes(52, record.Snapshot{T: timeOf(52), Client: me, Tick: 50, Entities: rows})(k)
		}
	}
	counts := func(r *run) any {
		s := &r.players[me].survey.snapshots
		return fmt.Sprint(s.ownWrong, " of ", s.compared)
	}
	checkRuns(t, counts, map[string]trackCase{
		"in place":                  {plants{receives(50, 0)}, "0 of 1"},
		"out of place":              {plants{receives(50, 3)}, "1 of 1"},
		"within half the tolerance": {plants{receives(50, 3), tolerating(7)}, "0 of 1"},
		"beyond half of it":         {plants{receives(50, 3), tolerating(5)}, "1 of 1"},
		"it lacks the player":       {plants{writes(52, record.Snapshot{T: timeOf(52), Client: me, Tick: 50})}, "0 of 0"},
		"as of a recent move":       {plants{asOf(47)}, "0 of 1"},
		"as of an old move":         {plants{asOf(40)}, "1 of 1"},
	})
}

func TestWhenWrongSnapshotsMakeAFinding(t *testing.T) {
	for _, c := range []struct {
		wrong, sampled int
		want           bool
	}{{3, 300, true}, {3, 301, false}, {2, 2, false}} {
		s := snapshotCheck{wrong: c.wrong, sampled: c.sampled}
		if s.areOftenWrong() != c.want {
			t.Errorf("%d of %d: often is %v", c.wrong, c.sampled, !c.want)
		}
	}
	for off, want := range map[float64]bool{14: false, 16: true} {
		var s snapshotCheck
		s.errors.Add(off)
		if s.areFarOff(figure{size: 100}) != want {
			t.Errorf("%v off, for a player of size 100: far is %v", off, !want)
		}
	}
}
