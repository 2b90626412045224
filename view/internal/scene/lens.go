package scene

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/ui"
)

// Plane is an orthographic projection.
type Plane struct{ right, down geom.Vec }

// Flat is the plane of a 2D game.
var Flat = Plane{geom.Vec{X: 1}, geom.Vec{Y: 1}}

func (p Plane) of(v geom.Vec) ui.Point { return ui.Pt(v.Dot(p.right), v.Dot(p.down)) }

// Lens maps the world to a rectangle of the screen.
type Lens struct {
	Plane
	Rect   ui.Rect
	center ui.Point // on the plane
	scale  float64  // screen units a world unit
}

// At returns where a point of the world is on the screen.
func (l *Lens) At(v geom.Vec) ui.Point {
	return l.of(v).Sub(l.center).Mul(l.scale).Add(l.Rect.Center())
}

// OnPlane returns where a point of the screen is on the plane.
func (l *Lens) OnPlane(p ui.Point) ui.Point {
	return p.Sub(l.Rect.Center()).Mul(1 / l.scale).Add(l.center)
}

// Ball is a part of the world to keep in view.
type Ball struct {
	center geom.Vec
	Radius float64
}

// BallOf returns a ball that holds an entity.
func BallOf(e *record.Entity) Ball { return Ball{e.Pos, e.Radius + e.Capsule.Len() + e.Box.Len()} }

// Fit frames some balls, with a margin on the screen.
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
