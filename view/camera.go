package view

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// targetBalls returns the poses of a shot's target, and where the rays pass it.
func targetBalls(tests ...*explain.Test) (balls []ball) {
	for _, t := range tests {
		if t.Entity != nil {
			balls = append(balls, ballOf(t.Entity))
		}
		if t.Known() {
			balls = append(balls, ball{center: t.Ray.At(t.Along)})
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

func shotBalls(s *explain.Shot) []ball {
	balls := targetBalls(&s.Seen, &s.Tested, &s.Present)
	if s.Flights != nil {
		return append(balls, flightBalls(s.Flights)...)
	}
	if ray := shotRay(s); ray.Valid() {
		around := 0.0 // enough to show the shooter too
		if len(balls) > 0 {
			around = 2 * balls[0].radius
		}
		balls = append(balls, ball{ray.Origin, around})
	}
	return balls
}

// bodyBalls is shotBalls with every part of the target.
func bodyBalls(ev *evidence) []ball {
	balls := shotBalls(ev.shot)
	for _, rows := range [][]record.Entity{ev.drawnRows(), ev.rewound} {
		for _, hitbox := range bodyOf(rows, ev.shot.Target) {
			balls = append(balls, ballOf(hitbox))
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
	lens       lens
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
		fixed := l.onPlane(at)
		l.scale *= factor
		l.center, c.framing = l.center.Add(fixed.Sub(l.onPlane(at))), byHand
	}
}

// nextProjection looks from the next side.
func (w *worldView) nextProjection() {
	if !w.is3D() {
		w.say("This recording is 2D: it has one projection.", false)
		return
	}
	c := &w.camera
	if c.projection = (c.projection + 1) % len(projections); c.projection == 3 && w.selected == nil {
		c.projection = 0
	}
	if c.framing == byHand || c.projection == 3 {
		c.framing = fitShot
	}
}

func (w *worldView) plane() plane {
	if !w.is3D() {
		return flat
	}
	up, x := w.index.up, geom.Vec{X: 1}
	depth := geom.Vec{Y: up.Z, Z: up.Y}
	switch projection := w.camera.projection; {
	case projection == 1:
		return plane{depth, up.Scale(-1)}
	case projection == 2:
		return plane{x, up.Scale(-1)}
	case projection == 3 && w.selected != nil && shotRay(w.selected).Valid():
		return across(shotRay(w.selected).Dir, up)
	}
	return plane{x, depth.Scale(-1)}
}

// aim points the camera for this picture.
func (w *worldView) aim(r ui.Rect, now *scene) *lens {
	c := &w.camera
	c.lens.rect, c.lens.plane = r, w.plane()
	switch bounds := w.session.Bounds; {
	case c.framing == byHand:
	case c.framing == fitShot && w.selected != nil && len(shotBalls(w.selected)) > 0:
		c.lens.fit(bodyBalls(w.evidence()), min(r.H, r.W)/6)
	case c.framing == fitShot && w.correction != nil:
		c.lens.fit(w.correctionBalls(now), min(r.H, r.W)/6)
	case bounds.Set:
		c.lens.fit(corners(bounds.Value[0], bounds.Value[1]), 10)
	default:
		c.lens.fit(corners(w.index.extent.lo, w.index.extent.hi), 30)
	}
	if e := cmp.Or(record.Find(now.drawn(), w.inspected), record.Find(now.present(), w.inspected)); c.follow && e != nil && e.Pos.Finite() {
		c.lens.center = c.lens.of(e.Pos)
	}
	return &c.lens
}

// toggleFollow keeps the inspected entity in the middle, or stops doing so.
func (w *worldView) toggleFollow() {
	if w.inspected.IsZero() && w.selected != nil {
		w.inspected = w.selected.Target
	}
	if w.camera.follow = !w.camera.follow && !w.inspected.IsZero(); w.inspected.IsZero() {
		w.say("Click an entity to follow first.", false)
	}
}

// frameSelection keeps the selected shot or correction in view.
func (w *worldView) frameSelection() { w.camera.framing, w.camera.follow = fitShot, false }

// frameAll shows the whole world.
func (w *worldView) frameAll() { w.camera.framing, w.camera.follow = fitAll, false }

// zoom scales the picture about its middle.
func (w *worldView) zoom(factor float64) { w.camera.zoom(w.camera.lens.rect.Center(), factor) }

// pan moves the picture on the screen.
func (w *worldView) pan(by ui.Point) { w.camera.pan(by) }

// following reports whether the camera follows the inspected entity.
func (w *worldView) following() bool { return w.camera.follow }

// stopFollowing leaves the camera where it is.
func (w *worldView) stopFollowing() { w.camera.follow = false }
