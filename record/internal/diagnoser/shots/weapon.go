package shots

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

// weapon is the shape of a weapon's attack. Only a shot gives that. For a verdict
// without its shot it comes from the weapon's other shots or, if there are none, is a plain ray.
type weapon struct {
	reach, radius float64
	pierce        bool
	fromShot      bool

	// What the verdicts so far prove of a weapon that has no shots in the recording.
	reaches, thinnerThan float64
}

// maxWeapons bounds the memory for a game that gives every shot a weapon of its own.
const maxWeapons = 1 << 10

// weaponOf returns what is known of a weapon, having learnt from a shot of it unless that is nil.
func (r *run) weaponOf(name string, fired *match.Firing) *weapon {
	usualReach := r.match.Range.Or(math.Inf(1))
	known := r.weapons[name]
	if known == nil {
		known = &weapon{reach: usualReach, thinnerThan: math.Inf(1)}
		if name != "" && len(r.weapons) < maxWeapons {
			r.weapons[name] = known
		}
	}
	if fired != nil && fired.Details.Leg.Value > 0 { // it has only what is left of the reach
		known = new(*known)
	}
	if fired != nil {
		known.reach = fired.Range.Or(usualReach)
		known.radius, known.pierce, known.fromShot = fired.Details.Radius, fired.Details.Pierce, true
	}
	return known
}

// checkVerdict says whether the verdict follows from the server's own ray and poses.
// It is absent where a weapon of another reach or thickness would account for the verdict.
func (d *ray) checkVerdict() record.Opt[bool] {
	s, w := &d.server, d.weapon
	follows := s.sweep.Allows(s.scene, d.claim, d.setup.Tolerance.Value)
	switch {
	case d.fired != nil:
	case !s.sweep.Valid():
		return record.Opt[bool]{}
	case d.Weapon == "" || w.fromShot:
	case follows:
		w.learn(s)
	case d.claim.Hit && w.mayBeThick(d), !d.claim.Hit && w.mayFallShort(s):
		return record.Opt[bool]{}
	}
	return record.Some(follows)
}

func (w *weapon) learn(s *side) {
	for _, hit := range s.result.Hits {
		w.reaches = max(w.reaches, hit.Entry)
	}
	if near := s.result.Nearest; near.Least > 0 && near.Along <= w.reaches && s.result.Stop.Body == nil {
		w.thinnerThan = min(w.thinnerThan, near.Least)
	}
}

func (w *weapon) mayBeThick(d *ray) bool {
	needed := d.server.result.Nearest.Least
	if len(d.claim.Struck) > 0 {
		needed = d.server.sweep.Body(d.server.scene.Find(d.claim.Struck[0].Target)).Least
	}
	return needed < w.thinnerThan
}

func (w *weapon) mayFallShort(s *side) bool {
	return len(s.result.Hits) > 0 && s.result.Hits[0].Entry > w.reaches
}
