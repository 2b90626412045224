package solid

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// box is the pixels that a cluster may cover, and the most nearness that it may have.
type box struct {
	*cluster
	left, top, right, bottom int
	nearness                 float64
	// whole says that neither the cut nor the near plane passes through it.
	whole bool
}

// inView appends the clusters that may be seen, the nearest first.
func (b *buffer) inView(m *Mesh, boxes []box) []box {
	for i := range m.clusters {
		if r, seen := b.boxOf(&m.clusters[i]); seen {
			boxes = append(boxes, r)
		}
	}
	slices.SortFunc(boxes, func(p, q box) int { return cmp.Compare(q.nearness, p.nearness) })
	return boxes
}

// clusters paints them in their order. It looks at what is covered ever less often, since the nearest cover most.
func (b *buffer) clusters(boxes []box) {
	b.cover.reset(b)
	painted, nextLook := 0, 24
	for _, r := range boxes {
		top, bottom := max(r.top, b.top), min(r.bottom, b.bottom)
		if top >= bottom || b.cover.hides(r.left, top, r.right, bottom, r.nearness) {
			continue
		}
		b.cluster(r.cluster, r.whole)
		painted++
		if painted == nextLook && b.Perspective {
			b.cover.update(b)
			nextLook *= 3
		}
	}
}

func (b *buffer) boxOf(c *cluster) (r box, seen bool) {
	lo, hi := spot{x: math.Inf(1), y: math.Inf(1)}, spot{x: math.Inf(-1), y: math.Inf(-1)}
	cut, behind := 0, 0
	for i := range 8 {
		corner := c.lo
		if i&1 != 0 {
			corner.X = c.hi.X
		}
		if i&2 != 0 {
			corner.Y = c.hi.Y
		}
		if i&4 != 0 {
			corner.Z = c.hi.Z
		}
		if b.Cut.beyond(corner) > 0 {
			cut++
		}
		p := b.local(corner)
		if b.Perspective && p.Z < b.Near {
			behind++
			continue
		}
		s := b.project(p)
		lo = spot{x: min(lo.x, s.x), y: min(lo.y, s.y)}
		hi = spot{max(hi.x, s.x), max(hi.y, s.y), max(hi.nearness, s.nearness)}
	}
	switch {
	case cut == 8 || behind == 8:
		return r, false
	case behind > 0:
		return box{c, 0, 0, b.Width, b.Height, nearest, false}, !b.outOfView(b.local(c.lo.Lerp(c.hi, 0.5)), c.lo.Dist(c.hi)/2)
	case cut > 0: // the line of the cut is wider than the triangles
		lo, hi = spot{x: lo.x - 1, y: lo.y - 1}, spot{hi.x + 1, hi.y + 1, min(hi.nearness+b.margin(hi.nearness), nearest)}
	}
	r = box{c, firstPixel(lo.x, b.Width), firstPixel(lo.y, b.Height), firstPixel(hi.x, b.Width), firstPixel(hi.y, b.Height), hi.nearness + 2, cut == 0}
	return r, r.left < r.right && r.top < r.bottom
}

// keeps reports whether a local triangle is wholly on the near side of the cut, and ahead of the camera.
func (b *buffer) keeps(corners *[3]geom.Vec, cut Cut) bool {
	for i := range corners {
		if cut.beyond(corners[i]) > 0 || b.Perspective && corners[i].Z < b.Near {
			return false
		}
	}
	return true
}

func (b *buffer) cluster(c *cluster, whole bool) {
	// The camera and the cut are moved, in place of every corner.
	camera := *b.Camera
	camera.Eye = b.Eye.Sub(c.lo)
	cutNormal := geom.Vec{X: b.Cut.Normal.Dot(b.Right), Y: b.Cut.Normal.Dot(b.Down), Z: b.Cut.Normal.Dot(b.Forward)}
	cut := Cut{cutNormal, -b.Cut.beyond(b.Eye)}

	for i := range c.faces {
		f := &c.faces[i]
		var corners [3]geom.Vec
		for n, p := range f.corners {
			corners[n] = camera.local(geom.Vec{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])})
		}
		if whole || b.keeps(&corners, cut) {
			b.triangle(b.project(corners[0]), b.project(corners[1]), b.project(corners[2]), f.ink)
			continue
		}
		var room [4]geom.Vec
		kept, edge := trim(room[:0], corners[:], cut.beyond)
		if len(kept) >= 3 {
			b.polygon(kept, f.ink)
		}
		if edge[0] != edge[1] {
			b.line(edge[0], edge[1], inkOf(cutMaterial, 1))
		}
	}
}
