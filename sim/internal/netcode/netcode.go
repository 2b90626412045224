// Package netcode is the server, the client and the shot judge that both games
// share. It knows no game types and has no clock, socket or goroutine: time and
// datagrams go in, datagrams and events come out. Exported fields are state,
// and are saved in checkpoints.
package netcode

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/random"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Timeout is how long either side waits for a silent other.
const Timeout = 5 * time.Second

// Controls is the set of keys held.
type Controls = uint8

// The keys.
const (
	Left Controls = 1 << iota
	Right
	Thrust
)

// World is what the server simulates.
type World struct {
	Tick     int64
	TickRate int64
	Objects  []wire.Object
	Match    wire.Match
	Lives    uint32 // handed out so far
	Random   random.Source
}

// Find returns the object with an ID, or nil.
func (w *World) Find(id uint16) *wire.Object {
	for i := range w.Objects {
		if w.Objects[i].ID == id {
			return &w.Objects[i]
		}
	}
	return nil
}

// Rules is a game.
type Rules interface {
	// Start fills an empty world.
	Start(w *World)
	// Step advances everything that no player steers.
	Step(w *World)
	// Entity describes an object, hitbox included.
	Entity(p wire.Placed) record.Entity
	Scenery() []record.Entity
	// Weapons lists what can be fired, the gun first.
	Weapons() []Weapon
}

// ShipRules is a game whose players connect, and each steer a ship. In any
// other game there is one player, connected from the start, who only shoots.
type ShipRules interface {
	Rules
	// Spawn gives a ship a new place and life: when it is made, and when it is hit.
	Spawn(w *World, ship *wire.Object)
	// Move advances a ship by one tick, on the server and in its client's prediction.
	Move(ship *wire.Object, c Controls, dt float64)
	// State describes what a ship's next Move depends on, besides its controls, place and velocity.
	State(ship *wire.Object) record.Extra
	// Live reports whether guns work.
	Live(m wire.Match) bool
	// Seats is how many ships there may be. They have the IDs from 1 up.
	Seats() int
}

// Env is an endpoint's connection to the outside.
type Env struct {
	Rules   Rules
	Version wire.Version
	// Emit takes an event, and keeps none of its memory.
	Emit func(record.Event)
}

// Drops counts the datagrams dropped, by fault.
type Drops [wire.Faults]uint32

func (e *Env) ships() (ShipRules, bool) {
	rules, ok := e.Rules.(ShipRules)
	return rules, ok
}

// entity describes an update, which unlike a pose has a velocity.
func (e *Env) entity(o *wire.Object) record.Entity {
	entity := e.Rules.Entity(o.Placed)
	entity.Vel = Position(o.Rates[0])
	return entity
}

// Position returns a pose's X and Y.
func Position(p wire.Pose) geom.Vec { return geom.Vec{X: p.X, Y: p.Y} }

// ValidTiming reports whether both sides can work with a timing.
func ValidTiming(t wire.Timing) bool {
	return t.TickRate >= 10 && t.TickRate <= 240 && t.SnapshotRate >= 5 && t.SnapshotRate <= t.TickRate &&
		t.InterpTicks <= t.TickRate && t.MaxRewindTicks <= 2*t.TickRate
}

func toTicks(d time.Duration, rate uint16) float64 { return float64(d) * float64(rate) / 1e9 }

// blend returns the pose at a tick from ta up to tb. Across a change of life the earlier one holds.
func blend(a, b wire.Placed, ta, tb, tick float64) wire.Placed {
	if a.Life == b.Life && tb > ta {
		a.Pose = a.Pose.Plus(b.Pose.Minus(a.Pose), (tick-ta)/(tb-ta))
	}
	return a
}
