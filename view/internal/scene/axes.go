package scene

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/geom"
)

// axes is a game's convention for directions, which decides which way every picture faces.
type axes struct {
	up          geom.Vec
	rightHanded bool
}

// axes returns the recording's. One that does not give its hand is taken to have Unity's if y is up, and Quake's if z is.
func (w *World) axes() axes {
	handed := w.Index.Details.Handed
	return axes{w.Index.Up, handed == "right" || handed == "" && w.Index.Up.Z != 0}
}

// rightOf returns the direction to the right of one who looks along forward, with overhead above.
func (a axes) rightOf(forward, overhead geom.Vec) geom.Vec {
	if a.rightHanded {
		return forward.Cross(overhead).Unit()
	}
	return overhead.Cross(forward).Unit()
}

// across returns the plane that is seen when looking along a direction, upright.
func (a axes) across(forward geom.Vec) Plane {
	right := cmp.Or(a.rightOf(forward, a.up), geom.Vec{X: 1})
	return Plane{right, a.rightOf(forward, right), forward} // with right overhead, one has the floor on the right
}

// facing returns the upright plane that has a direction to its right.
func (a axes) facing(right geom.Vec) Plane { return a.across(a.rightOf(a.up, right)) }

// top returns the plane that is seen from above, with x to the right.
func (a axes) top() Plane { return a.across(a.up.Scale(-1)) }

// flat returns the plane of a 2D game, whose y grows downward unless it says that y is up.
func (w *World) flat() Plane {
	if w.Index.Details.Up == "y" {
		return Plane{geom.Vec{X: 1}, geom.Vec{Y: -1}, geom.Vec{Z: -1}}
	}
	return Flat
}

// arrows says which way the axes run in a plane that lies along them, such as "x →   z ↑".
func (p Plane) arrows() string {
	name := func(dir geom.Vec) byte { return "xyz"[int(math.Abs(dir.Y+2*dir.Z))] }
	vertical := "↑"
	if p.down.X+p.down.Y+p.down.Z > 0 {
		vertical = "↓"
	}
	return fmt.Sprintf("%c →   %c %s", name(p.right), name(p.down), vertical)
}
