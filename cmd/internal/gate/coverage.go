package gate

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Checked is how much of the match one limit could check.
type Checked struct {
	Limit string `json:"limit"` // the flag
	Kind  string `json:"kind"`  // of the incidents that it holds, in the plural
	explain.Checked
}

// findingsShare is enough for --no-findings. A finding runs through a match, so it would show in any half of it.
const findingsShare = 0.5

// needsScreen reports whether it takes both sides to tell a cause. Those of a refusal show in a server's recording alone.
func needsScreen(cause incident.Cause) bool {
	return !slices.Contains([]explain.Cause{explain.TooOld, explain.Future, explain.Rule, explain.Duplicate}, explain.Cause(cause))
}

// shotEvidence is what a recording has for one question about its shots.
type shotEvidence struct {
	explain.Checked
	// has counts the shots that answer it, and lacks those that should and do not.
	has, lacks int
}

// checkShotCoverage fails a limit that had no shot to check, that the shots
// which it could not check might have broken, or that saw too little of the match.
func (r *rules) checkShotCoverage(c explain.Coverage, forbidden []incident.Cause) {
	check := func(flag string, limit Ceiling, broken int, e shotEvidence, least float64) {
		if limit.text == "" {
			return
		}
		r.Checked = append(r.Checked, Checked{flag, explain.ShotKind.Names(), e.Checked})
		switch why := e.WhyLessThan(least); {
		case e.has == 0:
			r.fail("%s has nothing to check: %s", flag, c.Missing)
		case limit.exceeded(broken, e.has): // it has failed already
		case limit.exceeded(broken+e.lacks, e.has+e.lacks):
			r.fail("%s cannot be checked: %s", flag, c.Missing)
		case why != "":
			r.fail("%s cannot be checked: %s", flag, why)
		}
	}
	least := float64(r.limits.MinChecked)
	disputes := shotEvidence{c.OfDisputes(), c.Compared, c.Unjudged + c.Unseen}
	verdicts := shotEvidence{c.OfVerdicts(), c.Judged, c.Unjudged}
	check("--max-disputed", r.limits.Disputed, r.heldDisputes(), disputes, least)
	check("--max-refused", r.limits.Refused, r.Refused, verdicts, least)
	if none := (Ceiling{text: "0"}); slices.ContainsFunc(forbidden, needsScreen) {
		check("--forbid", none, 0, disputes, least)
	} else if forbidden != nil {
		check("--forbid", none, 0, verdicts, least)
	}
	// A game with only moves or steps needs no shot.
	if r.limits.NoFindings && (c.Judged+c.Unjudged+c.Compared > 0 || c.Reconciled == 0 && r.DesyncScope == nil) {
		check("--no-findings", Ceiling{text: "50%", share: 1 - findingsShare}, 0, disputes, min(least, findingsShare))
	}
}

// checkCorrectionCoverage fails a limit if the recording may lack corrections that happened.
func (r *rules) checkCorrectionCoverage(c explain.Coverage, t *tally) {
	check := func(flag string, given bool, whyNone string, least float64) {
		if !given {
			return
		}
		checked := c.OfCorrections()
		if why := cmp.Or(whyNone, checked.WhyLessThan(least)); why != "" {
			r.fail("%s cannot be checked: %s", flag, why)
		}
		if whyNone != "" && checked.Time == 1 { // there is no hole, because there is no client to have one
			checked.Time = 0
		}
		r.Checked = append(r.Checked, Checked{flag, explain.CorrectionKind.Names(), checked})
	}
	least := float64(r.limits.MinChecked)
	check("--max-corrections", r.limits.Corrections.most.Set, c.WhyNoCorrections(), least)
	check("--max-correction", r.limits.Correction.most.Set, c.WhyNoCorrections(), least)
	check("--forbid", t.forbidden != nil, c.WhyNoCorrections(), least)

	findings := r.limits.NoFindings && c.Reconciled > 0
	check("--no-findings", findings, "", min(least, findingsShare))
	if findings && t.noEvidence >= fewestForAFinding && float64(t.count-t.noEvidence) < min(least, findingsShare)*float64(t.count) {
		r.fail("--no-findings cannot be checked: the moves around %d of %d corrections are missing", t.noEvidence, t.count)
	}
}

// fewestForAFinding is how many corrections it takes to make one.
const fewestForAFinding = 3

// checkGlitchCoverage fails a limit if too little could be searched, or if glitches of unknown cause could have broken it.
func (r *rules) checkGlitchCoverage(checked explain.Checked, t *tally) {
	check := func(flag string, given bool) {
		if !given {
			return
		}
		if why := checked.WhyLessThan(float64(r.limits.MinChecked)); why != "" {
			r.fail("%s cannot be checked: %s", flag, why)
		}
		r.Checked = append(r.Checked, Checked{flag, explain.GlitchKind.Names(), checked})
	}
	limit := &r.limits.Glitches
	check("--max-glitches", limit.most.Set)
	check("--forbid", t.forbidden != nil)
	if held := t.faults - t.byDesign; !limit.exceeded(float64(held)) && limit.exceeded(float64(held+t.noEvidence)) {
		r.fail("--max-glitches cannot be checked: the snapshots around %d of %d glitches are missing", t.noEvidence, t.count)
	}
}

// checkDesyncCoverage fails a rollback game of which too little could be checked, since every such game is held to having no desync.
func (r *rules) checkDesyncCoverage(t *tally) {
	switch scope := r.DesyncScope; {
	case scope == nil && t.forbidden != nil:
		r.fail(`--forbid has nothing to check: there are no "step" events`)
	case scope != nil && !scope.Reaches(float64(r.limits.MinChecked)):
		r.fail("too little could be checked for desyncs")
	}
}
