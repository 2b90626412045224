package check

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/walls"
	"github.com/hindsight/hindsight/record/internal/world"
	"github.com/hindsight/hindsight/record/level"
)

// ruling is whether a verdict follows from a ray and some hitboxes.
type ruling int

const (
	unknown ruling = iota
	follows
	contradicts
)

// judge tests verdicts again. It is more lenient than diagnosis: a mistake of recording is never a matter of a graze.
type judge struct {
	session   record.Session
	tolerance float64
	meshes    []record.Custom // not yet in level and walls
	walls     walls.Rule
	level     level.Level
	scratch   world.World
}

// graze is the share of a hitbox's size by which a ray may be on the wrong side of it.
const graze = 0.03

func (j *judge) rule(t *trial, a *attempt, r *reading) ruling {
	ray := j.ray(t, a, r)
	if t.flies || a.rows == nil || !a.aimed || !ray.Valid() || ray.Range == 0 {
		return unknown
	}
	j.scratch.Load(r.rows(a.rows))
	switch t.outcome {
	case record.Hit:
		return j.ruleHit(t, ray)
	case record.Miss:
		return j.ruleMiss(t, a, ray, r)
	}
	return unknown
}

func (j *judge) ray(t *trial, a *attempt, r *reading) geom.Ray {
	return a.ray(r, cmp.Or(a.reach, t.reach, j.session.Range).Or(math.Inf(1)))
}

func (j *judge) slack(h *world.Hitbox) float64 { return j.tolerance + float64(graze*h.Size()) }

func (j *judge) ruleHit(t *trial, ray geom.Ray) ruling {
	target := j.scratch.Find(t.target)
	if target == nil || target.Count() == 0 {
		return unknown
	}
	anyPart := target.Part(t.part) == nil
	for i := range target.Count() {
		h := target.Hitbox(i)
		named := t.part == h.Part || anyPart
		if named && ray.Sweep(h.Shape, t.radius).Margin <= j.slack(&h) {
			return follows
		}
	}
	return contradicts
}

// ruleMiss looks for a target that the ray goes well into, with nothing before it.
func (j *judge) ruleMiss(t *trial, a *attempt, ray geom.Ray, r *reading) ruling {
	nearest, stop := math.Inf(1), a.wall.Or(math.Inf(1))
	for i := range j.scratch.Bodies {
		b := &j.scratch.Bodies[i]
		// Engines differ on a ray that starts inside and on a bounce that meets the shooter, and without its shot the shooter is not known.
		if b.ID == t.shooter || b.Ignored || b.Predicted || startsAt(b, ray.Origin) {
			continue
		}
		if bounds, ok := b.Shape(); ok && len(b.Parts) > 0 && !ray.Sweep(bounds, t.radius).Hit() {
			continue
		}
		for n := range b.Count() {
			h := b.Hitbox(n)
			switch approach := ray.Sweep(h.Shape, t.radius); {
			case b.Blocks || h.Blocks:
				if approach.Margin <= j.slack(&h) {
					stop = min(stop, approach.Entry)
				}
			case approach.Margin < -j.slack(&h):
				nearest = min(nearest, approach.Entry+j.slack(&h))
			}
		}
	}
	ray.Range = nearest
	if nearest >= stop || j.covered(ray, t.radius, r) {
		return follows
	}
	return contradicts
}

// startsAt reports whether a point is in a body, or as near to it as an eye or a muzzle.
func startsAt(b *world.Body, origin geom.Vec) bool {
	near := b.Size() / 2
	for i := range b.Count() {
		if b.Hitbox(i).Distance(origin) <= near {
			return true
		}
	}
	return false
}

// covered reports whether scenery or the level is in the way of a ray.
func (j *judge) covered(ray geom.Ray, radius float64, r *reading) bool {
	for _, row := range j.session.Scenery {
		if r.row != nil {
			r.row(&row)
		}
		if shape, ok := row.Shape(); ok && !row.Ignored && ray.Sweep(shape, radius).Margin <= j.tolerance {
			return true
		}
	}
	for ; len(j.meshes) > 0 && j.walls.MeshStopsShots(); j.meshes = j.meshes[1:] {
		if mesh, _ := j.meshes[0].Mesh(); mesh != nil {
			j.level.Add(mesh)
			j.walls.AddMesh(mesh)
		}
	}
	return j.walls.MeshStopsShots() && j.level.Cast(ray).Set
}
