//go:build js && wasm

package main

import (
	"encoding/binary"
	"image"
	"math"
	"strings"

	"github.com/hindsight/hindsight/view/ui"
)

// painter packs a part of a draw list for the page, since each call between Go and JavaScript is slow.
// paint.js reads the numbers, which are in pixels. The texts go as the lines of one string.
type painter struct {
	numbers []byte
	texts   strings.Builder
	bitmaps []ui.Bitmap // as the page has them, in the order of the list
}

// setClip is no kind of op: it changes the clip of those that follow.
const setClip = -1

func (p *painter) put(numbers ...float64) {
	for _, x := range numbers {
		p.numbers = binary.LittleEndian.AppendUint32(p.numbers, math.Float32bits(float32(x)))
	}
}

func (p *painter) putRect(r image.Rectangle) {
	p.put(float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy()))
}

// paint returns the Painting of the ops within an area.
func (p *painter) paint(list *ui.List, area ui.Rect, density float64) map[string]any {
	scale := list.Scale * density
	bitmaps := []any{}
	p.numbers = p.numbers[:0]
	p.texts.Reset()
	var clip ui.Rect
	for i := range list.Ops {
		op := &list.Ops[i]
		if op.Clip.Intersect(area).Empty() {
			continue
		}
		if op.Clip != clip {
			clip = op.Clip
			p.put(setClip)
			p.putRect(clip.Pixels(scale))
		}
		c := op.Color
		p.put(float64(op.Kind), float64(int(c.R)<<16|int(c.G)<<8|int(c.B)), float64(c.A))
		switch at := op.Points[0].Mul(scale); op.Kind {
		case ui.Box:
			p.putRect(op.Pixels(scale))
		case ui.Circle:
			p.put(at.X, at.Y, op.Radius*scale, op.Width*scale)
		case ui.Text:
			p.put(math.Round(at.X), math.Round(at.Y), op.Font.Size*scale, map[bool]float64{true: 1}[op.Font.Bold])
			p.texts.WriteString(op.Text + "\n")
		case ui.Image:
			bitmaps = append(bitmaps, p.news(len(bitmaps), *op.Bitmap))
			p.putRect(op.Stretch(scale))
		default:
			p.put(op.Width*scale, float64(len(op.Points)))
			for _, point := range op.Points {
				p.put(point.X*scale, point.Y*scale)
			}
		}
	}
	return map[string]any{"top": area.Pixels(scale).Min.Y, "numbers": toJS(p.numbers), "texts": p.texts.String(), "bitmaps": bitmaps}
}

// news returns the pixels of a list's nth bitmap, or nil if the page has them.
func (p *painter) news(n int, b ui.Bitmap) any {
	if n == len(p.bitmaps) {
		p.bitmaps = append(p.bitmaps, ui.Bitmap{})
	}
	if p.bitmaps[n] == b {
		return nil
	}
	p.bitmaps[n] = b
	return map[string]any{"width": b.Image.Rect.Dx(), "height": b.Image.Rect.Dy(), "pixels": toJS(b.Image.Pix)}
}
