package bench

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/ui"
)

// cobbles returns a bumpy floor and back wall for the gallery's yard, of about so many triangles.
func cobbles(triangles int) *record.Mesh {
	mesh, side := &record.Mesh{PictureOnly: true}, int(math.Sqrt(float64(triangles)/4))
	for _, wall := range []bool{false, true} {
		first := len(mesh.Vertices)
		for i := range (side + 1) * (side + 1) {
			across, along, bump := float64(i%(side+1))/float64(side), float64(i/(side+1))/float64(side), 0.02+0.02*math.Sin(float64(i))
			p := geom.Vec{X: 18*across - 9, Y: bump, Z: 20*along - 17}
			if wall {
				p.Y, p.Z = 6*along, bump-17
			}
			mesh.Vertices = append(mesh.Vertices, p)
		}
		for i := range side * side {
			at := first + i + i/side
			mesh.Triangles = append(mesh.Triangles, [3]int{at, at + 1, at + side + 2}, [3]int{at, at + side + 2, at + side + 1})
		}
	}
	return mesh
}

// BenchmarkLevel draws the viewer at 1280x720 with the camera moving, so that the level is painted
// anew each time. The baseline is the yard with its own 336 triangles. "png" also turns the draw list into pixels.
func BenchmarkLevel(b *testing.B) {
	for _, triangles := range []int{0, 50_000, 1_000_000} {
		r := must(record.Open("../../../recordings/yard.hsr"))
		if triangles > 0 {
			r.AddLevel(cobbles(triangles))
		}
		v := must(view.Load("yard", r))
		for _, projection := range []string{"eye", "orbit", "top", "png"} {
			b.Run(fmt.Sprint(triangles, "/", projection), func(b *testing.B) {
				check(v.Project(map[bool]string{false: projection, true: "eye"}[projection == "png"]))
				v.Do("a")
				v.Draw(ui.Pt(1280, 720))
				for i := 0; b.Loop(); i++ {
					v.Do([]string{"Ctrl+Left", "Ctrl+Right"}[i%2])
					if list := v.Draw(ui.Pt(1280, 720)); projection == "png" {
						raster.Draw(list, image.Pt(1280, 720))
					}
				}
			})
		}
	}
}
