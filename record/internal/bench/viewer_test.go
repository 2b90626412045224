package bench

import (
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/ui"
)

// BenchmarkViewer is on one hour. Reading all of it is the baseline: what each step would cost without seeking.
func BenchmarkViewer(b *testing.B) {
	file := must(os.Create(filepath.Join(b.TempDir(), "hour.hsr")))
	check(Steered.Record(file, time.Hour))
	check(file.Close())
	size, rng := ui.Pt(1920, 1080), rand.New(rand.NewPCG(1, 2))

	b.Run("first-picture", func(b *testing.B) {
		for b.Loop() {
			r := must(record.Open(file.Name()))
			start, end, err := r.Span()
			check(err)
			raster.Draw(view.New("hour", r, view.Progress{Start: start, End: end}).Draw(size), image.Pt(1920, 1080))
			check(r.Close())
		}
	})
	before := heapMB()
	load := func() *view.Viewer { return must(view.Load("hour", must(record.Open(file.Name())))) }
	v := load()
	held := heapMB() - before
	b.Run("read-all", func(b *testing.B) {
		for b.Loop() {
			load()
		}
		b.ReportMetric(held, "heap-MB")
	})
	each := func(name string, change func()) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			runtime.GC()
			for b.Loop() {
				start := time.Now()
				change()
				v.Draw(size)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
	each("jump-to-time", func() { v.GoTo(time.Duration(rng.Int64N(int64(time.Hour)))) })
	each("jump-to-shot", func() { v.Select(v.Shots()[rng.IntN(len(v.Shots()))]) })
	for _, span := range []string{"1h", "2min", "3s", "0.1s"} {
		each("draw-"+span, func() {})
		v.Do("+", "+", "+", "+", "+")
	}
}
