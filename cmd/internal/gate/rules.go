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
	byDesign := r.design.Covers(in)
	shot, isShot := in.Facts.(*explain.Shot)
	if isShot {
		r.Shots++
		r.Rejudged += oneIf(shot.Consistent.Set)
		r.Disputed += oneIf(in.Fault)
		r.DisputedByDesign += oneIf(in.Fault && byDesign)
		r.Refused += oneIf(shot.Verdict == record.Refused && shot.Cause != explain.Bot)
		r.complete += oneIf(shot.Compared() && shot.Cause != explain.Unpredicted)
	}
	avoidable := in.Kind == explain.CorrectionKind && in.Fault
	r.Corrections += oneIf(avoidable)
	r.CorrectionsByDesign += oneIf(avoidable && byDesign)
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
			r.checkShots(c)
			r.checkShotCoverage(c, t.forbidden)
			continue // their coverage has accounted for the shots without evidence
		case explain.CorrectionKind:
			r.checkCorrections(c.WhyNoCorrections(), t.forbidden)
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

// needsScreen reports whether it takes both sides to tell a cause. Those of a refusal show in a server's recording alone.
func needsScreen(cause incident.Cause) bool {
	return !slices.Contains([]explain.Cause{explain.TooOld, explain.Future, explain.Rule, explain.Duplicate}, explain.Cause(cause))
}

// checkShotCoverage fails a limit that had no shot to check, or that the shots which it could not check might have broken.
func (r *rules) checkShotCoverage(c explain.Coverage, forbidden []incident.Cause) {
	check := func(flag string, limit Ceiling, broken, checked, unchecked int) {
		switch {
		case limit.text == "":
		case checked == 0:
			r.fail("%s has nothing to check: %s", flag, c.Missing)
		case !limit.exceeded(broken, checked) && limit.exceeded(broken+unchecked, checked+unchecked):
			r.fail("%s cannot be checked: %s", flag, c.Missing)
		}
	}
	uncompared := c.Unjudged + c.Unseen
	check("--max-disputed", r.limits.Disputed, r.heldDisputes(), c.Compared, uncompared)
	check("--max-refused", r.limits.Refused, r.Refused, c.Judged, c.Unjudged)
	if none := (Ceiling{text: "0"}); slices.ContainsFunc(forbidden, needsScreen) {
		check("--forbid", none, 0, c.Compared, uncompared)
	} else if forbidden != nil {
		check("--forbid", none, 0, c.Judged, c.Unjudged)
	}
	// A finding runs through many shots, so it would show in any half of them. A game with only moves needs no shot.
	if r.limits.NoFindings && (c.Judged+c.Unjudged+c.Compared > 0 || c.Reconciled == 0) {
		check("--no-findings", Ceiling{text: "50%", share: 0.5}, 0, c.Compared, uncompared)
	}
}

// checkCorrections takes the reason why the recording may lack corrections, which is empty if it has them all.
func (r *rules) checkCorrections(whyMissing string, forbidden []incident.Cause) {
	held := r.Corrections - r.CorrectionsByDesign
	if limit := &r.limits.Corrections; limit.exceeded(float64(held)) {
		r.fail("%d %s that the game could have avoided, more than %g%s", held, explain.CorrectionKind.Noun(held), limit.most.Value, besides(r.CorrectionsByDesign))
	}
	check := func(flag string, given bool) {
		if given && whyMissing != "" {
			r.fail("%s cannot be checked: %s", flag, whyMissing)
		}
	}
	check("--max-corrections", r.limits.Corrections.most.Set)
	check("--max-correction", r.limits.Correction.most.Set)
	check("--forbid", forbidden != nil)
}
