package view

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
	"github.com/hindsight/hindsight/view/ui"
)

// markRoom is the width of a mark. Where marks would overlap, one stands for them all.
const markRoom = 11

func (t *strip) drawShotLane(a axis, _ ui.Rect) {
	defer t.list.Clip(a.Rect)()
	y := a.Y + 8
	first := t.listedAt.upTo(a.start - 1)
	for shots, ts := t.listed[first:], t.listedAt[first:]; len(ts) > 0 && ts[0] <= a.start+a.span; {
		at := ui.Pt(a.x(ts[0]), y)
		n, pick := max(1, ts.upToNear(a.time(at.X+markRoom))), t.selected
		if !slices.Contains(shots[:n], pick) {
			pick = shots[max(0, slices.IndexFunc(shots[:n], disputed))]
		}
		if pick == t.selected {
			t.list.Fill(ui.Rect{X: at.X - 7, Y: a.Y, W: 14, H: 17}, chosen)
		}
		if verdictMark(&t.list, at, pick.Verdict); disputed(pick) {
			disputeMark(&t.list, at)
		}
		t.on(region{Rect: ui.Rect{X: at.X - markRoom/2.0, Y: a.Y, W: markRoom, H: 17}, tip: func() string {
			more := ""
			if n > 1 {
				more = fmt.Sprintf("\nand %d more here: zoom in to see them", n-1)
			}
			return fmt.Sprintf("#%v: %s, %s\n%s%s", pick.Number(), pick.Verdict, pick.Cause, pick.Explanation, more)
		}, press: func(ui.Event) func(ui.Point) {
			t.selectShot(pick)
			return nil
		}})
		shots, ts = shots[n:], ts[n:]
	}
	if t.selected != nil {
		t.drawBracket(a, a.Y+20)
	}
}

// bracket is a shot's three moments on the timeline, and how far back the server would rewind.
type bracket struct {
	drawn, fired, judged time.Duration
	limit                record.Opt[time.Duration]
}

func (t *strip) bracket(s *explain.Shot) bracket {
	b := bracket{drawn: s.Time(), fired: s.Time(), judged: s.Judged.Or(s.Time())}
	if age := cmp.Or(s.DrawnAge, s.Age); age.Set {
		b.drawn = b.judged - t.ticksToTime(age.Value)
	}
	if limit := t.session.MaxRewindTicks; limit.Set && s.Judged.Set && (s.Flights == nil || s.Age.Set) {
		b.limit = record.Some(b.judged - t.ticksToTime(limit.Value))
	}
	return b
}

func (t *strip) drawBracket(a axis, y float64) {
	s, b := t.selected, t.bracket(t.selected)
	drawn, fired, judged := a.x(b.drawn), a.x(b.fired), a.x(b.judged)
	t.list.Fill(ui.Rect{X: drawn, Y: y, W: judged - drawn, H: 2}, ink)
	left := drawn
	if limit := a.x(b.limit.Value); b.limit.Set {
		t.list.Fill(ui.Rect{X: drawn, Y: y - 1, W: limit - drawn, H: 4}, warning) // what is past the limit
		t.list.Fill(ui.Rect{X: limit - 1, Y: y - 3, W: 2, H: 8}, warning)
		left = min(left, limit)
	}
	for _, x := range []float64{drawn, fired, judged} {
		t.list.Fill(ui.Rect{X: x, Y: y - 2, W: 1, H: 6}, ink)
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
	tags := []tag{{drawn, "tick drawn", ink}, {judged, "judged", ink}}
	if s.Fired.Set {
		tags = append(tags, tag{fired, "fired", ink})
	}
	if b.limit.Set {
		tags = append(tags, tag{a.x(b.limit.Value), "limit", warning})
	}
	sort.Slice(tags, func(i, j int) bool { return tags[i].x < tags[j].x })
	if judged-left < 220 {
		text := fmt.Sprintf("drawn › fired › judged: %.1f ticks", s.Age.Value)
		if b.limit.Set {
			text += fmt.Sprintf(", limit %g", t.session.MaxRewindTicks.Value)
		}
		x := judged + 6 // clear of the cursor, which is mostly at the shot
		if x+small.Width(text) > a.Right() {
			x = left - 6 - small.Width(text)
		}
		if judged >= a.X && left <= a.Right() {
			t.list.Text(x, y+8, text, small, dim)
		}
		return
	}
	free := math.Inf(-1)
	for _, tag := range tags {
		x := max(free, tag.x-small.Width(tag.text)/2)
		free = x + t.list.Text(x, y+11, tag.text, small, tag.color) + 6
	}
}

// fateStyles give each fate a height of its own in the lane, as well as a colour.
var fateStyles = [fates]struct {
	name        string
	color       color.NRGBA
	top, height float64
}{{"used", sceneryInk, 12, 4}, {"late", rayYellow, 8, 8}, {"dropped", violet, 1, 5}, {"lost", serverRed, 1, 15}}

func (t *strip) drawSnapshotLane(a axis, _ ui.Rect) {
	c := t.lanes()
	for fate, style := range fateStyles {
		ts, run := c.snapshots[fate], ui.Rect{}
		for ts = ts[ts.upTo(a.start-1):]; len(ts) > 0 && ts[0] <= a.start+a.span; {
			x := math.Floor(a.x(ts[0]))
			if x > run.Right() || run.Empty() {
				t.list.Fill(run, style.color)
				run = ui.Rect{X: x, Y: a.Y + style.top, H: style.height}
			}
			run.W = x + 1 - run.X
			ts = ts[max(1, ts.upToNear(a.time(x+1))):]
		}
		t.list.Fill(run, style.color)
	}
	t.on(region{Rect: a.Rect, tip: func() string {
		from, to := a.time(t.pointer.X-3), a.time(t.pointer.X+3)
		var counts []string
		for fate, style := range fateStyles {
			counts = append(counts, fmt.Sprintf("%d %s", c.snapshots[fate].upTo(to)-c.snapshots[fate].upTo(from), style.name))
		}
		losses := "Losses are derived from missing ticks."
		if c.lossesTold {
			losses = "Losses are recorded packets of any kind."
		}
		return fmt.Sprintf("%s to %s: %s\nLate ones came after their tick was drawn. %s", explain.Clock(from), explain.Clock(to), strings.Join(counts, ", "), losses)
	}})
}

func markShape(l *ui.List, at ui.Point, kind string) {
	switch kind {
	case "join":
		l.Polygon(hitGreen, at.Add(ui.Pt(-4, -5)), at.Add(ui.Pt(5, 0)), at.Add(ui.Pt(-4, 5)))
	case "leave":
		l.Polygon(serverRed, at.Add(ui.Pt(4, -5)), at.Add(ui.Pt(-5, 0)), at.Add(ui.Pt(4, 5)))
	case "change":
		diamond(l, at, 5, accent)
	case "note":
		l.Fill(ui.Rect{X: at.X - 4, Y: at.Y - 4, W: 8, H: 8}, teal)
	default:
		l.Polygon(ink, at.Add(ui.Pt(-5, -4)), at.Add(ui.Pt(5, -4)), at.Add(ui.Pt(0, 5)))
	}
}

func (t *strip) drawMarkLane(a axis, _ ui.Rect) {
	defer t.list.Clip(a.Inset(-6, 0))()
	marks := t.index.marks
	if len(t.notes) > 0 {
		marks = slices.Clone(marks)
		for _, n := range t.notes {
			marks = append(marks, mark{t: n.T, kind: "note", text: n.Text})
		}
		slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.t, b.t) })
	}
	marks = marks[sort.Search(len(marks), func(i int) bool { return marks[i].t >= a.start }):]
	for len(marks) > 0 && marks[0].t <= a.start+a.span {
		at := ui.Pt(a.x(marks[0].t), a.Center().Y)
		n := max(1, sort.Search(len(marks), func(i int) bool { return marks[i].t >= a.time(at.X+markRoom) }))
		here, room := marks[:n], a.Right()-at.X-10
		if marks = marks[n:]; len(marks) > 0 {
			room = min(room, a.x(marks[0].t)-at.X-20)
		}
		markShape(&t.list, at, here[0].kind)
		if text := here[0].text; room > 50 && n == 1 {
			t.label(ui.Rect{X: at.X + 9, Y: a.Y, W: room, H: a.H}, text, small, dim)
		} else if room > 60 {
			t.label(ui.Rect{X: at.X + 9, Y: a.Y, W: room, H: a.H}, fmt.Sprintf("%d marks", n), small, dim)
		}
		t.on(region{Rect: ui.Rect{X: at.X - 6, Y: a.Y, W: 12, H: a.H}, tip: func() (text string) {
			for _, m := range here[:min(len(here), 12)] {
				text += fmt.Sprintf("%s %s: %s\n", explain.Clock(m.t), m.kind, explain.Printable(m.text))
			}
			return text
		}, press: func(ui.Event) func(ui.Point) {
			t.moveTo(cursor{t: here[0].t})
			return nil
		}})
	}
}

// drawKey says what the timeline's shapes and colours mean.
func (t *strip) drawKey(bar ui.Rect) {
	bar.CutLeft(gutter)
	entry := func(name string, shape func(ui.Point)) {
		shape(bar.CutLeft(14).Center())
		bar.CutLeft(t.label(bar, name, small, dim) + 8)
	}
	for _, o := range []record.Outcome{record.Hit, record.Miss, record.Refused, explain.None} {
		entry(strings.Replace(string(o), "none", "no verdict", 1), func(at ui.Point) { verdictMark(&t.list, at, o) })
	}
	entry("disputed", func(at ui.Point) { disputeMark(&t.list, at.Add(ui.Pt(-1, -4))) })
	if len(t.index.corrections) > 0 {
		entry("correction (underlined if avoidable)", func(at ui.Point) { correctionMark(&t.list, at, false) })
	}
	bar.CutLeft(16)
	for _, style := range fateStyles {
		entry(style.name, func(at ui.Point) {
			t.list.Fill(ui.Rect{X: at.X, Y: at.Y - 8 + style.top, W: 2, H: style.height}, style.color)
		})
	}
	bar.CutLeft(16)
	for _, kind := range []string{"join", "leave", "change", "mark", "note"} {
		entry(kind, func(at ui.Point) { markShape(&t.list, at, kind) })
	}
}

func (t *strip) drawCorrectionLane(a axis, _ ui.Rect) {
	defer t.list.Clip(a.Rect)()
	from := func(all []*explain.Correction, t time.Duration) int {
		return sort.Search(len(all), func(i int) bool { return all[i].T >= t })
	}
	for rest := t.listedCorrections[from(t.listedCorrections, a.start):]; len(rest) > 0 && rest[0].T <= a.start+a.span; {
		at := ui.Pt(a.x(rest[0].T), a.Y+7)
		here, pick := rest[:max(1, from(rest, a.time(at.X+markRoom)))], t.correction
		rest = rest[len(here):]
		area := ui.Rect{X: at.X - markRoom/2.0, Y: a.Y, W: markRoom, H: a.H}
		if slices.Contains(here, pick) {
			t.list.Fill(area, chosen)
		} else {
			pick = here[max(0, slices.IndexFunc(here, (*explain.Correction).Fault))]
		}
		correctionMark(&t.list, at, pick.Fault())
		t.on(region{Rect: area, tip: func() string {
			text := fmt.Sprintf("input %d: %s\n%s", pick.Input, pick.Cause, pick.Explanation)
			if len(here) > 1 {
				text += fmt.Sprintf("\nand %d more here: zoom in to see them", len(here)-1)
			}
			return text
		}, press: func(ui.Event) func(ui.Point) {
			t.selectCorrection(pick)
			return nil
		}})
	}
}
