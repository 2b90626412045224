package solid

import (
	"encoding/binary"
	"image"
	"image/color"
	"unsafe"
)

// shading turns a buffer's words into colours.
type shading struct {
	colors [256]uint32    // by ink, as 0xBBGGRR
	light  [1 << 14]uint8 // by the top of the nearness: how much is left at that depth
	fading [4]float64     // what light was made for
	// An edge is where the nearness is further than (nearness&mask)>>6 + floor from what its neighbours suggest.
	mask, floor int32
}

func (s *shading) prepare(c *Camera, palette []color.NRGBA) {
	for material, full := range palette {
		for light := range 16 {
			share := 0.5 + 0.5*float64(light)/15
			if material == backdropMaterial {
				share = 1
			}
			s.colors[material<<4|light] = uint32(float64(full.R)*share) | uint32(float64(full.G)*share)<<8 | uint32(float64(full.B)*share)<<16
		}
	}
	s.mask, s.floor = 0, int32(c.margin(0))
	if c.Perspective {
		s.mask = -1
	}
	fading := [4]float64{c.Near, c.Far, c.Fade, float64(s.mask)}
	if fading == s.fading {
		return
	}
	s.fading = fading
	for i := range s.light {
		depth := max(0, c.depthAt(float64(i<<10+1<<9)))
		s.light[i] = uint8(clamp(60+195*c.Fade/(c.Fade+depth), 0, 255))
	}
}

// apply colours some rows. It darkens the pixels at which one surface ends in front of another.
func (s *shading) apply(out *image.RGBA, words []uint32, top, bottom int) {
	width, height := out.Rect.Dx(), out.Rect.Dy()
	mask, floor := int64(s.mask), int64(s.floor)<<8+1<<9 // the inks may add that much
	for y := top; y < bottom; y++ {
		row := words[y*width:][:width]
		above, below := row, row
		if y > 0 && y < height-1 {
			above, below = words[(y-1)*width:][:width], words[(y+1)*width:][:width]
		}
		// Most of the time goes here, and a pixel is stored much faster as one word.
		pixels := unsafe.Slice((*uint32)(unsafe.Pointer(&out.Pix[y*out.Stride])), width)
		left, here := int64(row[0]), int64(row[0])
		key, color := uint32(0), s.color(0, 256)
		for x, word := range row {
			right := here
			if x+1 < len(row) {
				right = int64(row[x+1])
			}
			const decides = 0xfffc00ff // the bits of a word that its colour depends on
			if word&decides != key {
				key, color = word&decides, s.color(word, 256)
			}
			pixels[x] = color
			if edge := 2*here - (here&mask)>>6 - floor; left+right < edge || int64(above[x])+int64(below[x]) < edge {
				pixels[x] = s.color(word, 150)
			}
			left, here = here, right
		}
	}
}

// color returns a word's pixel, with so many 256ths of its light. The level also dims with depth.
func (s *shading) color(word, light uint32) uint32 {
	switch material := uint8(word) >> 4; material {
	case levelMaterial, sceneryMaterial:
		light = light * uint32(s.light[word>>18]) >> 8
	case cutMaterial:
		light = 256
	}
	rgb := s.colors[uint8(word)]
	rgb = (rgb&0xff00ff*light>>8)&0xff00ff | (rgb&0xff00*light>>8)&0xff00
	return binary.NativeEndian.Uint32([]byte{byte(rgb), byte(rgb >> 8), byte(rgb >> 16), 0xff})
}
