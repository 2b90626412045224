package raster

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// palette is at most 256 colours, of which the first is transparent.
type palette struct {
	all     color.Palette
	nearest map[color.RGBA]uint8 // the answers of indexOf so far
}

// newPalette takes the commonest colours that are not close to a commoner one.
func newPalette(samples ...*image.RGBA) palette {
	counts := map[color.RGBA]int{}
	for _, img := range samples {
		for p := range slices.Chunk(img.Pix, 4) {
			counts[color.RGBA{p[0], p[1], p[2], p[3]}]++
		}
	}
	order := func(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	all, taken := color.Palette{color.RGBA{}}, map[color.RGBA]bool{}
	for rank, c := range slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int { return cmp.Or(counts[b]-counts[a], order(a)-order(b)) }) {
		if cell := (color.RGBA{c.R / 16, c.G / 16, c.B / 16, 0}); len(all) < 256 && (rank < 24 || !taken[cell]) {
			all, taken[cell] = append(all, c), true
		}
	}
	return palette{all, map[color.RGBA]uint8{}}
}

// indexOf returns the index of the nearest colour that is not transparent.
func (p palette) indexOf(c color.RGBA) uint8 {
	if _, known := p.nearest[c]; !known {
		p.nearest[c] = uint8(1 + p.all[1:].Index(c))
	}
	return p.nearest[c]
}

// Paletted returns a picture in at most 256 colours, which as a PNG takes about a third of the room.
func Paletted(img *image.RGBA) *image.Paletted {
	colors := newPalette(img)
	reduced := image.NewPaletted(img.Rect, colors.all)
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			reduced.SetColorIndex(x, y, colors.indexOf(img.RGBAAt(x, y)))
		}
	}
	return reduced
}
