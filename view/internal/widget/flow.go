package widget

import (
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// Flow hands out places along lines, which it cuts off the top of a rectangle as it needs them.
type Flow struct {
	screen *Screen
	from   *ui.Rect
	height float64
	// Line is what is left of the present one.
	Line ui.Rect
}

// Flow starts one whose lines have a height.
func (w *Screen) Flow(from *ui.Rect, height float64) *Flow {
	return &Flow{screen: w, from: from, height: height}
}

// Need starts a new line, unless the present one has a width left.
func (f *Flow) Need(width float64) {
	if f.Line.Empty() || f.Line.W < width {
		f.Line = f.from.CutTop(f.height).Inset(6, 0)
	}
}

// Left draws controls from the left.
func (f *Flow) Left(controls ...viewmodel.Control) {
	for _, c := range controls {
		f.Need(WidthOf(c))
		f.screen.Control(f.Line.CutLeft(WidthOf(c)), c)
	}
}

// Right draws controls together at the right of a line or, if none is long enough, from the left.
func (f *Flow) Right(controls ...viewmodel.Control) {
	width := WidthOf(controls...)
	if len(controls) == 0 || width > f.from.W-12 {
		f.Left(controls...)
		return
	}
	f.Need(width)
	for _, c := range slices.Backward(controls) {
		f.screen.Control(f.Line.CutRight(WidthOf(c)), c)
	}
}

// Swatches draws the entries of a legend.
func (f *Flow) Swatches(swatches []viewmodel.Swatch) {
	for _, s := range swatches {
		width := viewmodel.IconSize + 2 + Small.Width(s.Label)
		f.Need(width)
		cell := f.Line.CutLeft(width + 9)
		f.screen.Icon(s.Icon, cell.CutLeft(viewmodel.IconSize+2).Center())
		f.screen.Label(cell, s.Label, Small, Dim)
	}
}

// HeightOf returns how much draw would cut off the top of a rectangle of a width.
func HeightOf(width float64, draw func(*Screen, *ui.Rect)) float64 {
	r := ui.Rect{W: width}
	draw(&Screen{}, &r) // which has no picture, so that nothing is kept
	return r.Y
}
