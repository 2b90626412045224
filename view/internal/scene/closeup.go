package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// closeUpRect picks the corner that crowds the shot least. It is empty if there is no margin to show, or if someone is in every corner.
func (w *World) closeUpRect(s *Stage, free, card ui.Rect) (best ui.Rect) {
	if !w.Shot().Seen.Known() && !w.Shot().Tested.Known() || w.Shot().Flights != nil || w.Projection() == Victim {
		return best
	}
	width, height := min(210, s.Rect.W*0.28), min(150, free.H*0.45)
	if width < 100 || height < 70 {
		return best
	}
	inner, least := free.Inset(8, 8), math.Inf(1)
	right, bottom := inner.Right()-width, inner.Bottom()-height
	for _, at := range []ui.Point{{X: right, Y: bottom}, {X: inner.X, Y: bottom}, {X: right, Y: inner.Y}, {X: inner.X, Y: inner.Y}} {
		r, cost := ui.Rect{X: at.X, Y: at.Y, W: width, H: height}, 0.0
		covers := func(other ui.Rect) bool { return !r.Intersect(other).Empty() }
		if covers(card) || slices.ContainsFunc(s.bodies, covers) {
			continue
		}
		for _, b := range w.targetBalls() {
			reach := b.Radius * s.scaleAt(b.center)
			if r.Inset(-reach, -reach).Contains(s.At(b.center)) {
				cost = math.Inf(1)
			}
		}
		for _, b := range w.subject() { // whose labels need room
			if reach := b.Radius*s.scaleAt(b.center) + 24; r.Inset(-reach, -reach).Contains(s.At(b.center)) {
				cost++
			}
		}
		if cost < least {
			best, least = r, cost
		}
	}
	return best
}

// drawCloseUp magnifies the ray's nearest approach, and dimensions the margin.
func (w *World) drawCloseUp(r ui.Rect) {
	if r.Empty() {
		return
	}
	shot := w.Shot()
	t, side := &shot.Tested, "as tested"
	if !t.Known() {
		t, side = &shot.Seen, "as drawn"
	}
	title := "Close-up: " + side
	if t.Part != "" {
		title = "Close-up: the " + widget.Small.Elide(t.Part, 60) + " " + side
	}
	if widget.Small.Width(title) > r.W-14 {
		title = "Close-up"
	}
	w.Card(r)
	r = r.Inset(1, 1)
	projection := w.flat()
	if w.Is3D() {
		projection = w.axes().across(t.Ray.Dir)
	}
	w.Label(r.CutTop(18).Inset(6, 0), title, widget.Small, widget.Dim)
	w.List.Fill(r, widget.Backdrop)
	defer w.List.Clip(r)()

	onRay, onShape := nearestPoints(t, projection)
	shape, _ := t.Entity.Shape()
	s := &Stage{Lens: &Lens{Plane: projection, Rect: r}, List: &w.List}
	// Near enough to see a small margin, yet with enough of the hitbox to tell what it is.
	s.Fit([]Ball{{onRay.Lerp(onShape, 0.5), max(math.Abs(t.Margin)*0.8, min(shape.Size()*1.3, math.Abs(t.Margin)*6), shape.Size()/4)}}, 6)
	for _, hitbox := range model.BodyOf(w.Evidence().DrawnRows(), shot.Target) {
		if hitbox.Part() != shot.Seen.Part {
			s.Entity(hitbox, Pen{Color: widget.Faded(widget.DrawnBlue, 0x40)})
		}
	}
	s.body(w.Evidence().Rewound, shot.Target, rewoundPen(shot.Verdict))
	if e := shot.Seen.Entity; e != nil {
		tint := widget.DrawnBlue
		if onScreen(shot).part != "" {
			tint = widget.StruckGold
		}
		s.Entity(e, Pen{Color: widget.Faded(tint, 0x90)})
	}
	if e := shot.Tested.Entity; e != nil {
		s.Entity(e, rewoundPen(shot.Verdict))
	}
	if w.raysDiffer(shot) {
		s.sweep(&shot.Tested, testedRayPen)
		s.sweep(&shot.Seen, seenRayPen)
	} else {
		s.sweep(t, rayPenOf(shot))
	}

	a, b := s.At(onRay), s.At(onShape)
	w.List.Line(1.5, widget.Ink, a, b)
	if length := b.Sub(a).Len(); length > 0 {
		stop := ui.Pt(a.Y-b.Y, b.X-a.X).Mul(4 / length)
		w.List.Line(1.5, widget.Ink, a.Add(stop), a.Sub(stop))
		w.List.Line(1.5, widget.Ink, b.Add(stop), b.Sub(stop))
	}
	where := " outside"
	switch {
	case t.Hit():
		where = " inside"
	case t.Walled():
		where = " short, at a wall"
	}
	s.lines = append(s.lines, [2]ui.Point{a, b})
	s.callout(a.Add(b).Mul(0.5), nil, w.Dist(math.Abs(t.Margin))+where, widget.Ink)
	s.close()
}

// nearestPoints returns the two ends of the margin. It follows the slope of the distance to the hitbox from the ray's nearest point.
func nearestPoints(t *explain.Test, fallback Plane) (onRay, onShape geom.Vec) {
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
