package panel

import (
	"image/color"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// textRow is a finding or a note.
type textRow struct {
	text  string
	color color.NRGBA
	open  func(clicked bool)
}

func (b *Sidebar) textRows() (rows []textRow) {
	if b.tab == notesTab {
		for _, n := range b.Notes {
			rows = append(rows, textRow{explain.Clock(n.T) + "  " + n.Text, widget.Ink, func(bool) { b.MoveTo(model.Cursor{T: n.T}) }})
		}
		return rows
	}
	for i, f := range b.Index.Findings {
		row := textRow{f.Summary, widget.Ink, func(clicked bool) { b.ShowFinding(&b.Index.Findings[i], clicked) }}
		switch {
		case f.ByDesign:
			row.text, row.color = "By design: "+f.Summary, widget.Dim
		case f.Proof == incident.Likely:
			row.text = "Likely: " + f.Summary
		case f.Proof == incident.Shown:
			row.text = "Shown: " + f.Summary
		}
		rows = append(rows, row)
	}
	return rows
}

func (b *Sidebar) drawTextList(r ui.Rect) {
	rows, notes := b.textRows(), b.tab == notesTab
	switch {
	case len(rows) > 0:
	case notes:
		b.LabelCentered(r, "No notes. Press n to add one at the cursor.", widget.Normal, widget.Dim)
	case b.Load.Done:
		b.LabelCentered(r, "No systematic fault was found.", widget.Normal, widget.Dim)
	default:
		b.LabelCentered(r, "Reading…", widget.Normal, widget.Dim)
	}
	textWidth := r.W - 28
	if notes {
		textWidth -= 90
	}
	heights, top := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		if heights[i] = 6 + widget.LineHeight(widget.Normal)*float64(len(widget.Normal.Wrap(row.text, textWidth))); i == b.row {
			b.show(top, top+heights[i], r.H)
		}
		top += heights[i]
	}
	b.Scrolled(r, &b.scroll, func(list *ui.Rect) {
		for i, row := range rows {
			area := list.CutTop(heights[i])
			if b.List.Visible(area).Empty() {
				continue
			}
			b.highlight(area, i == b.row)
			b.OnClick(area, "", func() {
				b.row = i
				row.open(true)
			})
			if buttons := (ui.Rect{X: area.Right() - 92, Y: area.Y + 2, W: 90, H: 19}); notes {
				b.Button(buttons.CutLeft(38), "Edit", "[Enter]", false, func() { b.editNote(i) })
				b.Button(buttons.CutRight(48), "Delete", "[Delete]", false, func() { b.deleteNote(i) })
			}
			b.Paragraph(&ui.Rect{X: area.X + 10, Y: area.Y + 3, W: textWidth}, row.text, widget.Normal, row.color)
		}
	})
}
