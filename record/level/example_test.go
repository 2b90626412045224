package level_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// Cast gives the distance to the first wall, which is what a shot's "wall" holds.
func ExampleLevel() {
	const wall = `v 8 -2 -1
v 8 2 -1
v 8 2 3
v 8 -2 3
f 1 2 3 4
`
	mesh, err := level.ReadOBJ(strings.NewReader(wall), "wall.obj")
	if err != nil {
		log.Fatal(err)
	}
	var l level.Level
	l.Add(mesh)
	if distance := l.Cast(geom.Aim(geom.Vec{}, geom.Vec{X: 1}, 100)); distance.Set {
		fmt.Printf("%d triangles, the nearest at %.1f\n", len(l.Triangles()), distance.Value)
	}
	// Output: 2 triangles, the nearest at 8.0
}
