package recordtest

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

// MaxGlitches asserts that the game could have avoided at most n glitches. Those of the network, of stalls and of what the
// session's "by_design" names do not count. One without evidence does, since it may be a fault.
func (r *Recording) MaxGlitches(n int) *Recording {
	r.t.Helper()
	r.checked("MaxGlitches", r.coverage.OfGlitches())
	var held []*explain.Glitch
	for _, in := range r.Incidents(explain.GlitchKind) {
		if in.Fault && !r.design.Covers(in) || explain.Cause(in.Cause) == explain.NoEvidence {
			held = append(held, in.Facts.(*explain.Glitch))
		}
	}
	if len(held) > max(0, n) {
		r.blameGlitch(held[0], "it is the first of %d, want at most %d", len(held), n)
	}
	return r
}

// GlitchCause asserts that a client has a glitch with a cause at a time, which may be anywhere within it.
func (r *Recording) GlitchCause(client any, at time.Duration, want explain.Cause) *Recording {
	r.t.Helper()
	var other *explain.Glitch
	for _, in := range r.Incidents(explain.GlitchKind) {
		// A time that was copied from a list is rounded.
		if in.Client.String() != fmt.Sprint(client) || at < in.T-time.Millisecond || at > in.T+in.Duration {
			continue
		}
		if explain.Cause(in.Cause) == want {
			return r
		}
		other = in.Facts.(*explain.Glitch)
	}
	if other == nil {
		r.t.Errorf("%s: client %v has no glitch at %s", r.path, client, explain.Clock(at))
	} else {
		r.blameGlitch(other, "the cause is %s, want %s", other.Cause, want)
	}
	return r
}

func (r *Recording) blameGlitch(g *explain.Glitch, format string, args ...any) {
	r.t.Helper()
	who := explain.Printable(fmt.Sprintf("client %v, glitch at %s", g.Client, explain.Clock(g.T)))
	r.t.Errorf("%s: %s: %s\n%s", r.path, who, fmt.Sprintf(format, args...), g.Explanation)
}
