package ui

import (
	"image"
	"math"
)

// Pixels returns the rectangle on whole pixels, at scale pixels a unit.
func (r Rect) Pixels(scale float64) image.Rectangle {
	round := func(x float64) int { return int(math.Round(x * scale)) }
	return image.Rect(round(r.X), round(r.Y), round(r.Right()), round(r.Bottom()))
}

// Pixels returns what a Box covers: at least a pixel each way.
func (op *Op) Pixels(scale float64) image.Rectangle {
	size := op.Points[1].Sub(op.Points[0])
	r := op.Clip.Intersect(Rect{op.Points[0].X, op.Points[0].Y, size.X, size.Y}).Pixels(scale)
	r.Max.X, r.Max.Y = max(r.Max.X, r.Min.X+1), max(r.Max.Y, r.Min.Y+1)
	return r
}

// Stretch returns where the whole of an Image goes, before it is clipped.
func (op *Op) Stretch(scale float64) image.Rectangle {
	size := op.Points[1].Sub(op.Points[0])
	return Rect{op.Points[0].X, op.Points[0].Y, size.X, size.Y}.Pixels(scale)
}

// Outline passes a Circle, Line or Polygon to contour as closed paths in pixels,
// cut to its clip, to be filled by the non-zero rule. contour must not keep them.
func (op *Op) Outline(scale float64, contour func([]Point)) {
	var path, spare []Point
	emit := func() {
		for _, edge := range [...][3]float64{{1, 0, -op.Clip.X}, {-1, 0, op.Clip.Right()}, {0, 1, -op.Clip.Y}, {0, -1, op.Clip.Bottom()}} {
			path, spare = cut(spare[:0], path, edge), path
		}
		for i := range path {
			path[i] = path[i].Mul(scale)
		}
		if len(path) > 2 {
			contour(path)
		}
		path = path[:0]
	}
	circle := func(radius, turn float64) {
		n := min(12+6*math.Sqrt(radius*scale), 2000)
		for i := range int(n) {
			sin, cos := math.Sincos(turn * float64(i) / math.Floor(n))
			path = append(path, op.Points[0].Add(Pt(cos, sin).Mul(radius)))
		}
		emit()
	}

	switch op.Kind {
	case Circle:
		circle(max(0, op.Radius+op.Width/2), 2*math.Pi)
		if op.Width > 0 && op.Radius > op.Width/2 {
			circle(op.Radius-op.Width/2, -2*math.Pi)
		}
	case Line:
		for i, b := range op.Points[1:] {
			a := op.Points[i]
			if length := b.Sub(a).Len(); length > 0 {
				side := Pt(a.Y-b.Y, b.X-a.X).Mul(op.Width / 2 / length)
				path = append(path, a.Add(side), b.Add(side), b.Sub(side), a.Sub(side))
				emit()
			}
		}
	default:
		path = append(path, op.Points...)
		emit()
	}
}

// cut appends the part of a polygon where edge[0]*x + edge[1]*y + edge[2] >= 0 (Sutherland and Hodgman).
func cut(out, polygon []Point, edge [3]float64) []Point {
	inside := func(p Point) float64 { return edge[0]*p.X + edge[1]*p.Y + edge[2] }
	for i, b := range polygon {
		a := polygon[(i+len(polygon)-1)%len(polygon)]
		da, db := inside(a), inside(b)
		if (da < 0) != (db < 0) {
			out = append(out, a.Add(b.Sub(a).Mul(da/(da-db))))
		}
		if db >= 0 {
			out = append(out, b)
		}
	}
	return out
}
