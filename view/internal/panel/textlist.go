package panel

import (
	"image/color"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// textRow is a finding or a note.
type textRow struct {
	text    string
	color   color.NRGBA
	open    func(clicked bool)
	buttons func(ui.Rect) // draws those of a note; nil for a finding
}

func (b *Sidebar) textRows() (rows []textRow) {
	if b.tab == notesTab {
		return b.noteRows()
	}
	for i, f := range b.Index.Findings {
		row := textRow{text: f.Summary, color: widget.Ink, open: func(clicked bool) { b.ShowFinding(&b.Index.Findings[i], clicked) }}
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
			if row.buttons != nil {
				row.buttons(ui.Rect{X: area.Right() - 92, Y: area.Y + 2, W: 90, H: 19})
			}
			b.Paragraph(&ui.Rect{X: area.X + 10, Y: area.Y + 3, W: textWidth}, row.text, widget.Normal, row.color)
		}
	})
}
