package scene

import (
	"image/color"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// callout labels a point, at the nearest place around it where the label and its leader hide least.
// If the point has an outline, the leader ends just inside that, and if it can where no other named body is.
func (s *Stage) callout(at ui.Point, outline []ui.Point, text string, c color.NRGBA) {
	if !s.Rect.Contains(at) {
		return
	}
	text = widget.Small.Elide(text, 1.6*s.Rect.W)
	best, least := s.placeFor(at, outline, widget.Small.Wrap(text, s.Rect.W-16))
	if narrow := widget.Small.Wrap(text, max(s.Rect.W/3, 80)); least > 2 && len(narrow) > len(best.lines) { // which may fit beside the body
		if other, cost := s.placeFor(at, outline, narrow); cost+2 < least {
			best = other
		}
	}
	if best.box.Empty() {
		return
	}
	best.color = c
	s.labels, s.lines, s.placed = append(s.labels, best.box), append(s.lines, best.leader), append(s.placed, best)
}

// placeFor returns the best place for some lines, and what it costs. Its box is empty if there is none.
func (s *Stage) placeFor(at ui.Point, outline []ui.Point, lines []string) (best label, least float64) {
	w, h := 0.0, widget.LineHeight(widget.Small)*float64(len(lines))
	for _, line := range lines {
		w = max(w, widget.Small.Width(line)+8)
	}
	best.lines, least = lines, math.Inf(1)
	for _, dir := range [...]ui.Point{{Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 0.7, Y: -0.7}, {X: -0.7, Y: -0.7}, {X: 0.7, Y: 0.7}, {X: -0.7, Y: 0.7}} {
		clearance := exit(at, dir, outline)
		end := at.Add(dir.Mul(max(0, clearance-3)))
		mistakable := 0.0
		if outline != nil && s.onAnother(end, at) {
			mistakable = 6
		}
		for ring := 0.0; ring < 12 && ring+mistakable < least; ring++ {
			line := [2]ui.Point{end, at.Add(dir.Mul(clearance + 14*(ring+1)))}
			box := ui.Rect{X: line[1].X + w*(math.Round(dir.X)-1)/2, Y: line[1].Y + h*(math.Round(dir.Y)-1)/2, W: w, H: h}
			box.X = max(s.Rect.X+2, min(box.X, s.Rect.Right()-w-2))
			if cost := ring + mistakable + s.cost(box, line); cost < least {
				best.box, best.leader, least = box, line, cost
			}
		}
	}
	return best, least
}

// outlined is a hitbox that a label may name, on the screen.
type outlined struct {
	middle  ui.Point
	outline []ui.Point
}

// noteOutline keeps the leaders of other bodies' labels from ending on a hitbox.
func (s *Stage) noteOutline(e *record.Entity) {
	s.outlines = append(s.outlines, outlined{s.At(e.Pos), s.onScreen(s.silhouette(e))})
}

// onAnother reports whether a point is within a noted hitbox other than the one whose middle is own.
func (s *Stage) onAnother(p, own ui.Point) bool {
	return slices.ContainsFunc(s.outlines, func(o outlined) bool {
		away := p.Sub(o.middle)
		return o.middle != own && away.Len() < exit(o.middle, away.Mul(1/away.Len()), o.outline)+2
	})
}

// label is one that has its place, and waits to be drawn over everything else.
type label struct {
	box    ui.Rect
	leader [2]ui.Point
	lines  []string
	color  color.NRGBA
}

func (s *Stage) drawLabels() {
	for _, l := range s.placed {
		s.List.Line(1, l.color, l.leader[:]...)
		s.List.Circle(l.leader[0], 2, 0, l.color)
	}
	for _, l := range s.placed {
		s.List.Fill(l.box, widget.Faded(widget.Backdrop, 0xe8))
		for _, line := range l.lines {
			s.List.Text(l.box.X+4, l.box.CutTop(widget.LineHeight(widget.Small)).Center().Y, line, widget.Small, l.color)
		}
	}
}

// exit returns how far it is from inside a convex outline to its edge, in a direction.
func exit(from, dir ui.Point, outline []ui.Point) (far float64) {
	cross := func(a, b ui.Point) float64 { return a.X*b.Y - a.Y*b.X }
	for i := 1; i < len(outline); i++ {
		a, side := outline[i-1].Sub(from), outline[i].Sub(outline[i-1])
		if along := cross(a, dir) / cross(dir, side); along >= -1e-9 && along <= 1+1e-9 {
			far = max(far, cross(a, side)/cross(dir, side))
		}
	}
	return far
}

// cost is infinite for a label that would overlap another or leave the stage.
func (s *Stage) cost(box ui.Rect, leader [2]ui.Point) (cost float64) {
	if box.Y < s.Rect.Y || box.Bottom() > s.Rect.Bottom() || !s.Rect.Contains(leader[1]) {
		return math.Inf(1)
	}
	for _, other := range s.labels {
		if !other.Inset(-1, -1).Intersect(box).Empty() {
			return math.Inf(1)
		}
		if crosses(leader, other.Inset(3, 3)) && !other.Contains(leader[0]) {
			cost += 8
		}
	}
	for _, body := range s.bodies {
		if !body.Intersect(box).Empty() {
			cost += 20
		}
	}
	for _, line := range s.lines {
		if crosses(line, box.Inset(-2, -2)) {
			cost += 4
		}
	}
	return cost
}

// crosses reports whether a segment passes through a rectangle.
func crosses(line [2]ui.Point, r ui.Rect) bool {
	d := line[1].Sub(line[0]).Add(ui.Pt(1e-9, 1e-9))
	x0, x1, y0, y1 := (r.X-line[0].X)/d.X, (r.Right()-line[0].X)/d.X, (r.Y-line[0].Y)/d.Y, (r.Bottom()-line[0].Y)/d.Y
	return max(0, min(x0, x1), min(y0, y1)) <= min(1, max(x0, x1), max(y0, y1))
}

// reserve keeps labels off some hitboxes. If those fill the picture, it only asks them to.
func (s *Stage) reserve(hitboxes ...*record.Entity) {
	box := s.around(hitboxes)
	if box.W*box.H < s.Rect.W*s.Rect.H/3 {
		s.labels = append(s.labels, box)
	} else {
		s.bodies = append(s.bodies, box)
	}
}

// around returns the part of the picture that some hitboxes take. Any of them may be nil.
func (s *Stage) around(hitboxes []*record.Entity) ui.Rect {
	var box model.Extent
	for _, e := range hitboxes {
		if e == nil || e.ID == s.own {
			continue
		}
		for _, p := range append(s.onScreen(s.silhouette(e)), s.At(e.Pos)) {
			box.Add(geom.Vec{X: p.X, Y: p.Y}, 2)
		}
	}
	return s.Rect.Intersect(ui.Rect{X: box.Lo.X, Y: box.Lo.Y, W: box.Hi.X - box.Lo.X, H: box.Hi.Y - box.Lo.Y})
}

func (s *Stage) square(e *record.Entity) ui.Rect {
	at, r := s.At(e.Pos), 0.9*s.Reach(e)
	return ui.Rect{X: at.X - r, Y: at.Y - r, W: 2 * r, H: 2 * r}
}

// name labels a hitbox, unless that is nil or is not drawn.
func (s *Stage) name(e *record.Entity, text string, c color.NRGBA) {
	if e != nil && text != "" && (e.ID != s.own || s.own.IsZero()) {
		s.callout(s.At(e.Pos), s.onScreen(s.silhouette(e)), text, c)
	}
}

// mark labels a point.
func (s *Stage) mark(at geom.Vec, text string, c color.NRGBA) { s.callout(s.At(at), nil, text, c) }
