package timeline

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// graph is a series with its times, and what to say of it.
type graph struct {
	times       model.Times
	values      *model.Series
	unit, about string
	color       color.NRGBA
}

// drawGraph draws a band from least to greatest where values crowd. At its left are the value at the cursor, and the scale.
func (t *Timeline) drawGraph(a axis, label ui.Rect, g graph) {
	ts := g.times[:min(len(g.times), len(g.values.Values))]
	first, end := max(0, ts.UpTo(a.start)-1), min(ts.UpTo(a.start+a.span)+1, len(ts))
	shown := g.values.Over(first, end)
	if !shown.Known() {
		t.Label(a.Inset(6, 0), "nothing to measure it from here", widget.Small, widget.Dim)
		return
	}
	lo, hi := min(0, float64(shown.Lo)), max(0, float64(shown.Hi))
	if hi-lo < 1e-6 {
		lo, hi = 0, 0
	}
	if scale := label.CutRight(54); label.W > 0 {
		t.LabelRight(scale.CutTop(scale.H/2), g.fit(hi, scale.W), widget.Small, widget.Dim)
		t.LabelRight(scale, g.fit(lo, scale.W), widget.Small, widget.Dim)
		if i := ts.UpTo(t.Cursor.T) - 1; i >= 0 && t.Cursor.T-ts[i] < model.Recent && g.values.Over(i, i+1).Known() {
			t.LabelRight(label, g.format(float64(g.values.Values[i])), widget.Small, g.color)
		}
	}

	defer t.List.Clip(a.Rect)()
	y := func(value float32) float64 { return a.Bottom() - 2 - (float64(value)-lo)/max(hi-lo, 1e-6)*(a.H-5) }
	if lo < 0 {
		t.List.Fill(ui.Rect{X: a.X, Y: y(0), W: a.W, H: 1}, widget.Rule)
	}
	t.band(a, ts[:end], g.values, first, y, g.color)
	t.On(widget.Region{Rect: a.Rect, Tip: func() string {
		i := ts.UpTo(a.time(t.Pointer.X)) - 1
		e := g.values.Over(max(i, 0), max(i+1, ts.UpTo(a.time(t.Pointer.X+1))))
		if !e.Known() {
			return "No value here.\n" + g.about
		}
		value := g.format(float64(e.Hi))
		if least := g.format(float64(e.Lo)); least != value {
			value = least + " to " + value
		}
		return fmt.Sprintf("%s: %s\nDerived. %s", explain.Clock(ts[max(i, 0)]), value, g.about)
	}})
}

// band draws the values from index first on. Each holds until the next, unless that is long in coming.
func (t *Timeline) band(a axis, ts model.Times, s *model.Series, first int, y func(float32) float64, c color.NRGBA) {
	const column = 2
	upper, lower := t.outlines[0][:0], t.outlines[1][:0]
	defer func() { t.outlines = [2][]ui.Point{upper, lower} }()
	span := func(from, to float64, e model.Extremes) {
		upper = append(upper, ui.Pt(from, y(e.Hi)-0.6), ui.Pt(to, y(e.Hi)-0.6))
		lower = append(lower, ui.Pt(from, y(e.Lo)+0.6), ui.Pt(to, y(e.Lo)+0.6))
	}
	flush := func() {
		slices.Reverse(lower)
		upper = append(upper, lower...)
		t.List.Polygon(c, upper...)
		upper, lower = upper[:0], lower[:0]
	}
	var next int
	for i := first; i < len(ts); i = next {
		x := a.x(ts[i])
		next = i + max(1, ts[i:].UpToNear(a.time(x+column)))
		here := s.Over(i, next)
		if !here.Known() {
			flush()
			continue
		}
		span(x, x+column, here.With(s.Over(max(first, i-1), i))) // with the step from the value before
		if next == len(ts) {
			break
		}
		switch held, until := s.Over(next-1, next), a.x(ts[next]); {
		case until < x+2*column:
		case held.Known() && ts[next]-ts[next-1] < model.Recent:
			span(x+column, until, held)
		default:
			flush()
		}
	}
	flush()
}

// fit leaves out a unit that the scale has no room for.
func (g graph) fit(x, width float64) string {
	if widget.Small.Width(g.format(x)) > width {
		g.unit = ""
	}
	return g.format(x)
}

func (g graph) format(x float64) string {
	switch size := math.Abs(x); {
	case size < 1e-6:
		return "0"
	case size >= 20 && size < 1e6:
		return strings.TrimSpace(fmt.Sprintf("%.0f %s", x, g.unit))
	case size < 0.01 && g.unit != "m":
		return "~0"
	}
	return explain.Length(x, g.unit)
}
