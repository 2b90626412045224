package check

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Report is all that can be said of how a game was recorded.
type Report struct {
	// OK is false if there is a mistake. A doubt, a missing piece or a repair leaves it true.
	OK       bool      `json:"ok"`
	Mistakes []Problem `json:"mistakes"`
	Doubts   []Problem `json:"doubts"`
	Has      []Piece   `json:"has"`
	Missing  []Piece   `json:"missing"`
	// Warnings are the reader's, of what it repaired and of a file that breaks off.
	Warnings []string `json:"warnings"`
}

// maxBadLines is how many of a trace's bad lines are named. The others mostly have the same causes.
const maxBadLines = 3

// Read checks the rest of a recording. A line of a trace that cannot be read is a mistake, and no error.
func Read(r *record.Reader) (*Report, error) {
	c := New(r.Session())
	var bad []Problem
	r.SkipBadLines(func(err error) {
		if len(bad) < maxBadLines {
			bad = append(bad, Problem{
				Kind: Unreadable, Title: "a line is not a valid event", Text: explain.Printable(fmt.Sprint(err, ".")),
				Place: Place{Line: r.Line()}, Fix: "Mend the call that prints it.",
			})
		}
	})
	var lost share
	for e := range r.Events() {
		c.line = r.Line()
		c.Add(e)
		if gap, ok := e.(record.Gap); ok && (gap.Unrecovered() || r.StandsForDamage(gap)) {
			lost.count(true, Place{Type: "gap", T: gap.T.Seconds()})
		}
	}

	report := &Report{Mistakes: append([]Problem{}, bad...), Doubts: []Problem{}, Warnings: []string{}}
	report.Has, report.Missing = c.contents.pieces()
	for _, w := range r.Warnings() {
		report.Warnings = append(report.Warnings, explain.Printable(w.Text))
	}
	if lost.n > 0 && len(bad) == 0 {
		report.Mistakes = append(report.Mistakes, lostEvents(lost, r.Warnings()))
	}
	for _, p := range c.Problems() {
		if p.IsMistake() {
			report.Mistakes = append(report.Mistakes, p)
		} else {
			report.Doubts = append(report.Doubts, p)
		}
	}
	report.OK = len(report.Mistakes) == 0
	return report, r.Err()
}

func lostEvents(gaps share, warnings []record.Warning) Problem {
	p := Problem{
		Kind: Unreadable, Title: "events are lost", Text: "The recording has a gap.", Place: gaps.first,
		Fix: "If a logger has cut lines short, write the trace to a file of its own. If the file is damaged, replay recover accepts the loss.",
	}
	if i := slices.IndexFunc(warnings, func(w record.Warning) bool { return w.Damage }); i >= 0 {
		p.Text = "The reader warns: " + explain.Printable(warnings[i].Text) + "."
	}
	return p
}
