package games

import (
	"time"

	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// The arena's weapons.
const (
	Gun uint8 = iota
	Rocket
	Melee
)

const gunCooldown = 300 * time.Millisecond

var (
	weapons = []netcode.Weapon{
		Gun:    {Name: "gun", Cooldown: gunCooldown, Reach: reach},
		Rocket: {Name: "rocket", Cooldown: 600 * time.Millisecond, Reach: 600, Radius: 4, Speed: 480, Blast: 36, Push: 160, Fused: true},
		Melee:  {Name: "melee", Cooldown: gunCooldown, Reach: 48, Radius: 12},
	}
	firstWeapons = []netcode.Weapon{{Cooldown: gunCooldown, Reach: reach}}
)

// Weapons returns what a ship can fire, which the caller must not change.
func (a Arena) Weapons() []netcode.Weapon {
	if a.Version == wire.First {
		return firstWeapons
	}
	return weapons
}
