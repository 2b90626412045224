package panel

import (
	"image/color"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

var ageColors = [...]color.NRGBA{widget.RGB(0x2f6fb5), widget.RGB(0x1d8a99), widget.RGB(0x7a5cc2), widget.RGB(0x5c6678)}

// drawAge shows the shot's age as a bar against the rewind limit.
func (b *Sidebar) drawAge(r *ui.Rect, s *explain.Shot) {
	limit := b.RewindLimit()
	if !s.Age.Set || s.Age.Value <= 0 {
		return
	}
	parts, longest, sum := s.AgeParts, s.Age.Value, 0.0
	for _, p := range parts {
		if b.TicksToTime(p.Ticks) < -time.Millisecond { // drawn ahead of its snapshots, which a bar cannot show
			parts = nil
		}
	}
	if parts == nil {
		parts = []explain.AgePart{{Name: "age", Ticks: s.Age.Value}}
	}
	r.CutTop(4)
	above, bar := r.CutTop(17), r.CutTop(11)
	x := func(ticks float64) float64 { return bar.X + bar.W*ticks/(1.04*max(longest, limit.Value)) }
	b.List.Fill(bar, widget.Backdrop)
	legend := r.CutTop(19)
	for i, p := range parts {
		c, piece := ageColors[i%len(ageColors)], ui.Rect{X: x(sum), Y: bar.Y, W: x(sum+p.Ticks) - x(sum) - 1, H: bar.H}
		b.List.Fill(piece, c)
		name := p.Name + " " + b.Count(math.Abs(p.Ticks), 1)
		if widget.Small.Width(name)+12 > legend.W {
			legend = r.CutTop(15)
		}
		b.List.Fill(ui.Rect{X: legend.X, Y: legend.Center().Y - 4, W: 8, H: 8}, c)
		legend.CutLeft(12)
		legend.CutLeft(b.Label(legend, name, widget.Small, widget.Dim) + 10)
		sum += p.Ticks
	}

	text, c := "age "+b.Span(s.Age.Value), widget.Ink
	if limit.Set && s.Age.Value > limit.Value {
		over := explain.Distance(s.Age.Value-limit.Value, "")
		if b.Index.Tickless() {
			over = b.Span(s.Age.Value - limit.Value)
		}
		text, c = text+", "+over+" over the limit", widget.Warning
	}
	taken := b.Label(above, text, widget.Small, c)
	if limit.Set {
		b.List.Fill(ui.Rect{X: x(limit.Value) - 1, Y: bar.Y - 2, W: 2, H: bar.H + 4}, widget.Warning)
		text := b.LimitName()
		left := min(x(limit.Value)-widget.Small.Width(text)/2, above.Right()-widget.Small.Width(text))
		b.List.Text(max(left, above.X+taken+10), above.Center().Y, text, widget.Small, widget.Warning)
	}
}
