package panel

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// drawWhy explains the selected shot.
func (b *Sidebar) drawWhy(r *ui.Rect) {
	s := b.Selected
	if b.Correction != nil {
		b.drawWhyCorrected(r, b.Correction)
		return
	}
	if s == nil {
		r.CutTop(8)
		if len(b.Index.Shots) > 0 {
			b.Paragraph(r, "Select a shot, in the list or with Up and Down, to see why it was judged as it was.", widget.Normal, widget.Dim)
		}
		return
	}
	head := r.CutTop(24)
	widget.VerdictMark(&b.List, head.CutLeft(12).Center(), s.Verdict)
	head.CutLeft(4)
	head.CutLeft(b.Label(head, fmt.Sprintf("Why #%s: %s", widget.Large.Elide(s.Number(), 90), s.Verdict), widget.Large, widget.VerdictColor(s.Verdict)) + 10)
	if model.Disputed(s) {
		b.Label(head, "disputed: "+string(s.Cause), widget.Bold, widget.RayYellow)
	} else {
		b.Label(head, string(s.Cause), widget.Bold, widget.Dim)
	}
	about := s.Weapon
	if pellets := b.Evidence().Pellets; len(pellets) > 1 {
		about = strings.TrimPrefix(about+": ", ": ") + pellets.Summary()
	}
	if about != "" {
		b.Paragraph(r, about, widget.Small, widget.Dim)
	}
	b.Paragraph(r, s.Explanation, widget.Normal, widget.Ink)

	agedOut := s.Cause == explain.TooOld || s.Cause == explain.Clamped
	if agedOut || !model.Disputed(s) {
		b.drawAge(r, s)
	}
	b.drawSteps(r, s)
	if advice := s.Advice(); advice != "" {
		r.CutTop(6)
		b.Paragraph(r, advice, widget.Small, widget.Accent)
	}
	if !agedOut && model.Disputed(s) {
		b.drawAge(r, s)
	}
	r.CutTop(6)
	for _, fact := range s.Facts() {
		b.Label(ui.Rect{X: r.X, Y: r.Y, W: 60, H: widget.LineHeight(widget.Small)}, fact.Label, widget.Small, widget.Dim)
		text := ui.Rect{X: r.X + 62, Y: r.Y, W: r.W - 62}
		b.Paragraph(&text, fact.Text, widget.Small, widget.Ink)
		r.CutTop(text.Y - r.Y)
	}
	r.CutTop(6)
}

func (b *Sidebar) drawSteps(r *ui.Rect, s *explain.Shot) {
	rows := s.Walk()
	if rows == nil {
		return
	}
	r.CutTop(6)
	top := r.Y
	for i, cells := range rows {
		row, c := r.CutTop(widget.LineHeight(widget.Small)), widget.Dim
		if step := i - 2; step >= 0 && s.Steps[step].Cause == s.Cause {
			b.List.Fill(row, widget.Raised)
			c = widget.RayYellow
		} else if i == 1 || i > 1 && strings.TrimPrefix(cells[2], "~") != "0" {
			c = widget.Ink
		}
		b.On(widget.Region{Rect: row, Tip: func() string {
			return "Derived: one of the client's values at a time is swapped for the server's. The margin is from the ray to the hitbox, below zero inside.\n" + cells[0] + ": " + cells[3]
		}})
		b.Label(row.CutLeft(170), cells[0], widget.Small, c)
		b.LabelRight(row.CutLeft(50), cells[1], widget.Small, c)
		b.LabelRight(row.CutLeft(50), cells[2], widget.Small, c)
		row.CutLeft(10)
		b.Label(row, cells[3], widget.Small, c)
	}
	b.List.Fill(ui.Rect{X: r.X, Y: top + widget.LineHeight(widget.Small) - 1, W: r.W, H: 1}, widget.Rule)
}

var ageColors = [...]color.NRGBA{widget.RGB(0x2f6fb5), widget.RGB(0x1d8a99), widget.RGB(0x7a5cc2), widget.RGB(0x5c6678)}

// drawAge shows the shot's age as a bar against the rewind limit.
func (b *Sidebar) drawAge(r *ui.Rect, s *explain.Shot) {
	limit := b.Session.MaxRewindTicks
	if !s.Age.Set || s.Age.Value <= 0 {
		return
	}
	parts, longest, sum := s.AgeParts, s.Age.Value, 0.0
	for _, p := range parts {
		if p.Ticks < -0.05 { // drawn ahead of its snapshots, which a bar cannot show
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
		name := fmt.Sprintf("%s %.1f", p.Name, math.Abs(p.Ticks))
		if widget.Small.Width(name)+12 > legend.W {
			legend = r.CutTop(15)
		}
		b.List.Fill(ui.Rect{X: legend.X, Y: legend.Center().Y - 4, W: 8, H: 8}, c)
		legend.CutLeft(12)
		legend.CutLeft(b.Label(legend, name, widget.Small, widget.Dim) + 10)
		sum += p.Ticks
	}

	text, c := fmt.Sprintf("age %.1f ticks", s.Age.Value), widget.Ink
	if limit.Set && s.Age.Value > limit.Value {
		text, c = text+", "+explain.Distance(s.Age.Value-limit.Value, "")+" over the limit", widget.Warning
	}
	taken := b.Label(above, text, widget.Small, c)
	if limit.Set {
		b.List.Fill(ui.Rect{X: x(limit.Value) - 1, Y: bar.Y - 2, W: 2, H: bar.H + 4}, widget.Warning)
		text := fmt.Sprintf("limit %g", limit.Value)
		left := min(x(limit.Value)-widget.Small.Width(text)/2, above.Right()-widget.Small.Width(text))
		b.List.Text(max(left, above.X+taken+10), above.Center().Y, text, widget.Small, widget.Warning)
	}
}
