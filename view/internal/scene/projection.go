package scene

import (
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
)

// Projection is a way to look at a 3D game.
type Projection string

// The projections. The first four are orthographic.
const (
	Top     Projection = "top"
	Side    Projection = "side"
	Front   Projection = "front"
	DownRay Projection = "ray"
	Eye     Projection = "eye"
	Victim  Projection = "victim"
	Orbit   Projection = "orbit"
	// Best is no projection of its own: it picks one for each incident.
	Best Projection = "best"
)

// Projections returns them in the order of the key that goes through them.
func Projections() []Projection { return []Projection{Top, Side, Front, DownRay, Eye, Victim, Orbit} }

func (p Projection) perspective() bool { return p == Eye || p == Victim || p == Orbit }

func (p Projection) needsShot() bool { return p == DownRay || p == Victim }

// Projection returns the one in use, which is never Best. It is empty in a 2D game.
func (w *World) Projection() Projection {
	if !w.Is3D() {
		return ""
	}
	return w.camera.projection
}

// Chosen returns the projection in use, unless that only follows the selection.
func (w *World) Chosen() Projection {
	if w.camera.best {
		return ""
	}
	return w.Projection()
}

// Project changes the projection, and frames the selection in it.
func (w *World) Project(p Projection) {
	c := &w.camera
	c.best = p == Best
	if c.best {
		p = w.best()
	}
	// In the whole of a flat world, anything but a ray is too small to see.
	small := w.Selected != nil && (w.Shot() == nil || w.Shot().Flights != nil)
	if c.best && small || p != c.projection && (c.framing == byHand || p != Top && p != Side && p != Front) {
		w.FrameSelection()
	}
	c.projection = p
}

// StepProjection goes to the next one or, with a direction of -1, to the one before.
func (w *World) StepProjection(direction int) {
	next := model.Cycle(Projections(), w.camera.projection, direction)
	for next.needsShot() && w.Shot() == nil {
		next = model.Cycle(Projections(), next, direction)
	}
	w.Project(next)
}

// ShowChoice follows a change of the selected incident.
func (w *World) ShowChoice() {
	if w.Shot() == nil {
		w.Split = false
	}
	if w.camera.best {
		w.Project(Best)
	}
	if w.Is3D() && w.camera.projection.perspective() && (w.camera.framing != fitAll || w.camera.projection == Orbit) {
		w.FrameSelection()
	}
}

// best returns the shooter's eye for a ray whose target it shows, and otherwise the orbit.
func (w *World) best() Projection {
	shot := w.Shot()
	switch {
	case !w.Is3D():
		return Top
	case shot == nil || shot.Flights != nil || shot.Legs != nil || !shot.Seen.Known() || shot.Seen.Radius > 0:
		return Orbit
	case shot.Detail == explain.ShooterMoved || shot.Detail == explain.ShooterTime || shot.Cause == explain.Teleport:
		return Orbit
	}
	// From very near, or with the target far off the aim, the eye sees too little.
	ray, body := shot.Seen.Ray, BallOf(shot.Seen.Entity)
	ahead := body.center.Sub(ray.Origin).Dot(ray.Dir)
	if ahead < 2.5*body.Radius || ray.At(ahead).Dist(body.center) > ahead/2 {
		return Orbit
	}
	return Eye
}
