package explain

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// withStalls sums up a minute that two clients played, in which the first stalled once for each cause.
func withStalls(build string, causes ...incident.Cause) *Stats {
	a := newAnalyzer(record.Session{TickRate: 10, Build: build}, registration{&incident.Kind{Name: "stall"}, func(p *diagnoser.Pass) {
		for _, cause := range causes {
			p.Report(&incident.Incident{Client: record.Int(1), Cause: cause})
		}
	}})
	a.delays = watchDelays(a.feed.Match)
	for tick := range int64(601) {
		now := time.Duration(tick) * 100 * time.Millisecond
		a.Add(record.Tick{T: now, Tick: tick})
		a.Add(record.Frame{T: now, Client: record.Int(1), RenderTick: float64(tick)})
		a.Add(record.Frame{T: now, Client: record.Int(2), RenderTick: float64(tick)})
	}
	return a.Stats()
}

func totalOf(files ...*Stats) *Tally {
	var total Total
	for _, s := range files {
		total.Add(s, func(Share) {})
	}
	sum, _ := total.Tally()
	return sum
}

func TestFilesThatDifferOnlyInAFurtherKindAreNoCopies(t *testing.T) {
	for name, c := range map[string]struct {
		other *Stats
		want  int
	}{
		"a copy":        {withStalls("a", "loading"), 1},
		"one more":      {withStalls("a", "loading", "loading"), 3},
		"another cause": {withStalls("a", "paused"), 2},
	} {
		if got := totalOf(withStalls("a", "loading"), c.other).Incidents["stalls"].Count; got != c.want {
			t.Errorf("with %s there are %d stalls, want %d", name, got, c.want)
		}
	}
}

func TestRateOfAFurtherKindCountsThoseWhoHadNone(t *testing.T) {
	stalled, smooth := withStalls("a", "loading", "paused"), withStalls("b")
	for name, c := range map[string]struct {
		tally *Tally
		want  float64
	}{
		"the client":         {stalled.Clients[0], 2},
		"its file":           {stalled.Total, 1},
		"a sum of two files": {Sum(stalled.Total, smooth.Total), 0.5},
		"a total of two":     {totalOf(stalled, smooth), 0.5},
		"the other way":      {totalOf(smooth, stalled), 0.5},
		"with copies":        {totalOf(smooth, stalled, smooth, stalled), 0.5},
	} {
		if got := c.tally.Incidents["stalls"].PerMinute; math.Abs(got-c.want) > 0.01 {
			t.Errorf("%s has %g stalls a minute, want %g", name, got, c.want)
		}
	}
}
