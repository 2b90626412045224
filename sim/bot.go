package sim

import (
	"time"

	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/random"
)

// Bot plays in the player's place. It is outside the game: what it does is recorded as input.
type Bot struct{ bot games.Bot }

// NewBot returns a bot whose play is decided by a seed.
func NewBot(seed uint64) *Bot { return &Bot{games.Bot{Random: random.New(seed, streamPlayer)}} }

// Play returns the bot's input for the next frame of a game.
func (b *Bot) Play(g *Game, dt time.Duration) Input {
	if len(g.state.Seats) == 0 {
		return Input{DT: dt}
	}
	held, t := b.bot.Play(g.rules, g.state.Seats[0].Client)
	in := Input{DT: dt, Aim: t.Aim, Thrust: held&netcode.Thrust != 0}
	if t.Weapon != games.Gun {
		in.Weapon = g.rules.Weapons()[t.Weapon].Name
	}
	if held&netcode.Left != 0 {
		in.Turn = -1
	} else if held&netcode.Right != 0 {
		in.Turn = 1
	}
	return in
}
