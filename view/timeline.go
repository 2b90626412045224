package view

import (
	"image/color"
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	timelineHeight       = 190
	correctionLaneHeight = 17
	gutter               = 140
	minSpan              = 40 * time.Millisecond // a few frames
)

// strip is the timeline: the lanes of one client over a stretch of time.
type strip struct {
	*state
	*widgets
	window   viewport
	outlines [2][]ui.Point // reused from graph to graph
}

// newStrip returns a timeline that shows the whole recording.
func newStrip(m *state, w *widgets) *strip { return &strip{state: m, widgets: w} }

// height returns the room that the lanes need.
func (t *strip) height() float64 {
	if len(t.index.corrections) > 0 {
		return timelineHeight + correctionLaneHeight
	}
	return timelineHeight
}

// reveal moves the view to a time that is outside it.
func (t *strip) reveal(at time.Duration) { t.window.reveal(at) }

// zoom scales the stretch on show, about the cursor.
func (t *strip) zoom(factor float64) { t.window.zoom(t.load, t.cursor.t, factor) }

// pan moves the view by a share of its width.
func (t *strip) pan(share float64) { t.window.pan(t.load, share) }

// showAll shows the whole recording, however that grows.
func (t *strip) showAll() { t.window = viewport{} }

// showSelection zooms to the selected shot or correction, or with neither to everything.
func (t *strip) showSelection() {
	switch {
	case t.selected != nil:
		b := t.bracket(t.selected)
		from, to := min(b.drawn, b.limit.Or(b.drawn)), endOf(t.selected)
		t.window.show(t.load, from-(to-from)/2-minSpan, to+(to-from)/2+minSpan)
	case t.correction != nil:
		t.window.show(t.load, t.correction.T-time.Second, t.correction.T+time.Second/2)
	default:
		t.showAll()
	}
}

// draw draws the lanes and their key.
func (t *strip) draw(r ui.Rect) {
	t.drawKey(r.CutBottom(18))
	r.CutRight(10)
	names := r.CutLeft(gutter).Inset(8, 0)
	t.label(names.CutTop(14), "overview", small, dim)
	t.drawOverview(axis{viewport{}.within(t.load), r.CutTop(14).Inset(0, 2)})

	all := axis{t.window.within(t.load), r}
	t.list.Fill(r, backdrop)
	t.on(region{Rect: r, press: func(e ui.Event) func(ui.Point) { return t.grabTimeline(all, e) }, scroll: func(e ui.Event) {
		if e.Shift {
			t.window.pan(t.load, e.Notches/10)
		} else {
			t.window.zoom(t.load, all.time(e.Pos.X), math.Pow(1.4, e.Notches))
		}
	}})
	lane := func(name string, height float64, draw func(a axis, label ui.Rect)) {
		label, area := names.CutTop(height), r.CutTop(height)
		t.list.Fill(area.CutBottom(1), panel)
		label.CutLeft(t.label(label, name, small, dim) + 3)
		draw(axis{all.viewport, area}, label)
	}
	c := t.lanes()
	lane("", 16, t.drawRuler)
	lane("shots", 38, t.drawShotLane)
	if len(t.index.corrections) > 0 {
		lane("corrections", correctionLaneHeight, t.drawCorrectionLane)
	}
	lane("snapshots", 18, t.drawSnapshotLane)
	lane("buffer", 23, t.graph(c.frames, &c.buffer, "ticks", "The newest snapshot's tick less the tick drawn.", teal))
	lane("delay", 23, t.graph(c.arrivals, &c.delay, "ms", "From a server tick to its snapshot's arrival.", violet))
	lane("view error", 23, t.graph(c.frames, &c.viewError, t.session.Units, "The furthest that an entity was drawn from the truth.", accent))
	lane("marks", 17, t.drawMarkLane)

	defer t.list.Clip(all.Rect)()
	t.shade(all)
	x := all.x(t.cursor.t)
	t.list.Fill(ui.Rect{X: x - 0.5, Y: all.Y, W: 1, H: all.H}, ink)
	t.list.Polygon(ink, ui.Pt(x-5, all.Y), ui.Pt(x+5, all.Y), ui.Pt(x, all.Y+6))
}

func (t *strip) grabTimeline(a axis, e ui.Event) func(ui.Point) {
	if e.Shift {
		return func(p ui.Point) {
			from := a.start - (a.time(p.X) - a.time(e.Pos.X))
			t.window.show(t.load, from, from+a.span)
		}
	}
	scrub := func(p ui.Point) { t.moveTo(cursor{t: a.time(max(a.X, min(p.X, a.Right())))}) }
	t.playback.playing = false
	scrub(e.Pos)
	return scrub
}

// shade marks the gaps, the loop, and what a clip holds only as evidence.
func (t *strip) shade(a axis) {
	cover := func(r ui.Rect, tint color.NRGBA, text string) {
		if t.list.Fill(r, tint); a.H > 20 && r.W > small.Width(text)+12 {
			plate := r.Inset((r.W-small.Width(text))/2-5, r.H/2-9)
			t.list.Fill(plate, raised)
			t.labelCentered(plate, text, small, ink)
		}
	}
	if clip := t.session.Clip; clip.Set {
		cover(a.between(t.load.Start, clip.Value.From), faded(panel, 0xb0), "before the clip: kept as evidence")
		cover(a.between(clip.Value.To, t.load.End), faded(panel, 0xb0), "after the clip")
	}
	for _, gap := range t.index.gaps {
		cover(a.between(gap.T, gap.End), faded(serverRed, 0x38), "events lost")
	}
	if p := &t.playback; p.loopFrom.Set || p.loopTo.Set {
		r := a.between(p.loop(t.load))
		r.H = min(r.H, 15)
		t.list.Fill(r, faded(accent, 0x40))
	}
}

func (t *strip) drawOverview(a axis) {
	t.list.Fill(a.Rect, backdrop)
	shown := t.window.within(t.load)
	t.list.Fill(a.between(shown.start, shown.start+shown.span), raised)
	for ts := t.disputedAt; len(ts) > 0; {
		x := a.x(ts[0])
		t.list.Fill(ui.Rect{X: x, Y: a.Y + 2, W: 2, H: a.H - 4}, rayYellow)
		ts = ts[max(1, ts.upToNear(a.time(x+3))):]
	}
	t.shade(a)
	t.frame(a.between(shown.start, shown.start+shown.span), dim)
	t.list.Fill(ui.Rect{X: a.x(t.cursor.t) - 0.5, Y: a.Y, W: 1, H: a.H}, ink)
	t.on(region{Rect: a.Rect, tip: func() string { return "The whole recording, with its disputes. Drag to move the view." }, press: func(e ui.Event) func(ui.Point) {
		drag := func(p ui.Point) { t.window.show(t.load, a.time(p.X)-shown.span/2, a.time(p.X)+shown.span/2) }
		drag(e.Pos)
		return drag
	}})
}

func (t *strip) drawRuler(a axis, _ ui.Rect) {
	defer t.list.Clip(a.Rect)()
	room := (small.Width(explain.Clock(a.start+a.span)) + 36) / a.W * a.span.Seconds()
	step := time.Duration(math.Round(roundStep(room) * 1e9))
	if room > 10 {
		step = time.Duration(roundStep(room/30)) * 30 * time.Second
	}
	step = max(step, time.Millisecond, time.Duration(room*1e9).Truncate(30*time.Second))
	for at := a.start.Truncate(step); at <= a.start+a.span && at >= a.start-step; at += step {
		text := explain.Clock(at)
		if step >= time.Second {
			text = strings.TrimSuffix(text, ".000")
		}
		if x := a.x(at); x >= a.X && x+4+small.Width(text) <= a.Right() {
			t.list.Fill(ui.Rect{X: x, Y: a.Y + 3, W: 1, H: a.H - 3}, rule)
			t.list.Text(x+4, a.Center().Y, text, small, dim)
		}
	}
	frames := t.lanes().frames
	if shown := frames[frames.upTo(a.start):frames.upTo(a.start+a.span)]; float64(len(shown)) < a.W/6 {
		for _, at := range shown {
			t.list.Fill(ui.Rect{X: a.x(at), Y: a.Bottom() - 3, W: 1, H: 3}, drawnBlue)
		}
	}
}
