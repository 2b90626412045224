package report

import (
	"image"
	"image/png"
	"io"
	"time"

	"github.com/hindsight/hindsight/record/explain"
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
	return writeGIF(out, v, size, from, to, frames, nil)
}

func writeGIF(out io.Writer, v *view.Viewer, size image.Point, from, to time.Duration, frames int, breathe func()) error {
	frames = max(frames, 2)
	return raster.GIF(out, frames, GIFFrame, func(i int) *image.RGBA {
		if breathe != nil {
			breathe()
		}
		v.GoTo(from + (to-from)/time.Duration(frames-1)*time.Duration(i))
		return picture(v, size)
	})
}

// Around returns the stretch of time that shows a shot: from a little before it is fired to a little after its verdict.
func Around(s *explain.Shot) (from, to time.Duration) { return s.Incident().From, s.Incident().To }

// AroundCorrection returns the stretch of time that shows a correction.
func AroundCorrection(c *explain.Correction) (from, to time.Duration) {
	return c.Incident().From, c.Incident().To
}
