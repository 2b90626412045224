// Package world groups the rows of a tick, a frame or a verdict into bodies, and compares their poses.
package world

import (
	"slices"

	"github.com/hindsight/hindsight/record"
)

// World is the bodies of one list of rows.
type World struct {
	Bodies []Body
	parts  []Hitbox // holds the parts of most bodies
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
		if w.Bodies[i].ID.Equal(id) {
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

// HasParts reports whether any body has some. A nil World has none.
func (w *World) HasParts() bool {
	for i := 0; w != nil && i < len(w.Bodies); i++ {
		if len(w.Bodies[i].Parts) > 0 {
			return true
		}
	}
	return false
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
