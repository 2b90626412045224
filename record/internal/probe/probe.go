// Package probe tests an attack against a scene, and gives its contacts in order.
// Diagnosis swaps one input of that test at a time, whatever the weapon.
package probe

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Sweep is a sphere that moves along a ray. With no radius it is a bullet, and with no range
// an overlap or a blast. A flight is a row of them. The ray ends at the wall, if there is one.
type Sweep struct {
	geom.Ray
	Radius float64
	Pierce bool // it goes through targets
}

// Overlap returns the sweep that stays at one point.
func Overlap(at geom.Vec, radius float64) Sweep {
	return Sweep{Ray: geom.Ray{Origin: at, Dir: geom.Vec{X: 1}}, Radius: radius, Pierce: true}
}

// IsOverlap reports whether it touches everyone at once, so that nothing is in the way and no part is first.
func (s *Sweep) IsOverlap() bool { return s.Range == 0 && s.Radius > 0 }

// mayCome reports whether the sweep can come within a distance of a point. It is far cheaper than a test.
func (s *Sweep) mayCome(p *geom.Vec, within float64) bool {
	to := p.Sub(s.Origin)
	along := to.Dot(s.Dir)
	if along < 0 {
		along = 0
	} else if along > s.Range {
		along = s.Range
	}
	off := to.Sub(s.Dir.Scale(along))
	limit := s.Radius + within
	return off.Dot(off) <= limit*limit
}

// extent is at least the distance from a shape's centre to any of its points.
func extent(radius float64, capsule, box *geom.Vec) float64 {
	return math.Abs(radius) + math.Abs(capsule.X) + math.Abs(capsule.Y) + math.Abs(capsule.Z) + math.Abs(box.X) + math.Abs(box.Y) + math.Abs(box.Z)
}

// near calls visit with each hitbox of a body that may be within a margin of the sweep, or within rounding of that.
// visit may lower the margin.
func (s *Sweep) near(b *world.Body, margin *float64, visit func(world.Hitbox)) {
	const loose = 1 + world.Rounding
	for i := range b.Parts {
		if h := &b.Parts[i]; s.mayCome(&h.Center, float64(loose*extent(h.Radius, &h.Capsule, &h.Box))+*margin) {
			visit(*h)
		}
	}
	if len(b.Parts) == 0 && s.mayCome(&b.Pos, float64(loose*extent(b.Radius, &b.Capsule, &b.Box))+*margin) && b.Count() > 0 {
		visit(b.Hitbox(0))
	}
}

// Contact is how near a sweep comes to a body. Part and Approach are those
// of the hitbox that it touches first or, if it touches none, passes nearest.
type Contact struct {
	Body *world.Body // nil for none
	Part string
	geom.Approach
	// Least is the least margin of any of the hitboxes, which does not jump when another part comes first.
	Least  float64
	Blocks bool
}

// Known reports whether there is a margin.
func (c *Contact) Known() bool { return geom.Finite(c.Margin) }

// NoContact has no body and no margin.
func NoContact() Contact {
	return Contact{Approach: geom.Approach{Margin: math.NaN()}, Least: math.NaN()}
}

// take counts in one hitbox.
func (c *Contact) take(s *Sweep, h *world.Hitbox) {
	a := s.Sweep(h.Shape, s.Radius)
	if !geom.Finite(a.Margin) {
		return
	}
	before := c.Approach
	if !c.Known() || a.Margin < c.Least {
		c.Least = a.Margin
	}
	first := a.Margin < before.Margin
	if a.Hit() && before.Hit() && a.Entry != before.Entry {
		first = a.Entry < before.Entry
	}
	if first || !c.Known() {
		c.Approach, c.Part, c.Blocks = a, h.Part, h.Blocks
	}
}

// Body measures the sweep against a body, which may be nil.
func (s *Sweep) Body(b *world.Body) Contact {
	c := NoContact()
	if b != nil {
		s.measure(&c, b, math.Inf(1))
	}
	return c
}

// measure fills in a contact that has none. It passes over the hitboxes that are sure to be further than within.
func (s *Sweep) measure(c *Contact, b *world.Body, within float64) {
	s.near(b, &within, func(h world.Hitbox) {
		c.take(s, &h)
		if c.Least < within {
			within = max(0, c.Least)
		}
	})
	c.Body = b
	c.Blocks = c.Blocks || b.Blocks
}

// Pose measures the sweep against a pose.
func (s *Sweep) Pose(p world.Pose) Contact {
	c, within := NoContact(), math.Inf(1)
	for i := range p.Hitboxes {
		h := &p.Hitboxes[i]
		if s.mayCome(&h.Center, extent(h.Radius, &h.Capsule, &h.Box)+within) {
			c.take(s, h)
		}
		if c.Least < within {
			within = max(0, c.Least)
		}
	}
	return c
}

// StartsIn reports whether the sweep touches a shape before it has moved.
func (s *Sweep) StartsIn(shape geom.Shape) bool { return shape.Distance(s.Origin) <= s.Radius }

// MeetsCylinderAround reports whether the sweep meets the smallest cylinder that holds a capsule. It is false for any other shape.
func (s *Sweep) MeetsCylinderAround(capsule geom.Shape) bool {
	half := capsule.Capsule.Len()
	if half == 0 || capsule.Box != (geom.Vec{}) {
		return false
	}
	axis, from, radius := capsule.Capsule.Unit(), s.Origin.Sub(capsule.Center), capsule.Radius+s.Radius
	// First find the stretch of the ray that is between the two flat ends.
	height, climb := from.Dot(axis), s.Dir.Dot(axis)
	near, far := (-half-radius-height)/climb, (half+radius-height)/climb
	near, far = max(0, min(near, far)), min(s.Range, max(near, far))
	if !(near <= far) {
		return false
	}
	// Then see how close that stretch comes to the axis.
	aside, heading := from.Sub(axis.Scale(height)), s.Dir.Sub(axis.Scale(climb))
	closest := near
	if heading.Len() > 0 {
		closest = max(near, min(far, -aside.Dot(heading)/heading.Dot(heading)))
	}
	return aside.Add(heading.Scale(closest)).Len() <= radius
}

// Result is what a sweep meets in a scene.
type Result struct {
	Sweep Sweep
	Hits  []Contact // the targets, in order; one at most unless it pierces
	// Stop is what ended it: a blocker, or the target of one that does not pierce.
	Stop Contact
	// Nearest is the target with the least margin, whether or not the sweep gets there.
	Nearest Contact
}

// Against tests the sweep.
func (s Sweep) Against(scene Scene) Result {
	r := Result{Sweep: s, Stop: NoContact(), Nearest: NoContact()}
	var touched []Contact
	scene.each(&s, 0, func(b *world.Body) float64 {
		within := 0.0
		if !b.Blocks {
			within = math.Inf(1)
			if r.Nearest.Known() {
				within = max(0, r.Nearest.Least)
			}
		}
		c := NoContact()
		s.measure(&c, b, within)
		if c.Hit() {
			touched = append(touched, c)
		}
		if c.Known() && !b.Blocks && (!r.Nearest.Known() || c.Least < r.Nearest.Least) {
			r.Nearest = c
		}
		if c.Hit() && (c.Blocks || !s.Pierce) {
			return c.Entry
		}
		return math.Inf(1)
	})
	slices.SortStableFunc(touched, func(a, b Contact) int { return cmp.Compare(a.Entry, b.Entry) })
	for _, c := range touched {
		if !c.Blocks {
			r.Hits = append(r.Hits, c)
		}
		if !s.IsOverlap() && (c.Blocks || !s.Pierce) {
			r.Stop = c
			break
		}
	}
	return r
}

// Hit returns the contact with a target that was hit, or nil.
func (r *Result) Hit(id record.ID) *Contact {
	for i := range r.Hits {
		if r.Hits[i].Body.ID == id {
			return &r.Hits[i]
		}
	}
	return nil
}

// Struck returns who was hit, and where.
func (r *Result) Struck() []record.Struck {
	var all []record.Struck
	for _, c := range r.Hits {
		struck := record.Struck{Target: c.Body.ID}
		if !r.Sweep.IsOverlap() {
			struck.Part = c.Part
		}
		all = append(all, struck)
	}
	return all
}

// Obstacle returns what stopped the sweep on its way to a target, or nil.
func (r *Result) Obstacle(target *Contact) *world.Body {
	stop := r.Stop.Body
	if stop == nil || target.Body == nil || !target.Known() || stop.ID == target.Body.ID || r.Stop.Entry > target.Entry {
		return nil
	}
	return stop
}
