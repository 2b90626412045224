package view

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

// drawWhy explains the selected shot.
func (b *sidebar) drawWhy(r *ui.Rect) {
	s := b.selected
	if b.correction != nil {
		b.drawWhyCorrected(r, b.correction)
		return
	}
	if s == nil {
		r.CutTop(8)
		if len(b.index.shots) > 0 {
			b.paragraph(r, "Select a shot, in the list or with Up and Down, to see why it was judged as it was.", normal, dim)
		}
		return
	}
	head := r.CutTop(24)
	verdictMark(&b.list, head.CutLeft(12).Center(), s.Verdict)
	head.CutLeft(4)
	head.CutLeft(b.label(head, fmt.Sprintf("Why #%s: %s", large.Elide(s.Number(), 90), s.Verdict), large, verdictColor(s.Verdict)) + 10)
	if disputed(s) {
		b.label(head, "disputed: "+string(s.Cause), bold, rayYellow)
	} else {
		b.label(head, string(s.Cause), bold, dim)
	}
	about := s.Weapon
	if pellets := b.evidence().pellets; len(pellets) > 1 {
		about = strings.TrimPrefix(about+": ", ": ") + pellets.Summary()
	}
	if about != "" {
		b.paragraph(r, about, small, dim)
	}
	b.paragraph(r, s.Explanation, normal, ink)

	agedOut := s.Cause == explain.TooOld || s.Cause == explain.Clamped
	if agedOut || !disputed(s) {
		b.drawAge(r, s)
	}
	b.drawSteps(r, s)
	if advice := s.Advice(); advice != "" {
		r.CutTop(6)
		b.paragraph(r, advice, small, accent)
	}
	if !agedOut && disputed(s) {
		b.drawAge(r, s)
	}
	r.CutTop(6)
	for _, fact := range s.Facts() {
		b.label(ui.Rect{X: r.X, Y: r.Y, W: 60, H: lineHeight(small)}, fact.Label, small, dim)
		text := ui.Rect{X: r.X + 62, Y: r.Y, W: r.W - 62}
		b.paragraph(&text, fact.Text, small, ink)
		r.CutTop(text.Y - r.Y)
	}
	r.CutTop(6)
}

func (b *sidebar) drawSteps(r *ui.Rect, s *explain.Shot) {
	rows := s.Walk()
	if rows == nil {
		return
	}
	r.CutTop(6)
	top := r.Y
	for i, cells := range rows {
		row, c := r.CutTop(lineHeight(small)), dim
		if step := i - 2; step >= 0 && s.Steps[step].Cause == s.Cause {
			b.list.Fill(row, raised)
			c = rayYellow
		} else if i == 1 || i > 1 && strings.TrimPrefix(cells[2], "~") != "0" {
			c = ink
		}
		b.on(region{Rect: row, tip: func() string {
			return "Derived: one of the client's values at a time is swapped for the server's. The margin is from the ray to the hitbox, below zero inside.\n" + cells[0] + ": " + cells[3]
		}})
		b.label(row.CutLeft(170), cells[0], small, c)
		b.labelRight(row.CutLeft(50), cells[1], small, c)
		b.labelRight(row.CutLeft(50), cells[2], small, c)
		row.CutLeft(10)
		b.label(row, cells[3], small, c)
	}
	b.list.Fill(ui.Rect{X: r.X, Y: top + lineHeight(small) - 1, W: r.W, H: 1}, rule)
}

var ageColors = [...]color.NRGBA{rgb(0x2f6fb5), rgb(0x1d8a99), rgb(0x7a5cc2), rgb(0x5c6678)}

// drawAge shows the shot's age as a bar against the rewind limit.
func (b *sidebar) drawAge(r *ui.Rect, s *explain.Shot) {
	limit := b.session.MaxRewindTicks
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
	b.list.Fill(bar, backdrop)
	legend := r.CutTop(19)
	for i, p := range parts {
		c, piece := ageColors[i%len(ageColors)], ui.Rect{X: x(sum), Y: bar.Y, W: x(sum+p.Ticks) - x(sum) - 1, H: bar.H}
		b.list.Fill(piece, c)
		name := fmt.Sprintf("%s %.1f", p.Name, math.Abs(p.Ticks))
		if small.Width(name)+12 > legend.W {
			legend = r.CutTop(15)
		}
		b.list.Fill(ui.Rect{X: legend.X, Y: legend.Center().Y - 4, W: 8, H: 8}, c)
		legend.CutLeft(12)
		legend.CutLeft(b.label(legend, name, small, dim) + 10)
		sum += p.Ticks
	}

	text, c := fmt.Sprintf("age %.1f ticks", s.Age.Value), ink
	if limit.Set && s.Age.Value > limit.Value {
		text, c = text+", "+explain.Distance(s.Age.Value-limit.Value, "")+" over the limit", warning
	}
	taken := b.label(above, text, small, c)
	if limit.Set {
		b.list.Fill(ui.Rect{X: x(limit.Value) - 1, Y: bar.Y - 2, W: 2, H: bar.H + 4}, warning)
		text := fmt.Sprintf("limit %g", limit.Value)
		left := min(x(limit.Value)-small.Width(text)/2, above.Right()-small.Width(text))
		b.list.Text(max(left, above.X+taken+10), above.Center().Y, text, small, warning)
	}
}
