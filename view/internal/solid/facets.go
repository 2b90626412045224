package solid

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// facets calls visit with each triangle of a hitbox's surface, and the direction that it faces.
// A round shape gets about so many sides. One that is not finite has no surface.
func facets(s geom.Shape, sides int, visit func(t level.Triangle, outward geom.Vec)) {
	if !s.Center.Finite() || !s.Rot.Rotate(s.Box.Add(s.Capsule)).Finite() || !geom.Finite(s.Radius) {
		return
	}
	quad := func(a, b, c, d, outward geom.Vec) {
		visit(level.Triangle{a, b, c}, outward)
		visit(level.Triangle{a, c, d}, outward)
	}
	if s.Box != (geom.Vec{}) {
		boxFaces(s, quad)
	} else {
		roundFaces(s, max(2, sides/4), quad)
	}
}

func boxFaces(s geom.Shape, quad func(a, b, c, d, outward geom.Vec)) {
	axes := [3]geom.Vec{s.Rot.Rotate(geom.Vec{X: 1}), s.Rot.Rotate(geom.Vec{Y: 1}), s.Rot.Rotate(geom.Vec{Z: 1})}
	half := [3]float64{math.Abs(s.Box.X), math.Abs(s.Box.Y), math.Abs(s.Box.Z)}
	for i, axis := range axes {
		j, k := (i+1)%3, (i+2)%3
		u, v := axes[j].Scale(half[j]), axes[k].Scale(half[k])
		for _, outward := range []geom.Vec{axis, axis.Scale(-1)} {
			middle := s.Center.Add(outward.Scale(half[i]))
			quad(middle.Add(u).Add(v), middle.Add(u).Sub(v), middle.Sub(u).Sub(v), middle.Sub(u).Add(v), outward)
		}
	}
}

// roundFaces makes a capsule of two half spheres, each of some rings, and a tube between them.
func roundFaces(s geom.Shape, rings int, quad func(a, b, c, d, outward geom.Vec)) {
	half := s.Rot.Rotate(s.Capsule)
	pole := cmp.Or(half.Unit(), geom.Vec{Y: 1})
	east := cmp.Or(pole.Cross(geom.Vec{X: 1}).Unit(), geom.Vec{Y: 1})
	north := pole.Cross(east)
	step := math.Pi / 2 / float64(rings)

	// direction counts rings from the one pole. The two in the middle are the ends of the tube.
	direction := func(ring, side int) geom.Vec {
		if ring > rings {
			ring--
		}
		wide, along := math.Sincos(step * float64(ring))
		sin, cos := math.Sincos(step * float64(side%(4*rings)))
		return pole.Scale(along).Add(east.Scale(wide * cos)).Add(north.Scale(wide * sin))
	}
	center := func(ring int) geom.Vec {
		if ring > rings {
			return s.Center.Sub(half)
		}
		return s.Center.Add(half)
	}
	for ring := range 2*rings + 1 {
		upper, lower := center(ring), center(ring+1)
		a, d := direction(ring, 0), direction(ring+1, 0)
		for side := range 4 * rings {
			b, c := direction(ring, side+1), direction(ring+1, side+1)
			quad(upper.Add(a.Scale(s.Radius)), upper.Add(b.Scale(s.Radius)), lower.Add(c.Scale(s.Radius)), lower.Add(d.Scale(s.Radius)),
				a.Add(b).Add(c).Add(d).Unit())
			a, d = b, c
		}
	}
}
