package describe

import (
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

var ageColors = [...]color.NRGBA{widget.RGB(0x2f6fb5), widget.RGB(0x1d8a99), widget.RGB(0x7a5cc2), widget.RGB(0x5c6678)}

// ageOf sets a shot's age against the rewind limit. It returns nil if the shot has none.
func ageOf(m *model.Model, s *explain.Shot) *viewmodel.Age {
	if !s.Age.Set || s.Age.Value <= 0 {
		return nil
	}
	parts, limit := s.AgeParts, m.RewindLimit()
	// A part is below zero for a client that draws ahead of its snapshots, which a bar cannot show.
	if parts == nil || slices.ContainsFunc(parts, func(p explain.AgePart) bool { return m.TicksToTime(p.Ticks) < -time.Millisecond }) {
		parts = []explain.AgePart{{Name: "age", Ticks: s.Age.Value}}
	}
	whole, sum := 1.04*max(s.Age.Value, limit.Value), 0.0
	age := &viewmodel.Age{Caption: viewmodel.Text{Text: "age " + m.Span(s.Age.Value)}}
	for i, p := range parts {
		c := ageColors[i%len(ageColors)]
		square := widget.NewIcon(func(l *ui.List, at ui.Point) { l.Fill(ui.Rect{X: at.X - 4, Y: at.Y - 4, W: 8, H: 8}, c) })
		age.Parts = append(age.Parts, viewmodel.AgePart{From: sum / whole, Share: max(0, p.Ticks) / whole, Color: c})
		age.Legend = append(age.Legend, viewmodel.Swatch{Icon: square, Label: p.Name + " " + m.Count(math.Abs(p.Ticks), 1)})
		sum += p.Ticks
	}
	if !limit.Set {
		return age
	}
	age.Limit, age.LimitName = limit.Value/whole, m.LimitName()
	if excess := s.Age.Value - limit.Value; excess > 0 {
		over := explain.Distance(excess, "")
		if m.Index.Tickless() {
			over = m.Span(excess)
		}
		age.Caption = viewmodel.Text{Text: age.Caption.Text + ", " + over + " over the limit", Tone: viewmodel.Warning}
	}
	return age
}
