package panel

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// drawIncidentList draws only the rows that are in view, so that a long list costs no more than a short one.
func (b *Sidebar) drawIncidentList(r ui.Rect, l *model.List) {
	if len(l.Listed) == 0 {
		text := "No " + l.Kind.Name + " passes the filters and the search."
		if !b.Load.Done {
			text = "Reading…"
		} else if len(l.All) == 0 {
			text = "The recording has no " + l.Kind.Names() + "."
		}
		b.LabelCentered(r, text, widget.Normal, widget.Dim)
		return
	}
	if b.reveal {
		if i := slices.Index(l.Listed, b.Selected); i >= 0 {
			b.show(float64(i)*rowHeight, float64(i+1)*rowHeight, r.H)
		}
	}
	b.Scrolled(r, &b.scroll, func(rows *ui.Rect) {
		first := max(0, min(int((r.Y-rows.Y)/rowHeight), len(l.Listed)))
		end := min(first+int(r.H/rowHeight)+2, len(l.Listed))
		rows.CutTop(float64(first) * rowHeight)
		columns := columnsFor(l.Listed[first:end])
		for _, in := range l.Listed[first:end] {
			b.drawRow(rows.CutTop(rowHeight), in, columns)
		}
		rows.CutTop(float64(len(l.Listed)-end) * rowHeight)
	})
}

// shotColumns are the widths that depend on the shots in view.
type shotColumns struct{ number, verdict, seen float64 }

func columnsFor(inView []*incident.Incident) shotColumns {
	c := shotColumns{number: 48, verdict: 58, seen: 62}
	for _, in := range inView {
		if s, ok := in.Facts.(*explain.Shot); ok {
			c.number = max(c.number, min(widget.Normal.Width(model.NameOf(in))+8, 88))
			c.verdict = max(c.verdict, min(widget.Normal.Width(s.Part())+8, 72))
			c.seen = max(c.seen, min(widget.Small.Width("seen "+s.SeenPart())+8, 84))
		}
	}
	return c
}

// drawRow draws an incident's mark, name, time and cause. A shot also has its outcome on each side, and any other its size.
func (b *Sidebar) drawRow(row ui.Rect, in *incident.Incident, columns shotColumns) {
	b.highlight(row, in == b.Selected)
	b.OnClick(row, b.proofTip(row, in), func() { b.Select(in) })
	widget.IncidentMark(&b.List, row.CutLeft(28).Center().Add(ui.Pt(2, -1)), in)

	shot, isShot := in.Facts.(*explain.Shot)
	name, width := model.NameOf(in), 100.0
	switch everyone := b.Filter.AllClients(); {
	case isShot && everyone:
		width = columns.number + 16
		name = widget.Normal.Elide(in.Client.String()+" "+name, width-4)
	case isShot:
		width = columns.number
		name = widget.Normal.Elide(name, width-4)
	case everyone && in.Kind.ByTime:
		name = in.Client.String() + ": " + name
	case everyone:
		name = in.Client.String() + ": " + in.Number
	}
	b.Label(row.CutLeft(width), name, widget.Normal, widget.Ink)
	clock := explain.Clock(in.T)
	b.Label(row.CutLeft(max(68, widget.Normal.Width(clock)+10)), clock, widget.Normal, widget.Dim)

	if isShot {
		b.Label(row.CutLeft(columns.verdict), cmp.Or(shot.Part(), string(shot.Verdict)), widget.Normal, widget.VerdictColor(shot.Verdict))
		if shot.OnScreen != "" {
			b.Label(row.CutRight(columns.seen), "seen "+cmp.Or(shot.SeenPart(), string(shot.OnScreen)), widget.Small, widget.Dim)
		}
	} else if size := row.CutLeft(80); in.Size.Set {
		b.Label(size, b.Dist(in.Size.Value), widget.Normal, widget.Ink)
	}
	cause := widget.Dim
	if in.Fault {
		cause = widget.RayYellow
	}
	var mark string
	if in.Proof == incident.Likely {
		mark = model.LikelyMark
	}
	b.Label(row, widget.Normal.Elide(string(in.Cause), row.W-widget.Normal.Width(mark)-1)+mark, widget.Normal, cause)
}

// proofTip explains the mark of a likely cause, for the row under the pointer.
func (b *Sidebar) proofTip(row ui.Rect, in *incident.Incident) string {
	if in.Proof != incident.Likely || !row.Contains(b.Pointer) {
		return ""
	}
	return b.ProofOf(in)
}
