package bench

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/glitches"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// timeFollowing returns the time that a match takes to follow a recording, with or without looking for glitches, and the heap at its end.
func timeFollowing(r *record.Reader, withGlitches bool) (spent time.Duration, heap uint64) {
	check(r.Seek(math.MinInt64))
	feed := match.NewFeed(r.Session())
	if withGlitches {
		glitches.Start(&diagnoser.Pass{Match: feed.Match, Report: func(*incident.Incident) {}})
	}
	for e := range r.Events() {
		start := time.Now()
		feed.Add(e)
		spent += time.Since(start)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	runtime.KeepAlive(feed)
	return spent, memory.HeapAlloc
}

// BenchmarkGlitches gives what looking for glitches adds to summing up a match of 32 players with 15 hitboxes. In the
// faulty one everybody judders all the time. Each time is the best of five runs.
func BenchmarkGlitches(b *testing.B) {
	for name, fault := range map[string]testmatch.Fault{"healthy": testmatch.Healthy, "faulty": testmatch.CoarseSnapshots} {
		for _, length := range []time.Duration{20 * time.Second, time.Minute} {
			b.Run(fmt.Sprint(name, "-", length), func(b *testing.B) {
				m := testmatch.Match{
					Fault: fault, Length: length, Characters: 32, Parts: 15, Scale: 1,
					TickRate: 60, FrameRate: 60, SnapshotEvery: 2, ShotRate: 4, Delay: 0.05, RifleOnly: true,
				}
				r := testmatch.Read(m.Session(), m.Events())
				with, without, whole, heap := time.Hour, time.Hour, time.Hour, 0.0
				for range 5 {
					plain, plainHeap := timeFollowing(r, false)
					looking, lookingHeap := timeFollowing(r, true)
					check(r.Seek(math.MinInt64))
					start := time.Now()
					must(explain.SummarizeAlone(r))
					with, without, whole, heap = min(with, looking), min(without, plain), min(whole, time.Since(start)), float64(lookingHeap)-float64(plainHeap)
				}
				added := with - without
				b.ReportMetric(0, "ns/op")
				b.ReportMetric((whole - added).Seconds(), "baseline-s")
				b.ReportMetric(100*float64(added)/float64(whole-added), "%-added")
				b.ReportMetric(heap/1e3, "added-kB")
			})
		}
	}
}
