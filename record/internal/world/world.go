// Package world groups the rows of a tick, a frame or a verdict into bodies, and compares their poses.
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
	if b.Box != (geom.Vec{}) || b.Radius > 0 || math.IsNaN(b.Radius) {
		return 1
	}
	return 0
}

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

// Length returns about how far it is across all of the hitboxes.
func (b *Body) Length() float64 {
	reach := func(h Hitbox) float64 { return h.Radius + h.Capsule.Len() + h.Box.Len() }
	length := 0.0
	for i := range b.Count() {
		for j := range i + 1 {
			from, to := b.Hitbox(i), b.Hitbox(j)
			length = max(length, from.Center.Dist(to.Center)+reach(from)+reach(to))
		}
	}
	return length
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

// World is the bodies of one list of rows.
type World struct {
	Bodies []Body
	parts  []Hitbox // holds the parts of most bodies
}

// Load replaces the world with some rows, and reuses its memory. It keeps none of theirs.
func (w *World) Load(rows []record.Entity) {
	w.Bodies, w.parts = w.Bodies[:0], w.parts[:0]
	if cap(w.Bodies) == 0 {
		w.reserve(rows)
	}
	var rootless []record.ID // bodies whose parts have come before their root
	for i := 0; i < len(rows); {
		row := &rows[i]
		if row.Extra != "" && row.Part() != "" {
			body := w.last(row.ID)
			if body == nil {
				w.Bodies = append(w.Bodies, Body{Entity: rootFor(row)})
				body = &w.Bodies[len(w.Bodies)-1]
				rootless = append(rootless, row.ID)
			}
			i += w.addParts(body, rows[i:])
			continue
		}
		if waiting := slices.Index(rootless, row.ID); waiting >= 0 {
			w.last(row.ID).Entity = *row
			rootless = slices.Delete(rootless, waiting, waiting+1)
		} else {
			w.Bodies = append(w.Bodies, Body{})
			w.Bodies[len(w.Bodies)-1].Entity = *row
		}
		i++
	}
}

// reserve takes memory once, in place of growing.
func (w *World) reserve(rows []record.Entity) {
	bodies := 0
	for i := range rows {
		if i == 0 || rows[i].ID != rows[i-1].ID {
			bodies++
		}
	}
	w.Bodies, w.parts = make([]Body, 0, bodies), make([]Hitbox, 0, len(rows)-bodies)
}

// rootFor stands in for the root of a character that has only parts.
func rootFor(part *record.Entity) record.Entity {
	return record.Entity{
		ID: part.ID, Kind: part.Kind, Name: part.Name, Pos: part.Pos,
		Life: part.Life, Tick: part.Tick, Predicted: part.Predicted,
	}
}

// addParts gives a body the run of its parts that rows starts with, and returns the length of that run.
func (w *World) addParts(body *Body, rows []record.Entity) (count int) {
	start := len(w.parts)
	for count < len(rows) && rows[count].ID == body.ID {
		row := &rows[count]
		name := row.Part()
		if name == "" {
			break
		}
		count++
		if shape, solid := row.Shape(); solid && !row.Ignored {
			w.parts = append(w.parts, Hitbox{shape, name, row.Blocks})
		}
	}
	run := slices.Clip(w.parts[start:])
	if len(body.Parts) > 0 {
		run = append(body.Parts, run...) //nolint:gocritic // Parts is clipped, so this copies
	}
	body.Parts = slices.Clip(run)
	return count
}

func (w *World) last(id record.ID) *Body {
	for i := len(w.Bodies) - 1; i >= 0; i-- {
		if w.Bodies[i].ID == id {
			return &w.Bodies[i]
		}
	}
	return nil
}

// Rows returns about how many rows the world holds.
func (w *World) Rows() int { return len(w.Bodies) + len(w.parts) }

// Find returns the body with an ID, or nil. A nil World has none.
func (w *World) Find(id record.ID) *Body { return w.FindFrom(id, new(int)) }

// FindFrom is Find that starts at *hint, and leaves there the place where it found the body.
func (w *World) FindFrom(id record.ID, hint *int) *Body {
	if w == nil {
		return nil
	}
	i := *hint
	for range w.Bodies {
		if i >= len(w.Bodies) {
			i = 0
		}
		if w.Bodies[i].ID == id {
			*hint = i
			return &w.Bodies[i]
		}
		i++
	}
	return nil
}

// HasHitboxes is false of a game that records only positions, where no ray test means anything.
func (w *World) HasHitboxes() bool {
	needed := false
	for i := range w.Bodies {
		if w.Bodies[i].Count() > 0 {
			return true
		}
		needed = needed || !w.Bodies[i].Ignored
	}
	return !needed
}

// Scaled returns a copy in which every target's hitboxes are k times the size, each about its own centre.
func (w *World) Scaled(k float64) *World {
	out := &World{Bodies: slices.Clone(w.Bodies)}
	for i := range out.Bodies {
		b := &out.Bodies[i]
		if b.Blocks {
			continue
		}
		b.Radius, b.Capsule, b.Box = b.Radius*k, b.Capsule.Scale(k), b.Box.Scale(k)
		b.Parts = slices.Clone(b.Parts)
		for j := range b.Parts {
			p := &b.Parts[j]
			p.Radius, p.Capsule, p.Box = p.Radius*k, p.Capsule.Scale(k), p.Box.Scale(k)
		}
	}
	return out
}
