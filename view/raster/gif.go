package raster

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
	"time"
)

// GIF writes an animation that loops, with a pause at its end. frame is asked
// for each picture in turn, and before that for a few to choose colours from.
func GIF(out io.Writer, frames int, delay time.Duration, frame func(i int) *image.RGBA) error {
	palette := choosePalette(frame(0), frame(frames/2), frame(frames-1))
	nearest := map[color.RGBA]uint8{}
	movie := new(gif.GIF)
	var last *image.RGBA
	for i := range frames {
		img := frame(i)
		// Only what changed is stored; the rest is transparent, which is index 0.
		whole, changed := image.NewPaletted(img.Rect, palette), image.Rect(0, 0, 1, 1)
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				c := img.RGBAAt(x, y)
				if last != nil && last.RGBAAt(x, y) == c {
					continue
				}
				if _, known := nearest[c]; !known {
					nearest[c] = uint8(1 + palette[1:].Index(c))
				}
				whole.SetColorIndex(x, y, nearest[c])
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

// choosePalette takes the commonest colours that are not close to a commoner one.
func choosePalette(samples ...*image.RGBA) color.Palette {
	counts := map[color.RGBA]int{}
	for _, img := range samples {
		for p := range slices.Chunk(img.Pix, 4) {
			counts[color.RGBA{p[0], p[1], p[2], p[3]}]++
		}
	}
	order := func(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	palette, taken := color.Palette{color.RGBA{}}, map[color.RGBA]bool{}
	for rank, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Or(counts[b]-counts[a], order(a)-order(b)) }) {
		if cell := (color.RGBA{c.R / 16, c.G / 16, c.B / 16, 0}); len(palette) < 256 && (rank < 24 || !taken[cell]) {
			palette, taken[cell] = append(palette, c), true
		}
	}
	return palette
}
