// Package timeline draws the lanes and graphs under the world.
package timeline

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	overviewHeight = 14
	graphHeight    = 26
	minSpan        = 40 * time.Millisecond // a few frames
)

// Timeline is the timeline: the lanes of one client over a stretch of time.
type Timeline struct {
	*model.Model
	*widget.Screen
	// Graphs, if someone has switched them, says whether those and the snapshots have lanes. Otherwise Roomy does.
	Graphs record.Opt[bool]
	Roomy  bool

	window   viewport
	outlines [2][]ui.Point // reused from graph to graph
}

// New returns a timeline that shows the whole recording.
func New(m *model.Model, w *widget.Screen) *Timeline { return &Timeline{Model: m, Screen: w} }

// lane is one row of the timeline. It draws on an axis, and may add to its name's place at the left.
type lane struct {
	name   string
	height float64
	draw   func(a axis, label ui.Rect)
}

// lanes returns those that the chosen client has something for.
func (t *Timeline) lanes() []lane {
	c, lanes := t.Lanes(), []lane{{"", 16, t.drawRuler}}
	add := func(has bool, l lane) {
		if has {
			lanes = append(lanes, l)
		}
	}
	addGraph := func(name string, g graph) {
		add(t.ShowsGraphs() && g.values.Over(0, len(g.values.Values)).Known(), lane{name, graphHeight, func(a axis, label ui.Rect) { t.drawGraph(a, label, g) }})
	}
	for _, l := range t.Lists {
		if l.Kind == explain.RollbackKind && len(l.All) > 0 {
			lanes = append(lanes, t.rollbackLanes(l)...)
			continue
		}
		height := markHeight + 1.0
		if l == t.Shots { // with room for the bracket
			height = 40
		}
		add(len(l.All) > 0, lane{l.Kind.Names(), height, func(a axis, _ ui.Rect) { t.drawIncidentLane(a, l) }})
	}
	add(t.ShowsGraphs() && slices.ContainsFunc(c.Snapshots[:], func(ts model.Times) bool { return len(ts) > 0 }), lane{"snapshots", 18, t.drawSnapshotLane})
	addGraph("buffer", graph{c.Frames, &c.Buffer, t.TickUnit(), t.Reword("The newest snapshot's tick less the tick drawn."), widget.Teal})
	addGraph("delay", graph{c.Arrivals, &c.Delay, "ms", t.Reword("From a server tick to its snapshot's arrival."), widget.Violet})
	addGraph("view error", graph{c.Frames, &c.ViewError, t.Session.Units, "The furthest that an entity was drawn from the truth.", widget.Accent})
	add(t.hasInputLane(), lane{"input lead", graphHeight, t.drawInputLane})
	add(len(t.Index.Marks)+len(t.Notes) > 0, lane{"marks", 17, t.drawMarkLane})
	return lanes
}

// ShowsGraphs reports whether the graphs and the snapshots have lanes.
func (t *Timeline) ShowsGraphs() bool { return t.Graphs.Or(t.Roomy) && !t.Index.Serverless() }

// Height returns the room that the lanes need.
func (t *Timeline) Height() float64 {
	height := float64(overviewHeight)
	for _, l := range t.lanes() {
		height += l.height
	}
	return height
}

// Reveal moves the view to a time that is outside it.
func (t *Timeline) Reveal(at time.Duration) { t.window.reveal(at) }

// Zoom scales the stretch on show, about the cursor.
func (t *Timeline) Zoom(factor float64) { t.window.zoom(t.Load, t.Cursor.T, factor) }

// Pan moves the view by a share of its width.
func (t *Timeline) Pan(share float64) { t.window.pan(t.Load, share) }

// ShowAll shows the whole recording, however that grows.
func (t *Timeline) ShowAll() { t.window = viewport{} }

// ShowSelection zooms to the selected incident, or with none to everything.
func (t *Timeline) ShowSelection() {
	switch in := t.Selected; {
	case t.Shot() != nil:
		b := t.bracket(t.Shot())
		from, to := min(b.drawn, b.limit.Or(b.drawn), in.T), model.EndOf(t.Shot())
		t.window.show(t.Load, from-(to-from)/2-minSpan, to+(to-from)/2+minSpan)
	case in != nil:
		t.window.show(t.Load, min(in.From, in.T-time.Second), max(in.To, in.T+time.Second/2))
	default:
		t.ShowAll()
	}
}

// Draw draws the lanes.
func (t *Timeline) Draw(r ui.Rect) {
	defer t.List.Clip(r)()
	t.List.Fill(r, widget.Panel)
	gutter := 76.0
	if t.ShowsGraphs() && r.W > 480 { // with room for their values and scales
		gutter = 184
	} else if t.Index.Serverless() && r.W > 480 { // with room for the scale of depths
		gutter = 136
	}
	r.CutRight(8)
	names := r.CutLeft(gutter).Inset(4, 0)
	names.CutLeft(4)
	t.Label(names.CutTop(overviewHeight), "overview", widget.Small, widget.Dim)
	t.drawOverview(axis{viewport{}.within(t.Load), r.CutTop(overviewHeight).Inset(0, 2)})

	all := axis{t.window.within(t.Load), r}
	t.List.Fill(r, widget.Backdrop)
	t.On(widget.Region{Rect: r, Press: func(e ui.Event) func(ui.Point) { return t.grabTimeline(all, e) }, Scroll: func(e ui.Event) {
		if e.Shift {
			t.window.pan(t.Load, e.Notches/10)
		} else {
			t.window.zoom(t.Load, all.time(e.Pos.X), math.Pow(1.4, e.Notches))
		}
	}})
	x := all.x(t.Cursor.T)
	t.List.Fill(all.Intersect(ui.Rect{X: x - 0.5, Y: all.Y, W: 1, H: all.H}), widget.Ink) // under the counts, which it would hide
	for _, l := range t.lanes() {
		label, area := names.CutTop(l.height), r.CutTop(l.height)
		t.List.Fill(area.CutBottom(1), widget.Faded(widget.Rule, 0x48))
		label.CutLeft(t.Label(label, l.name, widget.Small, widget.Dim) + 3)
		l.draw(axis{all.viewport, area}, label)
	}

	defer t.List.Clip(all.Rect)()
	t.shade(all)
	t.List.Polygon(widget.Ink, ui.Pt(x-5, all.Y), ui.Pt(x+5, all.Y), ui.Pt(x, all.Y+6))
}

func (t *Timeline) grabTimeline(a axis, e ui.Event) func(ui.Point) {
	if e.Shift {
		return func(p ui.Point) {
			from := a.start - (a.time(p.X) - a.time(e.Pos.X))
			t.window.show(t.Load, from, from+a.span)
		}
	}
	scrub := func(p ui.Point) { t.MoveTo(model.Cursor{T: a.time(max(a.X, min(p.X, a.Right())))}) }
	t.Playback.Playing = false
	scrub(e.Pos)
	return scrub
}

var (
	outsideClip = widget.Faded(widget.Rule, 0x70)
	eventsLost  = widget.Faded(widget.ServerRed, 0x38)
)

// shade marks the gaps, the loop, and what a clip holds only as evidence.
func (t *Timeline) shade(a axis) {
	if clip := t.Session.Clip; clip.Set {
		t.List.Fill(a.between(t.Load.Start, clip.Value.From), outsideClip)
		t.List.Fill(a.between(clip.Value.To, t.Load.End), outsideClip)
	}
	for _, gap := range t.Index.Gaps {
		const text = "events lost"
		r := a.between(gap.T, gap.End)
		t.List.Fill(r, eventsLost)
		if a.H > 20 && r.W > widget.Small.Width(text)+12 {
			plate := r.Inset((r.W-widget.Small.Width(text))/2-5, r.H/2-9)
			t.List.Fill(plate, widget.Raised)
			t.LabelCentered(plate, text, widget.Small, widget.Ink)
		}
	}
	if p := &t.Playback; p.LoopFrom.Set || p.LoopTo.Set {
		r := a.between(p.Loop(t.Load))
		r.H = min(r.H, 15)
		t.List.Fill(r, widget.Faded(widget.Accent, 0x40))
	}
}

func (t *Timeline) drawOverview(a axis) {
	t.List.Fill(a.Rect, widget.Backdrop)
	shown := t.window.within(t.Load)
	t.List.Fill(a.between(shown.start, shown.start+shown.span), widget.Raised)
	faults := t.Shots
	if t.Index.Serverless() {
		faults = t.ListOf(explain.DesyncKind)
	}
	for ts := faults.FaultsAt; len(ts) > 0; {
		x := a.x(ts[0])
		t.List.Fill(ui.Rect{X: x, Y: a.Y + 2, W: 2, H: a.H - 4}, widget.RayYellow)
		ts = ts[max(1, ts.UpToNear(a.time(x+3))):]
	}
	t.shade(a)
	t.Frame(a.between(shown.start, shown.start+shown.span), widget.Dim)
	t.List.Fill(ui.Rect{X: a.x(t.Cursor.T) - 0.5, Y: a.Y, W: 1, H: a.H}, widget.Ink)
	t.On(widget.Region{Rect: a.Rect, Tip: func() string { return t.Reword("The whole recording, with its disputes. Drag to move the view.") }, Press: func(e ui.Event) func(ui.Point) {
		drag := func(p ui.Point) { t.window.show(t.Load, a.time(p.X)-shown.span/2, a.time(p.X)+shown.span/2) }
		drag(e.Pos)
		return drag
	}})
}

func (t *Timeline) drawRuler(a axis, _ ui.Rect) {
	defer t.List.Clip(a.Rect)()
	room := (widget.Small.Width(explain.Clock(a.start+a.span)) + 36) / a.W * a.span.Seconds()
	step := time.Duration(math.Round(widget.RoundStep(room) * 1e9))
	if room > 10 {
		step = time.Duration(widget.RoundStep(room/30)) * 30 * time.Second
	}
	step = max(step, time.Millisecond, time.Duration(room*1e9).Truncate(30*time.Second))
	for at := a.start.Truncate(step); at <= a.start+a.span && at >= a.start-step; at += step {
		text := explain.Clock(at)
		if step >= time.Second {
			text = strings.TrimSuffix(text, ".000")
		}
		if x := a.x(at); x >= a.X && x+4+widget.Small.Width(text) <= a.Right() {
			t.List.Fill(ui.Rect{X: x, Y: a.Y + 3, W: 1, H: a.H - 3}, widget.Rule)
			t.List.Text(x+4, a.Center().Y, text, widget.Small, widget.Dim)
		}
	}
	for _, at := range t.framesOnShow(a) {
		t.List.Fill(ui.Rect{X: a.x(at), Y: a.Bottom() - 3, W: 1, H: 3}, widget.DrawnBlue)
	}
}

// framesOnShow returns the frames that the ruler marks: none, until there is room to tell them apart.
func (t *Timeline) framesOnShow(a axis) model.Times {
	frames := t.Lanes().Frames
	frames = frames[frames.UpTo(a.start):frames.UpTo(a.start+a.span)]
	if float64(len(frames)) >= a.W/6 {
		return nil
	}
	return frames
}
