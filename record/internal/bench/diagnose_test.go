package bench

import (
	"bytes"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// timeDiagnosis reads a recording, and returns the time spent decoding and the time spent in the analyzer.
// It takes them event by event, since decoding takes longer and its noise would drown a difference.
func timeDiagnosis(r *record.Reader, withShots bool) (decoding, analyzing time.Duration, shots int) {
	check(r.Seek(math.MinInt64))
	a, last := explain.NewAnalyzer(r.Session(), nil), time.Now()
	for e := range r.Events() {
		decoded := time.Now()
		if kind := e.Type(); withShots || kind != "shot" && kind != "verdict" {
			a.Add(e)
		}
		decoding += decoded.Sub(last)
		last = time.Now()
		analyzing += last.Sub(decoded)
	}
	shots = len(a.Shots())
	return decoding, analyzing + time.Since(last), shots
}

// BenchmarkDiagnose sets diagnosis beside two baselines: decoding alone, and following
// the same match with its shots left out. Each keeps its best run.
func BenchmarkDiagnose(b *testing.B) {
	// Both have 16 characters, and 60 ticks, snapshots and frames and 4 shots a second.
	jointed := testmatch.Match{
		Fault: testmatch.AnimationNow, Length: time.Minute, Characters: 16, Parts: 15, Scale: 1,
		TickRate: 60, FrameRate: 60, SnapshotEvery: 1, ShotRate: 4, Delay: 0.05, RifleOnly: true,
	}
	for name, open := range map[string]func() *record.Reader{
		"one-hitbox": func() *record.Reader { return recorded(5 * time.Minute) },
		"15-parts":   func() *record.Reader { return testmatch.Read(jointed.Session(), jointed.Events()) },
	} {
		b.Run(name, func(b *testing.B) {
			r := open()
			runtime.GC()
			decoding, following, all, shots := time.Hour, time.Hour, time.Hour, 0
			for range 10 {
				_, without, _ := timeDiagnosis(r, false)
				decoded, with, count := timeDiagnosis(r, true)
				decoding, following, all, shots = min(decoding, decoded), min(following, without), min(all, with), count
			}
			report := func(spent time.Duration, unit string) {
				b.ReportMetric(float64(spent.Microseconds())/float64(shots), unit)
			}
			b.ReportMetric(0, "ns/op")
			report(all-following, "µs/shot")
			report(following, "following-µs/shot")
			report(decoding, "decoding-µs/shot")
		})
	}
}

func recorded(length time.Duration) *record.Reader {
	var file bytes.Buffer
	check(Steered.Record(&file, length))
	return must(record.NewReader(bytes.NewReader(file.Bytes()), "bench"))
}

// BenchmarkDiagnoseLong shows that time and memory grow only with the shots.
func BenchmarkDiagnoseLong(b *testing.B) {
	for _, length := range []time.Duration{5 * time.Minute, 50 * time.Minute} {
		b.Run(length.String(), func(b *testing.B) {
			r := recorded(length)
			var shots []*explain.Shot
			before := heapMB()
			for b.Loop() {
				check(r.Seek(math.MinInt64))
				shots = must(explain.Shots(r))
			}
			b.ReportMetric(1000*(heapMB()-before)/float64(len(shots)), "kB/shot")
			runtime.KeepAlive(r)
			runtime.KeepAlive(shots)
		})
	}
}
