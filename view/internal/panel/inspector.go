package panel

import (
	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// Inspector is the card with the inspected entity's values on each side, or with the tree of a state.
type Inspector struct {
	*widget.Screen
	scroll float64
}

// Place returns where a card goes within the world's part of the screen. It is empty for nil.
func (*Inspector) Place(world ui.Rect, card *viewmodel.Inspector, is3D bool) ui.Rect {
	if card == nil {
		return ui.Rect{}
	}
	column := 112.0 // whatever the values, so that the card keeps its size as they change
	if is3D {
		column = 160
	}
	width := max(240, 88+column*float64(len(card.Table.Columns)-1))
	height := 52 + float64(len(card.Table.Rows))*widget.LineHeight(widget.Small)
	return ui.Rect{X: world.X + 8, Y: world.Y + 8, W: min(width, world.W-16), H: min(height, world.H-36)}
}

// Draw draws a card in its Place.
func (in *Inspector) Draw(r ui.Rect, card *viewmodel.Inspector) {
	if r.Empty() {
		return
	}
	in.Card(r)
	r.CutTop(3)
	head := in.Flow(&r, widget.BarHeight)
	head.Right(card.Controls...)
	in.Label(head.Line.Inset(2, 0), card.Table.Name, widget.Bold, widget.Ink)
	r = r.Inset(8, 2)
	if card.Empty != "" {
		in.Label(r, card.Empty, widget.Small, widget.Dim)
		return
	}
	in.Scrolled(r, &in.scroll, func(r *ui.Rect) { drawTable(in.Screen, r, &card.Table) })
}
