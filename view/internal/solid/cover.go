package solid

import "slices"

const tile = 16 // pixels each way

// cover has the least word of each tile of a band, as of its last update. Whatever is
// further away than that in every tile that it reaches is hidden, and need not be painted.
type cover struct {
	least        []uint32
	columns, top int
}

func (c *cover) reset(b *buffer) {
	c.columns, c.top = (b.Width+tile-1)/tile, b.top
	count := c.columns * ((b.bottom - b.top + tile - 1) / tile)
	c.least = slices.Grow(c.least[:0], count)[:count]
	clear(c.least)
}

func (c *cover) update(b *buffer) {
	for row := b.top; row < b.bottom; row++ {
		tiles, words := c.least[(row-b.top)/tile*c.columns:][:c.columns], b.words[row*b.Width:][:b.Width]
		for i := range tiles {
			lowest := tiles[i]
			if (row-b.top)%tile == 0 {
				lowest = 1<<32 - 1
			} else if lowest == 0 {
				continue
			}
			for _, word := range words[i*tile : min((i+1)*tile, len(words))] {
				lowest = min(lowest, word)
			}
			tiles[i] = lowest
		}
	}
}

// hides takes a rectangle of pixels within the band, and the most nearness of what would be painted there.
func (c *cover) hides(left, top, right, bottom int, nearness float64) bool {
	if c == nil {
		return false
	}
	word := uint32(clamp(nearness, 0, nearest)+4) << 8
	for row := (top - c.top) / tile; row <= (bottom-1-c.top)/tile; row++ {
		for _, lowest := range c.least[row*c.columns+left/tile : row*c.columns+(right-1)/tile+1] {
			if lowest <= word {
				return false
			}
		}
	}
	return true
}
