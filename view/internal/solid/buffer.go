package solid

import (
	"math"

	"github.com/hindsight/hindsight/record/geom"
)

// buffer has a word for each pixel: the nearness of what is there, above a byte of ink. The greater word wins.
type buffer struct {
	*Camera
	words []uint32
	// Only the rows from top up to bottom are painted, so that bands of one picture can be at the same time.
	top, bottom int
	cover       *cover // may be nil
}

// polygon paints a convex one of at most four local corners, as far as it is ahead of the camera.
func (b *buffer) polygon(corners []geom.Vec, paint ink) {
	var room [5]geom.Vec
	if b.Perspective {
		corners, _ = trim(room[:0], corners, func(p geom.Vec) float64 { return b.Near - p.Z })
	}
	if len(corners) < 3 {
		return
	}
	first, last := b.project(corners[0]), b.project(corners[1])
	for _, corner := range corners[2:] {
		next := b.project(corner)
		b.triangle(first, last, next, paint)
		last = next
	}
}

// trim appends the part of a convex polygon where beyond is not above zero. It also returns the new edge, if there is one.
func trim(kept, corners []geom.Vec, beyond func(geom.Vec) float64) (_ []geom.Vec, edge [2]geom.Vec) {
	from := corners[len(corners)-1]
	fromBeyond := beyond(from)
	for _, to := range corners {
		toBeyond := beyond(to)
		// Always from the kept end, so that two triangles agree on where their shared edge is cut.
		if fromBeyond > 0 && toBeyond <= 0 {
			edge[0] = to.Lerp(from, toBeyond/(toBeyond-fromBeyond))
			kept = append(kept, edge[0])
		} else if fromBeyond <= 0 && toBeyond > 0 {
			edge[1] = from.Lerp(to, fromBeyond/(fromBeyond-toBeyond))
			kept = append(kept, edge[1])
		}
		if toBeyond <= 0 {
			kept = append(kept, to)
		}
		from, fromBeyond = to, toBeyond
	}
	return kept, edge
}

// triangle paints the pixels whose centres are inside. Every edge is followed
// from its top, so that no pixel falls between two triangles that share one.
func (b *buffer) triangle(top, middle, bottom spot, paint ink) {
	if middle.y < top.y {
		top, middle = middle, top
	}
	if bottom.y < middle.y {
		middle, bottom = bottom, middle
	}
	if middle.y < top.y {
		top, middle = middle, top
	}
	firstRow, endRow := max(b.top, firstPixel(top.y, b.bottom)), firstPixel(bottom.y, b.bottom)
	if firstRow >= endRow {
		return
	}
	firstColumn, endColumn := firstPixel(least(top.x, middle.x, bottom.x), b.Width), firstPixel(-least(-top.x, -middle.x, -bottom.x), b.Width)
	if firstColumn >= endColumn || b.cover.hides(firstColumn, firstRow, endColumn, endRow, -least(-top.nearness, -middle.nearness, -bottom.nearness)) {
		return
	}
	long := spot{bottom.x - top.x, bottom.y - top.y, bottom.nearness - top.nearness}
	upper := spot{middle.x - top.x, middle.y - top.y, middle.nearness - top.nearness}
	area := long.x*upper.y - upper.x*long.y
	if area == 0 {
		return
	}
	perColumn := (long.nearness*upper.y - upper.nearness*long.y) / area
	perRow := (upper.nearness*long.x - long.nearness*upper.x) / area
	longSlope, upperSlope, lowerSlope := long.x/long.y, upper.x/upper.y, (bottom.x-middle.x)/(bottom.y-middle.y)

	const fraction = 1 << 24 // the nearness is stepped as an integer with so many parts
	step := int64(clamp(perColumn, -nearest, nearest) * fraction)
	for row := firstRow; row < endRow; row++ {
		y := float64(row) + 0.5
		left, right := top.x+(y-top.y)*longSlope, top.x+(y-top.y)*upperSlope
		if y >= middle.y {
			right = middle.x + (y-middle.y)*lowerSlope
		}
		if right < left {
			left, right = right, left
		}
		first, end := firstPixel(left, b.Width), firstPixel(right, b.Width)
		if first >= end {
			continue
		}
		// The 2 keeps it above zero, whatever the steps lose.
		nearness := int64((2 + clamp(top.nearness+(float64(first)+0.5-top.x)*perColumn+(y-top.y)*perRow, 0, nearest)) * fraction)
		span := b.words[row*b.Width+first : row*b.Width+end]
		for i, word := range span {
			span[i] = max(word, uint32(nearness>>24)<<8|uint32(paint))
			nearness += step
		}
	}
}

// least is min without its care for NaN, which costs more than the rest.
func least(a, b, c float64) float64 {
	if b < a {
		a = b
	}
	if c < a {
		return c
	}
	return a
}

// line paints one between two local points, two pixels wide and a little in front of the surfaces that it lies on.
func (b *buffer) line(from, to geom.Vec, paint ink) {
	if b.Perspective && min(from.Z, to.Z) < b.Near {
		var room [3]geom.Vec
		kept, _ := trim(room[:0], []geom.Vec{from, to}, func(p geom.Vec) float64 { return b.Near - p.Z })
		if len(kept) < 2 {
			return
		}
		from, to = kept[0], kept[1]
	}
	p, q := b.project(from), b.project(to)
	length := math.Hypot(q.x-p.x, q.y-p.y)
	if !(length > 0) {
		return
	}
	x, y := (p.y-q.y)/length, (q.x-p.x)/length
	beside := func(s spot, side float64) spot {
		return spot{s.x + side*x, s.y + side*y, min(s.nearness+b.margin(s.nearness)/4, nearest)}
	}
	b.triangle(beside(p, 1), beside(q, 1), beside(q, -1), paint)
	b.triangle(beside(p, 1), beside(q, -1), beside(p, -1), paint)
}

// margin is the least difference in nearness that sets one surface in front of another.
func (c *Camera) margin(nearness float64) float64 {
	if c.Perspective {
		return nearness/64 + 4
	}
	return nearest * c.Fade / 256 / (c.Far - c.Near)
}
