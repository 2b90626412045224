package panel

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

func (b *Sidebar) drawShotList(r ui.Rect) {
	if len(b.Listed) == 0 {
		text := "No shot passes the filters and the search."
		if !b.Load.Done {
			text = "Reading…"
		} else if len(b.Index.Shots) == 0 {
			text = "The recording has no shots."
		}
		b.LabelCentered(r, text, widget.Normal, widget.Dim)
		return
	}
	if b.reveal {
		if i := slices.Index(b.Listed, b.Selected); i >= 0 {
			b.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
		}
	}
	b.Scrolled(r, &b.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(b.Listed)))
		end := min(first+int(r.H/rowHeight)+2, len(b.Listed))
		rows.CutTop(float64(first) * rowHeight)
		columns := columnsFor(b.Listed[first:end])
		for _, s := range b.Listed[first:end] {
			b.drawShotRow(rows.CutTop(rowHeight), s, columns)
		}
		rows.CutTop(float64(len(b.Listed)-end) * rowHeight)
	})
}

// shotColumns are the widths that depend on the shots in view.
type shotColumns struct{ number, verdict, seen float64 }

func columnsFor(shots []*explain.Shot) shotColumns {
	c := shotColumns{number: 48, verdict: 58, seen: 62}
	for _, s := range shots {
		c.number = max(c.number, min(widget.Normal.Width("#"+s.Number())+8, 88))
		c.verdict = max(c.verdict, min(widget.Normal.Width(s.Part())+8, 72))
		c.seen = max(c.seen, min(widget.Small.Width("seen "+s.SeenPart())+8, 84))
	}
	return c
}

func (b *Sidebar) drawShotRow(row ui.Rect, s *explain.Shot, columns shotColumns) {
	b.highlight(row, s == b.Selected)
	b.OnClick(row, "", func() { b.SelectShot(s) })
	at := row.CutLeft(28).Center().Add(ui.Pt(2, -1))
	widget.VerdictMark(&b.List, at, s.Verdict)
	name, cause := "#"+s.Number(), widget.Dim
	if model.Disputed(s) {
		widget.DisputeMark(&b.List, at)
		cause = widget.RayYellow
	}
	width := columns.number
	if b.Filter.AllClients() {
		name, width = s.Client.String()+" "+name, width+16
	}
	b.Label(row.CutLeft(width), widget.Normal.Elide(name, width-4), widget.Normal, widget.Ink)
	clock := explain.Clock(s.Time())
	b.Label(row.CutLeft(max(68, widget.Normal.Width(clock)+10)), clock, widget.Normal, widget.Dim)
	b.Label(row.CutLeft(columns.verdict), cmp.Or(s.Part(), string(s.Verdict)), widget.Normal, widget.VerdictColor(s.Verdict))
	if s.OnScreen != "" {
		b.Label(row.CutRight(columns.seen), "seen "+cmp.Or(s.SeenPart(), string(s.OnScreen)), widget.Small, widget.Dim)
	}
	b.Label(row, string(s.Cause), widget.Normal, cause)
}
