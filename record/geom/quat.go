package geom

import "math"

// Quat is a rotation. It need not have length 1, and the zero value turns nothing.
type Quat struct{ X, Y, Z, W float64 }

// AboutZ returns the rotation of a 2D game: angle radians from +X toward +Y.
func AboutZ(angle float64) Quat {
	sin, cos := SinCos(float64(angle / 2))
	return Quat{Z: sin, W: cos}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec) Vec {
	axis := Vec{q.X, q.Y, q.Z}
	if axis == (Vec{}) {
		return v
	}
	t := axis.Cross(v).Scale(2 / q.dot(q))
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

// Lerp returns the rotation at fraction f of the short way from q to r.
func (q Quat) Lerp(r Quat, f float64) Quat {
	g := 1 - f
	if q.dot(r) < 0 {
		f = -f
	}
	mix := func(a, b float64) float64 { return float64(a*g) + float64(b*f) }
	return Quat{mix(q.X, r.X), mix(q.Y, r.Y), mix(q.Z, r.Z), mix(q.W, r.W)}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Then returns the rotation that turns by q and then by r.
func (q Quat) Then(r Quat) Quat {
	u, v := Vec{r.X, r.Y, r.Z}, Vec{q.X, q.Y, q.Z}
	switch {
	case u == Vec{}:
		return q
	case v == Vec{}:
		return r
	}
	axis := v.Scale(r.W).Add(u.Scale(q.W)).Add(u.Cross(v))
	return Quat{axis.X, axis.Y, axis.Z, float64(r.W*q.W) - u.Dot(v)}
}

func (q Quat) dot(r Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

// SinCos is math.Sincos with the same bits on every CPU. For angles within a
// few turns of zero it is right to about 1e-15.
func SinCos(angle float64) (sin, cos float64) {
	quarters := math.Round(angle / (math.Pi / 2))
	x := angle - float64(quarters*(math.Pi/2))
	xx := float64(x * x)
	sin, cos = 1, 1
	for n := 16.0; n > 0; n -= 2 { // Taylor series, innermost term first
		sin = 1 - float64(sin*xx)/(n*(n+1))
		cos = 1 - float64(cos*xx)/(n*(n-1))
	}
	sin = float64(sin * x)
	switch math.Mod(quarters, 4) {
	case 1, -3:
		return cos, -sin
	case 2, -2:
		return -sin, -cos
	case 3, -1:
		return -cos, sin
	}
	return sin, cos
}
