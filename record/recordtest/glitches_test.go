package recordtest

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

func TestAssertionsOnGlitches(t *testing.T) {
	for name, c := range map[string]struct {
		file   string
		assert func(*Recording)
		want   string
	}{
		"a smooth match":   {"near-miss", func(r *Recording) { r.MaxGlitches(0) }, ""},
		"as many as found": {"stutter", func(r *Recording) { r.MaxGlitches(6) }, ""},
		"one too many":     {"stutter", func(r *Recording) { r.MaxGlitches(5) }, "the first of 6, want at most 5"},
		"the cause":        {"stutter", func(r *Recording) { r.GlitchCause(2, 5*time.Second, explain.Blend) }, ""},
		"another cause":    {"stutter", func(r *Recording) { r.GlitchCause(2, 5*time.Second, explain.Network) }, "the cause is blend, want network"},
		"another time":     {"stutter", func(r *Recording) { r.GlitchCause(2, time.Second, explain.Blend) }, "has no glitch at 0:01.000"},
		"another client":   {"stutter", func(r *Recording) { r.GlitchCause(3, 5*time.Second, explain.Blend) }, "client 3 has no glitch"},
	} {
		s := &spy{TB: t}
		c.assert(Open(s, "../../recordings/"+c.file+".hsr"))
		if !strings.Contains(s.said, c.want) || (s.said == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, s.said, c.want)
		}
	}
}
