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
	timelineHeight = 190
	gutter         = 140
	minSpan        = 40 * time.Millisecond // a few frames
)

// viewport is the stretch of time on show. Its zero value is the whole recording, however that grows.
type viewport struct{ start, span time.Duration }

func (p viewport) within(whole Progress) viewport {
	if p.span == 0 {
		return viewport{whole.Start, max(whole.End-whole.Start, minSpan)}
	}
	p.start = max(whole.Start, min(p.start, whole.End-p.span))
	return p
}

func (p *viewport) show(whole Progress, from, to time.Duration) {
	if *p = (viewport{from, max(to-from, minSpan)}).within(whole); p.span >= whole.End-whole.Start {
		*p = viewport{}
	}
}

// zoom keeps a time where it is on the screen.
func (p *viewport) zoom(whole Progress, at time.Duration, factor float64) {
	now := p.within(whole)
	factor = max(factor, float64(minSpan)/float64(now.span))
	from := at - time.Duration(float64(at-now.start)*factor)
	p.show(whole, from, from+time.Duration(float64(now.span)*factor))
}

// pan moves by a share of the span.
func (p *viewport) pan(whole Progress, share float64) {
	now := p.within(whole)
	from := now.start + time.Duration(float64(now.span)*share)
	p.show(whole, from, from+now.span)
}

func (p *viewport) reveal(t time.Duration) {
	if p.span > 0 && (t < p.start || t > p.start+p.span) {
		p.start = t - p.span/2
	}
}

// axis maps a viewport to a rectangle.
type axis struct {
	viewport
	ui.Rect
}

func (a axis) x(t time.Duration) float64 { return a.X + float64(t-a.start)/float64(a.span)*a.W }

func (a axis) time(x float64) time.Duration {
	return a.start + time.Duration((x-a.X)/a.W*float64(a.span))
}

// between returns the part of the rectangle from one time to another.
func (a axis) between(from, to time.Duration) ui.Rect {
	return a.Intersect(ui.Rect{X: a.x(from), Y: a.Y, W: max(1, a.x(to)-a.x(from)), H: a.H})
}

func (v *Viewer) drawTimeline(r ui.Rect) {
	v.drawKey(r.CutBottom(18))
	r.CutRight(10)
	names := r.CutLeft(gutter).Inset(8, 0)
	v.label(names.CutTop(14), "overview", small, dim)
	v.drawOverview(axis{viewport{}.within(v.load), r.CutTop(14).Inset(0, 2)})

	all := axis{v.timeline.within(v.load), r}
	v.list.Fill(r, backdrop)
	v.on(region{Rect: r, press: func(e ui.Event) func(ui.Point) { return v.grabTimeline(all, e) }, scroll: func(e ui.Event) {
		if e.Shift {
			v.timeline.pan(v.load, e.Notches/10)
		} else {
			v.timeline.zoom(v.load, all.time(e.Pos.X), math.Pow(1.4, e.Notches))
		}
	}})
	lane := func(name string, height float64, draw func(a axis, label ui.Rect)) {
		label, area := names.CutTop(height), r.CutTop(height)
		v.list.Fill(area.CutBottom(1), panel)
		label.CutLeft(v.label(label, name, small, dim) + 3)
		draw(axis{all.viewport, area}, label)
	}
	c := v.lanes()
	lane("", 16, v.drawRuler)
	lane("shots", 38, v.drawShotLane)
	if len(v.index.corrections) > 0 {
		lane("corrections", correctionLaneHeight, v.drawCorrectionLane)
	}
	lane("snapshots", 18, v.drawSnapshotLane)
	lane("buffer", 23, v.graph(c.frames, &c.buffer, "ticks", "The newest snapshot's tick less the tick drawn.", teal))
	lane("delay", 23, v.graph(c.arrivals, &c.delay, "ms", "From a server tick to its snapshot's arrival.", violet))
	lane("view error", 23, v.graph(c.frames, &c.viewError, v.session.Units, "The furthest that an entity was drawn from the truth.", accent))
	lane("marks", 17, v.drawMarkLane)

	defer v.list.Clip(all.Rect)()
	v.shade(all)
	x := all.x(v.cursor.t)
	v.list.Fill(ui.Rect{X: x - 0.5, Y: all.Y, W: 1, H: all.H}, ink)
	v.list.Polygon(ink, ui.Pt(x-5, all.Y), ui.Pt(x+5, all.Y), ui.Pt(x, all.Y+6))
}

func (v *Viewer) grabTimeline(a axis, e ui.Event) func(ui.Point) {
	if e.Shift {
		return func(p ui.Point) {
			from := a.start - (a.time(p.X) - a.time(e.Pos.X))
			v.timeline.show(v.load, from, from+a.span)
		}
	}
	scrub := func(p ui.Point) { v.moveTo(cursor{t: a.time(max(a.X, min(p.X, a.Right())))}) }
	v.playback.playing = false
	scrub(e.Pos)
	return scrub
}

// shade marks the gaps, the loop, and what a clip holds only as evidence.
func (v *Viewer) shade(a axis) {
	cover := func(r ui.Rect, tint color.NRGBA, text string) {
		if v.list.Fill(r, tint); a.H > 20 && r.W > small.Width(text)+12 {
			plate := r.Inset((r.W-small.Width(text))/2-5, r.H/2-9)
			v.list.Fill(plate, raised)
			v.labelCentered(plate, text, small, ink)
		}
	}
	if clip := v.session.Clip; clip.Set {
		cover(a.between(v.load.Start, clip.Value.From), faded(panel, 0xb0), "before the clip: kept as evidence")
		cover(a.between(clip.Value.To, v.load.End), faded(panel, 0xb0), "after the clip")
	}
	for _, gap := range v.index.gaps {
		cover(a.between(gap.T, gap.End), faded(serverRed, 0x38), "events lost")
	}
	if p := &v.playback; p.loopFrom.Set || p.loopTo.Set {
		r := a.between(p.loop(v.load))
		r.H = min(r.H, 15)
		v.list.Fill(r, faded(accent, 0x40))
	}
}

func (v *Viewer) drawOverview(a axis) {
	v.list.Fill(a.Rect, backdrop)
	shown := v.timeline.within(v.load)
	v.list.Fill(a.between(shown.start, shown.start+shown.span), raised)
	for ts := v.disputedAt; len(ts) > 0; {
		x := a.x(ts[0])
		v.list.Fill(ui.Rect{X: x, Y: a.Y + 2, W: 2, H: a.H - 4}, rayYellow)
		ts = ts[max(1, ts.upToNear(a.time(x+3))):]
	}
	v.shade(a)
	v.frame(a.between(shown.start, shown.start+shown.span), dim)
	v.list.Fill(ui.Rect{X: a.x(v.cursor.t) - 0.5, Y: a.Y, W: 1, H: a.H}, ink)
	v.on(region{Rect: a.Rect, tip: func() string { return "The whole recording, with its disputes. Drag to move the view." }, press: func(e ui.Event) func(ui.Point) {
		drag := func(p ui.Point) { v.timeline.show(v.load, a.time(p.X)-shown.span/2, a.time(p.X)+shown.span/2) }
		drag(e.Pos)
		return drag
	}})
}

func (v *Viewer) drawRuler(a axis, _ ui.Rect) {
	defer v.list.Clip(a.Rect)()
	room := (small.Width(explain.Clock(a.start+a.span)) + 36) / a.W * a.span.Seconds()
	step := time.Duration(math.Round(roundStep(room) * 1e9))
	if room > 10 {
		step = time.Duration(roundStep(room/30)) * 30 * time.Second
	}
	step = max(step, time.Millisecond, time.Duration(room*1e9).Truncate(30*time.Second))
	for t := a.start.Truncate(step); t <= a.start+a.span && t >= a.start-step; t += step {
		text := explain.Clock(t)
		if step >= time.Second {
			text = strings.TrimSuffix(text, ".000")
		}
		if x := a.x(t); x >= a.X && x+4+small.Width(text) <= a.Right() {
			v.list.Fill(ui.Rect{X: x, Y: a.Y + 3, W: 1, H: a.H - 3}, rule)
			v.list.Text(x+4, a.Center().Y, text, small, dim)
		}
	}
	frames := v.lanes().frames
	if shown := frames[frames.upTo(a.start):frames.upTo(a.start+a.span)]; float64(len(shown)) < a.W/6 {
		for _, t := range shown {
			v.list.Fill(ui.Rect{X: a.x(t), Y: a.Bottom() - 3, W: 1, H: 3}, drawnBlue)
		}
	}
}
