package recordtest

import (
	"testing"

	"github.com/hindsight/hindsight/record/explain"
)

// MinChecked returns the recording with another share of the match, from 0 to 1, that an assertion
// about all of its shots or corrections must be able to check. The usual one is [explain.MinChecked].
func (r *Recording) MinChecked(share float64) *Recording {
	changed := *r
	changed.minChecked = share
	return &changed
}

// checked logs how much of the match an assertion could check, and fails the test if that is too little.
func (r *Recording) checked(assertion string, c explain.Checked) {
	r.t.Helper()
	if t, ok := r.t.(*testing.T); ok { // a stand-in for a test may have only the methods that report failures
		t.Logf("%s: %s could check %v", r.path, assertion, c)
	}
	if why := c.WhyLessThan(r.minChecked); why != "" {
		r.t.Errorf("%s: %s could check only %v: %s", r.path, assertion, c, why)
	}
}
