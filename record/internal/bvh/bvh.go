// Package bvh finds, among many things that never move, those that a ray may touch.
package bvh

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// Box is aligned with the axes.
type Box struct{ Lo, Hi geom.Vec }

// Around returns the least box that holds some points.
func Around(first geom.Vec, more ...geom.Vec) Box {
	b := Box{first, first}
	for _, p := range more {
		b = b.union(Box{p, p})
	}
	return b
}

func (b Box) union(c Box) Box {
	return Box{
		geom.Vec{X: min(b.Lo.X, c.Lo.X), Y: min(b.Lo.Y, c.Lo.Y), Z: min(b.Lo.Z, c.Lo.Z)},
		geom.Vec{X: max(b.Hi.X, c.Hi.X), Y: max(b.Hi.Y, c.Hi.Y), Z: max(b.Hi.Z, c.Hi.Z)},
	}
}

func axis(v geom.Vec, n int) float64 {
	switch n {
	case 0:
		return v.X
	case 1:
		return v.Y
	}
	return v.Z
}

// slabs is a ray made ready to be tested against many boxes, each grown by a pad on every side.
type slabs struct {
	ray       *geom.Ray
	pad       float64
	perLength geom.Vec // the reciprocal of the direction
}

func slabsOf(ray *geom.Ray, pad float64) *slabs {
	return &slabs{ray, pad, geom.Vec{X: 1 / ray.Dir.X, Y: 1 / ray.Dir.Y, Z: 1 / ray.Dir.Z}}
}

// clip narrows a stretch of the ray to where it is between two planes of one axis. Where
// the ray lies in a plane, a distance is NaN and no comparison holds, so that plane is no limit.
func clip(entry, exit, lo, hi, perLength float64) (float64, float64) {
	near, far := float64(lo*perLength), float64(hi*perLength)
	if perLength < 0 {
		near, far = far, near
	}
	if near > entry {
		entry = near
	}
	if far < exit {
		exit = far
	}
	return entry, exit
}

func (s *slabs) meet(b *Box) bool {
	from := &s.ray.Origin
	entry, exit := clip(0, s.ray.Range, b.Lo.X-s.pad-from.X, b.Hi.X+s.pad-from.X, s.perLength.X)
	entry, exit = clip(entry, exit, b.Lo.Y-s.pad-from.Y, b.Hi.Y+s.pad-from.Y, s.perLength.Y)
	entry, exit = clip(entry, exit, b.Lo.Z-s.pad-from.Z, b.Hi.Z+s.pad-from.Z, s.perLength.Z)
	// A flat box is entered and left at one distance, which rounding must not reverse.
	return entry <= exit+float64(1e-9*math.Abs(exit)) && !math.IsInf(entry, 1)
}

// Tree is a bounding-volume tree. The zero Tree is empty.
type Tree struct {
	nodes []node // each followed by those below it
	items []item
}

type node struct {
	Box
	second, axis int // the first node below is the next one; the second lies further along that axis
	from, to     int // a leaf's items; equal in any other node
}

type item struct {
	index  int
	middle geom.Vec
}

const leafSize = 4

// New builds a tree over boxes, which must be finite.
func New(boxes []Box) *Tree {
	t := &Tree{items: make([]item, len(boxes))}
	for i, b := range boxes {
		t.items[i] = item{i, b.Lo.Lerp(b.Hi, 0.5)}
	}
	if len(boxes) > 0 {
		t.build(boxes, 0, len(boxes))
	}
	return t
}

// build halves the items along the axis on which they are most spread out.
func (t *Tree) build(boxes []Box, from, to int) Box {
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{})
	items := t.items[from:to]
	if len(items) <= leafSize {
		bounds := boxes[items[0].index]
		for _, it := range items {
			bounds = bounds.union(boxes[it.index])
		}
		t.nodes[at] = node{Box: bounds, from: from, to: to}
		return bounds
	}

	spread := Around(items[0].middle)
	for _, it := range items {
		spread = spread.union(Box{it.middle, it.middle})
	}
	size, longest := spread.Hi.Sub(spread.Lo), 0
	for n := range 3 {
		if axis(size, n) > axis(size, longest) {
			longest = n
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(axis(a.middle, longest), axis(b.middle, longest)) })
	half := from + len(items)/2
	bounds := t.build(boxes, from, half)
	second := len(t.nodes)
	bounds = bounds.union(t.build(boxes, half, to))
	t.nodes[at] = node{Box: bounds, second: second, axis: longest}
	return bounds
}

// Along calls visit with the index of every box within pad of a ray, and of a few others.
// visit may shorten the ray, which saves much since the nearer boxes tend to come first.
func (t *Tree) Along(ray *geom.Ray, pad float64, visit func(index int)) {
	if len(t.nodes) > 0 {
		t.walk(0, slabsOf(ray, pad), visit)
	}
}

// Among is Along without a tree. It tests each of some boxes.
func Among(count int, box func(index int) Box, ray *geom.Ray, pad float64, visit func(index int)) {
	s := slabsOf(ray, pad)
	for i := range count {
		if b := box(i); s.meet(&b) {
			visit(i)
		}
	}
}

func (t *Tree) walk(i int, s *slabs, visit func(index int)) {
	switch n := &t.nodes[i]; {
	case !s.meet(&n.Box):
	case n.from < n.to:
		for _, it := range t.items[n.from:n.to] {
			visit(it.index)
		}
	case axis(s.ray.Dir, n.axis) < 0:
		t.walk(n.second, s, visit)
		t.walk(i+1, s, visit)
	default:
		t.walk(i+1, s, visit)
		t.walk(n.second, s, visit)
	}
}
