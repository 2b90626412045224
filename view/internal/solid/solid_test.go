package solid

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

var up = geom.Vec{Y: 1}

// town returns a level of about so many triangles, 100 across: rolling ground, a roof, and blocks between them.
func town(triangles int, at geom.Vec) *level.Level {
	rng, mesh := rand.New(rand.NewPCG(1, 2)), new(record.Mesh)
	add := func(t level.Triangle, _ geom.Vec) {
		n := len(mesh.Vertices)
		mesh.Vertices = append(mesh.Vertices, t[0].Add(at), t[1].Add(at), t[2].Add(at))
		mesh.Triangles = append(mesh.Triangles, [3]int{n, n + 1, n + 2})
	}
	side := int(math.Sqrt(float64(triangles) / 4))
	ground := func(i, j int) geom.Vec {
		x, z := 100*float64(i)/float64(side)-50, 100*float64(j)/float64(side)-50
		return geom.Vec{X: x, Y: 0.4 * math.Sin(x) * math.Cos(z/2), Z: z}
	}
	for i := range side * side {
		x, z := i%side, i/side
		add(level.Triangle{ground(x, z), ground(x+1, z), ground(x+1, z+1)}, up)
		add(level.Triangle{ground(x, z), ground(x+1, z+1), ground(x, z+1)}, up)
	}
	facets(geom.Shape{Box: geom.Vec{X: 50, Y: 12, Z: 50}}, 0, add)
	for size := 40 / float64(side); len(mesh.Triangles) < triangles; {
		center := geom.Vec{X: 100*rng.Float64() - 50, Y: 6 * rng.Float64(), Z: 100*rng.Float64() - 50}
		if math.Hypot(center.X, center.Z) > 6 {
			facets(geom.Shape{Center: center, Box: geom.Vec{X: size, Y: 3 * size, Z: size}, Rot: geom.Quat{Y: rng.Float64(), W: 1}}, 0, add)
		}
	}
	var l level.Level
	l.Add(mesh)
	return &l
}

func cameraAt(eye geom.Vec, yaw, pitch float64, width, height int) Camera {
	forward := geom.Vec{X: math.Sin(yaw) * math.Cos(pitch), Y: -math.Sin(pitch), Z: math.Cos(yaw) * math.Cos(pitch)}
	right := forward.Cross(up).Unit()
	return Camera{
		Width: width, Height: height, Eye: eye, Right: right, Down: forward.Cross(right), Forward: forward,
		X: float64(width) / 2, Y: float64(height) / 2, Scale: 0.7 * float64(height), Perspective: true, Near: 0.05, Fade: 20,
	}
}

// The depth of every pixel is held against a ray cast, which shares no code with painting and passes over nothing.
func TestEachPixelHasTheNearestSurface(t *testing.T) {
	for name, at := range map[string]geom.Vec{"at zero": {}, "far out": {X: 1e7, Z: -1e7}} {
		l, rng := town(20_000, at), rand.New(rand.NewPCG(3, 4))
		mesh := NewMesh(l.Triangles(), nil, up)
		for picture := range 12 {
			c := cameraAt(at.Add(geom.Vec{Y: 1 + 9*rng.Float64()}), 7*rng.Float64(), 1.4*rng.Float64()-0.3, 64, 48)
			if picture%3 == 1 {
				c.Perspective, c.Scale, c.Near, c.Far = false, 2, -200, 200
				c.Cut = Cut{c.Forward.Scale(-1), -c.Eye.Dot(c.Forward)}
			}
			var canvas Canvas
			canvas.Begin(c, mesh)
			wrong := 0
			for i, word := range canvas.level {
				across := c.Right.Scale((float64(i%c.Width) + 0.5 - c.X) / c.Scale).Add(c.Down.Scale((float64(i/c.Width) + 0.5 - c.Y) / c.Scale))
				ray := geom.Ray{Origin: c.Eye.Add(across), Dir: c.Forward, Range: 500}
				if c.Perspective {
					ray = geom.Aim(c.Eye, c.Eye.Add(c.Forward).Add(across), 500)
				}
				want := l.Cast(ray)
				depth := want.Value * ray.Dir.Dot(c.Forward)
				if uint8(word)>>4 != cutMaterial && (want.Set != (word != 0) || want.Set && math.Abs(c.depthAt(float64(word>>8))-depth) > 0.01+depth/200) {
					wrong++
				}
			}
			if wrong > 2 {
				t.Errorf("%s, picture %d: %d pixels have another depth", name, picture, wrong)
			}
		}
	}
}

func TestNothingThatIsNotFiniteIsPainted(t *testing.T) {
	var canvas Canvas
	c := cameraAt(geom.Vec{}, 0, 0, 16, 16)
	canvas.Begin(c, NewMesh([]level.Triangle{{{X: 1e300}, {Y: -1e300, Z: 1}, {Z: 1e-300}}}, []geom.Shape{{Radius: math.NaN()}}, up))
	for _, bad := range []float64{math.NaN(), math.Inf(1), 1e308} {
		canvas.Add(geom.Shape{Center: geom.Vec{X: bad, Z: 5}, Radius: 1}, color.NRGBA{A: 0xff})
		canvas.AddLine(geom.Vec{Z: 1}, geom.Vec{X: bad, Z: bad})
	}
	canvas.Finish(Colors{})
	if canvas.Hides(geom.Vec{Z: math.NaN()}) || canvas.Bitmap.Image.Rect.Dx() != 16 {
		t.Error("it should hide nothing, and still have a picture")
	}
}

// BenchmarkLevel fills all of 1280x720 from a camera that turns. The baseline is a bare room, which fills as many pixels.
func BenchmarkLevel(b *testing.B) {
	for _, triangles := range []int{12, 50_000, 1_000_000} {
		l := town(triangles, geom.Vec{})
		var mesh *Mesh
		b.Run(fmt.Sprint(triangles, "/prepare"), func(b *testing.B) {
			for b.Loop() {
				mesh = NewMesh(l.Triangles(), nil, up)
			}
		})
		for _, name := range []string{"eye", "plan"} {
			b.Run(fmt.Sprint(triangles, "/", name), func(b *testing.B) {
				var canvas Canvas
				for yaw := 0.0; b.Loop(); yaw += 0.1 {
					c := cameraAt(geom.Vec{Y: 1.7}, yaw, 0.05, 1280, 720)
					if name == "plan" { // all of it at once, and nothing hidden
						c = cameraAt(geom.Vec{Y: 2}, yaw, math.Pi/2-1e-6, 1280, 720)
						c.Perspective, c.Scale, c.Near, c.Far, c.Cut = false, 7, -200, 200, Cut{up, 2}
					}
					canvas.Begin(c, mesh)
					canvas.Add(geom.Shape{Center: c.Eye.Add(c.Forward.Scale(4)), Radius: 0.3, Capsule: geom.Vec{Y: 0.6}}, color.NRGBA{A: 0xff})
					canvas.Finish(Colors{})
				}
			})
		}
	}
}
