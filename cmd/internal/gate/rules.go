package gate

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// rules holds the incidents of one recording against the limits, and writes what it finds to the result.
type rules struct {
	limits *Limits
	*Result
	units    string
	design   explain.Design
	kinds    map[*incident.Kind]*tally
	complete int // the shots with both a frame and a verdict
}

// tally is what is kept of one kind's incidents.
type tally struct {
	forbidden          []incident.Cause
	count, unexplained int
	// faults counts those that the game could have avoided, and byDesign those of them that it has declared.
	faults, byDesign int
	noEvidence       int // those of unexplained for which the recording lacks the events
	// failures names the first maxListed incidents that break a rule, and unlisted counts the rest.
	failures []string
	unlisted int
}

const maxListed = 10_000

func newRules(limits *Limits, result *Result, s record.Session) *rules {
	r := &rules{limits: limits, Result: result, units: s.Units, design: explain.DesignOf(s), kinds: map[*incident.Kind]*tally{}}
	for _, kind := range explain.Kinds() {
		r.kinds[kind] = &tally{forbidden: limits.forbidden()[kind]}
	}
	return r
}

// add counts an incident, and fails it for the first rule that it breaks.
func (r *rules) add(in *incident.Incident) {
	t := r.kinds[in.Kind]
	t.count++
	t.unexplained += oneIf(explain.Cause(in.Cause) == explain.NoEvidence || explain.Cause(in.Cause) == explain.Unexplained)
	t.noEvidence += oneIf(explain.Cause(in.Cause) == explain.NoEvidence)
	byDesign := r.design.Covers(in)
	t.faults += oneIf(in.Fault)
	t.byDesign += oneIf(in.Fault && byDesign)
	shot, isShot := in.Facts.(*explain.Shot)
	if isShot {
		r.Shots++
		r.Rejudged += oneIf(shot.Consistent.Set)
		r.Refused += oneIf(shot.Verdict == record.Refused && shot.Cause != explain.Bot)
		r.complete += oneIf(shot.Compared() && shot.Cause != explain.Unpredicted)
	}
	avoidable := in.Kind == explain.CorrectionKind && in.Fault
	banned := slices.IndexFunc(t.forbidden, func(cause incident.Cause) bool { return r.design.Breaks(in, explain.Cause(cause)) })

	switch {
	case isShot && !shot.Consistent.Or(true):
		course := "ray"
		if shot.Flights != nil {
			course = "path"
		}
		t.fail(in, "the verdict, %v, does not follow from the server's own %s and poses", shot.Ruling(), course)
	case banned >= 0:
		t.fail(in, "%s. %s", whyForbidden(in, t.forbidden[banned]), in.Evidence())
	case in.Kind == explain.DesyncKind && !byDesign:
		t.fail(in, "%s. %s", whyForbidden(in, in.Cause), in.Evidence())
	case avoidable && !byDesign && r.limits.Correction.exceeded(in.Size.Or(math.Inf(1))):
		t.fail(in, "it is larger than %s. %s", explain.Distance(r.limits.Correction.most.Value, r.units), in.Evidence())
	}
}

// whyForbidden says in a clause what an incident has to do with a cause that is forbidden.
func whyForbidden(in *incident.Incident, banned incident.Cause) string {
	lead := "the cause is "
	if in.Proof == incident.Likely {
		lead = "the cause may be "
	}
	switch {
	case in.Cause == banned:
		return lead + string(banned)
	case slices.Contains(in.Also.All(), banned):
		return fmt.Sprintf("%s%s, together with %s", lead, in.Standing(), banned)
	}
	return fmt.Sprintf("%s%s, which --forbid %s takes in unless it is by design", lead, in.Standing(), banned)
}

func (t *tally) fail(in *incident.Incident, format string, args ...any) {
	if len(t.failures) == maxListed {
		t.unlisted++
		return
	}
	who := explain.Printable(fmt.Sprintf("client %v, %s %s: ", in.Client, in.Kind.Name, in.Number))
	t.failures = append(t.failures, who+fmt.Sprintf(format, args...))
}

// finish follows the last incident. For each kind in turn, it lists the incidents that failed and then checks their totals.
func (r *rules) finish(c explain.Coverage) {
	for _, kind := range explain.Kinds() {
		t := r.kinds[kind]
		r.Failures = append(r.Failures, t.failures...)
		if t.unlisted > 0 {
			r.fail("and so on, for %d more %s", t.unlisted, kind.Noun(t.unlisted))
		}
		switch kind {
		case explain.ShotKind:
			r.Disputed, r.DisputedByDesign = t.faults, t.byDesign
			r.checkShots(c)
			r.checkShotCoverage(c, t.forbidden)
			continue // their coverage has accounted for the shots without evidence
		case explain.CorrectionKind:
			r.Corrections, r.CorrectionsByDesign = t.faults, t.byDesign
			r.checkFaults(kind, &r.limits.Corrections)
			r.checkCorrectionCoverage(c, t)
		case explain.GlitchKind:
			r.Glitches, r.GlitchesByDesign = t.faults, t.byDesign
			r.checkFaults(kind, &r.limits.Glitches)
			r.checkGlitchCoverage(c.OfGlitches(), t)
		case explain.DesyncKind:
			r.Desyncs = t.count
			r.checkDesyncCoverage(t)
		}
		if t.forbidden != nil && t.unexplained > 0 {
			r.fail("--forbid cannot be checked: the cause of %d of %d %s is unexplained or has no evidence", t.unexplained, t.count, kind.Noun(t.count))
		}
	}
}

// heldDisputes counts those that a limit holds against the game.
func (r *rules) heldDisputes() int { return r.Disputed - r.DisputedByDesign }

// besides ends a failure whose count leaves out some that are by design.
func besides(byDesign int) string {
	if byDesign == 0 {
		return ""
	}
	return fmt.Sprintf(", besides %d by design", byDesign)
}

func (r *rules) checkShots(c explain.Coverage) {
	r.Compared = c.Compared
	if limit := &r.limits.Disputed; limit.exceeded(r.heldDisputes(), c.Compared) {
		r.fail("%d of %d shots are disputed, more than %v%s", r.heldDisputes(), c.Compared, limit, besides(r.DisputedByDesign))
	}
	if limit := &r.limits.Refused; limit.exceeded(r.Refused, c.Judged) {
		r.fail("%d of %d shots are refused, more than %v", r.Refused, c.Judged, limit)
	}
	if r.complete < r.limits.MinShots {
		r.fail("%d shots have both a frame and a verdict, fewer than %d", r.complete, r.limits.MinShots)
	}
}

func (r *rules) checkFaults(kind *incident.Kind, limit *Bound) {
	t := r.kinds[kind]
	if held := t.faults - t.byDesign; limit.exceeded(float64(held)) {
		r.fail("%d %s that the game could have avoided, more than %g%s", held, kind.Noun(held), limit.most.Value, besides(t.byDesign))
	}
}
