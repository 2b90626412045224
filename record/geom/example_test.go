package geom_test

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/geom"
)

// A test says by how much a ray hit or missed.
func ExampleRay() {
	ray := geom.Aim(geom.Vec{}, geom.Vec{X: 1}, 100)
	for _, y := range []float64{0, 2} {
		approach := ray.Test(geom.Shape{Center: geom.Vec{X: 10, Y: y}, Radius: 0.5})
		fmt.Printf("hit: %t, margin: %.1f\n", approach.Hit(), approach.Margin)
	}
	// Output:
	// hit: true, margin: -0.5
	// hit: false, margin: 1.5
}

// A capsule is given by half of its axis. This one is 2 high, with its round ends.
func ExampleShape() {
	body := geom.Shape{Center: geom.Vec{Z: 1}, Capsule: geom.Vec{Z: 0.5}, Radius: 0.5}
	fmt.Println(body.Distance(geom.Vec{Z: 3}))
	// Output: 1
}

func ExampleVec() {
	before, after := geom.Vec{}, geom.Vec{X: 6, Y: 8}
	drawn := before.Lerp(after, 0.5)
	fmt.Println(drawn, drawn.Dist(after))
	// Output: {3 4 0} 5
}

func ExampleQuat() {
	turned := geom.AboutZ(math.Pi / 6).Rotate(geom.Vec{X: 2})
	fmt.Printf("%.2f %.2f\n", turned.X, turned.Y)
	// Output: 1.73 1.00
}
