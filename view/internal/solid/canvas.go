package solid

import (
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
	"github.com/hindsight/hindsight/view/ui"
)

// ink is a material, which stands for a colour, above four bits of light.
type ink uint8

// The materials of what never moves. Those after them go to the colours of the bodies.
const (
	backdropMaterial = iota
	levelMaterial
	sceneryMaterial
	cutMaterial
	firstBodyMaterial
	materials = 16
)

func inkOf(material int, light float64) ink {
	return ink(material<<4 | int(clamp(light, 0, 1)*15+0.5))
}

// Colors are those of what never moves, in full light.
type Colors struct{ Backdrop, Level, Scenery, Cut color.NRGBA }

// body is a hitbox or, without a colour, a line along the axis of its capsule.
type body struct {
	shape geom.Shape
	color color.NRGBA
}

// Canvas paints one picture after another: Begin, any number of Add, and Finish.
// It paints again only what differs from the picture before. The zero Canvas is ready for use.
type Canvas struct {
	Bitmap ui.Bitmap

	camera          Camera
	mesh            *Mesh
	level, all      []uint32 // the buffers, without the bodies and with them
	bodies, painted []body
	current         bool // Bitmap shows the level with the painted bodies
	boxes           []box
	covers          [bands]cover
	shading         shading
}

// Begin starts a picture of a mesh, which may be nil.
func (c *Canvas) Begin(camera Camera, m *Mesh) {
	c.bodies = c.bodies[:0]
	if camera == c.camera && m == c.mesh {
		return
	}
	c.camera, c.mesh, c.current = camera, m, false
	pixels := camera.Width * camera.Height
	c.level = slices.Grow(c.level[:0], pixels)[:pixels]
	c.boxes = c.boxes[:0]
	if !m.Empty() {
		c.boxes = (&buffer{Camera: &c.camera}).inView(m, c.boxes)
	}
	c.inBands(func(band, top, bottom int) {
		clear(c.level[top*camera.Width : bottom*camera.Width])
		(&buffer{&c.camera, c.level, top, bottom, &c.covers[band]}).clusters(c.boxes)
	})
}

// bands is the same for any number of cores, and so is the picture.
const bands = 4

func (c *Canvas) inBands(paint func(band, top, bottom int)) {
	var painting sync.WaitGroup
	for band := range bands {
		painting.Go(func() { paint(band, band*c.camera.Height/bands, (band+1)*c.camera.Height/bands) })
	}
	painting.Wait()
}

// Add puts a hitbox in the picture. A picture has room for 12 colours of them, and any more get the last.
func (c *Canvas) Add(shape geom.Shape, tint color.NRGBA) {
	c.bodies = append(c.bodies, body{shape, tint})
}

// AddLine puts a line in the picture, in the colour of the level. It hides nothing.
func (c *Canvas) AddLine(from, to geom.Vec) {
	c.bodies = append(c.bodies, body{shape: geom.Shape{Center: from.Lerp(to, 0.5), Capsule: to.Sub(from).Scale(0.5)}})
}

// Hides reports whether the level is in front of a point.
func (c *Canvas) Hides(p geom.Vec) bool {
	local := c.camera.local(p)
	if c.mesh.Empty() || c.camera.Perspective && local.Z < c.camera.Near {
		return false
	}
	s := c.camera.project(local)
	if !(s.x >= 0 && s.y >= 0 && s.x < float64(c.camera.Width) && s.y < float64(c.camera.Height)) {
		return false
	}
	return float64(c.level[int(s.y)*c.camera.Width+int(s.x)]>>8) > s.nearness+c.camera.margin(s.nearness)
}

// Finish brings Bitmap up to date.
func (c *Canvas) Finish(colors Colors) {
	if c.current && slices.Equal(c.bodies, c.painted) {
		return
	}
	c.painted, c.current = append(c.painted[:0], c.bodies...), true
	c.all = append(c.all[:0], c.level...)
	palette := []color.NRGBA{colors.Backdrop, colors.Level, colors.Scenery, colors.Cut}
	all := buffer{Camera: &c.camera, words: c.all, bottom: c.camera.Height}
	for _, b := range c.bodies {
		if s := b.shape; b.color == (color.NRGBA{}) {
			all.line(all.local(s.Center.Sub(s.Capsule)), all.local(s.Center.Add(s.Capsule)), inkOf(levelMaterial, 0.4))
			continue
		}
		if !slices.Contains(palette[firstBodyMaterial:], b.color) && len(palette) < materials {
			palette = append(palette, b.color)
		}
		material := materials - 1
		if i := slices.Index(palette[firstBodyMaterial:], b.color); i >= 0 {
			material = firstBodyMaterial + i
		}
		all.body(b.shape, material)
	}

	size := image.Rect(0, 0, c.camera.Width, c.camera.Height)
	if c.Bitmap.Image == nil || c.Bitmap.Image.Rect != size {
		c.Bitmap.Image = image.NewRGBA(size)
	}
	c.shading.prepare(&c.camera, palette)
	c.inBands(func(_, top, bottom int) { c.shading.apply(c.Bitmap.Image, c.all, top, bottom) })
	c.Bitmap.Version++
}

// body paints the side of a hitbox that faces the camera, lit from over the viewer's left shoulder.
// So one that the camera is inside does not block the view.
func (b *buffer) body(shape geom.Shape, material int) {
	center, reach := b.local(shape.Center), shape.Radius+shape.Capsule.Len()+shape.Box.Len()
	pixels := shape.Radius * b.Scale
	if b.Perspective {
		pixels /= max(center.Z-reach, b.Near)
	}
	if b.outOfView(center, reach) {
		return
	}
	lamp := b.Right.Scale(-0.4).Add(b.Down.Scale(-0.6)).Add(b.Forward.Scale(-0.7))
	facets(shape, int(clamp(pixels+6, 8, 40)), func(t level.Triangle, outward geom.Vec) {
		sight := b.Forward
		if b.Perspective {
			sight = t[0].Sub(b.Eye)
		}
		if sight.Dot(outward) < 0 {
			b.polygon([]geom.Vec{b.local(t[0]), b.local(t[1]), b.local(t[2])}, inkOf(material, 0.25+0.8*outward.Dot(lamp)))
		}
	})
}

// outOfView reports whether a ball about a local point is sure to cover no pixel.
func (b *buffer) outOfView(center geom.Vec, radius float64) bool {
	depth := 1.0
	if b.Perspective {
		depth = center.Z + radius
	}
	outside := func(along, origin float64, count int) bool {
		before, after := min(0, -origin), max(0, float64(count)-origin)
		return (along+radius)*b.Scale < before*depth || (along-radius)*b.Scale > after*depth
	}
	return depth <= 0 || outside(center.X, b.X, b.Width) || outside(center.Y, b.Y, b.Height)
}
