package geom

import "math"

// Ray is the segment that a shot travels. Nothing behind Origin or past Range is hit.
type Ray struct {
	Origin Vec
	Dir    Vec     // of length 1, or zero for a ray that goes nowhere
	Range  float64 // may be +Inf
}

// Aim returns the ray from origin through aim.
func Aim(origin, aim Vec, reach float64) Ray {
	return Ray{Origin: origin, Dir: aim.Sub(origin).Unit(), Range: reach}
}

// At returns the point at a distance along the ray.
func (r Ray) At(along float64) Vec { return r.Origin.Add(r.Dir.Scale(along)) }

// Valid reports whether the ray has a finite origin, a direction and a range.
func (r Ray) Valid() bool { return r.Dir != Vec{} && r.Origin.Finite() && r.Range >= 0 }

// Shape is a hitbox in the world: a box if Box is set, else a capsule if
// Capsule is set, else a sphere.
type Shape struct {
	Center  Vec
	Rot     Quat
	Radius  float64
	Capsule Vec // half of the capsule's axis, before Rot
	Box     Vec // half extents, before Rot
}

// Size returns the shape's smallest half extent, the natural scale for tolerances.
func (s Shape) Size() float64 {
	if s.Box == (Vec{}) {
		return s.Radius
	}
	size := math.Inf(1)
	for _, half := range components(s.Box) {
		if half != 0 {
			size = min(size, math.Abs(half))
		}
	}
	return size
}

// Approach says how close a ray comes to a shape.
type Approach struct {
	// Margin is the least signed distance from the ray to the shape: negative
	// inside, zero touching. It is NaN if the ray or the shape is not valid.
	Margin float64
	// Along is the distance along the ray at which Margin is measured.
	Along float64
	// Entry is the distance at which a hit first touches the shape. For a miss it is Along.
	Entry float64
}

// Hit reports whether the ray touches the shape.
func (a Approach) Hit() bool { return a.Margin <= 0 }

// Test measures the ray against a shape.
func (r Ray) Test(s Shape) Approach {
	var a Approach
	switch {
	case !r.Valid() || !s.Center.Finite():
		return Approach{Margin: math.NaN()}
	case s.Box != Vec{}:
		a = r.box(s)
	case s.Capsule != Vec{}:
		a = r.capsule(s)
	default:
		a = r.sphere(s.Center, s.Radius)
	}
	if !Finite(a.Margin) {
		return Approach{Margin: math.NaN()}
	}
	return a
}

func (r Ray) nearest(p Vec) float64 { return clamp(p.Sub(r.Origin).Dot(r.Dir), 0, r.Range) }

func (r Ray) sphere(center Vec, radius float64) Approach {
	along := r.nearest(center)
	a := Approach{Margin: r.At(along).Dist(center) - radius, Along: along, Entry: along}
	if a.Hit() {
		a.Entry = clamp(firstWithin(r.Origin.Sub(center), r.Dir, radius), 0, along)
	}
	return a
}

// firstWithin returns the least t at which from + t*dir is within radius of
// zero. A line that stays outside gives its nearest point.
func firstWithin(from, dir Vec, radius float64) float64 {
	speed2 := dir.Dot(dir)
	t := -from.Dot(dir) / speed2
	off := from.Add(dir.Scale(t))
	return t - math.Sqrt(max(0, float64(radius*radius)-off.Dot(off))/speed2)
}

func (r Ray) capsule(s Shape) Approach {
	half := s.Rot.Rotate(s.Capsule)
	axis, length := half.Unit(), half.Len()
	onAxis := func(p Vec) Vec {
		return s.Center.Add(axis.Scale(clamp(p.Sub(s.Center).Dot(axis), -length, length)))
	}

	// Seen along the axis the capsule is a circle, and the ray is from + t*dir.
	across := func(v Vec) Vec { return v.Sub(axis.Scale(v.Dot(axis))) }
	from, dir := across(r.Origin.Sub(s.Center)), across(r.Dir)
	parallel := dir.Dot(dir) < 1e-24

	along := 0.0
	if !parallel {
		along = clamp(-from.Dot(dir)/dir.Dot(dir), 0, r.Range)
	}
	along = r.nearest(onAxis(r.At(along)))
	p := r.At(along)
	a := Approach{Margin: p.Dist(onAxis(p)) - s.Radius, Along: along, Entry: along}
	if !a.Hit() {
		return a
	}

	side := 0.0
	if !parallel {
		side = clamp(firstWithin(from, dir, s.Radius), 0, along)
	}
	if math.Abs(r.At(side).Sub(s.Center).Dot(axis)) <= length {
		a.Entry = side
	}
	for _, end := range [...]Vec{s.Center.Add(half), s.Center.Sub(half)} {
		if ball := r.sphere(end, s.Radius); ball.Hit() {
			a.Entry = min(a.Entry, ball.Entry)
		}
	}
	return a
}

func clamp(x, lo, hi float64) float64 { return max(lo, min(x, hi)) }

func components(v Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// Sweep measures a sphere that moves along the ray against a shape. Entry is how far its centre
// has gone when it first touches. A negative radius asks for that much depth.
func (r Ray) Sweep(s Shape, radius float64) Approach {
	if radius == 0 {
		return r.Test(s)
	}
	if s.Box == (Vec{}) {
		s.Radius += radius
		return r.Test(s)
	}
	a := r.Test(s)
	a.Margin -= radius
	a.Entry = a.Along
	if !a.Hit() {
		return a
	}
	if s.Distance(r.Origin) <= radius {
		a.Entry = 0
		return a
	}
	// The distance to a box is convex along a line, so it crosses the radius once before its least value.
	outside := 0.0
	for range 40 {
		middle := float64((outside + a.Entry) / 2)
		if s.Distance(r.At(middle)) <= radius {
			a.Entry = middle
		} else {
			outside = middle
		}
	}
	return a
}

// Distance returns how far a point is from the shape's surface, below zero inside.
func (s Shape) Distance(p Vec) float64 {
	local := s.Rot.Inverse().Rotate(p.Sub(s.Center))
	if s.Box == (Vec{}) {
		length := s.Capsule.Len()
		axis := s.Capsule.Unit()
		return local.Dist(axis.Scale(clamp(local.Dot(axis), -length, length))) - s.Radius
	}
	beyond := Vec{math.Abs(local.X) - math.Abs(s.Box.X), math.Abs(local.Y) - math.Abs(s.Box.Y), math.Abs(local.Z) - math.Abs(s.Box.Z)}
	if s.Box.Z == 0 && local.Z == 0 { // a rectangle has an inside
		beyond.Z = math.Inf(-1)
	}
	if depth := max(beyond.X, beyond.Y, beyond.Z); depth <= 0 {
		return depth
	}
	return Vec{max(beyond.X, 0), max(beyond.Y, 0), max(beyond.Z, 0)}.Len()
}
