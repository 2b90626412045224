package view

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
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
