package view

import (
	"image/color"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/ui"
)

// callout labels a point, at the nearest place around it where the label and its leader hide least.
func (s *stage) callout(at ui.Point, clearance float64, text string, c color.NRGBA) {
	if !s.rect.Contains(at) {
		return
	}
	text, clearance = small.Elide(text, s.rect.W-16), min(clearance, s.rect.H/3)
	w, h := small.Width(text)+8, 15.0
	var best ui.Rect
	var leader [2]ui.Point
	least := math.Inf(1)
	for ring := range 6 {
		for _, dir := range [...]ui.Point{{Y: -1}, {Y: 1}, {X: 1}, {X: -1}, {X: 0.7, Y: -0.7}, {X: -0.7, Y: -0.7}, {X: 0.7, Y: 0.7}, {X: -0.7, Y: 0.7}} {
			line := [2]ui.Point{at.Add(dir.Mul(clearance)), at.Add(dir.Mul(clearance + 8 + 14*float64(ring)))}
			box := ui.Rect{X: line[1].X + w*(math.Round(dir.X)-1)/2, Y: line[1].Y + h*(math.Round(dir.Y)-1)/2, W: w, H: h}
			box.X = max(s.rect.X+2, min(box.X, s.rect.Right()-w-2))
			if cost := float64(ring) + s.cost(box, line); cost < least {
				best, leader, least = box, line, cost
			}
		}
	}
	if best.Empty() {
		return
	}
	s.list.Line(1, faded(c, 0xa0), leader[:]...)
	s.list.Fill(best, faded(backdrop, 0xe8))
	s.list.Text(best.X+4, best.Center().Y, text, small, c)
	s.labels, s.lines = append(s.labels, best), append(s.lines, leader)
}

// cost is infinite for a label that would overlap another or leave the stage.
func (s *stage) cost(box ui.Rect, leader [2]ui.Point) (cost float64) {
	if box.Y < s.rect.Y || box.Bottom() > s.rect.Bottom() || !s.rect.Contains(leader[1]) {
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
			cost += 3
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

// reserve keeps labels off an entity.
func (s *stage) reserve(e *record.Entity) {
	if e != nil && s.reach(e) < s.rect.H/4 {
		s.labels = append(s.labels, s.square(e))
	}
}

func (s *stage) square(e *record.Entity) ui.Rect {
	at, r := s.at(e.Pos), 0.9*s.reach(e)
	return ui.Rect{X: at.X - r, Y: at.Y - r, W: 2 * r, H: 2 * r}
}

func (s *stage) name(e *record.Entity, text string, c color.NRGBA) {
	if e != nil {
		s.callout(s.at(e.Pos), s.reach(e), text, c)
	}
}
