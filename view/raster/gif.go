package raster

import (
	"image"
	"image/gif"
	"io"
	"time"
)

// GIF writes an animation that loops, with a pause at its end. frame is asked
// for each picture in turn, and before that for a few to choose colours from.
func GIF(out io.Writer, frames int, delay time.Duration, frame func(i int) *image.RGBA) error {
	colors := newPalette(frame(0), frame(frames/2), frame(frames-1))
	movie := new(gif.GIF)
	var last *image.RGBA
	for i := range frames {
		img := frame(i)
		// Only what changed is stored; the rest is transparent, which is index 0.
		whole, changed := image.NewPaletted(img.Rect, colors.all), image.Rect(0, 0, 1, 1)
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				c := img.RGBAAt(x, y)
				if last != nil && last.RGBAAt(x, y) == c {
					continue
				}
				whole.SetColorIndex(x, y, colors.indexOf(c))
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		movie.Image, last = append(movie.Image, whole.SubImage(changed).(*image.Paletted)), img
		movie.Delay = append(movie.Delay, int(delay/(10*time.Millisecond)))
		movie.Disposal = append(movie.Disposal, gif.DisposalNone)
	}
	movie.Delay[frames-1] += 150
	return gif.EncodeAll(out, movie)
}
