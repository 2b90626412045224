package panel

import (
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	columnGap   = 10
	iconRoom    = 22
	actionWidth = 54
	treeStep    = 12
	// leastProse is the narrowest column of prose. With less room, prose goes on lines of its own under its row.
	leastProse = 110
)

// table is a viewmodel.Table with the widths of its columns.
type table struct {
	*viewmodel.Table
	*widget.Screen
	font    ui.Font
	padding float64 // above and below each row
	indent  float64
	widths  []float64
	// prose is the width of the column that wraps, and proseBelow says that it is not beside the others.
	prose      float64
	proseBelow bool
}

// newTable gives each column the room of its widest cell. If that is too much, the widest columns give way.
func newTable(w *widget.Screen, t *viewmodel.Table, font ui.Font, padding, width float64) *table {
	out := &table{Table: t, Screen: w, font: font, padding: padding, widths: make([]float64, len(t.Columns))}
	actions := 0
	for i, column := range t.Columns {
		if !column.Wraps {
			out.widths[i] = widget.Small.Width(column.Heading) + columnGap
		}
	}
	for _, row := range t.Rows {
		if row.Icon != nil {
			out.indent = iconRoom
		}
		actions = max(actions, len(row.Actions))
		for i, cell := range row.Cells {
			if !t.Columns[i].Wraps {
				out.widths[i] = max(out.widths[i], indentOf(&row, i)+font.Width(cell.Text)+columnGap)
			}
		}
	}
	room := width - out.indent - actionWidth*float64(actions)
	left := room
	for _, taken := range out.widths {
		left -= taken
	}
	for left < -columnGap && slices.Max(out.widths) > 2*columnGap { // the last column needs no gap
		widest := slices.Index(out.widths, slices.Max(out.widths))
		cut := max(1, min(-left-columnGap, out.widths[widest]/8))
		out.widths[widest] -= cut
		left += cut
	}
	out.prose, out.proseBelow = left, left < leastProse
	if out.proseBelow {
		out.prose = room
	}
	return out
}

// indentOf returns the room before a cell's text. The first of a row in a tree has some, with a step more for its arrow.
func indentOf(row *viewmodel.Row, column int) float64 {
	if row.Branch == "" || column > 0 {
		return 0
	}
	return float64(treeStep * (row.Indent() + 1))
}

// drawBranch draws the first cell of a row in a tree, behind an arrow if the row can be opened or closed.
func (t *table) drawBranch(r ui.Rect, row *viewmodel.Row) {
	r.W -= columnGap
	r.CutLeft(indentOf(row, 0))
	switch at := ui.Pt(r.X-7, r.Center().Y); row.Branch {
	case viewmodel.Open:
		t.List.Polygon(widget.Dim, at.Add(ui.Pt(-4, -2)), at.Add(ui.Pt(4, -2)), at.Add(ui.Pt(0, 3)))
	case viewmodel.Closed:
		t.List.Polygon(widget.Dim, at.Add(ui.Pt(-2, -4)), at.Add(ui.Pt(3, 0)), at.Add(ui.Pt(-2, 4)))
	}
	t.Label(r, row.Cells[0].Text, t.font, widget.ColorOf(row.Cells[0].Tone))
}

// drawTable cuts a whole table off the top of r.
func drawTable(w *widget.Screen, r *ui.Rect, t *viewmodel.Table) {
	laid := newTable(w, t, widget.Small, 0, r.W)
	laid.drawHeadings(r)
	for i := range t.Rows {
		laid.drawRow(r, &t.Rows[i])
	}
}

func (t *table) drawHeadings(r *ui.Rect) {
	line := r.CutTop(widget.LineHeight(widget.Small) + t.padding)
	line.CutLeft(t.indent)
	for i, column := range t.Columns {
		if !column.Wraps {
			t.drawCell(&line, i, viewmodel.Text{Text: column.Heading, Tone: viewmodel.Quiet}, widget.Small)
		} else if !t.proseBelow {
			t.Label(line, column.Heading, widget.Small, widget.Dim)
		}
	}
}

func (t *table) drawCell(line *ui.Rect, column int, cell viewmodel.Text, font ui.Font) {
	r := line.CutLeft(t.widths[column])
	r.W -= columnGap
	if t.Columns[column].Numbers {
		t.LabelRight(r, cell.Text, font, widget.ColorOf(cell.Tone))
	} else {
		t.Label(r, cell.Text, font, widget.ColorOf(cell.Tone))
	}
}

func (t *table) heightOf(row *viewmodel.Row) float64 {
	lines := 1
	if last := len(t.Columns) - 1; t.Columns[last].Wraps {
		lines = len(t.font.Wrap(row.Cells[last].Text, t.prose))
		if t.proseBelow {
			lines++
		}
	}
	return 2*t.padding + widget.LineHeight(t.font)*float64(max(1, lines))
}

func (t *table) drawRow(r *ui.Rect, row *viewmodel.Row) {
	area := r.CutTop(t.heightOf(row))
	if t.List.Visible(area).Empty() {
		return
	}
	if row.Command.Name != "" {
		t.Highlight(area.Inset(-8, 0), row.Chosen)
		t.OnClick(area.Inset(-8, 0), row.Tip, func() { t.Run(row.Command) })
	} else {
		t.On(widget.Region{Rect: area, Tip: func() string { return row.Tip }})
		if row.Chosen {
			t.List.Fill(area, widget.Raised)
		}
	}
	area = area.Inset(0, t.padding)
	line := ui.Rect{X: area.X, Y: area.Y, W: area.W, H: widget.LineHeight(t.font)}
	t.Icon(row.Icon, line.CutLeft(t.indent).Center().Sub(ui.Pt(3, 0)))
	for _, action := range slices.Backward(row.Actions) {
		t.Control(line.CutRight(actionWidth).Inset(0, -2), action)
	}
	for i, cell := range row.Cells {
		switch {
		case i == 0 && row.Branch != "":
			t.drawBranch(line.CutLeft(t.widths[0]), row)
		case !t.Columns[i].Wraps:
			t.drawCell(&line, i, cell, t.font)
		case t.proseBelow:
			t.Paragraph(&ui.Rect{X: area.X, Y: line.Bottom(), W: t.prose}, cell.Text, t.font, widget.ColorOf(cell.Tone))
		default:
			t.Paragraph(&ui.Rect{X: line.X, Y: line.Y, W: t.prose}, cell.Text, t.font, widget.ColorOf(cell.Tone))
		}
	}
}
