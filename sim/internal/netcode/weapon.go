package netcode

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Weapon is a ray, a swept sphere or, with a Speed, a rocket.
type Weapon struct {
	Name     string        // empty in a game that has only one
	Cooldown time.Duration // before any weapon can be fired again
	Reach    float64
	Radius   float64

	Speed float64 // a second
	Blast float64 // the radius in which a burst hurts; it pushes within twice that
	Push  float64 // the speed that a push adds
	Fused bool    // it bursts at the point aimed at, if it meets nothing before
}

// Trigger is what a player fires in a frame: nothing, unless Aim is set.
type Trigger struct {
	Weapon uint8
	Origin geom.Vec
	Aim    record.Opt[geom.Vec]
}

func (w *Weapon) flies() bool { return w.Speed > 0 }

// weapon returns the one with a number, if the game has it.
func (e *Env) weapon(number uint8, bug Bug) (Weapon, bool) {
	all := e.Rules.Weapons()
	if int(number) >= len(all) {
		return Weapon{}, false
	}
	w := all[number]
	if bug == Tunnelled {
		w.Speed *= tunnellingSpeed
		w.Fused = false // or the blast would make up for it
	}
	return w, true
}

// Weapon returns the one with a number, as this client has it.
func (c *Client) Weapon(number uint8) (Weapon, bool) { return c.env.weapon(number, c.bug()) }

// describe adds the weapon to a shot.
func (w *Weapon) describe(shot record.Shot) record.Shot {
	if w.Radius > 0 {
		shot.Range = record.Some(w.Reach)
	}
	return shot.With(record.ShotDetails{Weapon: w.Name, Radius: w.Radius, Projectile: w.flies()})
}

// firstTouch returns the index of the first entity that a sphere swept along a ray touches, and how
// far it has gone by then. If it touches none, they are -1 and infinity.
func firstTouch(ray geom.Ray, radius float64, entities []record.Entity) (index int, along float64) {
	index, along = -1, math.Inf(1)
	for i := range entities {
		shape, _ := entities[i].Shape()
		if a := ray.Sweep(shape, radius); !entities[i].Ignored && a.Hit() && a.Entry < along {
			index, along = i, a.Entry
		}
	}
	return index, along
}

// firstHit returns the index of the nearest target on a ray, unless a blocker or the scenery is nearer.
func (e *Env) firstHit(ray geom.Ray, radius float64, entities []record.Entity) (index int, ok bool) {
	index, along := firstTouch(ray, radius, entities)
	_, wall := firstTouch(ray, radius, e.Rules.Scenery())
	return index, index >= 0 && !entities[index].Blocks && along <= wall
}
