package recordtest

import "github.com/hindsight/hindsight/record/explain"

// NoDesyncs asserts that the peers of a rollback game never part. Of one peer's file, it asserts that every load
// brought its state back, and that every repeated step had the same result. It fails if too little could be checked.
func (r *Recording) NoDesyncs() *Recording {
	r.t.Helper()
	for _, in := range r.Incidents(explain.DesyncKind) {
		if !r.design.Covers(in) {
			r.blame(in.Facts.(*explain.Desync), "the cause is %s", in.Standing())
		}
	}
	if scope := r.desyncScope; !scope.Set {
		r.t.Errorf(`%s: NoDesyncs has nothing to check: there are no "step" events`, r.path)
	} else if !scope.Value.Reaches(r.minChecked) {
		r.t.Errorf("%s: NoDesyncs could check too little: %s", r.path, scope.Value.Text)
	}
	return r
}

// DesyncCause asserts that a desync starts at a tick, and has a cause.
func (r *Recording) DesyncCause(tick int64, want explain.Cause) *Recording {
	r.t.Helper()
	for _, in := range r.Incidents(explain.DesyncKind) {
		if d := in.Facts.(*explain.Desync); d.Tick == tick {
			if explain.Cause(d.Cause) != want {
				r.blame(d, "the cause is %s, want %s", d.Cause, want)
			}
			return r
		}
	}
	r.t.Errorf("%s: no desync starts at tick %d", r.path, tick)
	return r
}
