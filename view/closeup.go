package view

import (
	"cmp"
	"math"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// closeUpRect picks the corner that hides least of the shot. It is empty if there is no margin to show.
func (w *worldView) closeUpRect(s *stage, free, avoid ui.Rect) (best ui.Rect) {
	if !w.selected.Seen.Known() && !w.selected.Tested.Known() || w.selected.Flights != nil {
		return best
	}
	width, h := min(230, s.rect.W*0.3), min(170, free.H*0.5)
	inner, least := free.Inset(8, 8), math.Inf(1)
	for _, at := range []ui.Point{{X: inner.Right() - width, Y: inner.Bottom() - h}, {X: inner.X, Y: inner.Bottom() - h - 18}, {X: inner.Right() - width, Y: inner.Y}, {X: inner.X, Y: inner.Y}} {
		r, cost := ui.Rect{X: at.X, Y: at.Y, W: width, H: h}, 0.0
		for _, b := range shotBalls(w.selected) {
			if reach := b.radius*s.scale + 24; r.Inset(-reach, -reach).Contains(s.at(b.center)) {
				cost++
			}
		}
		if !r.Intersect(avoid).Empty() {
			cost += 100
		}
		if cost < least {
			best, least = r, cost
		}
	}
	return best
}

// drawCloseUp magnifies the ray's nearest approach, and dimensions the margin.
func (w *worldView) drawCloseUp(r ui.Rect) {
	if r.Empty() {
		return
	}
	shot := w.selected
	t, title := &shot.Tested, "Close-up: as tested"
	if !t.Known() {
		t, title = &shot.Seen, "Close-up: as drawn"
	}
	if t.Part != "" {
		title = strings.Replace(title, "Close-up:", "The "+small.Elide(t.Part, 60), 1)
	}
	w.card(r)
	r = r.Inset(1, 1)
	projection := flat
	if w.is3D() {
		title, projection = title+", down the ray", across(t.Ray.Dir, w.index.up)
	}
	w.label(r.CutTop(18).Inset(6, 0), title, small, dim)
	w.list.Fill(r, backdrop)
	defer w.list.Clip(r)()

	onRay, onShape := nearestPoints(t, projection)
	shape, _ := t.Entity.Shape()
	s := &stage{lens: &lens{plane: projection, rect: r}, list: &w.list}
	// Near enough to see a small margin, yet with enough of the hitbox to tell what it is.
	s.fit([]ball{{onRay.Lerp(onShape, 0.5), max(math.Abs(t.Margin)*0.8, min(shape.Size()*1.3, math.Abs(t.Margin)*6), shape.Size()/4)}}, 6)
	for _, hitbox := range bodyOf(w.evidence().drawnRows(), shot.Target) {
		if hitbox.Part() != shot.Seen.Part {
			s.entity(hitbox, pen{color: faded(drawnBlue, 0x40)})
		}
	}
	s.body(w.evidence().rewound, shot.Target, rewoundPen(shot.Verdict))
	if e := shot.Seen.Entity; e != nil {
		s.entity(e, pen{color: faded(drawnBlue, 0x90)})
	}
	if e := shot.Tested.Entity; e != nil {
		s.entity(e, rewoundPen(shot.Verdict))
	}
	drawRays(s, shot)

	a, b := s.at(onRay), s.at(onShape)
	w.list.Line(1.5, ink, a, b)
	if length := b.Sub(a).Len(); length > 0 {
		stop := ui.Pt(a.Y-b.Y, b.X-a.X).Mul(4 / length)
		w.list.Line(1.5, ink, a.Add(stop), a.Sub(stop))
		w.list.Line(1.5, ink, b.Add(stop), b.Sub(stop))
	}
	side := " outside"
	if t.Hit() {
		side = " inside"
	}
	s.lines = append(s.lines, [2]ui.Point{a, b})
	s.callout(a.Add(b).Mul(0.5), nil, w.dist(math.Abs(t.Margin))+side, ink)
}

// nearestPoints returns the two ends of the margin. It follows the slope of the distance to the hitbox from the ray's nearest point.
func nearestPoints(t *explain.Test, fallback plane) (onRay, onShape geom.Vec) {
	shape, _ := t.Entity.Shape()
	p, h := t.Ray.At(t.Along), 1e-4*shape.Size()
	distance := func(q geom.Vec) float64 { return geom.Ray{Origin: q, Dir: geom.Vec{X: 1}}.Test(shape).Margin }
	slope := func(axis geom.Vec) float64 { return distance(p.Add(axis.Scale(h))) - distance(p.Sub(axis.Scale(h))) }
	out := geom.Vec{X: slope(geom.Vec{X: 1}), Y: slope(geom.Vec{Y: 1}), Z: slope(geom.Vec{Z: 1})}
	if out.Len() < h/100 { // dead centre
		out = cmp.Or(t.Ray.Dir.Cross(fallback.right.Cross(fallback.down)).Unit(), fallback.right)
	}
	return p.Sub(out.Unit().Scale(t.Radius)), p.Sub(out.Unit().Scale(t.Radius + t.Margin))
}
