package glitches

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
)

// This file says what a player could see.

// leastVisible returns how far an entity at a place must stray for a player to notice. It is infinite if the camera looks elsewhere.
func (f *frameStep) leastVisible(t *track, pos geom.Vec) float64 {
	const leastAngle = 0.003 // radians, or about three pixels
	least := max(t.size/5, 2*f.Tolerance.Value)
	camera := f.cameraOf()
	if !camera.Set {
		return least
	}
	if !isInView(camera.Value, pos, 1.2) {
		return math.Inf(1)
	}
	return max(least, float64(leastAngle*pos.Dist(camera.Value.Pos)))
}

func (f *frameStep) cameraOf() record.Opt[record.Camera] {
	if !f.camera.Set {
		f.camera = record.Some(record.Frame{Extra: f.frame.extra}.Camera())
	}
	return f.camera.Value
}

// isInView reports whether a place is no further from where a camera points than some share of its vertical field of view.
func isInView(c record.Camera, pos geom.Vec, share float64) bool {
	_, cos := geom.SinCos(min(math.Pi, share*c.FOV.Or(90)*math.Pi/180))
	return !(pos.Sub(c.Pos).Unit().Dot(c.Aim.Sub(c.Pos).Unit()) < cos)
}

// isHidden reports whether something is between the camera and a place. Without a camera, or a level, that is not known.
func (f *frameStep) isHidden(id record.ID, pos geom.Vec) record.Opt[bool] {
	camera := f.cameraOf()
	if !camera.Set || len(f.Level().Triangles()) == 0 && len(f.Scenery) == 0 {
		return record.Opt[bool]{}
	}
	sight := lineOfSight(camera.Value, pos)
	scene := probe.Scene{World: f.moment.World(), Scenery: f.Fixed, Spared: []record.ID{id}}
	return record.Some(f.Level().Cast(sight).Set || scene.Cover(sight) != nil)
}

func lineOfSight(c record.Camera, pos geom.Vec) geom.Ray {
	return geom.Aim(c.Pos, pos, pos.Dist(c.Pos))
}
