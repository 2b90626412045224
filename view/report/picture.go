package report

import (
	"image"
	"image/png"
	"io"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/ui"
)

// GIFFrame is how long each picture of a GIF is shown.
const GIFFrame = 50 * time.Millisecond

func picture(v *view.Viewer, size image.Point) *image.RGBA {
	return raster.Draw(v.Draw(ui.Pt(float64(size.X), float64(size.Y))), size)
}

// PNG writes what a viewer would show in a window of a size.
func PNG(out io.Writer, v *view.Viewer, size image.Point) error {
	return png.Encode(out, picture(v, size))
}

// GIF writes a viewer playing from one time to another, in at least two frames.
func GIF(out io.Writer, v *view.Viewer, size image.Point, from, to time.Duration, frames int) error {
	return writeGIF(out, v, size, evenTimes(from, to, max(frames, 2)), nil)
}

func evenTimes(from, to time.Duration, count int) (times []time.Duration) {
	for i := range count {
		times = append(times, from+(to-from)/time.Duration(count-1)*time.Duration(i))
	}
	return times
}

// timesOf returns the moments of an incident's GIF. That of a desync or a rollback stops for a while on its sides, which show only at its own time.
func timesOf(in *incident.Incident) []time.Duration {
	times := evenTimes(in.From, in.To, gifFrames)
	if in.Kind != explain.DesyncKind && in.Kind != explain.RollbackKind {
		return times
	}
	at, _ := slices.BinarySearch(times, in.T)
	return slices.Insert(times, at, slices.Repeat([]time.Duration{in.T}, gifFrames/2)...)
}

func writeGIF(out io.Writer, v *view.Viewer, size image.Point, times []time.Duration, breathe func()) error {
	return raster.GIF(out, len(times), GIFFrame, func(i int) *image.RGBA {
		if breathe != nil {
			breathe()
		}
		v.GoTo(times[i])
		return picture(v, size)
	})
}

// Around returns the stretch of time that shows a shot: from a little before it is fired to a little after its verdict.
func Around(s *explain.Shot) (from, to time.Duration) { return s.Incident().From, s.Incident().To }

// AroundCorrection returns the stretch of time that shows a correction.
func AroundCorrection(c *explain.Correction) (from, to time.Duration) {
	return c.Incident().From, c.Incident().To
}
