package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// survey learns how large the world is, whether it is 3D, and which way is up.
func (x *Index) survey(entities []record.Entity) {
	for i := range entities {
		e := &entities[i]
		x.Extent.Add(e.Pos, e.Radius+e.Capsule.Len()+e.Box.Len())
		if x.Up == (geom.Vec{}) && (e.Pos.Z != 0 || e.Box.Z != 0 || e.Capsule.Z != 0) {
			x.Up = geom.Vec{Y: 1}
			if x.Details.Up == "" && math.Abs(e.Capsule.Z) > math.Abs(e.Capsule.Y) { // players stand upright
				x.Up = geom.Vec{Z: 1}
			}
		}
		x.HasIgnored = x.HasIgnored || e.Ignored
	}
	if len(x.sizes) < 64 {
		x.measure(entities)
	}
}

// measure learns how large a hitbox is, and how low one stands.
func (x *Index) measure(entities []record.Entity) {
	Hitboxes(entities, func(e, root *record.Entity) {
		shape, _ := e.Shape()
		reach := e.Radius + e.Capsule.Len() + e.Box.Len()
		if root.Blocks || !(reach > 1e-9 && reach < 1e9) || !e.Pos.Finite() {
			return
		}
		x.sizes = append(x.sizes, reach)
		low := e.Pos.Dot(x.Up) - e.Radius - math.Abs(shape.Rot.Rotate(e.Capsule.Add(e.Box)).Dot(x.Up))
		x.floor = record.Some(min(low, x.floor.Or(low)))
	})
	if len(x.sizes) > 0 {
		slices.Sort(x.sizes)
		x.size = x.sizes[len(x.sizes)*3/4]
	}
}

// Size returns how far a large hitbox reaches from its middle. It is the scale for all that must look alike in any units.
func (x *Index) Size() float64 { return cmp.Or(x.size, 1) }

// Floor returns the height of the lowest of the first hitboxes.
func (x *Index) Floor() float64 { return x.floor.Value }

// Extent is a box around some of the world.
type Extent struct {
	Lo, Hi geom.Vec
	known  bool
}

// Add widens the box to hold a ball, unless that is absurdly far out.
func (e *Extent) Add(p geom.Vec, reach float64) {
	if !(p.Len()+math.Abs(reach) < 1e12) {
		return
	}
	if !e.known {
		e.Lo, e.Hi, e.known = p, p, true
	}
	e.Lo = geom.Vec{X: min(e.Lo.X, p.X-reach), Y: min(e.Lo.Y, p.Y-reach), Z: min(e.Lo.Z, p.Z-reach)}
	e.Hi = geom.Vec{X: max(e.Hi.X, p.X+reach), Y: max(e.Hi.Y, p.Y+reach), Z: max(e.Hi.Z, p.Z+reach)}
}
