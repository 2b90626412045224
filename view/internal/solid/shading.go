package solid

import (
	"encoding/binary"
	"image"
	"image/color"
)

// shading turns a buffer's words into colours.
type shading struct {
	colors [256]uint32    // by ink, as the bytes of a pixel
	light  [1 << 14]uint8 // by the top of the nearness: how much is left at that depth
	fading [4]float64     // what light was made for
	// An edge is where the nearness is further than (nearness&mask)>>6 + floor from what its neighbours suggest.
	mask, floor int32
}

func (s *shading) prepare(c *Camera, palette []color.NRGBA) {
	for material, full := range palette {
		for light := range 16 {
			share := 0.45 + 0.55*float64(light)/15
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
		s.light[i] = uint8(clamp(110+145*c.Fade/(c.Fade+depth), 0, 255))
	}
}

// apply dims the level with depth, and darkens the pixels at which one surface ends in front of another.
func (s *shading) apply(out *image.RGBA, words []uint32) {
	width, height := out.Rect.Dx(), out.Rect.Dy()
	for y := range height {
		row := words[y*width:][:width]
		above, below := row, row
		if y > 0 && y < height-1 {
			above, below = words[(y-1)*width:][:width], words[(y+1)*width:][:width]
		}
		pixels := out.Pix[y*out.Stride:][:4*width]
		for x, word := range row {
			rgb := s.colors[uint8(word)]
			if word != 0 {
				light := uint32(256)
				if uint8(word) < cutMaterial<<4 {
					light = uint32(s.light[word>>18])
				}
				here := int32(word >> 8)
				bulge := 2*here - int32(above[x]>>8) - int32(below[x]>>8)
				if x > 0 && x < width-1 {
					bulge = max(bulge, 2*here-int32(row[x-1]>>8)-int32(row[x+1]>>8))
				}
				if bulge > (here&s.mask)>>6+s.floor && uint8(word)>>4 != cutMaterial {
					light = light * 5 / 8
				}
				rgb = (rgb&0xff00ff*light>>8)&0xff00ff | (rgb&0xff00*light>>8)&0xff00
			}
			binary.LittleEndian.PutUint32(pixels[4*x:], rgb|0xff<<24)
		}
	}
}
