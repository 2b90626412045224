package view

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

// textRow is a finding or a note.
type textRow struct {
	text string
	open func()
}

func (b *sidebar) textRows() (rows []textRow) {
	if b.tab == notesTab {
		for _, n := range b.notes {
			rows = append(rows, textRow{explain.Clock(n.T) + "  " + n.Text, func() { b.moveTo(cursor{t: n.T}) }})
		}
		return rows
	}
	for _, f := range b.index.findings {
		rows = append(rows, textRow{f.Summary, func() {
			b.setClient(f.Client)
			b.moveTo(cursor{t: time.Duration(f.From * 1e9)})
			if f.Example != nil {
				b.selectShot(cmp.Or(b.find(f.Example), f.Example))
			} else if f.Correction != nil {
				b.selectCorrection(b.findCorrection(f.Correction))
				b.tab = findingsTab
			}
		}})
	}
	return rows
}

func (b *sidebar) drawTextList(r ui.Rect) {
	rows, notes := b.textRows(), b.tab == notesTab
	switch {
	case len(rows) > 0:
	case notes:
		b.labelCentered(r, "No notes. Press n to add one at the cursor.", normal, dim)
	case b.load.Done:
		b.labelCentered(r, "No systematic fault was found.", normal, dim)
	default:
		b.labelCentered(r, "Reading…", normal, dim)
	}
	textWidth := r.W - 28
	if notes {
		textWidth -= 90
	}
	heights, top := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		if heights[i] = 6 + lineHeight(normal)*float64(len(normal.Wrap(row.text, textWidth))); i == b.row {
			b.show(top, top+heights[i], r.H)
		}
		top += heights[i]
	}
	b.scrolled(r, &b.scroll, func(list *ui.Rect) {
		for i, row := range rows {
			area := list.CutTop(heights[i])
			if b.list.Visible(area).Empty() {
				continue
			}
			b.highlight(area, i == b.row)
			b.onClick(area, "", func() {
				b.row = i
				row.open()
			})
			if buttons := (ui.Rect{X: area.Right() - 92, Y: area.Y + 2, W: 90, H: 19}); notes {
				b.button(buttons.CutLeft(38), "Edit", "[Enter]", false, func() { b.editNote(i) })
				b.button(buttons.CutRight(48), "Delete", "[Delete]", false, func() { b.deleteNote(i) })
			}
			b.paragraph(&ui.Rect{X: area.X + 10, Y: area.Y + 3, W: textWidth}, row.text, normal, ink)
		}
	})
}
