package explain

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
)

// Tolerances, as shares of the hitbox's size, since units may be pixels or metres.
const (
	rounding   = 1e-3 // what float32 or a few printed decimals can do
	noticeable = 0.05
)

// sameTick is how far two ticks may differ through rounding alone.
const sameTick = 0.01

// world is what one ray is tested against.
type world struct {
	entities, scenery []record.Entity
	shooter           record.ID
}

func (w world) find(id record.ID) *record.Entity {
	if e := record.Find(w.entities, id); e != nil {
		return e
	}
	return record.Find(w.scenery, id)
}

// hasHitboxes is false of a game that records only positions, where no ray test means anything.
func hasHitboxes(entities []record.Entity) bool {
	needed := false
	for i := range entities {
		if solid(&entities[i]) {
			return true
		}
		needed = needed || !entities[i].Ignored
	}
	return !needed
}

func solid(e *record.Entity) bool {
	_, ok := e.Shape()
	return ok
}

// result is what a ray meets in a world.
type result struct {
	first   Test // the first thing that it touches: a target or a blocker
	nearest Test // the target with the least margin, whether or not the ray gets there
}

// hit returns the target that was hit, if any.
func (f *result) hit() record.ID {
	if f.first.Entity == nil || f.first.Entity.Blocks {
		return record.ID{}
	}
	return f.first.Entity.ID
}

func (f *result) outcome() record.Outcome {
	if f.hit().IsZero() {
		return record.Miss
	}
	return record.Hit
}

// obstacle returns what the ray touched on its way to target, or nil.
func (f *result) obstacle(target *Test) *record.Entity {
	if e := f.first.Entity; e != nil && target.Known() && e.ID != target.Entity.ID && f.first.Entry <= target.Entry {
		return e
	}
	return nil
}

func (w world) shoot(ray geom.Ray) result {
	touched, nearest := probe.Contacts(ray, w.shooter, w.entities, w.scenery)
	f := result{nearest: Test{ray, nearest.Entity, nearest.Approach}}
	if len(touched) > 0 {
		f.first = Test{ray, touched[0].Entity, touched[0].Approach}
	}
	return f
}

func test(ray geom.Ray, e *record.Entity) Test {
	t := Test{Ray: ray, Entity: e, Approach: geom.Approach{Margin: math.NaN()}}
	if e != nil {
		if shape, solid := e.Shape(); solid {
			t.Approach = ray.Test(shape)
		}
	}
	return t
}

// testCopy is test on a copy of the entity, for a result that outlives its list.
func testCopy(ray geom.Ray, e *record.Entity) Test {
	if e != nil {
		e = new(*e)
	}
	return test(ray, e)
}

func size(e *record.Entity) float64 {
	shape, _ := e.Shape()
	return math.Abs(shape.Size())
}

func (t *Test) grazes() bool { return t.Known() && math.Abs(t.Margin) <= rounding*size(t.Entity) }

// Judgement is how a shot ends.
type Judgement struct {
	Outcome record.Outcome `json:"verdict"`
	Target  record.ID      `json:"target,omitzero"` // of a hit, if known
}

// Same reports whether two judgements agree on the outcome and, where both name one, on the target.
func (j Judgement) Same(k Judgement) bool {
	return j.Outcome == k.Outcome && (j.Target == k.Target || j.Target.IsZero() || k.Target.IsZero())
}

func (j Judgement) String() string {
	if j.Target.IsZero() {
		return string(j.Outcome)
	}
	return string(j.Outcome) + " on " + short(j.Target.String())
}

func (f *result) judgement() Judgement { return Judgement{f.outcome(), f.hit()} }

// Judgement returns the recorded verdict.
func (s *Shot) Judgement() Judgement { return Judgement{s.Verdict, s.struck} }
