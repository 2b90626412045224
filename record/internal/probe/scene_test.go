package probe

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Scenery is searched through a tree, and only up to what ends the sweep. That must change no result.
func TestSceneryGivesWhatTheSameBodiesWouldInTheWorld(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	place := func() geom.Vec { return geom.Vec{X: 60 * rng.Float64(), Y: 2 * rng.Float64(), Z: 60 * rng.Float64()} }
	var rows []record.Entity
	const targets = 40
	for n := range 200 {
		rows = append(rows, record.Entity{ID: record.Int(n), Pos: place(), Box: geom.Vec{X: 1, Y: 1, Z: 0.5}, Blocks: n >= targets})
	}
	var all, moving, fixed world.World
	all.Load(rows)
	moving.Load(rows[:targets])
	fixed.Load(rows[targets:])
	plain, indexed := Scene{World: &all, Scenery: NewScenery(new(world.World))}, Scene{World: &moving, Scenery: NewScenery(&fixed)}

	blocked, allowed := 0, 0
	for n := range 3000 {
		from, to := place(), rows[rng.IntN(targets)].Pos
		if n%5 == 0 {
			from.X, from.Y = to.X, to.Y // along an axis
		}
		s := Sweep{Ray: geom.Aim(from, to, math.Inf(1)), Radius: float64(n%3) / 10, Pierce: n%2 == 0}
		want, got := s.Against(plain), s.Against(indexed)
		if len(got.Hits) != len(want.Hits) || got.Stop.Entry != want.Stop.Entry || got.Stop.Blocks != want.Stop.Blocks {
			t.Fatalf("sweep %d gives %+v, want %+v", n, got, want)
		}
		for _, claim := range []Claim{{}, {Hit: true}, {Hit: true, Whole: true, Struck: want.Struck()}} {
			allows := s.Allows(plain, claim, 0.2)
			if s.Allows(indexed, claim, 0.2) != allows {
				t.Fatalf("sweep %d allows %+v: want %v", n, claim, allows)
			}
			if allows {
				allowed++
			}
		}
		if want.Stop.Blocks {
			blocked++
		}
	}
	if blocked < 300 || allowed < 300 {
		t.Errorf("only %d sweeps were blocked and %d claims allowed", blocked, allowed)
	}
}
