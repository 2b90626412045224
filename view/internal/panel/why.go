package panel

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// drawWhy explains what is selected: the story in plain words, what to check, and then the evidence that bears on its cause.
func (b *Sidebar) drawWhy(r *ui.Rect) {
	switch {
	case b.Correction != nil:
		b.drawWhyCorrected(r, b.Correction)
	case b.Selected != nil:
		b.drawWhyShot(r, b.Selected)
	case len(b.Index.Shots) > 0:
		r.CutTop(8)
		b.Paragraph(r, "Select a shot, in the list or with Up and Down, to see why it was judged as it was.", widget.Normal, widget.Dim)
	}
	r.CutTop(6)
}

// cutHead takes the line for a heading, less the buttons that copy.
func (b *Sidebar) cutHead(r *ui.Rect) ui.Rect {
	head := r.CutTop(24).Inset(0, 2)
	b.KeyButton(head.CutRight, "Copy moment", "Y", "copy the command or the link that opens this moment again", false)
	b.KeyButton(head.CutRight, "Copy text", "y", "copy the explanation", false)
	return head
}

func (b *Sidebar) drawLead(r *ui.Rect, headline, advice string) {
	b.Paragraph(r, headline, widget.Lead, widget.Ink)
	if advice != "" {
		r.CutTop(5)
		b.Paragraph(r, "What to check: "+advice, widget.Normal, widget.Accent)
	}
	r.CutTop(5)
}

func (b *Sidebar) drawWhyShot(r *ui.Rect, s *explain.Shot) {
	head := b.cutHead(r)
	widget.VerdictMark(&b.List, head.CutLeft(12).Center(), s.Verdict)
	head.CutLeft(4)
	title := fmt.Sprintf("Why #%s: %s", widget.Bold.Elide(s.Number(), 70), s.Verdict)
	head.CutLeft(b.Label(head, title, widget.Bold, widget.VerdictColor(s.Verdict)) + 10)
	if model.Disputed(s) && head.W > widget.Bold.Width("disputed") {
		b.Label(head, "disputed", widget.Bold, widget.RayYellow)
	}
	b.drawLead(r, s.Headline(), s.Advice())

	b.Paragraph(r, "Evidence: "+s.Explanation, widget.Small, widget.Dim)
	ofAge := s.Cause == explain.TooOld || s.Cause == explain.Clamped || s.Cause == explain.Agreed
	if ofAge {
		b.drawAge(r, s)
	}
	if s.StepsMatter() {
		b.drawSteps(r, s)
	}
	r.CutTop(6)
	facts := []explain.Fact{{Label: "Cause", Text: strings.TrimSuffix(string(s.Cause)+", "+string(s.Detail), ", ")}}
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
		if i >= 2 && !isCause && strings.TrimPrefix(cells[2], "~") == "0" {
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
