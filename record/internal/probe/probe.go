// Package probe tests a weapon against a world. Diagnosis swaps one input of that test at a time.
package probe

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Probe is the geometry of one attack.
type Probe interface {
	// Test measures the probe against one hitbox.
	Test(geom.Shape) geom.Approach
}

// Contact is how near a probe comes to an entity.
type Contact struct {
	Entity *record.Entity
	geom.Approach
}

// Contacts returns what a probe touches, in order, and the target with the least margin.
func Contacts(p Probe, spared record.ID, lists ...[]record.Entity) (touched []Contact, nearest Contact) {
	for _, list := range lists {
		for i := range list {
			e := &list[i]
			shape, solid := e.Shape()
			if !solid || e.Ignored || e.ID == spared {
				continue
			}
			c := Contact{e, p.Test(shape)}
			if c.Hit() {
				touched = append(touched, c)
			}
			if !e.Blocks && geom.Finite(c.Margin) && (nearest.Entity == nil || c.Margin < nearest.Margin) {
				nearest = c
			}
		}
	}
	slices.SortStableFunc(touched, func(a, b Contact) int { return cmp.Compare(a.Entry, b.Entry) })
	return touched, nearest
}
