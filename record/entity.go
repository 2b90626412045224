package record

import (
	"math"

	"github.com/hindsight/hindsight/record/geom"
)

// Entity is one object at one moment. ID and Pos are required. Its hitbox is a
// box if Box is set, a capsule if Capsule and Radius are, a sphere if only
// Radius is, and otherwise it has none.
type Entity struct {
	ID         ID
	Kind, Name string
	Pos, Vel   geom.Vec
	Angle      float64   // rotation in 2D, in radians
	Quat       geom.Quat // rotation in 3D; takes the place of Angle
	Scale      float64   // for information: the hitbox is already in world units

	Radius  float64
	Capsule geom.Vec // half of the capsule's axis
	Box     geom.Vec // half extents

	// Life changes on a respawn, a teleport or a reuse of the ID. Nothing is blended across it.
	Life Opt[int64]
	// Tick, in a frame, is the tick that this pose stands for if not the frame's.
	Tick Opt[float64]

	Blocks    bool // stops shots, and is no target
	Ignored   bool // shots pass through
	Predicted bool // the player's own, left out of view error

	Zeros Zeros
	Extra Extra
}

// Extra holds a game's own fields as one JSON object, or is empty.
type Extra string

// Zeros remembers the zero values that a trace spelled out, such as "vel":[0,0]
// or the last number of [1,2,0], so that they are written back. It never
// changes a meaning, and games leave it alone.
type Zeros uint32

// Shape returns the hitbox. The result is false if the entity has none.
func (e *Entity) Shape() (geom.Shape, bool) {
	s := geom.Shape{Center: e.Pos, Rot: e.Quat, Radius: e.Radius, Capsule: e.Capsule, Box: e.Box}
	round := e.Capsule == geom.Vec{} && e.Box == geom.Vec{}
	if !round && e.Angle != 0 && e.Quat == (geom.Quat{}) {
		s.Rot = geom.AboutZ(e.Angle)
	}
	return s, e.Box != geom.Vec{} || e.Radius > 0 || math.IsNaN(e.Radius)
}

// Blend returns e at fraction f of the way to next. Across a change of Life,
// e holds until f reaches 1.
func (e *Entity) Blend(next *Entity, f float64) Entity {
	if f >= 1 {
		return *next
	}
	out := *e
	if f <= 0 || e.Life != next.Life {
		return out
	}
	out.Pos, out.Vel = e.Pos.Lerp(next.Pos, f), e.Vel.Lerp(next.Vel, f)
	if e.Angle != next.Angle {
		out.Angle += float64(math.Remainder(next.Angle-e.Angle, 2*math.Pi) * f)
	}
	if e.Quat != next.Quat {
		out.Quat = e.Quat.Lerp(next.Quat, f)
	}
	return out
}

// Find returns the entity with an ID, or nil. Of a character it returns the root or, if it has none, the first part.
func Find(entities []Entity, id ID) *Entity {
	var part *Entity
	for i := range entities {
		switch e := &entities[i]; {
		case e.ID != id:
		case e.Part() == "":
			return e
		case part == nil:
			part = e
		}
	}
	return part
}
