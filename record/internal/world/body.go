package world

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Rounding is the share of a hitbox's size that float32, or a few printed decimals, can lose.
// Units may be pixels or metres, so no tolerance here is a fixed length.
const Rounding = 1e-3

// Hitbox is a shape that can be hit.
type Hitbox struct {
	geom.Shape
	Part   string // empty for an entity's only one
	Blocks bool   // this part alone stops shots, as a shield does
}

// Body is an entity with its parts. If it has any, the root's shape is only its coarse bounds.
type Body struct {
	record.Entity
	Parts []Hitbox
}

// Count returns the number of hitboxes.
func (b *Body) Count() int {
	if len(b.Parts) > 0 {
		return len(b.Parts)
	}
	if solid(&b.Entity) {
		return 1
	}
	return 0
}

// solid is the second result of Entity.Shape.
func solid(e *record.Entity) bool { return e.Radius > 0 || e.Box != geom.Vec{} || math.IsNaN(e.Radius) }

// Hitbox returns one of them.
func (b *Body) Hitbox(i int) Hitbox {
	if len(b.Parts) > 0 {
		return b.Parts[i]
	}
	shape, _ := b.Shape()
	return Hitbox{Shape: shape}
}

// Part returns the part with a name, or nil.
func (b *Body) Part(name string) *Hitbox { return findPart(b.Parts, name, 0) }

// findPart tries the likely index first, since lists mostly keep their order.
func findPart(parts []Hitbox, name string, likely int) *Hitbox {
	if likely < len(parts) && parts[likely].Part == name {
		return &parts[likely]
	}
	for i := range parts {
		if parts[i].Part == name {
			return &parts[i]
		}
	}
	return nil
}

// Row returns a copy of the entity, with the shape of one of its parts if that is named.
func (b *Body) Row(part string) *record.Entity {
	row := b.Entity
	if h := b.Part(part); h != nil {
		row.Pos, row.Quat, row.Angle = h.Center, h.Rot, 0
		row.Radius, row.Capsule, row.Box = h.Radius, h.Capsule, h.Box
	}
	return &row
}

// Size returns the scale for tolerances: the least half extent of the largest hitbox.
func (b *Body) Size() float64 {
	size := 0.0
	for i := range b.Count() {
		size = max(size, math.Abs(b.Hitbox(i).Size()))
	}
	return size
}

// Reach returns how far the hitboxes may be from the root.
func (b *Body) Reach() (reach float64) {
	for i := range b.Count() {
		h := b.Hitbox(i)
		reach = max(reach, h.Center.Dist(b.Pos)+h.Radius+h.Capsule.Len()+h.Box.Len())
	}
	return reach
}

// Length returns about how far it is across all of the hitboxes.
func (b *Body) Length() float64 {
	reach := func(h Hitbox) float64 { return h.Radius + h.Capsule.Len() + h.Box.Len() }
	length := 0.0
	const mostCompared = 128 // with each hitbox, which is all of them for any usual skeleton
	stride := 1 + b.Count()/mostCompared
	for i := range b.Count() {
		for j := 0; j <= i; j += stride {
			from, to := b.Hitbox(i), b.Hitbox(j)
			length = max(length, from.Center.Dist(to.Center)+reach(from)+reach(to))
		}
	}
	return length
}

// Moved returns a copy of the body, elsewhere.
func (b *Body) Moved(by geom.Vec) *Body {
	out := &Body{Entity: b.Entity, Parts: slices.Clone(b.Parts)}
	out.Pos = out.Pos.Add(by)
	for i := range out.Parts {
		out.Parts[i].Center = out.Parts[i].Center.Add(by)
	}
	return out
}

// Blend returns the body at fraction f of the way to next. Across a change of life it holds.
func (b *Body) Blend(next *Body, f float64) Body {
	out := Body{Entity: b.Entity.Blend(&next.Entity, f), Parts: b.Parts}
	if b.Life != next.Life || b == next {
		return out
	}
	out.Parts = slices.Clone(b.Parts)
	for i := range out.Parts {
		part := &out.Parts[i]
		to := findPart(next.Parts, part.Part, i)
		if to == nil {
			continue
		}
		part.Center = part.Center.Lerp(to.Center, f)
		part.Capsule = part.Capsule.Lerp(alignedWith(to.Capsule, part.Capsule), f) // a limb may be given by its two ends
		if part.Rot != to.Rot {
			part.Rot = unturned(part.Rot).Lerp(unturned(to.Rot), f)
		}
	}
	return out
}

// unturned spells out the rotation that the zero Quat stands for.
func unturned(q geom.Quat) geom.Quat {
	if q == (geom.Quat{}) {
		q.W = 1
	}
	return q
}

// alignedWith returns whichever of a half axis and its opposite is nearer to another.
func alignedWith(axis, other geom.Vec) geom.Vec {
	if axis.Dot(other) < 0 {
		return axis.Scale(-1)
	}
	return axis
}
