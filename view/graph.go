package view

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

// graph returns a lane that draws a series: as a band from least to greatest where values crowd.
func (t *strip) graph(ts times, s *series, unit, about string, c color.NRGBA) func(axis, ui.Rect) {
	return func(a axis, label ui.Rect) {
		ts := ts[:min(len(ts), len(s.values))]
		first, end := max(0, ts.upTo(a.start)-1), min(ts.upTo(a.start+a.span)+1, len(ts))
		shown := s.over(first, end)
		if !shown.known() {
			t.label(a.Inset(6, 0), "nothing recorded to measure it from", small, sceneryInk)
			return
		}
		lo, hi := min(0, float64(shown.lo)), max(0, float64(shown.hi))
		if hi-lo < 1e-6 {
			lo, hi = 0, 0
		}
		t.labelRight(label, strings.TrimSpace(fmt.Sprintf("≤ %s %s", brief(hi), unit)), small, c)
		defer t.list.Clip(a.Rect)()
		y := func(value float32) float64 { return a.Bottom() - 2 - (float64(value)-lo)/max(hi-lo, 1e-3)*(a.H-5) }
		if lo < 0 {
			t.list.Fill(ui.Rect{X: a.X, Y: y(0), W: a.W, H: 1}, rule)
		}

		t.band(a, ts[:end], s, first, y, c)
		t.on(region{Rect: a.Rect, tip: func() string {
			i := ts.upTo(a.time(t.pointer.X)) - 1
			e := s.over(max(i, 0), max(i+1, ts.upTo(a.time(t.pointer.X+1))))
			if !e.known() {
				return "No value here.\n" + about
			}
			value := brief(float64(e.hi))
			if brief(float64(e.lo)) != value {
				value = brief(float64(e.lo)) + " to " + value
			}
			return fmt.Sprintf("%s: %s %s\nDerived. %s", explain.Clock(ts[max(i, 0)]), value, unit, about)
		}})
	}
}

// band draws the values from index first on. Each holds until the next, unless that is long in coming.
func (t *strip) band(a axis, ts times, s *series, first int, y func(float32) float64, c color.NRGBA) {
	const column = 2
	upper, lower := t.outlines[0][:0], t.outlines[1][:0]
	defer func() { t.outlines = [2][]ui.Point{upper, lower} }()
	span := func(from, to float64, e extremes) {
		upper = append(upper, ui.Pt(from, y(e.hi)-0.6), ui.Pt(to, y(e.hi)-0.6))
		lower = append(lower, ui.Pt(from, y(e.lo)+0.6), ui.Pt(to, y(e.lo)+0.6))
	}
	flush := func() {
		slices.Reverse(lower)
		upper = append(upper, lower...)
		t.list.Polygon(c, upper...)
		upper, lower = upper[:0], lower[:0]
	}
	var next int
	for i := first; i < len(ts); i = next {
		x := a.x(ts[i])
		next = i + max(1, ts[i:].upToNear(a.time(x+column)))
		here := s.over(i, next)
		if !here.known() {
			flush()
			continue
		}
		span(x, x+column, here.with(s.over(max(first, i-1), i))) // with the step from the value before
		if next == len(ts) {
			break
		}
		switch held, until := s.over(next-1, next), a.x(ts[next]); {
		case until < x+2*column:
		case held.known() && ts[next]-ts[next-1] < recent:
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
