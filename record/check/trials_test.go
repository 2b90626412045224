package check_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/geom"
)

var inTheWay = []record.Entity{{ID: record.Int(7), Pos: geom.Vec{X: 10}, Radius: 1}}

func shotAt(n int, aim geom.Vec) record.Shot {
	return record.Shot{T: time.Duration(n) * time.Second, Client: record.Int(1), Shot: record.Int(n), Aim: aim, RenderTick: float64(60 * n)}
}

func verdictOn(s record.Shot, outcome record.Outcome) record.Verdict {
	v := record.Verdict{T: s.T, Client: s.Client, Shot: s.Shot, Tick: int64(s.RenderTick), Outcome: outcome, Rewound: inTheWay}
	if outcome == record.Hit {
		v.Target = inTheWay[0].ID
	}
	return v
}

func contradicts(events []record.Event) bool {
	found := game{record.Session{TickRate: 60}, events}.problems(mistake{})
	return slices.ContainsFunc(found, func(p check.Problem) bool { return p.Kind == check.Contradiction })
}

func TestAVerdictIsTriedWithItsOwnShot(t *testing.T) {
	at, past := geom.Vec{X: 5}, geom.Vec{Y: 5}
	for name, c := range map[string]struct {
		events func(n int) []record.Event
		want   bool
	}{
		"a wrong verdict": {func(n int) []record.Event {
			return []record.Event{shotAt(n, at), verdictOn(shotAt(n, at), record.Miss)}
		}, true},
		"a wrong duplicate of a right one": {func(n int) []record.Event {
			return []record.Event{shotAt(n, at), verdictOn(shotAt(n, at), record.Hit), verdictOn(shotAt(n, at), record.Miss)}
		}, false},
		"twins, judged in order": {func(n int) []record.Event {
			if n%3 > 0 { // or the shared numbers would be reported instead
				return []record.Event{shotAt(n, at), verdictOn(shotAt(n, at), record.Hit)}
			}
			return []record.Event{shotAt(n, at), shotAt(n, past), verdictOn(shotAt(n, at), record.Hit), verdictOn(shotAt(n, at), record.Miss)}
		}, false},
		"a miss before its shot, which falls short": {func(n int) []record.Event {
			shot, verdict := shotAt(n, at), verdictOn(shotAt(n, at), record.Miss)
			shot.Range, verdict.Origin, verdict.Aim = record.Some(2.0), record.Some(geom.Vec{}), record.Some(at)
			return []record.Event{verdict, shot}
		}, false},
	} {
		var events []record.Event
		for n := range 30 {
			events = append(events, c.events(n)...)
		}
		if contradicts(events) != c.want {
			t.Errorf("%s: want a contradiction: %v", name, c.want)
		}
	}
}

func TestAMeshExplainsMissesOnlyIfItStopsShots(t *testing.T) {
	wall := record.Mesh{Vertices: []geom.Vec{{X: 5, Y: -9, Z: -9}, {X: 5, Y: 9, Z: -9}, {X: 5, Z: 9}}, Triangles: [][3]int{{0, 1, 2}}}
	picture := wall
	picture.PictureOnly = true
	walled := shotAt(10, geom.Vec{Y: 5}).With(record.ShotDetails{Wall: record.Some(50.0)})
	misses := wall.Events(0)
	for n := range 10 {
		shot := shotAt(n, geom.Vec{X: 5})
		misses = append(misses, shot, verdictOn(shot, record.Miss))
	}
	if contradicts(misses) {
		t.Error("the mesh stops no shot")
	}
	for name, last := range map[string]record.Event{"a picture": picture.Events(time.Minute)[0], "a recorded wall": walled} {
		if !contradicts(append(misses, last)) {
			t.Errorf("after %s, the mesh still stops shots", name)
		}
	}
}
