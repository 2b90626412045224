// Package ui is what passes between a screen and whatever shows it: input
// events one way, a list of shapes the other. A window or an image is a small
// package on top of it.
package ui

import (
	"image"
	"image/color"
	"math"
)

// Point is a place or a size. Y runs down.
type Point struct{ X, Y float64 }

// Pt returns a Point.
func Pt(x, y float64) Point { return Point{x, y} }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Mul returns p times k.
func (p Point) Mul(k float64) Point { return Point{p.X * k, p.Y * k} }

// Len returns the distance of p from zero.
func (p Point) Len() float64 { return math.Sqrt(p.X*p.X + p.Y*p.Y) }

func (p Point) drawable() bool { return math.Abs(p.X) < 1e12 && math.Abs(p.Y) < 1e12 }

// Rect is a rectangle.
type Rect struct{ X, Y, W, H float64 }

// Right returns X + W.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom returns Y + H.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Center returns the middle.
func (r Rect) Center() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Contains reports whether p is inside.
func (r Rect) Contains(p Point) bool {
	return p.X >= r.X && p.X < r.Right() && p.Y >= r.Y && p.Y < r.Bottom()
}

// Inset returns r with a margin taken off each side.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Intersect returns what is in both.
func (r Rect) Intersect(s Rect) Rect {
	x, y := max(r.X, s.X), max(r.Y, s.Y)
	return Rect{x, y, max(0, min(r.Right(), s.Right())-x), max(0, min(r.Bottom(), s.Bottom())-y)}
}

// Empty reports whether r has no area.
func (r Rect) Empty() bool { return !(r.W > 0 && r.H > 0) }

// CutTop takes a strip off the top of r and returns it.
func (r *Rect) CutTop(h float64) Rect {
	r.Y, r.H = r.Y+h, r.H-h
	return Rect{r.X, r.Y - h, r.W, h}
}

// CutBottom takes a strip off the bottom of r and returns it.
func (r *Rect) CutBottom(h float64) Rect {
	r.H -= h
	return Rect{r.X, r.Bottom(), r.W, h}
}

// CutLeft takes a strip off the left of r and returns it.
func (r *Rect) CutLeft(w float64) Rect {
	r.X, r.W = r.X+w, r.W-w
	return Rect{r.X - w, r.Y, w, r.H}
}

// CutRight takes a strip off the right of r and returns it.
func (r *Rect) CutRight(w float64) Rect {
	r.W -= w
	return Rect{r.Right(), r.Y, w, r.H}
}

// Kind is the kind of an Op.
type Kind uint8

// The kinds, with what their Points are.
const (
	Box     Kind = iota // two opposite corners
	Circle              // the centre
	Line                // a path
	Polygon             // the corners
	Text                // the left end of the baseline
	Image               // two opposite corners
)

// Bitmap is the pixels of an Image op. They are opaque.
type Bitmap struct {
	Image *image.RGBA
	// Version changes with the pixels, so that whatever shows them may keep a copy until then.
	Version int
}

// Op is one thing to draw.
type Op struct {
	Kind   Kind
	Color  color.NRGBA
	Clip   Rect
	Points []Point
	Radius float64
	Width  float64 // of a Line, or of a Circle's outline; a Circle without one is filled
	Text   string
	Font   Font
	Bitmap *Bitmap
}

// List is a picture, back to front. Its units are Scale points each.
type List struct {
	Scale float64
	Ops   []Op

	clip   Rect
	points []Point
}

// Reset empties the list for a picture of a size, in its own units.
func (l *List) Reset(size Point, scale float64) {
	l.Scale, l.Ops, l.points, l.clip = scale, l.Ops[:0], l.points[:0], Rect{W: size.X, H: size.Y}
}

// Clip confines what is drawn to r, until the function that it returns is called.
func (l *List) Clip(r Rect) (restore func()) {
	outer := l.clip
	l.clip = outer.Intersect(r)
	return func() { l.clip = outer }
}

// Visible returns the part of r that the clip lets through.
func (l *List) Visible(r Rect) Rect { return l.clip.Intersect(r) }

// add leaves out what cannot be seen, or is not finite.
func (l *List) add(op Op, reach Point, points ...Point) {
	lo, hi := Pt(math.Inf(1), math.Inf(1)), Pt(math.Inf(-1), math.Inf(-1))
	for _, p := range points {
		if !p.drawable() {
			return
		}
		lo, hi = Pt(min(lo.X, p.X), min(lo.Y, p.Y)), Pt(max(hi.X, p.X), max(hi.Y, p.Y))
	}
	lo, hi = lo.Sub(reach), hi.Add(reach)
	if len(points) == 0 || !reach.drawable() || l.Visible(Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y}).Empty() {
		return
	}
	start := len(l.points)
	l.points = append(l.points, points...)
	op.Clip, op.Points = l.clip, l.points[start:]
	l.Ops = append(l.Ops, op)
}

// Fill draws a rectangle, on whole pixels.
func (l *List) Fill(r Rect, c color.NRGBA) {
	l.add(Op{Kind: Box, Color: c}, Point{}, Pt(r.X, r.Y), Pt(r.Right(), r.Bottom()))
}

// Image stretches a bitmap over a rectangle. Its pixels may be filled in until the list is shown.
func (l *List) Image(r Rect, b *Bitmap) {
	l.add(Op{Kind: Image, Bitmap: b}, Point{}, Pt(r.X, r.Y), Pt(r.Right(), r.Bottom()))
}

// Circle draws an outline, or with no width a disc.
func (l *List) Circle(center Point, radius, width float64, c color.NRGBA) {
	l.add(Op{Kind: Circle, Color: c, Radius: radius, Width: width}, Pt(radius+width, radius+width), center)
}

// Line draws a path through points.
func (l *List) Line(width float64, c color.NRGBA, points ...Point) {
	l.add(Op{Kind: Line, Color: c, Width: width}, Pt(width, width), points...)
}

// Polygon fills the inside of points.
func (l *List) Polygon(c color.NRGBA, points ...Point) {
	l.add(Op{Kind: Polygon, Color: c}, Point{}, points...)
}

// Text draws one line from x, centred on y, and returns its width.
func (l *List) Text(x, y float64, text string, f Font, c color.NRGBA) float64 {
	text = legible(text)
	width := f.Width(text)
	if text != "" {
		l.add(Op{Kind: Text, Color: c, Text: text, Font: f}, Pt(width, f.Size/2), Pt(x, y+0.36*f.Size))
	}
	return width
}
