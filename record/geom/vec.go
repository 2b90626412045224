// Package geom holds the vectors, hitboxes and ray tests that shots are judged
// with. A 2D game leaves Z at zero.
//
// Results have the same bits on every CPU. Go may fuse x*y+z into one
// instruction that rounds differently, so every product here is rounded by an
// explicit float64 conversion.
package geom

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec {
	return Vec{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 {
	return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z)
}

// Cross returns the cross product.
func (v Vec) Cross(w Vec) Vec {
	return Vec{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance from v to w.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Unit returns v at length 1, or the zero vector if v has no direction.
func (v Vec) Unit() Vec {
	n := v.Len()
	if !(n > 0) || math.IsInf(n, 0) {
		return Vec{}
	}
	return Vec{v.X / n, v.Y / n, v.Z / n}
}

// Lerp returns the point at fraction f of the way from v to w.
func (v Vec) Lerp(w Vec, f float64) Vec { return v.Add(w.Sub(v).Scale(f)) }

// Finite reports whether no component is NaN or infinite.
func (v Vec) Finite() bool { return Finite(v.X) && Finite(v.Y) && Finite(v.Z) }

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
