package main

import (
	"errors"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// bound is a flag for a number that is not negative.
type bound struct {
	record.Opt[float64]
	kind string
}

func (b *bound) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 || !geom.Finite(x) {
		return errors.New("want a number, 0 or more")
	}
	b.Opt = record.Some(x)
	return nil
}

func (*bound) String() string { return "" }
func (b *bound) Type() string { return b.kind }

func onlyOfCorrections(cause string) bool {
	return !slices.Contains(explain.Causes(), explain.Cause(cause))
}

// correctionChecks takes a file's corrections one at a time.
type correctionChecks struct {
	failureList
	units              string
	count, unexplained int
}

func (c *correctionChecks) add(t *thresholds, v *verification, correction *explain.Correction) {
	who := explain.Printable("client "+correction.Client.String()) + ", correction " + strconv.FormatInt(correction.Input, 10)
	switch limit := t.correction.Opt; {
	// The causes that shots have too forbid only shots, as they always have.
	case slices.Contains(t.forbid, string(correction.Cause)) && onlyOfCorrections(string(correction.Cause)):
		c.fail("%s: the cause is %s. %s", who, correction.Cause, correction.Explanation)
	case limit.Set && correction.Fault() && !(correction.Distance() <= limit.Value):
		c.fail("%s: it is larger than %s. %s", who, explain.Distance(limit.Value, c.units), correction.Explanation)
	}
	c.count++
	if correction.Fault() {
		v.Corrections++
	}
	if correction.Cause == explain.NoEvidence {
		c.unexplained++
	}
}

// checkCorrections holds the limits against those that the game could have avoided. One without evidence may be such.
func (t *thresholds) checkCorrections(v *verification, all *correctionChecks, c explain.Coverage) {
	all.addTo(v, "correction")
	if limit := t.corrections.Opt; limit.Set && float64(v.Corrections) > limit.Value {
		v.fail("%s that the game could have avoided, more than %g", plural(v.Corrections, "correction"), limit.Value)
	}

	forbids := slices.ContainsFunc(t.forbid, onlyOfCorrections)
	check := func(flag string, given bool) {
		if why := c.WhyNoCorrections(); given && why != "" {
			v.fail("%s cannot be checked: %s", flag, why)
		}
	}
	check("--max-corrections", t.corrections.Opt.Set)
	check("--max-correction", t.correction.Opt.Set)
	check("--forbid", forbids)
	if forbids && all.unexplained > 0 {
		v.fail("--forbid cannot be checked: %d of %s have no evidence of their cause", all.unexplained, plural(all.count, "correction"))
	}
}
