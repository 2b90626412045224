// Package games holds the rules of the range and the arena, and the bots that play them.
package games

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Game is a game's rules with what a player needs to know.
type Game interface {
	netcode.Rules
	// Field returns the far corner of the field, which starts at zero.
	Field() geom.Vec
	// Gun returns where a client's shot starts, and where it goes when it is not aimed.
	Gun(c *netcode.Client) (origin, ahead geom.Vec)
}

const (
	reach        = 900
	targetRadius = 20
	targetSpeed  = 260
	leftTurn     = 60
	rightTurn    = 740
)

var rangeWeapons = []netcode.Weapon{{Reach: reach}}

// Range is a fixed shooter and a target that only the server moves.
type Range struct{}

// Start places the target.
func (Range) Start(w *netcode.World) {
	target := wire.Object{Placed: wire.Placed{ID: 1, Pose: wire.Pose{X: 120, Y: 150}}}
	target.Rates[0].X = targetSpeed
	w.Objects = []wire.Object{target}
}

// Step moves the target, and turns it at the ends.
func (Range) Step(w *netcode.World) {
	pose, speed := &w.Objects[0].Pose, &w.Objects[0].Rates[0].X
	switch pose.X += float64(*speed * (1 / float64(w.TickRate))); {
	case pose.X > rightTurn:
		pose.X, *speed = rightTurn, -targetSpeed
	case pose.X < leftTurn:
		pose.X, *speed = leftTurn, targetSpeed
	}
}

// Entity describes the target.
func (Range) Entity(p wire.Placed) record.Entity {
	return record.Entity{ID: record.Int(p.ID), Kind: "target", Pos: netcode.Position(p.Pose), Radius: targetRadius}
}

// Scenery returns nothing.
func (Range) Scenery() []record.Entity { return nil }

// Weapons returns the gun.
func (Range) Weapons() []netcode.Weapon { return rangeWeapons }

// Field returns the far corner.
func (Range) Field() geom.Vec { return geom.Vec{X: 800, Y: 450} }

// Gun is fixed, and aims by itself at the drawn target.
func (Range) Gun(c *netcode.Client) (origin, ahead geom.Vec) {
	if drawn := c.Scene.Drawn; len(drawn) > 0 {
		ahead = netcode.Position(drawn[0].Pose)
	}
	return geom.Vec{X: 400, Y: 420}, ahead
}
