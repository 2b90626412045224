package view

import (
	"strings"

	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const mouseHelp = "Drag the timeline to scrub, and with Shift or the right button to pan it. The wheel zooms. " +
	"Drag the world to pan or to turn the orbit, and click an entity for its values."

// drawHelp lists every command. Each key in it is a button.
func (v *Viewer) drawHelp(screen ui.Rect) {
	box := v.screen.Dialog(screen, 960, 620, func() { v.help = false })
	v.screen.Button(ui.Rect{X: box.Right() - 22, Y: box.Y, W: 22, H: 18}, "×", "close  [Escape]", false, func() { v.help = false })
	intro := ui.Rect{X: box.X, Y: box.Y, W: box.W - 30}
	v.screen.Paragraph(&intro, mouseHelp, widget.Small, widget.Dim)
	box.CutTop(max(20, intro.Y-box.Y))
	v.screen.Scrolled(box, &v.helpScroll, func(r *ui.Rect) {
		left, right := r, r
		if r.W > 800 {
			left = new(r.CutLeft(r.W / 2))
		}
		for i, group := range commandGroups {
			v.drawCommands([]*ui.Rect{left, right}[i/2], group)
		}
		r.Y = max(left.Y, right.Y)
	})
}

func (v *Viewer) drawCommands(column *ui.Rect, group commandGroup) {
	v.screen.Label(column.CutTop(26), group.name, widget.Bold, widget.Accent)
	for _, c := range group.commands {
		row := column.CutTop(22).Inset(0, 1.5)
		for key := range strings.FieldsSeq(c.keys) {
			r := row.CutLeft(widget.Small.Width(key) + 15)
			r.CutRight(3)
			v.screen.Button(r, key, "", false, func() {
				v.help = key == "?"
				v.run(key)
			})
		}
		row.CutLeft(max(6, column.X+min(170, column.W/4)-row.X))
		help := v.model.Reword(c.help)
		if widget.Normal.Width(help) > row.W {
			row = column.CutTop(20)
		}
		v.screen.Label(row, help, widget.Normal, widget.Ink)
	}
}
