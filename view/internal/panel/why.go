package panel

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// drawWhy explains what is selected: the story in plain words, what to check, and then the evidence that bears on its cause.
func (b *Sidebar) drawWhy(r *ui.Rect) {
	defer r.CutTop(6)
	in := b.Selected
	if in == nil {
		if len(b.Shots.All) > 0 {
			r.CutTop(8)
			b.Paragraph(r, "Select a shot, in the list or with Up and Down, to see why it was judged as it was.", widget.Normal, widget.Dim)
		}
		return
	}
	b.drawHeading(r.CutTop(24).Inset(0, 2), in)
	b.Paragraph(r, in.Facts.Headline(), widget.Lead, widget.Ink)
	if proof := b.ProofOf(in); proof != "" {
		r.CutTop(3)
		b.Paragraph(r, proof, widget.Small, widget.Ink)
	}
	if advice := in.Facts.Advice(); advice != "" && !b.ByDesign(in) {
		r.CutTop(5)
		b.Paragraph(r, "What to check: "+advice, widget.Normal, widget.Accent)
	}
	r.CutTop(5)
	b.Paragraph(r, "Evidence: "+in.Evidence(), widget.Small, widget.Dim)
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		b.drawShotFacts(r, facts)
	case *explain.Correction:
		b.drawInputs(r, facts)
	}
}

// drawHeading names the incident, beside the buttons that copy.
func (b *Sidebar) drawHeading(head ui.Rect, in *incident.Incident) {
	b.KeyButton(head.CutRight, "Copy moment", "Y", "copy the command or the link that opens this moment again", false)
	b.KeyButton(head.CutRight, "Copy text", "y", "copy the explanation", false)
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		widget.VerdictMark(&b.List, head.CutLeft(12).Center(), facts.Verdict)
		head.CutLeft(4)
		title := fmt.Sprintf("Why #%s: %s", widget.Bold.Elide(in.Number, 70), facts.Verdict)
		head.CutLeft(b.Label(head, title, widget.Bold, widget.VerdictColor(facts.Verdict)) + 10)
		if in.Fault && head.W > widget.Bold.Width("disputed") {
			b.Label(head, "disputed", widget.Bold, widget.RayYellow)
		}
	case *explain.Correction:
		b.Label(head, "Why corrected at "+in.Number, widget.Bold, widget.Teal)
	case *explain.Glitch:
		b.Label(head, "Why it "+pastOf[facts.Look], widget.Bold, widget.Violet)
	default:
		b.Label(head, "Why "+in.Kind.Name+" "+model.NameOf(in), widget.Bold, widget.Teal)
	}
}

var pastOf = map[explain.Look]string{explain.Freeze: "froze", explain.Jump: "jumped", explain.Judder: "juddered", explain.Vanish: "vanished"}

// drawShotFacts draws the shot's age and its steps, where those bear on its cause, and then its labelled lines.
func (b *Sidebar) drawShotFacts(r *ui.Rect, s *explain.Shot) {
	ofAge := s.Cause == explain.TooOld || s.Cause == explain.Clamped || s.Cause == explain.Agreed
	if ofAge {
		b.drawAge(r, s)
	}
	if s.StepsMatter() {
		b.drawSteps(r, s)
	}
	r.CutTop(6)
	cause := strings.TrimSuffix(string(s.Cause)+", "+string(s.Detail), ", ")
	if s.Proof == incident.Likely {
		cause = "may be " + cause
	}
	facts := []explain.Fact{{Label: "Cause", Text: cause}}
	if s.Weapon != "" {
		facts = append(facts, explain.Fact{Label: "Weapon", Text: s.Weapon})
	}
	if pellets := b.Evidence().Pellets; len(pellets) > 1 {
		facts = append(facts, explain.Fact{Label: "Hits", Text: pellets.Summary()})
	}
	for _, fact := range append(facts, s.Facts()...) {
		b.Label(ui.Rect{X: r.X, Y: r.Y, W: 60, H: widget.LineHeight(widget.Small)}, fact.Label, widget.Small, widget.Dim)
		text := ui.Rect{X: r.X + 62, Y: r.Y, W: r.W - 62}
		b.Paragraph(&text, fact.Text, widget.Small, widget.Ink)
		r.CutTop(text.Y - r.Y)
	}
}

// drawSteps leaves out those that changed nothing.
func (b *Sidebar) drawSteps(r *ui.Rect, s *explain.Shot) {
	const about = "Derived: one of the client's values at a time is swapped for the server's. The margin is from the shot to the hitbox, below zero inside."
	r.CutTop(6)
	for i, cells := range s.Walk() {
		isCause := i >= 2 && s.Steps[i-2].Cause == s.Cause
		if i >= 2 && !isCause && s.Negligible(s.Steps[i-2]) {
			continue
		}
		row, c := *r, widget.Ink
		if i == 0 {
			c = widget.Dim
		}
		lines := widget.Small.Wrap(cells[3], row.W-294)
		if row.W < 400 {
			lines = nil
		}
		row = r.CutTop(widget.LineHeight(widget.Small) * float64(max(1, len(lines))))
		if isCause {
			b.List.Fill(row, widget.Raised)
			c = widget.RayYellow
		}
		b.On(widget.Region{Rect: row, Tip: func() string { return about + "\n" + cells[0] + ": " + cells[3] }})
		row.H = widget.LineHeight(widget.Small)
		b.Label(row.CutLeft(172), cells[0], widget.Small, c)
		b.LabelRight(row.CutLeft(56), cells[1], widget.Small, c)
		b.LabelRight(row.CutLeft(56), cells[2], widget.Small, c)
		row.CutLeft(10)
		for _, line := range lines {
			b.Label(row, line, widget.Small, c)
			row.Y += row.H
		}
	}
}

// drawInputs lays the two sides' inputs side by side, and lights the one at which they parted.
func (b *Sidebar) drawInputs(r *ui.Rect, c *explain.Correction) {
	r.CutTop(6)
	rows := c.Table()
	var widths [4]float64
	for _, cells := range rows {
		for column := range widths {
			widths[column] = max(widths[column], widget.Small.Width(cells[column])+10)
		}
	}
	for i, cells := range rows {
		row, color := r.CutTop(widget.LineHeight(widget.Small)), widget.Dim
		if i > 0 && c.Inputs[i-1].Parted {
			b.List.Fill(row, widget.Raised)
			color = widget.RayYellow
		} else if i > 0 {
			color = widget.Ink
		}
		for column, width := range widths {
			if width-10 <= row.W {
				b.Label(row.CutLeft(width), cells[column], widget.Small, color)
			}
		}
		if cells[4] != "" {
			b.Paragraph(r, cells[4], widget.Small, color)
		}
	}
}
