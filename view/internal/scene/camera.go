package scene

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// targetBalls returns the poses of a shot's target, and where the rays pass it.
func targetBalls(tests ...*explain.Test) (balls []Ball) {
	for _, t := range tests {
		if t.Entity != nil {
			balls = append(balls, BallOf(t.Entity))
		}
		if t.Known() {
			balls = append(balls, Ball{center: t.Ray.At(t.Along)})
		}
	}
	return balls
}

// shotTest returns the client's test or, if that has no ray, the server's.
func shotTest(s *explain.Shot) *explain.Test {
	if s.Seen.Ray.Valid() {
		return &s.Seen
	}
	return &s.Tested
}

func shotRay(s *explain.Shot) geom.Ray { return shotTest(s).Ray }

func shotBalls(s *explain.Shot) []Ball {
	balls := targetBalls(&s.Seen, &s.Tested, &s.Present)
	if s.Flights != nil {
		return append(balls, flightBalls(s.Flights)...)
	}
	if ray := shotRay(s); ray.Valid() {
		around := 0.0 // enough to show the shooter too
		if len(balls) > 0 {
			around = 2 * balls[0].Radius
		}
		balls = append(balls, Ball{ray.Origin, around})
	}
	return balls
}

// bodyBalls is shotBalls with every part of the target.
func bodyBalls(ev *model.Evidence) []Ball {
	balls := shotBalls(ev.Shot)
	for _, rows := range [][]record.Entity{ev.DrawnRows(), ev.Rewound} {
		for _, hitbox := range model.BodyOf(rows, ev.Shot.Target) {
			balls = append(balls, BallOf(hitbox))
		}
	}
	return balls
}

type framing int

const (
	fitAll framing = iota
	fitShot
	byHand
)

var projections = []string{"top", "side", "front", "down the ray"}

type camera struct {
	lens       Lens
	framing    framing
	follow     bool
	projection int
}

func (c *camera) pan(by ui.Point) {
	if c.lens.scale > 0 {
		c.lens.center, c.framing, c.follow = c.lens.center.Sub(by.Mul(1/c.lens.scale)), byHand, false
	}
}

// zoom keeps what is at a point of the screen there.
func (c *camera) zoom(at ui.Point, factor float64) {
	if l := &c.lens; l.scale*factor > 1e-9 && l.scale*factor < 1e6 {
		fixed := l.OnPlane(at)
		l.scale *= factor
		l.center, c.framing = l.center.Add(fixed.Sub(l.OnPlane(at))), byHand
	}
}

// NextProjection looks from the next side.
func (w *World) NextProjection() {
	if !w.Is3D() {
		w.Say("This recording is 2D: it has one projection.", false)
		return
	}
	c := &w.camera
	if c.projection = (c.projection + 1) % len(projections); c.projection == 3 && w.Selected == nil {
		c.projection = 0
	}
	if c.framing == byHand || c.projection == 3 {
		c.framing = fitShot
	}
}

func (w *World) plane() Plane {
	if !w.Is3D() {
		return w.flat()
	}
	up, x := w.Index.Up, geom.Vec{X: 1}
	depth := geom.Vec{Y: up.Z, Z: up.Y}
	switch projection := w.camera.projection; {
	case projection == 1:
		return Plane{depth, up.Scale(-1)}
	case projection == 2:
		return Plane{x, up.Scale(-1)}
	case projection == 3 && w.Selected != nil && shotRay(w.Selected).Valid():
		return w.axes().across(shotRay(w.Selected).Dir)
	}
	return w.axes().top()
}

// aim points the camera for this picture.
func (w *World) aim(r ui.Rect, now *model.Moment) *Lens {
	c := &w.camera
	c.lens.Rect, c.lens.Plane = r, w.plane()
	switch bounds := w.Session.Bounds; {
	case c.framing == byHand:
	case c.framing == fitShot && w.Selected != nil && len(shotBalls(w.Selected)) > 0:
		c.lens.Fit(bodyBalls(w.Evidence()), min(r.H, r.W)/6)
	case c.framing == fitShot && w.Correction != nil:
		c.lens.Fit(w.correctionBalls(now), min(r.H, r.W)/6)
	case bounds.Set:
		c.lens.Fit(Corners(bounds.Value[0], bounds.Value[1]), 10)
	default:
		c.lens.Fit(Corners(w.Index.Extent.Lo, w.Index.Extent.Hi), 30)
	}
	if e := cmp.Or(record.Find(now.Drawn(), w.Inspected), record.Find(now.Present(), w.Inspected)); c.follow && e != nil && e.Pos.Finite() {
		c.lens.center = c.lens.of(e.Pos)
	}
	return &c.lens
}

// ToggleFollow keeps the inspected entity in the middle, or stops doing so.
func (w *World) ToggleFollow() {
	if w.Inspected.IsZero() && w.Selected != nil {
		w.Inspected = w.Selected.Target
	}
	if w.camera.follow = !w.camera.follow && !w.Inspected.IsZero(); w.Inspected.IsZero() {
		w.Say("Click an entity to follow first.", false)
	}
}

// FrameSelection keeps the selected shot or correction in view.
func (w *World) FrameSelection() { w.camera.framing, w.camera.follow = fitShot, false }

// FrameAll shows the whole world.
func (w *World) FrameAll() { w.camera.framing, w.camera.follow = fitAll, false }

// Zoom scales the picture about its middle.
func (w *World) Zoom(factor float64) { w.camera.zoom(w.camera.lens.Rect.Center(), factor) }

// Pan moves the picture on the screen.
func (w *World) Pan(by ui.Point) { w.camera.pan(by) }

// Following reports whether the camera follows the inspected entity.
func (w *World) Following() bool { return w.camera.follow }

// StopFollowing leaves the camera where it is.
func (w *World) StopFollowing() { w.camera.follow = false }
