package browser

import (
	"image"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/ui"
)

// These are the baselines of the benchmarks: the same work by the same code, compiled for this machine.

// nativePicture is how long replay takes to open a report's page and write its picture.
func nativePicture(b *testing.B, page string) time.Duration {
	start := time.Now()
	replay(b, "render", page, "--projection", "best", "-o", filepath.Join(b.TempDir(), "shot.png"))
	return time.Since(start)
}

// nativeViewer reads all of a recording, and says how long that took.
func nativeViewer(b *testing.B, path string) (*view.Viewer, time.Duration) {
	start := time.Now()
	r := must(record.Open(path))
	b.Cleanup(func() { check(b, r.Close()) })
	v := must(view.Load(path, r))
	return v, time.Since(start)
}

// nativeScrub is how many images a second the viewer makes while it goes through the middle half of a recording.
func nativeScrub(b *testing.B, path, level string) float64 {
	const frames = 300
	withLevel := filepath.Join(b.TempDir(), "level.hsr")
	replay(b, "import", path, "--level", level, "-o", withLevel)
	v, _ := nativeViewer(b, withLevel)
	check(b, v.Project("best"))
	from, to := v.Span()
	start := time.Now()
	for i := range time.Duration(frames) {
		v.GoTo(from + (to-from)/4 + (to-from)/2*i/frames)
		raster.Draw(v.Draw(ui.Pt(1280, 720)), image.Pt(1280, 720))
	}
	return frames / time.Since(start).Seconds()
}
