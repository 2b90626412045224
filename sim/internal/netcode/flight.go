package netcode

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// burstSeconds is how long a burst is shown.
const burstSeconds = 0.25

// Rocket is the flight that the shooter's client and the server both run. It takes a step a tick,
// and each step meets the targets one tick later than the one before. So if both sides
// start from the tick that was on screen, they agree, however late the server starts.
type Rocket struct {
	Number         uint32
	Weapon         uint8
	Origin, Stride geom.Vec
	Tick           float64 // at which the targets stood at the launch
	Steps, Fuse    uint16  // taken so far, and after which it bursts
	Burst          bool
	End            geom.Vec
}

func launch(number uint32, t Trigger, w *Weapon, tick float64, rate uint16) Rocket {
	way, stride := t.Aim.Value.Sub(t.Origin), w.Speed/float64(rate)
	reach := w.Reach
	if w.Fused {
		reach = min(reach, way.Len())
	}
	return Rocket{Number: number, Weapon: t.Weapon, Origin: t.Origin, Stride: way.Unit().Scale(stride), Tick: tick, Fuse: uint16(math.Ceil(reach / stride))}
}

func (r *Rocket) at(steps float64) geom.Vec { return r.Origin.Add(r.Stride.Scale(steps)) }

// nextTick returns where the targets stand for the next step.
func (r *Rocket) nextTick() float64 { return r.Tick + float64(r.Steps+1) }

// air is what a step of a rocket may meet.
type air struct {
	targets, scenery []record.Entity
	unswept          bool // only the end of the step is tested against the targets
}

// step flies on for a tick, and returns the index of the target that it struck, or -1.
// It bursts on a target, on a wall, or when its fuse runs out.
func (r *Rocket) step(w *Weapon, a air) (struck int) {
	from := r.at(float64(r.Steps))
	r.Steps++
	r.End = r.at(float64(r.Steps))
	ray := geom.Aim(from, r.End, from.Dist(r.End))

	struck, along := firstTouch(ray, w.Radius, a.targets)
	if a.unswept {
		struck, along = firstTouch(geom.Ray{Origin: r.End, Dir: ray.Dir}, w.Radius, a.targets)
		along += ray.Range
	}
	if _, wall := firstTouch(ray, w.Radius, a.scenery); wall < along {
		struck, along = -1, wall
	}
	if along <= ray.Range {
		r.End, r.Burst = ray.At(along), true
	}
	r.Burst = r.Burst || r.Steps >= r.Fuse
	return struck
}

// reaches reports whether a burst of a radius gets to an entity, which scenery may shelter.
func (r *Rocket) reaches(e *record.Entity, radius float64, scenery []record.Entity) bool {
	if shape, _ := e.Shape(); e.Ignored || shape.Distance(r.End) > radius {
		return false
	}
	shelter, _ := firstTouch(geom.Aim(r.End, e.Pos, r.End.Dist(e.Pos)), 0, scenery)
	return shelter < 0
}

// hurt lists the targets that the burst hurts, the one struck first.
func (r *Rocket) hurt(struck int, blast float64, a air) (hits []record.Struck) {
	if struck >= 0 && !a.targets[struck].Ignored {
		hits = append(hits, record.Struck{Target: a.targets[struck].ID})
	}
	for i := range a.targets {
		if i != struck && r.reaches(&a.targets[i], blast, a.scenery) {
			hits = append(hits, record.Struck{Target: a.targets[i].ID})
		}
	}
	return hits
}

// path returns the launch, the last whole step and the end, which is all that a straight flight needs.
func (r *Rocket) path() []record.Waypoint {
	path, whole := []record.Waypoint{{Tick: r.Tick, Pos: r.Origin}}, float64(r.Steps-1)
	if whole > 0 {
		path = append(path, record.Waypoint{Tick: r.Tick + whole, Pos: r.at(whole)})
	}
	return append(path, record.Waypoint{Tick: r.Tick + float64(r.Steps), Pos: r.End})
}

func outcome(hits []record.Struck) (record.Outcome, record.ID) {
	if len(hits) == 0 {
		return record.Miss, record.ID{}
	}
	return record.Hit, hits[0].Target
}
