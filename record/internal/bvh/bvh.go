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

// meets reports whether a ray touches the box, grown by pad on every side.
func (b *Box) meets(ray *geom.Ray, pad float64) bool {
	entry, exit := 0.0, ray.Range
	for n := range 3 {
		from, dir := axis(ray.Origin, n), axis(ray.Dir, n)
		lo, hi := axis(b.Lo, n)-pad-from, axis(b.Hi, n)+pad-from
		if dir == 0 {
			if lo > 0 || hi < 0 {
				return false
			}
			continue
		}
		entry = max(entry, min(lo/dir, hi/dir))
		exit = min(exit, max(lo/dir, hi/dir))
	}
	// A flat box is entered and left at one distance, which rounding must not reverse.
	return entry <= exit+float64(1e-9*math.Abs(exit))
}

// Tree is a bounding-volume tree. The zero Tree is empty.
type Tree struct {
	nodes []node // each followed by those below it
	items []item
}

type node struct {
	Box
	skip     int // the first node that is not below this one
	from, to int // a leaf's items; equal in any other node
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
		t.nodes[at] = node{bounds, at + 1, from, to}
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
	bounds := t.build(boxes, from, half).union(t.build(boxes, half, to))
	t.nodes[at] = node{Box: bounds, skip: len(t.nodes)}
	return bounds
}

// Along calls visit with the index of every box within pad of a ray, and of a few others.
// visit may shorten the ray.
func (t *Tree) Along(ray *geom.Ray, pad float64, visit func(index int)) {
	for i := 0; i < len(t.nodes); {
		n := &t.nodes[i]
		if !n.meets(ray, pad) {
			i = n.skip
			continue
		}
		for _, it := range t.items[n.from:n.to] {
			visit(it.index)
		}
		i++
	}
}
