package scene

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// Plane is the way that a picture faces: three directions at right angles, each of length 1.
type Plane struct{ right, down, forward geom.Vec }

// Flat is the plane of a 2D game.
var Flat = Plane{geom.Vec{X: 1}, geom.Vec{Y: 1}, geom.Vec{Z: 1}}

func (p Plane) of(v geom.Vec) ui.Point { return ui.Pt(v.Dot(p.right), v.Dot(p.down)) }

// Lens maps the world to a rectangle of the screen. It is orthographic, unless it has a near distance.
type Lens struct {
	Plane
	Rect   ui.Rect
	center ui.Point // the point of the plane that is in the middle of Rect
	scale  float64  // screen units a world unit

	// In perspective the plane is one unit ahead of the eye, and nothing nearer than near is seen.
	eye  geom.Vec
	near float64
}

func (l *Lens) perspective() bool { return l.near > 0 }

// shrink returns how many times smaller a thing at a point is than one on the plane.
func (l *Lens) shrink(v geom.Vec) float64 {
	if l.perspective() {
		return v.Sub(l.eye).Dot(l.forward)
	}
	return 1
}

// At returns where a point of the world is on the screen. That is not finite for one behind the eye.
func (l *Lens) At(v geom.Vec) ui.Point {
	shrink := l.shrink(v)
	if shrink < l.near/2 {
		return ui.Pt(math.NaN(), math.NaN())
	}
	return l.of(v.Sub(l.eye)).Mul(1 / shrink).Sub(l.center).Mul(l.scale).Add(l.Rect.Center())
}

// scaleAt returns the screen units a world unit at a point.
func (l *Lens) scaleAt(v geom.Vec) float64 { return l.scale / max(l.shrink(v), l.near) }

// OnPlane returns where a point of the screen is on the plane.
func (l *Lens) OnPlane(p ui.Point) ui.Point {
	return p.Sub(l.Rect.Center()).Mul(1 / l.scale).Add(l.center)
}

// sight returns the ray that a point of the screen looks along, from far enough back to pass through beside.
func (l *Lens) sight(p ui.Point, beside Ball) geom.Ray {
	on := l.OnPlane(p)
	across := l.right.Scale(on.X).Add(l.down.Scale(on.Y))
	if l.perspective() {
		return geom.Aim(l.eye, l.eye.Add(l.forward).Add(across), math.Inf(1))
	}
	depth := beside.center.Dot(l.forward) - beside.Radius
	return geom.Ray{Origin: across.Add(l.forward.Scale(depth)), Dir: l.forward, Range: math.Inf(1)}
}

// inView cuts a segment to the part that is ahead of the eye and on the screen, or nearly so.
func (l *Lens) inView(from, to geom.Vec) (_, _ geom.Vec, seen bool) {
	const spare = 8
	// Each of these is above zero on the inner side of one edge of the view, and changes evenly along a line.
	insides := func(v geom.Vec) [5]float64 {
		shrink := l.shrink(v)
		p := l.of(v.Sub(l.eye)).Sub(l.center.Mul(shrink)).Mul(l.scale)
		wide, high := (l.Rect.W/2+spare)*shrink, (l.Rect.H/2+spare)*shrink
		return [5]float64{shrink - l.near, wide - p.X, wide + p.X, high - p.Y, high + p.Y}
	}
	start, end, atEnd := 0.0, 1.0, insides(to)
	for i, a := range insides(from) {
		switch b := atEnd[i]; {
		case !(a >= 0 || b >= 0) || !geom.Finite(a-b):
			return from, to, false
		case a < 0:
			start = max(start, a/(a-b))
		case b < 0:
			end = min(end, a/(a-b))
		}
	}
	whole := to
	if end < 1 {
		to = from.Lerp(whole, end)
	}
	return from.Lerp(whole, start), to, start <= end
}

// Ball is a part of the world to keep in view.
type Ball struct {
	center geom.Vec
	Radius float64
}

// BallOf returns a ball that holds an entity.
func BallOf(e *record.Entity) Ball { return Ball{e.Pos, e.Radius + e.Capsule.Len() + e.Box.Len()} }

func extentOf(balls []Ball) (box model.Extent) {
	for _, b := range balls {
		box.Add(b.center, b.Radius)
	}
	return box
}

// Fit frames some balls in an orthographic lens, with a margin on the screen.
func (l *Lens) Fit(balls []Ball, margin float64) {
	var box model.Extent
	for _, b := range balls {
		p := l.of(b.center)
		box.Add(geom.Vec{X: p.X, Y: p.Y}, b.Radius)
	}
	size := box.Hi.Sub(box.Lo)
	l.center = Flat.of(box.Lo.Lerp(box.Hi, 0.5))
	if l.scale = min((l.Rect.W-2*margin)/size.X, (l.Rect.H-2*margin)/size.Y); !(l.scale > 0 && l.scale < 1e9) {
		l.scale = 1
	}
}

// Corners returns those of a box, for Fit.
func Corners(lo, hi geom.Vec) (balls []Ball) {
	for _, x := range []float64{lo.X, hi.X} {
		for _, y := range []float64{lo.Y, hi.Y} {
			balls = append(balls, Ball{center: geom.Vec{X: x, Y: y, Z: lo.Z}}, Ball{center: geom.Vec{X: x, Y: y, Z: hi.Z}})
		}
	}
	return balls
}
