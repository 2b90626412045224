//go:build cgo || windows

package window

import (
	"math"

	"gioui.org/f32"
	"gioui.org/font"
	"gioui.org/font/opentype"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"golang.org/x/image/math/fixed"

	"github.com/hindsight/hindsight/view/ui"
)

// shapeSize is the size at which text is laid out, before it is scaled. The
// shaper rounds sizes up, which would make small text wider than it was measured.
const shapeSize = 128

type painter struct {
	shaper *text.Shaper
	glyphs []text.Glyph
	// textures holds those of the last picture. Gio keeps one on the GPU for as long as its op is used.
	textures map[ui.Bitmap]paint.ImageOp
}

func gioFont(f ui.Font) font.Font {
	if f.Bold {
		return font.Font{Typeface: "Go", Weight: font.Bold}
	}
	return font.Font{Typeface: "Go"}
}

func newPainter() *painter {
	var faces []font.FontFace
	for _, f := range []ui.Font{{}, {Bold: true}} {
		face, err := opentype.Parse(f.TTF())
		if err != nil {
			panic(err) // the font is compiled in
		}
		faces = append(faces, font.FontFace{Font: gioFont(f), Face: face})
	}
	return &painter{shaper: text.NewShaper(text.NoSystemFonts(), text.WithCollection(faces))}
}

// paint draws in the screen's own pixels, so the picture is sharp at any density.
func (p *painter) paint(ops *op.Ops, list *ui.List, density float64) {
	scale := list.Scale * density
	kept := p.textures
	p.textures = map[ui.Bitmap]paint.ImageOp{}
	for i := range list.Ops {
		switch o := &list.Ops[i]; o.Kind {
		case ui.Box:
			paint.FillShape(ops, o.Color, clip.Rect(o.Pixels(scale)).Op())
		case ui.Text:
			p.text(ops, o, scale)
		case ui.Image:
			texture, known := kept[*o.Bitmap]
			if !known {
				texture = paint.NewImageOp(o.Bitmap.Image)
			}
			p.textures[*o.Bitmap] = texture
			stretch(ops, o, texture, scale)
		default:
			var path clip.Path
			path.Begin(ops)
			o.Outline(scale, func(contour []ui.Point) {
				path.MoveTo(f32.Pt(float32(contour[0].X), float32(contour[0].Y)))
				for _, q := range contour[1:] {
					path.LineTo(f32.Pt(float32(q.X), float32(q.Y)))
				}
				path.Close()
			})
			paint.FillShape(ops, o.Color, clip.Outline{Path: path.End()}.Op())
		}
	}
}

func stretch(ops *op.Ops, o *ui.Op, texture paint.ImageOp, scale float64) {
	to, size := o.Stretch(scale), texture.Size()
	defer clip.Rect(o.Pixels(scale)).Push(ops).Pop()
	wide, high := float32(to.Dx())/float32(size.X), float32(to.Dy())/float32(size.Y)
	defer op.Affine(f32.NewAffine2D(wide, 0, float32(to.Min.X), 0, high, float32(to.Min.Y))).Push(ops).Pop()
	texture.Add(ops)
	paint.PaintOp{}.Add(ops)
}

func (p *painter) text(ops *op.Ops, o *ui.Op, scale float64) {
	p.shaper.LayoutString(text.Parameters{Font: gioFont(o.Font), PxPerEm: fixed.I(shapeSize), MaxWidth: 1 << 20}, o.Text)
	p.glyphs = p.glyphs[:0]
	for g, ok := p.shaper.NextGlyph(); ok; g, ok = p.shaper.NextGlyph() {
		p.glyphs = append(p.glyphs, g)
	}
	at := o.Points[0].Mul(scale)
	defer clip.Rect(o.Clip.Pixels(scale)).Push(ops).Pop()
	k := float32(o.Font.Size * scale / shapeSize)
	defer op.Affine(f32.NewAffine2D(k, 0, float32(math.Round(at.X)), 0, k, float32(math.Round(at.Y)))).Push(ops).Pop()
	paint.FillShape(ops, o.Color, clip.Outline{Path: p.shaper.Shape(p.glyphs)}.Op())
}
