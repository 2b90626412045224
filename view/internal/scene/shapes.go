package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// Pen is how a pose is drawn: filled, or with a width as an outline.
type Pen struct {
	Color  color.NRGBA
	Width  float64
	dashed bool
}

// The pens of the layers.
var (
	DrawnPen   = Pen{Color: widget.DrawnBlue}
	PresentPen = Pen{Color: widget.ServerRed, Width: 1.5}
	judgedPen  = Pen{Color: widget.ServerRed, Width: 1.5, dashed: true}
	blendedPen = Pen{Color: widget.Teal, Width: 1, dashed: true}
	historyPen = Pen{Color: widget.Violet, Width: 1, dashed: true}
)

func rewoundPen(o record.Outcome) Pen { return Pen{Color: widget.VerdictColor(o), Width: 2.5} }

// Stage draws the world through a lens.
type Stage struct {
	*Lens
	List   *ui.List
	labels []ui.Rect     // the places that text has taken, or must not
	bodies []ui.Rect     // drawn entities, which text avoids if it can
	lines  [][2]ui.Point // rays and leaders, which text avoids if it can
}

// Reach returns about how far an entity extends on the screen.
func (s *Stage) Reach(e *record.Entity) float64 {
	shape, _ := e.Shape()
	return max(3, s.scale*(e.Radius+s.of(shape.Rot.Rotate(e.Capsule)).Len()+s.of(shape.Rot.Rotate(e.Box)).Len()))
}

// silhouette returns the closed outline of an entity's hitbox on the screen, or nil if a dot must stand for it.
func (s *Stage) silhouette(e *record.Entity) (outline []ui.Point) {
	switch shape, solid := e.Shape(); {
	case !solid || s.Reach(e) <= 3:
		return nil
	case shape.Box != geom.Vec{}:
		for _, corner := range Corners(shape.Box.Scale(-1), shape.Box) {
			outline = append(outline, s.At(e.Pos.Add(shape.Rot.Rotate(corner.center))))
		}
		outline = hull(outline)
	default:
		outline = stadium(s.At(e.Pos), s.of(shape.Rot.Rotate(shape.Capsule)).Mul(s.scale), e.Radius*s.scale)
	}
	return append(outline, outline[0])
}

// Entity draws one hitbox.
func (s *Stage) Entity(e *record.Entity, p Pen) {
	var outline []ui.Point
	if p.dashed || e.Box != (geom.Vec{}) || e.Capsule != (geom.Vec{}) {
		outline = s.silhouette(e)
	}
	switch {
	case outline == nil:
		s.List.Circle(s.At(e.Pos), s.Reach(e), p.Width, p.Color)
	case p.Width == 0 && len(outline) > 3:
		s.List.Polygon(p.Color, outline...)
	default:
		s.path(p, outline...)
	}
}

// path draws a line, in dashes if the pen has them and there would not be thousands.
func (s *Stage) path(p Pen, points ...ui.Point) {
	const dash = 5
	length := 0.0
	for i := range points[1:] {
		length += points[i+1].Sub(points[i]).Len()
	}
	if !p.dashed || !(length < 600*dash) {
		s.List.Line(max(p.Width, 1), p.Color, points...)
		return
	}
	var run []ui.Point
	left, inked := float64(dash), true
	for i, from := range points[:len(points)-1] {
		to := points[i+1]
		for to.Sub(from).Len() >= left {
			end := from.Add(to.Sub(from).Mul(left / to.Sub(from).Len()))
			if inked {
				s.List.Line(p.Width, p.Color, append(run, from, end)...)
			}
			run, from, left, inked = run[:0], end, dash, !inked
		}
		run, left = append(run, from), left-to.Sub(from).Len()
	}
}

// Drawn shows a frame's entities as solids, with the way that they face.
func (s *Stage) Drawn(entities []record.Entity) {
	model.Hitboxes(entities, func(e, root *record.Entity) {
		p := DrawnPen
		switch {
		case root.Predicted:
			p.Color = widget.OwnBlue
		case root.Ignored:
			p.Color = widget.Faded(p.Color, 0x70)
		}
		s.Entity(e, p)
		if s.Reach(e) > 12 { // so that one in front of another can be told from it
			s.Entity(e, Pen{Color: widget.Backdrop, Width: 1})
		}
		if len(s.bodies) < 64 {
			s.bodies = append(s.bodies, s.square(e))
		}
		if at := s.At(e.Pos); e.Angle != 0 && e.Box == (geom.Vec{}) && s.Reach(e) > 5 {
			s.List.Line(1.5, widget.Backdrop, at, s.At(e.Pos.Add(geom.AboutZ(e.Angle).Rotate(geom.Vec{X: e.Radius}))))
		}
	})
}

// All draws every hitbox of a list.
func (s *Stage) All(entities []record.Entity, p Pen) {
	model.Hitboxes(entities, func(e, _ *record.Entity) { s.Entity(e, p) })
}

// Setting draws the bounds and the scenery.
func (s *Stage) Setting(session *record.Session) {
	if b := session.Bounds.Value; session.Bounds.Set {
		s.Entity(&record.Entity{Pos: b[0].Lerp(b[1], 0.5), Box: b[1].Sub(b[0]).Scale(0.5)}, Pen{Color: widget.Rule, Width: 1})
	}
	s.All(session.Scenery, Pen{Color: widget.SceneryInk})
}

// Ray draws a ray, or a cross if it is seen end on.
func (s *Stage) Ray(r geom.Ray, p Pen) {
	if !r.Valid() {
		return
	}
	from := s.At(r.Origin)
	onScreen := s.of(r.Dir).Len() * s.scale
	if onScreen < 1e-6*s.scale { // seen end on
		s.List.Line(p.Width, p.Color, from.Add(ui.Pt(-7, 0)), from.Add(ui.Pt(7, 0)))
		s.List.Line(p.Width, p.Color, from.Add(ui.Pt(0, -7)), from.Add(ui.Pt(0, 7)))
		return
	}
	// Only the part that can be in view, so that dashes stay few at any zoom.
	middle := s.Rect.Center().Sub(from)
	dir, half := s.of(r.Dir).Mul(s.scale/onScreen), (s.Rect.W+s.Rect.H)/2
	along := middle.X*dir.X + middle.Y*dir.Y
	if start, end := max(0, along-half), min(r.Range*onScreen, along+half); start < end {
		s.path(p, from.Add(dir.Mul(start)), from.Add(dir.Mul(end)))
		s.lines = append(s.lines, [2]ui.Point{from.Add(dir.Mul(start)), from.Add(dir.Mul(end))})
	}
	s.List.Circle(from, 3, 0, p.Color)
}

// sweep draws a shot's ray, with the width of a thick one, and a bar where a wall ends it.
func (s *Stage) sweep(t *explain.Test, p Pen) {
	s.Ray(t.Ray, p)
	if !t.Ray.Valid() {
		return
	}
	if t.Radius > 0 {
		half := t.Ray.Dir.Scale(min(t.Ray.Range, 4*(s.Rect.W+s.Rect.H)/s.scale+2*t.Along) / 2)
		s.Entity(&record.Entity{Pos: t.Ray.Origin.Add(half), Capsule: half, Radius: t.Radius}, Pen{Color: widget.Faded(p.Color, 0xa0), Width: 1})
	}
	if dir := s.of(t.Ray.Dir); t.AtWall && dir.Len() > 0.1 {
		end, across := s.At(t.Ray.At(t.Ray.Range)), ui.Pt(-dir.Y, dir.X).Mul(2*p.Width/dir.Len()+2/dir.Len())
		s.List.Line(2*p.Width, p.Color, end.Sub(across), end.Add(across))
	}
}

func stadium(center, half ui.Point, radius float64) (outline []ui.Point) {
	const steps = 24
	start := math.Atan2(half.Y, half.X) - math.Pi/2
	for side, end := range []ui.Point{center.Add(half), center.Sub(half)} {
		for i := range steps + 1 {
			sin, cos := math.Sincos(start + math.Pi*(float64(side)+float64(i)/steps))
			outline = append(outline, end.Add(ui.Pt(cos, sin).Mul(radius)))
		}
	}
	return outline
}

// hull returns the convex outline of some points (Andrew's monotone chain).
func hull(points []ui.Point) (outline []ui.Point) {
	slices.SortFunc(points, func(a, b ui.Point) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 {
		start := len(outline)
		for _, p := range points {
			for n := len(outline); n >= start+2; n-- {
				if a, b := outline[n-1].Sub(outline[n-2]), p.Sub(outline[n-2]); a.X*b.Y > a.Y*b.X {
					break
				}
				outline = outline[:n-1]
			}
			outline = append(outline, p)
		}
		outline = outline[:len(outline)-1]
		slices.Reverse(points)
	}
	return outline
}
