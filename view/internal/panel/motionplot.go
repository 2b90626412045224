package panel

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// MotionPlot shows the selected glitch over time: the entity's speed on each side, above the snapshots' arrivals and the tick drawn.
type MotionPlot struct {
	*model.Model
	*widget.Screen
}

// chart is one of its two graphs.
type chart struct {
	ui.Rect
	from, to time.Duration
	low, top float64
}

func (c *chart) x(t time.Duration) float64 { return c.X + c.W*float64(t-c.from)/float64(c.to-c.from) }

// at keeps a value that is off the scale at its edge.
func (c *chart) at(t time.Duration, value float64) ui.Point {
	return ui.Pt(c.x(t), c.Bottom()-3-(c.H-6)*max(0, min(1, (value-c.low)/(c.top-c.low))))
}

type keyEntry struct {
	name  string
	color color.NRGBA
}

// Draw fills r.
func (p MotionPlot) Draw(r ui.Rect) {
	p.List.Fill(r, widget.Panel)
	p.List.Fill(r.CutTop(1), widget.Rule)
	r = r.Inset(8, 2)
	times := r.CutBottom(15)
	times.CutLeft(scaleWidth)
	p.Label(times, explain.Clock(p.Selected.From), widget.Small, widget.Dim)
	p.LabelCentered(times, "the glitch is shaded", widget.Small, widget.Dim)
	p.LabelRight(times, explain.Clock(p.Selected.To), widget.Small, widget.Dim)
	p.drawSpeeds(r.CutTop(0.5 * r.H))
	p.drawTicks(r)
}

const scaleWidth = 66

// open draws a chart's title, key, scale and ground.
func (p MotionPlot) open(r ui.Rect, title string, key []keyEntry, low, top float64, format func(float64) string) *chart {
	defer p.List.Clip(r)()
	head := p.Flow(&r, 16)
	for _, line := range widget.Small.Wrap(title, r.W-12) {
		head.Need(widget.Small.Width(line))
		head.Line.CutLeft(p.Label(head.Line, line, widget.Small, widget.Ink) + 10)
	}
	for _, entry := range key {
		stroke := widget.NewIcon(func(l *ui.List, at ui.Point) { l.Fill(ui.Rect{X: at.X - 5, Y: at.Y - 2, W: 10, H: 4}, entry.color) })
		head.Swatches([]viewmodel.Swatch{{Icon: stroke, Label: entry.name}})
	}
	r.CutTop(2)
	scale := r.CutLeft(scaleWidth)
	scale.CutRight(5)
	if scale.H >= 26 {
		p.LabelRight(scale.CutTop(13), format(top), widget.Small, widget.Dim)
		p.LabelRight(scale.CutBottom(13), format(low), widget.Small, widget.Dim)
	}

	c, g := &chart{r, p.Selected.From, p.Selected.To, low, max(top, low+1e-9)}, p.Glitch()
	p.List.Fill(r, widget.Backdrop)
	p.List.Fill(ui.Rect{X: c.x(g.T), Y: r.Y, W: c.x(g.T+g.Duration) - c.x(g.T), H: r.H}, widget.Raised)
	p.List.Fill(ui.Rect{X: c.x(p.Cursor.T), Y: r.Y, W: 1, H: r.H}.Intersect(r), widget.Dim)
	p.OnClick(r, "Derived from the frames, the snapshots and the ticks. Click to go there.", func() {
		p.MoveTo(model.Cursor{T: c.from + time.Duration(float64(c.to-c.from)*(p.Pointer.X-c.X)/c.W)})
	})
	return c
}

// speedsOf returns how fast one side moved the entity on its way to each frame. It is absent where that side lacks the entity.
func speedsOf(frames []model.MotionFrame, side func(*model.MotionFrame) record.Opt[geom.Vec]) (speeds []record.Opt[float64], most float64) {
	speeds = make([]record.Opt[float64], len(frames))
	for i := 1; i < len(frames); i++ {
		from, to, seconds := side(&frames[i-1]), side(&frames[i]), (frames[i].T - frames[i-1].T).Seconds()
		if from.Set && to.Set && seconds > 0 {
			speeds[i] = record.Some(from.Value.Dist(to.Value) / seconds)
			most = max(most, speeds[i].Value)
		}
	}
	return speeds, most
}

func (p MotionPlot) drawSpeeds(r ui.Rect) {
	motion := p.Motion()
	drawn, mostDrawn := speedsOf(motion.Frames, func(f *model.MotionFrame) record.Opt[geom.Vec] { return f.Drawn })
	truly, mostTruly := speedsOf(motion.Frames, func(f *model.MotionFrame) record.Opt[geom.Vec] { return f.True })
	top := max(mostDrawn, mostTruly)
	if mostTruly > 0 {
		top = min(top, 5*mostTruly)
	}
	key := []keyEntry{{"as drawn", widget.OwnBlue}, {"on the server", widget.ServerRed}}
	c := p.open(r, "Speed of "+motion.Name, key, 0, top, p.speedText)
	p.drawSpeed(c, truly, false)
	p.drawSpeed(c, drawn, true)
	if g := p.Glitch(); g.Look == explain.Vanish {
		p.Label(ui.Rect{X: c.x(g.T) + 4, Y: c.Bottom() - 17, W: c.x(g.T+g.Duration) - c.x(g.T), H: 15}, "not drawn", widget.Small, widget.RayYellow)
	}
}

func (p MotionPlot) speedText(speed float64) string {
	if speed == 0 || speed >= 100 {
		return strings.TrimSpace(fmt.Sprintf("%.0f %s", speed, explain.Printable(p.Session.Units))) + "/s"
	}
	return explain.Distance(speed, p.Session.Units) + "/s"
}

// drawSpeed holds each value for the length of its frame. A stall shows as a wait at zero, and then the whole way at once.
func (p MotionPlot) drawSpeed(c *chart, speeds []record.Opt[float64], onScreen bool) {
	frames, width, ink := p.Motion().Frames, 3.0, widget.ServerRed
	if onScreen {
		width, ink = 1.3, widget.OwnBlue
	}
	var line []ui.Point
	for i, speed := range speeds {
		if speed.Set {
			from, to := frames[i-1].T, frames[i].T
			if long := to - from; onScreen && long >= stallTime {
				line = append(line, c.at(from, 0), c.at(to-stallTime/8, 0))
				from, speed.Value = to-stallTime/8, speed.Value*float64(long)/float64(stallTime/8)
			}
			line = append(line, c.at(from, speed.Value), c.at(to, speed.Value))
		}
		if len(line) > 0 && (!speed.Set || i == len(speeds)-1) {
			p.List.Line(width, ink, line...)
			line = nil
		}
	}
}

const stallTime = 100 * time.Millisecond

// drawTicks takes an even clock off every tick, so that a sound tick drawn is a level line below the newest snapshot.
func (p MotionPlot) drawTicks(r ui.Rect) {
	motion, from, to := p.Motion(), p.Selected.From, p.Selected.To
	ahead := func(t time.Duration, tick float64) float64 {
		return tick - (t-motion.Glitch.T).Seconds()*p.Session.TickRate
	}
	type point struct {
		t     time.Duration
		value float64
	}
	var drawn, newest []point
	var highest record.Opt[float64]
	for _, a := range motion.Arrivals {
		t := max(a.T, from)
		if a.T <= from {
			newest = nil
		} else if highest.Set {
			newest = append(newest, point{t, ahead(t, highest.Value)})
		}
		highest = record.Some(max(a.Tick, highest.Or(a.Tick)))
		newest = append(newest, point{t, ahead(t, highest.Value)})
	}
	if highest.Set {
		newest = append(newest, point{to, ahead(to, highest.Value)})
	}
	for _, f := range motion.Frames {
		drawn = append(drawn, point{f.T, ahead(f.T, f.Tick)})
	}
	low, top := -1.0, 1.0
	for _, one := range slices.Concat(drawn, newest) {
		if geom.Finite(one.value) {
			low, top = min(low, one.value), max(top, one.value)
		}
	}

	key := []keyEntry{{"newest snapshot", widget.Teal}, {p.Reword("tick drawn"), widget.Ink}}
	if slices.ContainsFunc(motion.Arrivals, func(a model.Arrival) bool { return !a.Has && a.T >= from }) {
		key = append(key, keyEntry{"snapshot without it", widget.RayYellow})
	}
	c := p.open(r, "Lead over an even clock: dry where the lines meet", key, low, top, p.Span)
	for i, points := range [][]point{newest, drawn} {
		var line []ui.Point
		for _, one := range points {
			if geom.Finite(one.value) {
				line = append(line, c.at(one.t, one.value))
			}
		}
		p.List.Line(1.3, key[i].color, line...)
	}
	for _, a := range motion.Arrivals {
		ink := widget.Teal
		if !a.Has {
			ink = widget.RayYellow
		}
		if a.T >= from {
			p.List.Circle(c.at(a.T, ahead(a.T, a.Tick)), 2.2, 0, ink)
		}
	}
}
