package timeline

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// bracket is a shot's three moments on the timeline, and how far back the server would rewind.
type bracket struct {
	drawn, fired, judged time.Duration
	limit                record.Opt[time.Duration]
}

func (t *Timeline) bracket(s *explain.Shot) bracket {
	start := model.StartOf(s)
	b := bracket{drawn: t.DrawnAt(s), fired: start, judged: s.Judged.Or(start)}
	if limit := t.RewindLimit(); limit.Set && s.Judged.Set && (s.Flights == nil || s.Age.Set) {
		b.limit = record.Some(b.judged - t.TicksToTime(limit.Value))
	}
	return b
}

func (t *Timeline) drawBracket(a axis, y float64) {
	s, b := t.Shot(), t.bracket(t.Shot())
	drawn, fired, judged := a.x(b.drawn), a.x(b.fired), a.x(b.judged)
	t.List.Fill(ui.Rect{X: drawn, Y: y, W: judged - drawn, H: 2}, widget.Ink)
	left := drawn
	if limit := a.x(b.limit.Value); b.limit.Set {
		t.List.Fill(ui.Rect{X: drawn, Y: y - 1, W: limit - drawn, H: 4}, widget.Warning) // what is past the limit
		t.List.Fill(ui.Rect{X: limit - 1, Y: y - 3, W: 2, H: 8}, widget.Warning)
		left = min(left, limit)
	}
	for _, x := range []float64{drawn, fired, judged} {
		t.List.Fill(ui.Rect{X: x, Y: y - 2, W: 1, H: 6}, widget.Ink)
	}
	if !s.Judged.Set || !s.Age.Set {
		return
	}

	// Each moment gets its name if there is room, and otherwise they share one caption.
	type tag struct {
		x     float64
		text  string
		color color.NRGBA
	}
	tags := []tag{{drawn, t.Reword("tick drawn"), widget.Ink}, {judged, "judged", widget.Ink}}
	if s.Fired.Set {
		tags = append(tags, tag{fired, "fired", widget.Ink})
	}
	if b.limit.Set {
		tags = append(tags, tag{a.x(b.limit.Value), "limit", widget.Warning})
	}
	sort.Slice(tags, func(i, j int) bool { return tags[i].x < tags[j].x })
	if judged-left < 220 {
		text := "drawn › fired › judged: " + t.Span(s.Age.Value)
		if b.limit.Set {
			text += ", " + t.LimitName()
		}
		x := judged + 6 // clear of the cursor, which is mostly at the shot
		if x+widget.Small.Width(text) > a.Right() {
			x = max(a.X+2, left-6-widget.Small.Width(text))
		}
		if judged >= a.X && left <= a.Right() {
			t.List.Text(x, y+11, text, widget.Small, widget.Dim)
		}
		return
	}
	free := math.Inf(-1)
	for _, tag := range tags {
		x := max(free, tag.x-widget.Small.Width(tag.text)/2)
		free = x + t.List.Text(x, y+11, tag.text, widget.Small, tag.color) + 6
	}
}

// fateStyles give each fate a height of its own in the lane, as well as a colour.
var fateStyles = [model.Fates]struct {
	name        string
	color       color.NRGBA
	top, height float64
}{{"used", widget.SceneryInk, 12, 4}, {"late", widget.RayYellow, 8, 8}, {"dropped", widget.Violet, 1, 5}, {"lost", widget.ServerRed, 1, 15}}

func (t *Timeline) drawSnapshotLane(a axis, _ ui.Rect) {
	c := t.Lanes()
	for fate, style := range fateStyles {
		ts, run := c.Snapshots[fate], ui.Rect{}
		for ts = ts[ts.UpTo(a.start-1):]; len(ts) > 0 && ts[0] <= a.start+a.span; {
			x := math.Floor(a.x(ts[0]))
			if x > run.Right() || run.Empty() {
				t.List.Fill(run, style.color)
				run = ui.Rect{X: x, Y: a.Y + style.top, H: style.height}
			}
			run.W = x + 1 - run.X
			ts = ts[max(1, ts.UpToNear(a.time(x+1))):]
		}
		t.List.Fill(run, style.color)
	}
	t.On(widget.Region{Rect: a.Rect, Tip: func() string {
		from, to := a.time(t.Pointer.X-3), a.time(t.Pointer.X+3)
		var counts []string
		for fate, style := range fateStyles {
			counts = append(counts, fmt.Sprintf("%d %s", c.Snapshots[fate].UpTo(to)-c.Snapshots[fate].UpTo(from), style.name))
		}
		losses := "Losses are derived from missing ticks."
		if c.LossesTold {
			losses = "Losses are recorded packets of any kind."
		}
		about := t.Reword("Late ones came after their tick was drawn. " + losses)
		return fmt.Sprintf("%s to %s: %s\n%s", explain.Clock(from), explain.Clock(to), strings.Join(counts, ", "), about)
	}})
}

func markShape(l *ui.List, at ui.Point, kind string) {
	switch kind {
	case "join":
		l.Polygon(widget.HitGreen, at.Add(ui.Pt(-4, -5)), at.Add(ui.Pt(5, 0)), at.Add(ui.Pt(-4, 5)))
	case "leave":
		l.Polygon(widget.ServerRed, at.Add(ui.Pt(4, -5)), at.Add(ui.Pt(-5, 0)), at.Add(ui.Pt(4, 5)))
	case "change":
		widget.Diamond(l, at, 5, widget.Accent)
	case "note":
		l.Fill(ui.Rect{X: at.X - 4, Y: at.Y - 4, W: 8, H: 8}, widget.Teal)
	case model.OwnKind:
		l.Circle(at, 3, 0, widget.Violet)
	default:
		l.Polygon(widget.Ink, at.Add(ui.Pt(-5, -4)), at.Add(ui.Pt(5, -4)), at.Add(ui.Pt(0, 5)))
	}
}

// crowdLabel names a few of the game's own events by their types, and counts any other marks that share a place.
func crowdLabel(marks []model.Mark) string {
	var types []string
	for _, m := range marks {
		if m.Kind != model.OwnKind || len(marks) > 3 {
			return fmt.Sprintf("%d marks", len(marks))
		}
		types = append(types, explain.Printable(m.Type))
	}
	return strings.Join(types, ", ")
}

func (t *Timeline) drawMarkLane(a axis, _ ui.Rect) {
	defer t.List.Clip(a.Inset(-6, 0))()
	marks := t.Index.Marks
	if len(t.Notes) > 0 {
		marks = slices.Clone(marks)
		for _, n := range t.Notes {
			marks = append(marks, model.Mark{T: n.T, Kind: "note", Text: n.Text})
		}
		slices.SortStableFunc(marks, func(a, b model.Mark) int { return cmp.Compare(a.T, b.T) })
	}
	marks = marks[sort.Search(len(marks), func(i int) bool { return marks[i].T >= a.start }):]
	for len(marks) > 0 && marks[0].T <= a.start+a.span {
		at := ui.Pt(a.x(marks[0].T), a.Center().Y)
		n := max(1, sort.Search(len(marks), func(i int) bool { return marks[i].T >= a.time(at.X+markRoom) }))
		here, room := marks[:n], a.Right()-at.X-10
		if marks = marks[n:]; len(marks) > 0 {
			room = min(room, a.x(marks[0].T)-at.X-20)
		}
		// The game's own events give way to the other marks, which are fewer.
		markShape(&t.List, at, here[max(0, slices.IndexFunc(here, func(m model.Mark) bool { return m.Kind != model.OwnKind }))].Kind)
		if text := here[0].Text; room > 50 && n == 1 {
			t.Label(ui.Rect{X: at.X + 9, Y: a.Y, W: room, H: a.H}, text, widget.Small, widget.Dim)
		} else if room > 60 {
			t.Label(ui.Rect{X: at.X + 9, Y: a.Y, W: room, H: a.H}, crowdLabel(here), widget.Small, widget.Dim)
		}
		t.On(widget.Region{Rect: ui.Rect{X: at.X - 6, Y: a.Y, W: 12, H: a.H}, Tip: func() (text string) {
			for _, m := range here[:min(len(here), 12)] {
				text += fmt.Sprintf("%s %s: %s\n", explain.Clock(m.T), m.Kind, explain.Printable(m.Text))
			}
			return text
		}, Press: func(ui.Event) func(ui.Point) {
			t.goToMark(here[0])
			return nil
		}})
	}
}

func (t *Timeline) goToMark(mark model.Mark) {
	isIt := func(n model.Note) bool { return mark.Kind == "note" && n.T == mark.T && n.Text == mark.Text }
	if i := slices.IndexFunc(t.Notes, isIt); i >= 0 {
		t.GoToNote(t.Notes[i])
	} else {
		t.MoveTo(model.Cursor{T: mark.T})
	}
}
