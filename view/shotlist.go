package view

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

func (b *sidebar) drawFilters(bar ui.Rect) {
	bar.CutBottom(4)
	bar.CutLeft(6)
	f, whose := b.filter, "this client"
	if f.everyone {
		whose = "all clients"
	}
	b.keyButton(bar.CutLeft, whose, "u", "list this client's shots, or everyone's", f.everyone)
	if b.tab == correctionsTab {
		return
	}
	b.keyButton(bar.CutLeft, "verdict: "+cmp.Or(f.verdict, "any"), "v", "filter by verdict", f.verdict != "")
	b.keyButton(bar.CutLeft, "cause: "+cmp.Or(string(f.cause), "any"), "k", "filter by cause", f.cause != "")
}

func (b *sidebar) drawShotList(r ui.Rect) {
	if len(b.listed) == 0 {
		text := "No shot passes the filters."
		if !b.load.Done {
			text = "Reading…"
		} else if len(b.index.shots) == 0 {
			text = "The recording has no shots."
		}
		b.labelCentered(r, text, normal, dim)
		return
	}
	if b.reveal {
		if i := slices.Index(b.listed, b.selected); i >= 0 {
			b.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
		}
	}
	b.scrolled(r, &b.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(b.listed)))
		end := min(first+int(r.H/rowHeight)+2, len(b.listed))
		rows.CutTop(float64(first) * rowHeight)
		columns := columnsFor(b.listed[first:end])
		for _, s := range b.listed[first:end] {
			b.drawShotRow(rows.CutTop(rowHeight), s, columns)
		}
		rows.CutTop(float64(len(b.listed)-end) * rowHeight)
	})
}

// shotColumns are the widths that depend on the shots in view.
type shotColumns struct{ number, verdict, seen float64 }

func columnsFor(shots []*explain.Shot) shotColumns {
	c := shotColumns{number: 48, verdict: 58, seen: 62}
	for _, s := range shots {
		c.number = max(c.number, min(normal.Width("#"+s.Number())+8, 88))
		c.verdict = max(c.verdict, min(normal.Width(s.Part())+8, 72))
		c.seen = max(c.seen, min(small.Width("seen "+s.SeenPart())+8, 84))
	}
	return c
}

func (b *sidebar) drawShotRow(row ui.Rect, s *explain.Shot, columns shotColumns) {
	b.highlight(row, s == b.selected)
	b.onClick(row, "", func() { b.selectShot(s) })
	at := row.CutLeft(28).Center().Add(ui.Pt(2, -1))
	verdictMark(&b.list, at, s.Verdict)
	name, cause := "#"+s.Number(), dim
	if disputed(s) {
		disputeMark(&b.list, at)
		cause = rayYellow
	}
	width := columns.number
	if b.filter.everyone {
		name, width = s.Client.String()+" "+name, width+16
	}
	b.label(row.CutLeft(width), normal.Elide(name, width-4), normal, ink)
	clock := explain.Clock(s.Time())
	b.label(row.CutLeft(max(68, normal.Width(clock)+10)), clock, normal, dim)
	b.label(row.CutLeft(columns.verdict), cmp.Or(s.Part(), string(s.Verdict)), normal, verdictColor(s.Verdict))
	if s.OnScreen != "" {
		b.label(row.CutRight(columns.seen), "seen "+cmp.Or(s.SeenPart(), string(s.OnScreen)), small, dim)
	}
	b.label(row, string(s.Cause), normal, cause)
}
