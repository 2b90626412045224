package geom

import (
	"math"
	"slices"
)

// localRay is a ray in the frame of a box, one axis at a time.
type localRay struct {
	from, dir, half [3]float64
	axes            int
	reach           float64
}

func (r Ray) box(s Shape) Approach {
	back := s.Rot.Inverse()
	from, dir := back.Rotate(r.Origin.Sub(s.Center)), back.Rotate(r.Dir)
	l := localRay{from: components(from), dir: components(dir), half: components(s.Box), axes: 3}
	for i, half := range l.half {
		l.half[i] = math.Abs(half)
	}
	if s.Box.Z == 0 && from.Z == 0 && dir.Z == 0 {
		l.axes = 2 // a rectangle has an inside, a flat box in space has none
	}
	l.reach = min(r.Range, from.Len()+s.Box.Len())

	if entry, exit := l.clip(); entry <= exit {
		along, depth := l.deepest(entry, exit)
		return Approach{Margin: min(depth, 0), Along: along, Entry: entry}
	}
	along, gap := l.closest()
	return Approach{Margin: gap, Along: along, Entry: along}
}

func (l *localRay) at(axis int, t float64) float64 { return l.from[axis] + float64(l.dir[axis]*t) }

// clip returns the part of the ray inside the box; entry > exit if there is none.
func (l *localRay) clip() (entry, exit float64) {
	exit = l.reach
	for i := range l.axes {
		if l.dir[i] == 0 {
			if math.Abs(l.from[i]) > l.half[i] {
				return 1, 0
			}
			continue
		}
		a, b := (-l.half[i]-l.from[i])/l.dir[i], (l.half[i]-l.from[i])/l.dir[i]
		entry, exit = max(entry, min(a, b)), min(exit, max(a, b))
	}
	return entry, exit
}

// deepest finds the point furthest inside. Depth is the largest of one linear
// function a face, so it is least at an end or where two of those cross.
func (l *localRay) deepest(entry, exit float64) (along, depth float64) {
	depth = math.Inf(1)
	try := func(t float64) {
		if !(t >= entry && t <= exit) {
			return
		}
		d := math.Inf(-1)
		for i := range l.axes {
			d = max(d, math.Abs(l.at(i, t))-l.half[i])
		}
		if d < depth {
			along, depth = t, d
		}
	}
	face := func(n int) (offset, slope float64) {
		if n%2 == 0 {
			return l.from[n/2] - l.half[n/2], l.dir[n/2]
		}
		return -l.from[n/2] - l.half[n/2], -l.dir[n/2]
	}
	try(entry)
	try(exit)
	for m := range 2 * l.axes {
		offsetM, slopeM := face(m)
		for n := range m {
			offsetN, slopeN := face(n)
			try((offsetN - offsetM) / (slopeM - slopeN))
		}
	}
	return along, depth
}

// closest finds the point nearest to the box from outside. Between the places
// where the ray crosses the plane of a face, the squared distance is a parabola.
func (l *localRay) closest() (along, gap float64) {
	cuts := append(make([]float64, 0, 8), 0, l.reach)
	for i := range l.axes {
		for _, plane := range [...]float64{-l.half[i], l.half[i]} {
			if t := (plane - l.from[i]) / l.dir[i]; t > 0 && t < l.reach {
				cuts = append(cuts, t)
			}
		}
	}
	slices.Sort(cuts)

	gap = math.Inf(1)
	for n, hi := range cuts[1:] {
		lo := cuts[n]
		t := l.vertex(lo, hi)
		var sum float64
		for i := range l.axes {
			out := max(0, math.Abs(l.at(i, t))-l.half[i])
			sum += float64(out * out)
		}
		if d := math.Sqrt(sum); d < gap {
			along, gap = t, d
		}
	}
	return along, gap
}

// vertex returns the lowest point of the parabola that holds from lo to hi.
func (l *localRay) vertex(lo, hi float64) float64 {
	mid := float64((lo + hi) / 2)
	var curve, slope float64
	for i := range l.axes {
		if p := l.at(i, mid); math.Abs(p) > l.half[i] {
			curve += float64(l.dir[i] * l.dir[i])
			slope += float64(l.dir[i] * (l.from[i] - math.Copysign(l.half[i], p)))
		}
	}
	if curve == 0 {
		return mid
	}
	return clamp(-slope/curve, lo, hi)
}
