// Package raster turns draw lists into images and animations, with no display.
package raster

import (
	"image"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/hindsight/hindsight/view/ui"
)

// Draw returns a list as an image of a size, at one pixel a point.
func Draw(list *ui.List, size image.Point) *image.RGBA {
	p := painter{img: image.NewRGBA(image.Rectangle{Max: size}), scale: list.Scale, faces: map[ui.Font]font.Face{}}
	for i := range list.Ops {
		switch op := &list.Ops[i]; op.Kind {
		case ui.Box:
			draw.Draw(p.img, op.Pixels(p.scale), image.NewUniform(op.Color), image.Point{}, draw.Over)
		case ui.Text:
			p.text(op)
		case ui.Image:
			p.bitmap(op)
		default:
			p.shape(op)
		}
	}
	return p.img
}

type painter struct {
	img    *image.RGBA
	scale  float64
	faces  map[ui.Font]font.Face
	vector vector.Rasterizer
	points []ui.Point
	ends   []int
}

func (p *painter) shape(op *ui.Op) {
	var box image.Rectangle
	p.points, p.ends = p.points[:0], p.ends[:0]
	op.Outline(p.scale, func(contour []ui.Point) {
		for _, q := range contour {
			x, y := int(math.Floor(q.X)), int(math.Floor(q.Y))
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
		p.points = append(p.points, contour...)
		p.ends = append(p.ends, len(p.points))
	})
	if box = box.Intersect(p.img.Rect); box.Empty() {
		return
	}
	p.vector.Reset(box.Dx(), box.Dy())
	start := 0
	for _, end := range p.ends {
		to := p.vector.MoveTo
		for _, q := range p.points[start:end] {
			to(float32(q.X-float64(box.Min.X)), float32(q.Y-float64(box.Min.Y)))
			to = p.vector.LineTo
		}
		p.vector.ClosePath()
		start = end
	}
	p.vector.Draw(p.img, box, image.NewUniform(op.Color), image.Point{})
}

func (p *painter) bitmap(op *ui.Op) {
	to, from := op.Stretch(p.scale), op.Bitmap.Image
	visible := p.img.SubImage(op.Clip.Pixels(p.scale)).(*image.RGBA)
	if to.Size() == from.Rect.Size() {
		draw.Draw(visible, to, from, image.Point{}, draw.Src)
	} else {
		draw.ApproxBiLinear.Scale(visible, to, from, from.Rect, draw.Src, nil)
	}
}

func (p *painter) text(op *ui.Op) {
	face := p.faces[op.Font]
	if face == nil {
		file, err := opentype.Parse(op.Font.TTF())
		if err == nil {
			face, err = opentype.NewFace(file, &opentype.FaceOptions{Size: op.Font.Size * p.scale, DPI: 72})
		}
		if err != nil {
			panic(err) // the font is compiled in
		}
		p.faces[op.Font] = face
	}
	at := op.Points[0].Mul(p.scale)
	pen := font.Drawer{
		Dst: p.img.SubImage(op.Clip.Pixels(p.scale)).(*image.RGBA), Src: image.NewUniform(op.Color), Face: face,
		Dot: fixed.P(int(math.Round(at.X)), int(math.Round(at.Y))),
	}
	pen.DrawString(op.Text)
}
