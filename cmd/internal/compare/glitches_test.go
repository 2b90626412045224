package compare

import (
	"testing"

	"github.com/hindsight/hindsight/record/explain"
)

// watching is six matches that have only frames, each with some glitches of one cause.
func watching(cause explain.Cause, count, faults int, design ...string) *Sample {
	s := &Sample{design: design}
	for match := range 6 {
		s.players = append(s.players, &player{match: match, latency: new(80.0), watched: 2, glitchFaults: faults, glitches: map[explain.Cause]int{cause: count}})
	}
	return s
}

func TestOnlyGlitchesThatAreFaultsGate(t *testing.T) {
	smooth := watching(explain.Network, 0, 0)
	for name, c := range map[string]struct {
		before, after *Sample
		want          Verdict
	}{
		"a new fault":             {smooth, watching(explain.Blend, 20, 20), Worse},
		"a mended one":            {watching(explain.Blend, 20, 20), smooth, Better},
		"a worse network":         {smooth, watching(explain.Network, 20, 0), NoChange},
		"more culling":            {smooth, watching(explain.LeftOut, 20, 0), NoChange},
		"a cap on snapshots":      {smooth, watching(explain.LeftOut, 40, 20), Worse},
		"a cap that is by design": {smooth, watching(explain.LeftOut, 40, 20, "glitch/not_sent"), NoChange},
		"another is by design":    {smooth, watching(explain.Blend, 20, 20, "glitch/not_sent"), Worse},
		"causes that are missing": {watching(explain.Blend, 20, 20), watching(explain.NoEvidence, 20, 0), TooLittle},
	} {
		if got := Compare(c.before, c.after).Verdict; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
