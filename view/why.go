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
func (v *Viewer) drawWhy(r *ui.Rect) {
	s := v.selected
	if v.correction != nil {
		v.drawWhyCorrected(r, v.correction)
		return
	}
	if s == nil {
		r.CutTop(8)
		if len(v.index.shots) > 0 {
			v.paragraph(r, "Select a shot, in the list or with Up and Down, to see why it was judged as it was.", normal, dim)
		}
		return
	}
	head := r.CutTop(24)
	verdictMark(&v.list, head.CutLeft(12).Center(), s.Verdict)
	head.CutLeft(4)
	head.CutLeft(v.label(head, fmt.Sprintf("Why #%s: %s", large.Elide(s.Number(), 90), s.Verdict), large, verdictColor(s.Verdict)) + 10)
	if disputed(s) {
		v.label(head, "disputed: "+string(s.Cause), bold, rayYellow)
	} else {
		v.label(head, string(s.Cause), bold, dim)
	}
	about := s.Weapon
	if pellets := v.evidence().pellets; len(pellets) > 1 {
		about = strings.TrimPrefix(about+": ", ": ") + pellets.Summary()
	}
	if about != "" {
		v.paragraph(r, about, small, dim)
	}
	v.paragraph(r, s.Explanation, normal, ink)

	agedOut := s.Cause == explain.TooOld || s.Cause == explain.Clamped
	if agedOut || !disputed(s) {
		v.drawAge(r, s)
	}
	v.drawSteps(r, s)
	if advice := s.Advice(); advice != "" {
		r.CutTop(6)
		v.paragraph(r, advice, small, accent)
	}
	if !agedOut && disputed(s) {
		v.drawAge(r, s)
	}
	r.CutTop(6)
	for _, fact := range s.Facts() {
		v.label(ui.Rect{X: r.X, Y: r.Y, W: 60, H: lineHeight(small)}, fact.Label, small, dim)
		text := ui.Rect{X: r.X + 62, Y: r.Y, W: r.W - 62}
		v.paragraph(&text, fact.Text, small, ink)
		r.CutTop(text.Y - r.Y)
	}
	r.CutTop(6)
}

func (v *Viewer) drawSteps(r *ui.Rect, s *explain.Shot) {
	rows := s.Walk()
	if rows == nil {
		return
	}
	r.CutTop(6)
	top := r.Y
	for i, cells := range rows {
		row, c := r.CutTop(lineHeight(small)), dim
		if step := i - 2; step >= 0 && s.Steps[step].Cause == s.Cause {
			v.list.Fill(row, raised)
			c = rayYellow
		} else if i == 1 || i > 1 && strings.TrimPrefix(cells[2], "~") != "0" {
			c = ink
		}
		v.on(region{Rect: row, tip: func() string {
			return "Derived: one of the client's values at a time is swapped for the server's. The margin is from the ray to the hitbox, below zero inside.\n" + cells[0] + ": " + cells[3]
		}})
		v.label(row.CutLeft(170), cells[0], small, c)
		v.labelRight(row.CutLeft(50), cells[1], small, c)
		v.labelRight(row.CutLeft(50), cells[2], small, c)
		row.CutLeft(10)
		v.label(row, cells[3], small, c)
	}
	v.list.Fill(ui.Rect{X: r.X, Y: top + lineHeight(small) - 1, W: r.W, H: 1}, rule)
}

var ageColors = [...]color.NRGBA{rgb(0x2f6fb5), rgb(0x1d8a99), rgb(0x7a5cc2), rgb(0x5c6678)}

// drawAge shows the shot's age as a bar against the rewind limit.
func (v *Viewer) drawAge(r *ui.Rect, s *explain.Shot) {
	limit := v.session.MaxRewindTicks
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
	v.list.Fill(bar, backdrop)
	legend := r.CutTop(19)
	for i, p := range parts {
		c, piece := ageColors[i%len(ageColors)], ui.Rect{X: x(sum), Y: bar.Y, W: x(sum+p.Ticks) - x(sum) - 1, H: bar.H}
		v.list.Fill(piece, c)
		name := fmt.Sprintf("%s %.1f", p.Name, math.Abs(p.Ticks))
		if small.Width(name)+12 > legend.W {
			legend = r.CutTop(15)
		}
		v.list.Fill(ui.Rect{X: legend.X, Y: legend.Center().Y - 4, W: 8, H: 8}, c)
		legend.CutLeft(12)
		legend.CutLeft(v.label(legend, name, small, dim) + 10)
		sum += p.Ticks
	}

	text, c := fmt.Sprintf("age %.1f ticks", s.Age.Value), ink
	if limit.Set && s.Age.Value > limit.Value {
		text, c = text+", "+explain.Distance(s.Age.Value-limit.Value, "")+" over the limit", warning
	}
	taken := v.label(above, text, small, c)
	if limit.Set {
		v.list.Fill(ui.Rect{X: x(limit.Value) - 1, Y: bar.Y - 2, W: 2, H: bar.H + 4}, warning)
		text := fmt.Sprintf("limit %g", limit.Value)
		left := min(x(limit.Value)-small.Width(text)/2, above.Right()-small.Width(text))
		v.list.Text(max(left, above.X+taken+10), above.Center().Y, text, small, warning)
	}
}
