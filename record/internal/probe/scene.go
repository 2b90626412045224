package probe

import (
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/bvh"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Scenery is the bodies that never move.
type Scenery struct {
	world.World
	targets  []*world.Body
	blockers []*world.Body // in the tree, since a level may have thousands
	tree     *bvh.Tree
	byID     map[record.ID]*world.Body
}

// NewScenery indexes a world, which must not change afterwards.
func NewScenery(w *world.World) *Scenery {
	s := &Scenery{World: *w, byID: map[record.ID]*world.Body{}}
	var boxes []bvh.Box
	for i := range slices.Backward(s.Bodies) {
		s.byID[s.Bodies[i].ID] = &s.Bodies[i]
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		reach := 0.0
		for n := range b.Count() {
			h := b.Hitbox(n)
			reach = max(reach, h.Center.Dist(b.Pos)+float64(extent(h.Radius, &h.Capsule, &h.Box)*(1+world.Rounding)))
		}
		switch {
		case b.Ignored || !geom.Finite(reach):
		case b.Blocks:
			corner := geom.Vec{X: reach, Y: reach, Z: reach}
			s.blockers = append(s.blockers, b)
			boxes = append(boxes, bvh.Around(b.Pos.Sub(corner), b.Pos.Add(corner)))
		default:
			s.targets = append(s.targets, b)
		}
	}
	s.tree = bvh.New(boxes)
	return s
}

// Find returns the body with an ID, or nil.
func (s *Scenery) Find(id record.ID) *world.Body { return s.byID[id] }

// Scene is what one sweep is tested against.
type Scene struct {
	World   *world.World // nil if it is not known
	Scenery *Scenery
	Spared  []record.ID // the shooter, or all who might be
}

// Find returns the body with an ID, or nil.
func (s Scene) Find(id record.ID) *world.Body {
	if s.World == nil {
		return nil
	}
	if b := s.World.Find(id); b != nil {
		return b
	}
	return s.Scenery.Find(id)
}

// each visits every target, and every blocker that may be within a margin of a sweep. visit returns how far
// along the body is sure to end the sweep, or +Inf. Scenery that lies beyond such an end is passed over.
func (s Scene) each(sweep *Sweep, within float64, visit func(*world.Body) (end float64)) {
	if !sweep.Valid() {
		return
	}
	open := sweep.Ray
	take := func(b *world.Body) {
		if b.Ignored || slices.Contains(s.Spared, b.ID) {
			return
		}
		if end := visit(b); end < open.Range {
			open.Range = max(0, end)
		}
	}
	for i := range s.World.Bodies {
		take(&s.World.Bodies[i])
	}
	for _, b := range s.Scenery.targets {
		take(b)
	}
	s.Scenery.tree.Along(&open, sweep.Radius+within, func(i int) { take(s.Scenery.blockers[i]) })
}

// Cover returns a blocker that a ray meets, or nil.
func (s Scene) Cover(ray geom.Ray) *world.Body {
	return Sweep{Ray: ray, Pierce: true}.Against(s).Stop.Body
}
