package walls_test

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/walls"
)

func TestAMeshStopsShotsUntilTheGameSaysBetter(t *testing.T) {
	saysNothing := func(r *walls.Rule) {
		r.AddWall(record.Opt[float64]{})
		r.AddMesh(&record.Mesh{})
	}
	for name, saysBetter := range map[string]func(*walls.Rule){
		"a wall":    func(r *walls.Rule) { r.AddWall(record.Some(0.0)) },
		"a picture": func(r *walls.Rule) { r.AddMesh(&record.Mesh{PictureOnly: true}) },
	} {
		var rule walls.Rule
		saysNothing(&rule)
		if !rule.MeshStopsShots() {
			t.Errorf("before %s, the mesh stops no shot", name)
		}
		saysBetter(&rule)
		saysNothing(&rule)
		if rule.MeshStopsShots() {
			t.Errorf("after %s, the mesh still stops shots", name)
		}
	}
}
