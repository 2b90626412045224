package games

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/random"
)

// aimError is how far a bot's aim may be off, in px. It misses about as often as it hits.
const aimError = 32

const rocketShare = 0.35

// Bot plays either game from what its own client draws.
type Bot struct {
	Random      random.Source
	NextShot    time.Duration
	Detour      geom.Vec
	DetourUntil time.Duration
}

// Play returns the keys that the bot holds, and what it fires, if it does.
func (b *Bot) Play(game Game, c *netcode.Client) (held netcode.Controls, t netcode.Trigger) {
	if !c.Scene.Shown {
		return 0, t
	}
	origin, ahead := game.Gun(c)
	var ball, victim record.Opt[geom.Vec]
	var victimID uint16
	for _, p := range c.Scene.Drawn {
		switch pos := netcode.Position(p.Pose); {
		case p.Kind == Ball:
			ball = record.Some(pos)
		case p.ID != c.Welcome.Ship && (!victim.Set || pos.Dist(origin) < victim.Value.Dist(origin)):
			victim, victimID = record.Some(pos), p.ID
		}
	}

	if c.Now >= b.NextShot {
		b.NextShot = c.Now + b.Random.Duration(350*time.Millisecond, 1200*time.Millisecond)
		off := geom.Vec{X: b.Random.Between(-aimError, aimError), Y: b.Random.Between(-aimError, aimError)}
		at := victim.Or(ahead).Add(off)
		if victim.Set && len(game.Weapons()) > 1 {
			distance := origin.Dist(victim.Value)
			t.Weapon = b.choose(distance)
			w, _ := c.Weapon(t.Weapon)
			if w.Speed > 0 {
				at = at.Add(velocity(c, victimID).Scale(distance / w.Speed))
			}
			if w.Fused { // it trusts to the blast, and takes less care
				at = at.Add(off)
			}
		}
		t.Aim = record.Some(geom.Vec{X: math.Round(at.X), Y: math.Round(at.Y)}) // a pointer is on a pixel
	}
	if ball.Set {
		held = b.steer(c, origin, ahead.Sub(origin).Unit(), ball.Value)
	}
	return held, t
}

// choose picks a weapon for a victim at a distance.
func (b *Bot) choose(distance float64) uint8 {
	switch {
	case distance < weapons[Melee].Reach+2*shipRadius:
		return Melee
	case distance < weapons[Rocket].Reach && b.Random.Chance(rocketShare):
		return Rocket
	}
	return Gun
}

func velocity(c *netcode.Client, id uint16) geom.Vec {
	for i := range c.Scene.Tracks {
		if o := &c.Scene.Tracks[i].Latest; o.ID == id {
			return netcode.Position(o.Rates[0])
		}
	}
	return geom.Vec{}
}

// steer heads for the ball, now and then by a detour, and always when a wall is in the way.
func (b *Bot) steer(c *netcode.Client, from, facing, ball geom.Vec) (held netcode.Controls) {
	if c.Now >= b.DetourUntil {
		if next := from.Add(ball.Sub(from).Unit().Scale(2 * shipRadius)); solid(next.X, next.Y, shipRadius) || b.Random.Chance(0.005) {
			b.Detour = geom.Vec{X: b.Random.Between(0, fieldWidth), Y: b.Random.Between(0, fieldHeight)}
			b.DetourUntil = c.Now + b.Random.Duration(time.Second, 2*time.Second)
		}
	}
	goal := ball
	if c.Now < b.DetourUntil {
		goal = b.Detour
	}
	want := goal.Sub(from).Sub(netcode.Position(c.Own.Ship.Rates[0]).Scale(0.4)).Unit()
	if side := facing.Cross(want).Z; side > 0.15 || side >= 0 && facing.Dot(want) < 0 {
		held = netcode.Right
	} else if side < -0.15 || facing.Dot(want) < 0 {
		held = netcode.Left
	}
	if facing.Dot(want) > 0.6 {
		held |= netcode.Thrust
	}
	return held
}
