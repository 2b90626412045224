package panel

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

func causeColor(c *explain.Correction) color.NRGBA {
	if c.Fault() {
		return widget.RayYellow
	}
	return widget.Dim
}

func (b *Sidebar) drawCorrectionList(r ui.Rect) {
	all := b.ListedCorrections
	if len(all) == 0 {
		b.LabelCentered(r, "No correction passes the filters and the search.", widget.Normal, widget.Dim)
		return
	}
	if i := slices.Index(all, b.Correction); i >= 0 {
		b.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
	}
	b.Scrolled(r, &b.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(all)))
		end := min(first+int(r.H/rowHeight)+2, len(all))
		rows.CutTop(float64(first) * rowHeight)
		for _, c := range all[first:end] {
			row := rows.CutTop(rowHeight)
			b.highlight(row, c == b.Correction)
			b.OnClick(row, "", func() { b.SelectCorrection(c) })
			widget.CorrectionMark(&b.List, row.CutLeft(28).Center().Add(ui.Pt(2, -1)), c.Fault())
			name := fmt.Sprint("input ", c.Input)
			if b.Filter.AllClients() {
				name = fmt.Sprint(c.Client, ": ", c.Input)
			}
			b.Label(row.CutLeft(100), name, widget.Normal, widget.Ink)
			clock := explain.Clock(c.T)
			b.Label(row.CutLeft(max(68, widget.Normal.Width(clock)+10)), clock, widget.Normal, widget.Dim)
			b.Label(row.CutLeft(80), b.Dist(c.Distance()), widget.Normal, widget.Ink)
			b.Label(row, string(c.Cause), widget.Normal, causeColor(c))
		}
		rows.CutTop(float64(len(all)-end) * rowHeight)
	})
}

// drawWhyCorrected explains the selected correction.
func (b *Sidebar) drawWhyCorrected(r *ui.Rect, c *explain.Correction) {
	head := b.cutHead(r)
	b.Label(head, fmt.Sprintf("Why corrected at %d", c.Input), widget.Bold, widget.Teal)
	b.drawLead(r, c.Headline(), c.Advice())
	b.Paragraph(r, "Evidence: "+c.Explanation, widget.Small, widget.Dim)
	r.CutTop(6)
	rows := c.Table()
	var widths [4]float64
	for _, cells := range rows {
		for column := range widths {
			widths[column] = max(widths[column], widget.Small.Width(cells[column])+10)
		}
	}
	for i, cells := range rows {
		row, color := r.CutTop(widget.LineHeight(widget.Small)), widget.Dim
		if i > 0 && c.Inputs[i-1].Parted {
			b.List.Fill(row, widget.Raised)
			color = widget.RayYellow
		} else if i > 0 {
			color = widget.Ink
		}
		for column, width := range widths {
			if width-10 <= row.W {
				b.Label(row.CutLeft(width), cells[column], widget.Small, color)
			}
		}
		if cells[4] != "" {
			b.Paragraph(r, cells[4], widget.Small, color)
		}
	}
}
