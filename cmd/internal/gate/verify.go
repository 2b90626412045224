package gate

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/sim"
)

// Result is how one file fared. It is the JSON of replay verify.
type Result struct {
	File         string     `json:"file"`
	OK           bool       `json:"ok"`
	Failures     []string   `json:"failures"`
	Events       int        `json:"events"`
	Gaps         int        `json:"gaps"`
	Shots        int        `json:"shots"`
	Rejudged     int        `json:"rejudged"`
	Disputed     int        `json:"disputed"`
	Refused      int        `json:"refused"`
	Compared     int        `json:"compared"`    // the shots of which it is known whether they are disputed
	Corrections  int        `json:"corrections"` // those that the game could have avoided
	Glitches     int        `json:"glitches"`    // likewise
	Desyncs      int        `json:"desyncs"`
	Resimulation sim.Replay `json:"resimulation"`
	// DesyncScope says how much could be checked for desyncs. It is nil unless the game is a rollback game.
	DesyncScope *incident.Scope `json:"desync_scope,omitempty"`
	// These count those of Disputed, Corrections and Glitches whose cause is declared to be by design. No limit holds them.
	DisputedByDesign    int `json:"disputed_by_design"`
	CorrectionsByDesign int `json:"corrections_by_design"`
	GlitchesByDesign    int `json:"glitches_by_design"`
	// Checked says how much of the match each limit could check. One that holds several kinds of incident is there for each.
	Checked []Checked `json:"checked"`
}

func (r *Result) fail(format string, args ...any) {
	r.Failures = append(r.Failures, fmt.Sprintf(format, args...))
}

// Verify reads a recording to its end. An error means that it could not be read, and not that it failed.
// Several calls may run at once.
func (l *Limits) Verify(r *record.Reader) (*Result, error) {
	var measureFrames func(explain.FrameStats)
	if l.NoFindings { // some findings are about frames
		measureFrames = func(explain.FrameStats) {}
	}
	analyzer, replayer := explain.NewAnalyzer(r.Session(), measureFrames), sim.NewReplayer(r.Session(), nil)
	result := &Result{File: r.Name(), Failures: []string{}, Checked: []Checked{}}
	rules := newRules(l, result, r.Session())
	analyzer.StreamIncidents(rules.add, explain.Kinds()...)
	for e := range r.Events() {
		analyzer.Add(e)
		replayer.Add(e)
		result.Events++
		result.Gaps += oneIf(e.Type() == "gap")
	}
	analyzer.Finish()
	for _, w := range r.Warnings() {
		if w.Damage {
			result.fail("%s", w.Text)
		}
	}
	if scope := analyzer.Scope(explain.DesyncKind); scope.Set {
		result.DesyncScope = &scope.Value
	}
	rules.finish(analyzer.Coverage())
	if l.NoFindings {
		for _, f := range analyzer.Stats().Findings {
			if !f.ByDesign {
				result.fail("client %v: %s", f.Client, f.Brief(""))
			}
		}
	}
	if result.Resimulation = replayer.Result(); result.Resimulation.Divergence != nil {
		result.fail("re-simulation diverges (-recorded +re-simulated) %v", result.Resimulation.Divergence)
	}
	result.OK = len(result.Failures) == 0
	return result, r.Err()
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
