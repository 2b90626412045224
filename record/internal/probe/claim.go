package probe

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Claim is what a game says came of an attack.
type Claim struct {
	Hit    bool
	Struck []record.Struck // empty for a hit that names no one
	// Whole says that Struck is everyone. Otherwise a sweep that pierces may have hit others too.
	Whole bool
}

// Names returns the claim's entry for a target, or nil.
func (c *Claim) Names(id record.ID) *record.Struck {
	for i := range c.Struck {
		if c.Struck[i].Target == id {
			return &c.Struck[i]
		}
	}
	return nil
}

// Differs reports whether two claims disagree and, where it can tell, on whom. A hit that names no part agrees with any.
func (c *Claim) Differs(other Claim) (whom record.ID, differs bool) {
	if len(c.Struck) == 0 && c.Hit || len(other.Struck) == 0 && other.Hit {
		return record.ID{}, c.Hit != other.Hit
	}
	for _, pair := range [2][2]*Claim{{c, &other}, {&other, c}} {
		ours, theirs := pair[0], pair[1]
		for _, struck := range ours.Struck {
			// A claim that is not whole names only one of those that it hit.
			excused := theirs.Hit && !theirs.Whole && ours.Names(theirs.Struck[0].Target) != nil
			if theirs.Names(struck.Target) == nil && !excused {
				return struck.Target, true
			}
		}
	}
	for _, struck := range c.Struck {
		if twin := other.Names(struck.Target); twin != nil && twin.Part != struck.Part && twin.Part != "" && struck.Part != "" {
			return struck.Target, true
		}
	}
	return record.ID{}, false
}

// Claim returns the result as a game would give it.
func (r *Result) Claim() Claim { return Claim{Hit: len(r.Hits) > 0, Struck: r.Struck(), Whole: true} }

// Differs reports whether the result and a claim disagree and, where it can tell, on whom.
// A target that only one side hit comes before one that they hit in different parts.
func (r *Result) Differs(claim Claim) (whom record.ID, differs bool) {
	if claim.Hit && len(claim.Struck) == 0 {
		return record.ID{}, len(r.Hits) == 0
	}
	for _, c := range r.Hits {
		if claim.Names(c.Body.ID) == nil && (claim.Whole || !claim.Hit || !r.Sweep.Pierce) {
			return c.Body.ID, true
		}
	}
	for _, struck := range claim.Struck {
		if r.Hit(struck.Target) == nil {
			return struck.Target, true
		}
	}
	for _, struck := range claim.Struck {
		c := r.Hit(struck.Target)
		if named := c.Body.Part(struck.Part); named != nil && !r.Sweep.MayName(c, named) {
			return struck.Target, true
		}
	}
	return record.ID{}, false
}

// MayName reports whether a game could give a part for a contact that hit.
// One that starts inside several parts may name any of them.
func (s *Sweep) MayName(c *Contact, part *world.Hitbox) bool {
	return c.Part == part.Part || s.IsOverlap() || s.StartsIn(part.Shape)
}

// touch is when a sweep may first touch a hitbox, and when it must have, allowing for error.
type touch struct {
	body      *world.Body
	part      string
	blocks    bool
	may, must float64 // must is +Inf for a graze
}

func (s *Sweep) touches(scene Scene, tolerance float64) []touch {
	var all []touch
	scene.each(s, tolerance, func(b *world.Body) float64 {
		end := math.Inf(1)
		s.near(b, &tolerance, func(h world.Hitbox) {
			slack := max(tolerance, float64(world.Rounding*math.Abs(h.Size())))
			may := s.Sweep(h.Shape, s.Radius+slack)
			if !may.Hit() {
				return
			}
			t := touch{b, h.Part, b.Blocks || h.Blocks, may.Entry, math.Inf(1)}
			if must := s.Sweep(h.Shape, s.Radius-slack); must.Hit() {
				t.must = must.Entry
			}
			all = append(all, t)
			if t.blocks || !s.Pierce {
				end = min(end, t.must)
			}
		})
		return end
	})
	return all
}

// Allows reports whether rounding, or an error of up to tolerance, could turn the test into a claim.
func (s Sweep) Allows(scene Scene, claim Claim, tolerance float64) bool {
	touches := s.touches(scene, tolerance)
	// firstAmong reports whether t can come before everything that would have ended the sweep or named another part.
	firstAmong := func(t touch) bool {
		return !slices.ContainsFunc(touches, func(other touch) bool {
			inTheWay := other.blocks || !s.Pierce || other.body == t.body
			return inTheWay && other.must < t.may
		})
	}
	canHit := func(struck record.Struck) bool {
		return slices.ContainsFunc(touches, func(t touch) bool {
			named := struck.Target.IsZero() || t.body.ID == struck.Target
			rightPart := t.part == struck.Part || t.body.Part(struck.Part) == nil || s.IsOverlap()
			return !t.blocks && named && rightPart && firstAmong(t)
		})
	}
	if claim.Hit && len(claim.Struck) == 0 {
		return canHit(record.Struck{})
	}
	for _, struck := range claim.Struck {
		if !canHit(struck) {
			return false
		}
	}
	if claim.Hit && (!s.Pierce || !claim.Whole) {
		return true
	}

	stop := math.Inf(1)
	for _, t := range touches {
		if t.blocks && !s.IsOverlap() {
			stop = min(stop, t.may)
		}
	}
	return !slices.ContainsFunc(touches, func(t touch) bool {
		return !t.blocks && t.must < stop && claim.Names(t.body.ID) == nil
	})
}
