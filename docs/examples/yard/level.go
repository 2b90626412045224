package main

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// yard returns the level: a walled court with a colonnade, a gallery, stairs and some crates. Metres, with y up.
func yard() *record.Mesh {
	mesh := new(record.Mesh)
	block := func(x0, y0, z0, x1, y1, z1 float64) {
		first := len(mesh.Vertices)
		for corner := range 8 {
			mesh.Vertices = append(mesh.Vertices, geom.Vec{
				X: []float64{x0, x1}[corner&1], Y: []float64{y0, y1}[corner>>1&1], Z: []float64{z0, z1}[corner>>2],
			})
		}
		for _, q := range [][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
			mesh.Triangles = append(mesh.Triangles, [3]int{first + q[0], first + q[1], first + q[2]}, [3]int{first + q[0], first + q[2], first + q[3]})
		}
	}
	block(-9, -0.3, -17, 9, 0, 3)
	block(-9.3, 0, -17, -9, 6, 3)
	block(9, 0, -17, 9.3, 6, 3)
	block(-9, 0, -17.3, 9, 6, -17)
	block(-9, 0, 3, 9, 6, 3.3)
	block(-9, 2.8, -17, 9, 3.1, -13) // the gallery
	for x := -7.5; x < 8; x += 2.5 {
		block(x-0.2, 0, -13.4, x+0.2, 2.8, -13)
	}
	for step := range 10 {
		near := -7 - 0.6*float64(step)
		block(7, 0, near-0.6, 9, 0.31*float64(step+1), near)
	}
	block(-2.9, 0, -6.6, -1.7, 0.9, -5.4)
	block(2.4, 0, -11.6, 3.6, 1.2, -10.4)
	block(2.7, 1.2, -11.4, 3.4, 1.9, -10.7)
	block(-1.6, 0, -15.5, -0.4, 1.2, -14.3)
	block(-6.5, 0, -10, -5, 1.5, -8.5)
	return mesh
}
