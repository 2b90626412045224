package recordtest

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
)

// Corrections returns the diagnosed corrections, for assertions of your own.
func (r *Recording) Corrections() []*explain.Correction { return r.corrections }

// faults returns the corrections that the game could have avoided, less those that the session's "by_design" names.
// A recording that would not show any is a failure.
func (r *Recording) faults(assertion string) []*explain.Correction {
	r.t.Helper()
	if why := r.coverage.WhyNoCorrections(); why != "" {
		r.t.Errorf("%s: the corrections cannot be checked: %s", r.path, why)
	} else {
		r.checked(assertion, r.coverage.OfCorrections())
	}
	return slices.DeleteFunc(slices.Clone(r.corrections), func(c *explain.Correction) bool { return !c.Fault() || r.design.Covers(c.Incident()) })
}

// CorrectionCause asserts the cause of a client's correction at an input or, if it has several there, of one of them.
func (r *Recording) CorrectionCause(client any, input int64, want explain.Cause) *Recording {
	r.t.Helper()
	found := slices.DeleteFunc(slices.Clone(r.corrections), func(c *explain.Correction) bool { return c.Client.String() != fmt.Sprint(client) || c.Input != input })
	if len(found) == 0 {
		r.t.Errorf("%s: client %v has no correction at input %d", r.path, client, input)
	} else if !slices.ContainsFunc(found, func(c *explain.Correction) bool { return c.Cause == want }) {
		r.blame(found[0], "the cause is %s, want %s", found[0].Cause, want)
	}
	return r
}

// MaxCorrections asserts that at most n corrections could have been avoided. Pushes, respawns and bumps do not count.
func (r *Recording) MaxCorrections(n int) *Recording {
	r.t.Helper()
	if faults := r.faults("MaxCorrections"); len(faults) > max(0, n) {
		r.blame(faults[0], "it is the first of %d, want at most %d", len(faults), n)
	}
	return r
}

// MaxCorrection asserts that no correction which could have been avoided moved a player further than a distance.
func (r *Recording) MaxCorrection(distance float64) *Recording {
	r.t.Helper()
	for _, c := range r.faults("MaxCorrection") {
		if !(c.Distance() <= distance) {
			r.blame(c, "it is larger than %g", distance)
		}
	}
	return r
}

// NoCorrection asserts that no correction has one of some causes, in the sense of [explain.Design.Breaks].
// One that is unexplained or without evidence is a failure, since it may have.
func (r *Recording) NoCorrection(causes ...explain.Cause) *Recording {
	r.t.Helper()
	r.faults("NoCorrection")
	for _, c := range r.corrections {
		breaks := func(banned explain.Cause) bool { return r.design.Breaks(c.Incident(), banned) }
		if slices.ContainsFunc(causes, breaks) || c.Cause == explain.NoEvidence || c.Cause == explain.Unexplained {
			r.blame(c, "the cause is %s", c.Cause)
		}
	}
	return r
}
