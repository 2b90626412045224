package view

import (
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const pointerHelp = "Drag the timeline to scrub, and with Shift or the right button to pan it. The wheel or a pinch zooms. " +
	"Drag the world to pan or to turn the orbit, and click an entity for its values."

// describeHelp lists the commands that work here. It returns nil unless that list is open.
func (v *Viewer) describeHelp() *viewmodel.Help {
	if !v.help {
		return nil
	}
	help := &viewmodel.Help{Pointer: pointerHelp}
	for _, group := range commandGroups {
		listed := viewmodel.HelpGroup{Name: group.name}
		for _, c := range group.commands {
			if !c.works(v) {
				continue
			}
			row := viewmodel.HelpRow{Help: v.model.Reword(c.help)}
			for key := range strings.FieldsSeq(c.keys) {
				row.Keys = append(row.Keys, viewmodel.Control{Label: key, Command: viewmodel.Command{Name: viewmodel.FromHelp, Value: key}})
			}
			listed.Rows = append(listed.Rows, row)
		}
		help.Groups = append(help.Groups, listed)
	}
	return help
}

func (v *Viewer) drawHelp(screen ui.Rect, help *viewmodel.Help) {
	box := v.screen.Dialog(screen, 960, 660, func() { v.help = false })
	v.screen.Button(ui.Rect{X: box.Right() - 22, Y: box.Y, W: 22, H: 18}, "×", "close  [Escape]", false, func() { v.help = false })
	intro := ui.Rect{X: box.X, Y: box.Y, W: box.W - 30}
	v.screen.Paragraph(&intro, help.Pointer, widget.Small, widget.Dim)
	box.CutTop(max(20, intro.Y-box.Y))
	v.screen.Scrolled(box, &v.helpScroll, func(r *ui.Rect) {
		left, right := r, r
		if r.W > 800 {
			left = new(r.CutLeft(r.W / 2))
		}
		for i, group := range help.Groups {
			v.drawHelpGroup([]*ui.Rect{left, right}[i/2], group)
		}
		r.Y = max(left.Y, right.Y)
	})
}

func (v *Viewer) drawHelpGroup(column *ui.Rect, group viewmodel.HelpGroup) {
	v.screen.Label(column.CutTop(26), group.Name, widget.Bold, widget.Accent)
	for _, listed := range group.Rows {
		row := column.CutTop(22)
		for _, key := range listed.Keys {
			v.screen.Control(row.CutLeft(widget.WidthOf(key)), key)
		}
		row.CutLeft(max(6, column.X+min(170, column.W/4)-row.X))
		if widget.Normal.Width(listed.Help) > row.W {
			row = column.CutTop(20)
		}
		v.screen.Label(row, listed.Help, widget.Normal, widget.Ink)
	}
}
