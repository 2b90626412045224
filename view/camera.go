package view

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// plane is an orthographic projection.
type plane struct{ right, down geom.Vec }

var flat = plane{geom.Vec{X: 1}, geom.Vec{Y: 1}}

func (p plane) of(v geom.Vec) ui.Point { return ui.Pt(v.Dot(p.right), v.Dot(p.down)) }

// across returns the plane seen when looking along a direction.
func across(dir, up geom.Vec) plane {
	right := cmp.Or(up.Cross(dir).Unit(), geom.Vec{X: 1})
	return plane{right, right.Cross(dir)}
}

// lens maps the world to a rectangle of the screen.
type lens struct {
	plane
	rect   ui.Rect
	center ui.Point // on the plane
	scale  float64  // screen units a world unit
}

func (l *lens) at(v geom.Vec) ui.Point {
	return l.of(v).Sub(l.center).Mul(l.scale).Add(l.rect.Center())
}

func (l *lens) onPlane(p ui.Point) ui.Point {
	return p.Sub(l.rect.Center()).Mul(1 / l.scale).Add(l.center)
}

// ball is a part of the world to keep in view.
type ball struct {
	center geom.Vec
	radius float64
}

func ballOf(e *record.Entity) ball { return ball{e.Pos, e.Radius + e.Capsule.Len() + e.Box.Len()} }

// fit frames some balls, with a margin on the screen.
func (l *lens) fit(balls []ball, margin float64) {
	var box extent
	for _, b := range balls {
		p := l.of(b.center)
		box.add(geom.Vec{X: p.X, Y: p.Y}, b.radius)
	}
	size := box.hi.Sub(box.lo)
	l.center = flat.of(box.lo.Lerp(box.hi, 0.5))
	if l.scale = min((l.rect.W-2*margin)/size.X, (l.rect.H-2*margin)/size.Y); !(l.scale > 0 && l.scale < 1e9) {
		l.scale = 1
	}
}

func corners(lo, hi geom.Vec) (balls []ball) {
	for _, x := range []float64{lo.X, hi.X} {
		for _, y := range []float64{lo.Y, hi.Y} {
			balls = append(balls, ball{center: geom.Vec{X: x, Y: y, Z: lo.Z}}, ball{center: geom.Vec{X: x, Y: y, Z: hi.Z}})
		}
	}
	return balls
}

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

// balls is shotBalls with every part of the target.
func (ev *evidence) balls() []ball {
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

func (v *Viewer) is3D() bool { return v.index.up != geom.Vec{} }

func (v *Viewer) nextProjection() {
	if !v.is3D() {
		v.Say("This recording is 2D: it has one projection.", false)
		return
	}
	c := &v.camera
	if c.projection = (c.projection + 1) % len(projections); c.projection == 3 && v.selected == nil {
		c.projection = 0
	}
	if c.framing == byHand || c.projection == 3 {
		c.framing = fitShot
	}
}

func (v *Viewer) plane() plane {
	if !v.is3D() {
		return flat
	}
	up, x := v.index.up, geom.Vec{X: 1}
	depth := geom.Vec{Y: up.Z, Z: up.Y}
	switch projection := v.camera.projection; {
	case projection == 1:
		return plane{depth, up.Scale(-1)}
	case projection == 2:
		return plane{x, up.Scale(-1)}
	case projection == 3 && v.selected != nil && shotRay(v.selected).Valid():
		return across(shotRay(v.selected).Dir, up)
	}
	return plane{x, depth.Scale(-1)}
}

// aim points the camera for this picture.
func (v *Viewer) aim(r ui.Rect, now *scene) *lens {
	c := &v.camera
	c.lens.rect, c.lens.plane = r, v.plane()
	switch bounds := v.session.Bounds; {
	case c.framing == byHand:
	case c.framing == fitShot && v.selected != nil && len(shotBalls(v.selected)) > 0:
		c.lens.fit(v.evidence().balls(), min(r.H, r.W)/6)
	case c.framing == fitShot && v.correction != nil:
		c.lens.fit(v.correctionBalls(now), min(r.H, r.W)/6)
	case bounds.Set:
		c.lens.fit(corners(bounds.Value[0], bounds.Value[1]), 10)
	default:
		c.lens.fit(corners(v.index.extent.lo, v.index.extent.hi), 30)
	}
	if e := cmp.Or(record.Find(now.drawn(), v.inspected), record.Find(now.present(), v.inspected)); c.follow && e != nil && e.Pos.Finite() {
		c.lens.center = c.lens.of(e.Pos)
	}
	return &c.lens
}

func (v *Viewer) toggleFollow() {
	if v.inspected.IsZero() && v.selected != nil {
		v.inspected = v.selected.Target
	}
	if v.camera.follow = !v.camera.follow && !v.inspected.IsZero(); v.inspected.IsZero() {
		v.Say("Click an entity to follow first.", false)
	}
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, k := range []float64{1, 2, 5} {
		if k*power >= x {
			return k * power
		}
	}
	return 10 * power
}
