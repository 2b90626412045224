package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// added reports the time that some types of event add to diagnosis, for each of count, beside the time without them.
func added(b *testing.B, s record.Session, events []record.Event, count int, unit string, types ...string) {
	b.Helper()
	without := slices.DeleteFunc(slices.Clone(events), func(e record.Event) bool { return slices.Contains(types, e.Type()) })
	fastest := func(events []record.Event) time.Duration {
		least := time.Hour
		for range 10 {
			start, a := time.Now(), explain.NewAnalyzer(s, nil)
			for _, e := range events {
				a.Add(e)
			}
			a.Shots()
			a.Corrections()
			least = min(least, time.Since(start))
		}
		return least
	}
	all, base := fastest(events), fastest(without)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64((all-base).Microseconds())/float64(count), "µs/"+unit)
	b.ReportMetric(float64(base.Microseconds())/float64(count), "following-µs/"+unit)
}

// BenchmarkProjectile has flights of one second among 16 targets, on a server that does not catch up.
func BenchmarkProjectile(b *testing.B) {
	r := testmatch.Range{Shots: 500, Targets: 16, Scale: 1, Delay: 12, Flight: 60, Lifetime: 62}
	r.Client = testmatch.Ballistics{Gravity: 0.003, Blast: 0.5}
	r.Server = testmatch.Ballistics{Gravity: 0.003, Blast: 0.5, Later: 12}
	added(b, r.Session(), r.Events(), r.Shots, "projectile", "shot", "impact", "verdict")
}

// BenchmarkMove has a correction after every 40 inputs.
func BenchmarkMove(b *testing.B) {
	w := testmatch.Walk{Mishap: testmatch.Slippery, Inputs: 30_000, Scale: 1, Delay: 4}
	added(b, w.Session(), w.Events(), 2*w.Inputs, "move", "move", "correction")
}
