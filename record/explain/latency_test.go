package explain_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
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

func TestLatencyOfAPlayerWhoFiresOnlyProjectiles(t *testing.T) {
	const down, up = 6, 2 // ticks
	match := testmatch.Range{Shots: 24, Targets: 3, Scale: 1, Delay: 12, Flight: 20, Lifetime: 40}
	session := match.Session()
	tick := time.Duration(float64(time.Second) / session.TickRate)
	fired := map[record.ID]time.Duration{}
	var events []record.Event
	for _, event := range match.Events() {
		switch e := event.(type) {
		case record.Shot:
			fired[e.Shot] = e.T
		case record.Verdict:
			e.Received = record.Some(fired[e.Shot] + up*tick)
			event = e
		case record.Frame:
			events = append(events, record.Snapshot{T: e.T, Client: e.Client, Tick: int64(e.RenderTick), Entities: e.Entities})
		}
		events = append(events, event)
	}
	want := math.Round(1000 * (down + up) / session.TickRate)
	if got := *analyze(session, events).Stats().Clients[0].Latency; math.Abs(got-want) > 2 {
		t.Errorf("got %.0f ms, want %.0f", got, want)
	}
}
