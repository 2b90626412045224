package sim

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/games"
)

// withAndWithoutRecording runs a benchmark beside its baseline.
func withAndWithoutRecording(b *testing.B, run func(b *testing.B, start func(*Game))) {
	b.Run("unrecorded", func(b *testing.B) { run(b, func(*Game) {}) })
	b.Run("recorded", func(b *testing.B) {
		run(b, func(g *Game) {
			w := must(record.NewWriter(io.Discard, g.Session(), record.Lossless()))
			g.Record(w.Write)
			b.Cleanup(func() { must(0, w.Close()) })
		})
	})
}

func BenchmarkServerTickWith32Clients(b *testing.B) {
	withAndWithoutRecording(b, func(b *testing.B, start func(*Game)) {
		s := Defaults(Arena)
		n := newNetwork(s)
		start(n.server)
		for range games.Seats {
			n.join(s).tape = new(tape) // so that the clients record nothing
		}
		n.run(4 * time.Second)
		n.serverTimes = nil
		for b.Loop() {
			n.run(frameTime)
		}
		var sum time.Duration
		for _, t := range n.serverTimes {
			sum += t
		}
		slices.Sort(n.serverTimes)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(sum.Microseconds())/float64(b.N), "µs/tick")
		b.ReportMetric(float64(n.serverTimes[b.N*99/100].Microseconds()), "p99-µs")
	})
}

func BenchmarkMatchOf16(b *testing.B) {
	withAndWithoutRecording(b, func(b *testing.B, start func(*Game)) {
		s := Defaults(Arena)
		s.Bots, s.Network.Jitter, s.Network.Loss = 15, 10*time.Millisecond, 0.02
		g := must(New(s))
		start(g)
		for b.Loop() {
			play(g, 10*time.Second)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(g.state.Now.Seconds()/b.Elapsed().Seconds(), "x-real-time")
	})
}
