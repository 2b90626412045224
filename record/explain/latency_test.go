package explain_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func TestLatencyIsTheRoundTripWhateverTheShotsClaim(t *testing.T) {
	for _, c := range []struct {
		trace        string
		withoutShots bool
		want         float64
	}{
		{"clean", false, 100},
		{"clean", true, 100},
		{"newest-tick-claimed", false, 100},
		{"clean-120ms", false, 240},
		{"clean-120ms", true, 240},
	} {
		r := openTrace(c.trace)
		a := explain.NewAnalyzer(r.Session(), func(explain.FrameStats) {})
		for e := range r.Events() {
			if _, isShot := e.(record.Shot); !isShot || !c.withoutShots {
				a.Add(e)
			}
		}
		// Each side may notice a packet a frame late.
		if got := *a.Stats().Clients[0].Latency; math.Abs(got-c.want-15) > 20 {
			t.Errorf("%+v: got %.0f ms", c, got)
		}
	}
}
