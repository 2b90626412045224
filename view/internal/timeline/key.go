package timeline

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// Key says what the shapes and colours of the lanes mean. It is the same however the timeline is zoomed, so that it keeps its size.
func (t *Timeline) Key() (key []viewmodel.Swatch) {
	entry := func(name string, shape func(*ui.List, ui.Point)) {
		key = append(key, viewmodel.Swatch{Label: name, Icon: widget.NewIcon(shape)})
	}
	rollbacks := t.ListOf(explain.RollbackKind) // which have lanes and bars of their own
	lists := slices.DeleteFunc(t.ListsInUse(), func(l *model.List) bool { return l == rollbacks })
	for i, l := range lists {
		if l == t.Shots {
			for _, o := range []record.Outcome{record.Hit, record.Miss, record.Refused, explain.None} {
				if l.Has(o) {
					entry(cmp.Or(verdictNames[o], string(o)), func(icon *ui.List, at ui.Point) { widget.VerdictMark(icon, at, o) })
				}
			}
		} else {
			entry(l.Kind.Name, func(icon *ui.List, at ui.Point) { widget.KindMark(icon, at, l.Kind) })
		}
		if l == t.Shots || i == len(lists)-1 { // the other kinds share one word
			entry(l.FaultWord(), func(icon *ui.List, at ui.Point) { widget.DisputeMark(icon, at.Add(ui.Pt(-1, -4))) })
		}
	}
	if slices.ContainsFunc(lists, func(l *model.List) bool { return l.HasLikely }) {
		entry("likely cause", func(icon *ui.List, at ui.Point) { icon.Text(at.X-3, at.Y, model.LikelyMark, widget.Normal, widget.Ink) })
	}
	if slices.ContainsFunc(lists, func(l *model.List) bool { return len(l.All) > 1 }) {
		entry("several, and the share "+lists[0].FaultWord(), func(icon *ui.List, at ui.Point) {
			icon.Fill(ui.Rect{X: at.X - 7, Y: at.Y - 7, W: 12, H: 14}, widget.Rule)
			icon.Fill(ui.Rect{X: at.X - 7, Y: at.Y + 4, W: 5, H: 3}, widget.RayYellow)
		})
	}
	if len(rollbacks.All) > 0 {
		entry("a peer's rollback, as high as its depth in ticks", func(icon *ui.List, at ui.Point) { widget.KindMark(icon, at, rollbacks.Kind) })
	}
	swatch := func(name string, w, h float64, c color.NRGBA) {
		entry(name, func(icon *ui.List, at ui.Point) { icon.Fill(ui.Rect{X: at.X - w/2, Y: at.Y - h/2, W: w, H: h}, c) })
	}
	if t.Shot() != nil && t.bracket(t.Shot()).limit.Set {
		swatch("rewind limit", 2, 8, widget.Warning)
	}
	if t.hasInputLane() && len(t.Lanes().Inputs.Late) > 0 {
		swatch("late input", 1.5, 14, widget.ServerRed)
	}
	if len(t.Lanes().Frames) > 0 {
		swatch("frame", 1, 6, widget.DrawnBlue)
	}
	if t.Index.Serverless() && len(t.Index.Gaps) > 0 {
		swatch("events lost", 10, 12, eventsLost)
	}
	if t.Session.Clip.Set {
		swatch("outside the clip", 10, 12, outsideClip)
	}
	for fate, style := range fateStyles {
		if len(t.Lanes().Snapshots[fate]) > 0 && t.ShowsGraphs() {
			entry("snapshot "+style.name, func(icon *ui.List, at ui.Point) {
				icon.Fill(ui.Rect{X: at.X, Y: at.Y - 8 + style.top, W: 2, H: style.height}, style.color)
			})
		}
	}
	for _, kind := range []string{"join", "leave", "change", "mark", "note", model.OwnKind} {
		if kind == "note" && len(t.Notes) > 0 || slices.ContainsFunc(t.Index.Marks, func(m model.Mark) bool { return m.Kind == kind }) {
			entry(kind, func(icon *ui.List, at ui.Point) { markShape(icon, at, kind) })
		}
	}
	return key
}

var verdictNames = map[record.Outcome]string{explain.None: "no verdict"}
