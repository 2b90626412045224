package edit

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/walls"
	"github.com/hindsight/hindsight/record/internal/world"
	"github.com/hindsight/hindsight/record/level"
)

// nearBodies is how far from a shot a clip keeps the level, in lengths of the largest character.
const nearBodies = 2

// levelExcerpt picks the triangles for a clip. A level is a studio's property, and a clip is for passing on.
type levelExcerpt struct {
	whole level.Level
	rays  []geom.Ray
	body  float64 // the length of the largest character around the shots
	// walls follows the whole recording. If its mesh stops no shot, nor may the excerpt, though the clip may not show why.
	walls walls.Rule
}

func isMesh(e record.Event) bool {
	custom, _ := e.(record.Custom)
	mesh, err := custom.Mesh()
	return mesh != nil || err != nil
}

func (l *levelExcerpt) addMesh(e record.Custom) {
	if mesh, _ := e.Mesh(); mesh != nil {
		l.whole.Add(mesh)
		l.walls.AddMesh(mesh)
	}
}

func (l *levelExcerpt) addRay(origin, aim geom.Vec, reach float64, wall record.Opt[float64]) {
	ray := geom.Aim(origin, aim, min(reach, wall.Or(reach)))
	if origin == aim {
		ray = geom.Ray{Origin: origin, Dir: geom.Vec{X: 1}}
	}
	l.rays = append(l.rays, ray)
}

// addPlace keeps the level around a point, unless that is within half a body of the last.
func (l *levelExcerpt) addPlace(at geom.Vec) {
	if n := len(l.rays); at.Finite() && (n == 0 || l.rays[n-1].Origin.Dist(at) > l.body/2) {
		l.addRay(at, at, 0, record.Opt[float64]{})
	}
}

// addSightlines keeps the level that some incidents rest on. It reports whether they rest on any.
func (l *levelExcerpt) addSightlines(incidents []*incident.Incident) bool {
	before := len(l.rays)
	for _, in := range incidents {
		if located, ok := in.Facts.(incident.Located); ok {
			l.rays = append(l.rays, located.Sightlines()...)
		}
	}
	return len(l.rays) > before && len(l.whole.Triangles()) > 0
}

// addPlayer keeps the level around the client's own player in a frame.
func (l *levelExcerpt) addPlayer(rows []record.Entity) {
	for i := range rows {
		if rows[i].Predicted {
			l.addPlace(rows[i].Pos)
			return
		}
	}
}

func (l *levelExcerpt) measure(rows []record.Entity) {
	var w world.World
	w.Load(rows)
	for i := range w.Bodies {
		if b := &w.Bodies[i]; !b.Blocks && !b.Ignored && geom.Finite(b.Length()) {
			l.body = max(l.body, b.Length())
		}
	}
}

// mesh returns the triangles near the rays, or nil if the recording has no level.
func (l *levelExcerpt) mesh() *record.Mesh {
	if len(l.whole.Triangles()) == 0 {
		return nil
	}
	reach := nearBodies * l.body
	for i := range l.rays {
		ray := &l.rays[i]
		ray.Range = l.whole.Cast(*ray).Or(ray.Range)
		if l.body == 0 && !math.IsInf(ray.Range, 0) { // there is nothing else to go by
			reach = max(reach, ray.Range/20)
		}
	}
	m := l.whole.Near(l.rays, reach)
	m.PictureOnly = !l.walls.MeshStopsShots()
	return m
}

func describeExcerpt(m *record.Mesh, part record.Clip) string {
	near := "the shots"
	switch {
	case part.Kind != "":
		near = "the incident"
	case part.Correction.Set:
		near = "the correction"
	}
	return fmt.Sprintf("the level is cut down to the %d of its %d triangles that are near %s", len(m.Triangles), m.ExcerptOf, near)
}
