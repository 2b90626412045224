package widget

import (
	"slices"

	"github.com/hindsight/hindsight/view/ui"
)

// Region is a part of the screen that answers the pointer. The last one drawn is on top.
type Region struct {
	ui.Rect
	// Press returns what to do as the pointer is dragged, or nil.
	Press func(e ui.Event) func(ui.Point)
	// Click comes after a Press if the pointer is lifted where it went down.
	Click  func(at ui.Point)
	Scroll func(e ui.Event)
	// Swipe takes a finger's drag up or down, in place of whatever else is there to press.
	Swipe func(by float64)
	Tip   func() string
}

// On makes the visible part of a region answer the pointer, until the next Reset.
func (w *Screen) On(r Region) {
	r.Rect = w.List.Visible(r.Rect)
	w.regions = append(w.regions, r)
}

// OnClick is On for a region that is only clicked.
func (w *Screen) OnClick(r ui.Rect, tip string, click func()) {
	w.On(Region{Rect: r, Tip: func() string { return tip }, Press: func(e ui.Event) func(ui.Point) {
		if !e.Touch || !e.Shift { // two fingers pan
			click()
		}
		return nil
	}})
}

// Dragging reports whether something is being dragged.
func (w *Screen) Dragging() bool { return w.dragging != nil }

// under returns the topmost region at the pointer that has what is asked for.
func (w *Screen) under(has func(*Region) bool) *Region {
	for i := range slices.Backward(w.regions) {
		if r := &w.regions[i]; r.Contains(w.Pointer) && has(r) {
			return r
		}
	}
	return nil
}

// Point hands an event of the pointer to the region of the last picture that it falls in.
func (w *Screen) Point(e ui.Event) {
	if w.List.Scale == 0 {
		return // nothing has been drawn
	}
	left := e.Pos == ui.Pt(-1, -1)
	e.Pos = e.Pos.Mul(1 / w.List.Scale)
	switch w.Pointer = e.Pos; e.Action {
	case ui.Press:
		w.press(e)
	case ui.Scroll:
		if r := w.under(func(r *Region) bool { return r.Scroll != nil }); r != nil {
			r.Scroll(e)
		}
	case ui.Release:
		if w.tapped != nil && e.Pos.Sub(w.pressedAt).Len() <= tapReach {
			w.tapped()
		}
		w.dragging, w.tapped = nil, nil
	default:
		if e.Pos.Sub(w.pressedAt).Len() > tapReach {
			w.tapped = nil
		}
		if w.dragging != nil && !left {
			w.dragging(e.Pos)
		}
	}
}

// tapReach is how far the pointer may stray in a click.
const tapReach = 6

func (w *Screen) press(e ui.Event) {
	var pressed Region
	if r := w.under(func(r *Region) bool { return r.Press != nil }); r != nil {
		pressed = *r
	}
	w.pressedAt, w.tapped = e.Pos, nil
	if list := w.under(func(r *Region) bool { return r.Scroll != nil }); e.Touch && list != nil && list.Swipe != nil {
		swipe, from := list.Swipe, e.Pos
		w.dragging = func(to ui.Point) {
			swipe(to.Y - from.Y)
			from = to
		}
		if pressed.Press != nil {
			w.tapped = func() { pressed.Press(e) }
		}
		return
	}
	if pressed.Press != nil {
		w.dragging = pressed.Press(e)
	}
	if pressed.Click != nil && !e.Shift {
		w.tapped = func() { pressed.Click(e.Pos) }
	}
}
