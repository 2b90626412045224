package widget

import (
	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/ui"
)

// openMenu is the list of a menu's options.
type openMenu struct {
	control viewmodel.Control
	under   ui.Rect
	scroll  float64
}

// CloseMenu reports whether one was open.
func (w *Screen) CloseMenu() bool {
	open := w.menu != nil
	w.menu = nil
	return open
}

// DrawMenu draws the options of the menu that is open, if one is, over everything else.
func (w *Screen) DrawMenu(screen ui.Rect) {
	const rowHeight = 20
	m := w.menu
	if m == nil {
		return
	}
	box := ui.Rect{Y: m.under.Bottom() + 2, W: m.under.W}
	for _, o := range m.control.Options {
		box.W = min(max(box.W, Normal.Width(o.Label)+28), screen.W-4)
	}
	box.X = min(m.under.X, screen.Right()-box.W-2)
	box.H = min(rowHeight*float64(len(m.control.Options))+4, screen.H-4)
	box.Y = min(box.Y, screen.Bottom()-box.H-2)
	w.OnClick(screen, "", func() { w.menu = nil })
	w.Card(box)
	w.Scrolled(box.Inset(2, 2), &m.scroll, func(rows *ui.Rect) {
		for _, o := range m.control.Options {
			row := rows.CutTop(rowHeight)
			w.Highlight(row, o.Value == m.control.Command.Value)
			w.Label(row.Inset(6, 0), o.Label, Normal, Ink)
			w.OnClick(row, "", func() {
				w.menu = nil
				w.Run(viewmodel.Command{Name: m.control.Command.Name, Value: o.Value})
			})
		}
	})
}

// Highlight shades a row that is chosen, or under the pointer.
func (w *Screen) Highlight(row ui.Rect, chosen bool) {
	if chosen {
		w.List.Fill(row, Chosen)
	} else if w.List.Visible(row).Contains(w.Pointer) {
		w.List.Fill(row, Raised)
	}
}
