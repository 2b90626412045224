package view

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

func causeColor(c *explain.Correction) color.NRGBA {
	if c.Fault() {
		return rayYellow
	}
	return dim
}

func (b *sidebar) drawCorrectionList(r ui.Rect) {
	all := b.listedCorrections
	if len(all) == 0 {
		b.labelCentered(r, "This client has no corrections.", normal, dim)
		return
	}
	if i := slices.Index(all, b.correction); i >= 0 {
		b.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
	}
	b.scrolled(r, &b.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(all)))
		end := min(first+int(r.H/rowHeight)+2, len(all))
		rows.CutTop(float64(first) * rowHeight)
		for _, c := range all[first:end] {
			row := rows.CutTop(rowHeight)
			b.highlight(row, c == b.correction)
			b.onClick(row, "", func() { b.selectCorrection(c) })
			correctionMark(&b.list, row.CutLeft(28).Center().Add(ui.Pt(2, -1)), c.Fault())
			name := fmt.Sprint("input ", c.Input)
			if b.filter.everyone {
				name = fmt.Sprint(c.Client, ": ", c.Input)
			}
			b.label(row.CutLeft(100), name, normal, ink)
			clock := explain.Clock(c.T)
			b.label(row.CutLeft(max(68, normal.Width(clock)+10)), clock, normal, dim)
			b.label(row.CutLeft(80), b.dist(c.Distance()), normal, ink)
			b.label(row, string(c.Cause), normal, causeColor(c))
		}
		rows.CutTop(float64(len(all)-end) * rowHeight)
	})
}

// drawWhyCorrected explains the selected correction.
func (b *sidebar) drawWhyCorrected(r *ui.Rect, c *explain.Correction) {
	head := r.CutTop(24)
	head.CutLeft(b.label(head, fmt.Sprintf("Why corrected at %d:", c.Input), large, teal) + 10)
	b.label(head, string(c.Cause), bold, causeColor(c))
	b.paragraph(r, c.Explanation, normal, ink)
	r.CutTop(6)
	b.paragraph(r, c.Advice(), small, accent)
	r.CutTop(6)
	rows := c.Table()
	var widths [3]float64
	for _, cells := range rows {
		for column := range widths {
			widths[column] = max(widths[column], small.Width(cells[column])+10)
		}
	}
	for i, cells := range rows {
		row, color := r.CutTop(lineHeight(small)), dim
		if i > 0 && c.Inputs[i-1].Parted {
			b.list.Fill(row, raised)
			color = rayYellow
		} else if i > 0 {
			color = ink
		}
		for column, width := range widths {
			b.label(row.CutLeft(width), cells[column], small, color)
		}
		if cells[4] != "" {
			b.paragraph(r, cells[4], small, color)
		}
	}
	r.CutTop(6)
}
