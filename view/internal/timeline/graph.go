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

// graph returns a lane that draws a series: as a band from least to greatest where values crowd.
func (t *Timeline) graph(ts model.Times, s *model.Series, unit, about string, c color.NRGBA) func(axis, ui.Rect) {
	return func(a axis, label ui.Rect) {
		ts := ts[:min(len(ts), len(s.Values))]
		first, end := max(0, ts.UpTo(a.start)-1), min(ts.UpTo(a.start+a.span)+1, len(ts))
		shown := s.Over(first, end)
		if !shown.Known() {
			t.Label(a.Inset(6, 0), "nothing recorded to measure it from", widget.Small, widget.SceneryInk)
			return
		}
		lo, hi := min(0, float64(shown.Lo)), max(0, float64(shown.Hi))
		if hi-lo < 1e-6 {
			lo, hi = 0, 0
		}
		t.LabelRight(label, strings.TrimSpace(fmt.Sprintf("≤ %s %s", brief(hi), unit)), widget.Small, c)
		defer t.List.Clip(a.Rect)()
		y := func(value float32) float64 { return a.Bottom() - 2 - (float64(value)-lo)/max(hi-lo, 1e-3)*(a.H-5) }
		if lo < 0 {
			t.List.Fill(ui.Rect{X: a.X, Y: y(0), W: a.W, H: 1}, widget.Rule)
		}

		t.band(a, ts[:end], s, first, y, c)
		t.On(widget.Region{Rect: a.Rect, Tip: func() string {
			i := ts.UpTo(a.time(t.Pointer.X)) - 1
			e := s.Over(max(i, 0), max(i+1, ts.UpTo(a.time(t.Pointer.X+1))))
			if !e.Known() {
				return "No value here.\n" + about
			}
			value := brief(float64(e.Hi))
			if brief(float64(e.Lo)) != value {
				value = brief(float64(e.Lo)) + " to " + value
			}
			return fmt.Sprintf("%s: %s %s\nDerived. %s", explain.Clock(ts[max(i, 0)]), value, unit, about)
		}})
	}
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

func brief(x float64) string {
	if math.Abs(x) >= 20 && math.Abs(x) < 1e6 {
		return fmt.Sprintf("%.0f", x)
	}
	return explain.Distance(x, "")
}
