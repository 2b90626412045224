package netcode

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// steer applies a client's inputs that are due, each once and in order. An input has the number of the
// tick that it is meant for. If it is late the ship waits, since a guess would have to be corrected.
func (s *Server) steer(rules ShipRules, c *Conn) {
	ship, first := s.World.Find(c.Ship), c.ControlsTick-int64(len(c.Controls))+1
	for i, held := range c.Controls {
		input := first + int64(i)
		if input <= c.Applied || input > s.World.Tick {
			continue
		}
		c.Applied = input
		for range s.Policy.Bug.repeats(input) {
			outside := ""
			if c.Push != (geom.Vec{}) {
				ship.Rates[0] = ship.Rates[0].Plus(wire.Pose{X: c.Push.X, Y: c.Push.Y}, 1)
				c.Push, outside = geom.Vec{}, "knockback"
			}
			m := move(rules, ship, s.Policy.Bug.controls(held), s.World.TickRate)
			m.T, m.Client, m.Side, m.Input = s.now, record.Int(c.Client), "server", input
			m.Tick, m.Outside = record.Some(float64(s.World.Tick)), outside
			s.env.Emit(m.Event())
		}
	}
}

// controlsAt returns what a client asked for at a tick, or the nearest thing to it. The first version steers by it.
func (c *Conn) controlsAt(tick, patience int64) Controls {
	if len(c.Controls) == 0 || tick > c.ControlsTick+patience {
		return 0
	}
	last := int64(len(c.Controls) - 1)
	return c.Controls[max(0, min(last, last-(c.ControlsTick-tick)))]
}

// move advances a ship by one input, on either side, and describes that.
func move(rules ShipRules, ship *wire.Object, held Controls, rate int64) record.Move {
	state := rules.State(ship)
	rules.Move(ship, held, 1/float64(rate))
	return record.Move{
		Pos: recorded(ship.Pose), Life: record.Some(int64(ship.Life)), Controls: controlsText[held%Controls(len(controlsText))], State: state,
	}
}

// recorded returns a position as moves and corrections give it. Further digits would only make the recording larger.
func recorded(p wire.Pose) geom.Vec {
	const steps = 1000
	return geom.Vec{X: math.Round(p.X*steps) / steps, Y: math.Round(p.Y*steps) / steps}
}

var controlsText = func() (texts [2 * Thrust]record.Extra) {
	for held := range Controls(len(texts)) {
		turn := map[Controls]int{Left: -1, Right: 1}[held&^Thrust]
		texts[held] = record.Extra(fmt.Sprintf(`{"turn":%d,"thrust":%t}`, turn, held&Thrust != 0))
	}
	return texts
}()
