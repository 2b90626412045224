package netcode

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// leadTicks is how long before their tick controls should reach the server, as slack for jitter.
const leadTicks = 2

// Prediction is the player's own ship, run ahead of the server by the delay.
type Prediction struct {
	Known     bool
	Ship      wire.Object // at Tick
	Tick      int64
	Controls  []Controls // the last is Tick's
	Error     wire.Pose  // what is left of corrections, added when drawing
	Forgotten int64      `since:"2"` // the last tick before a freeze, up to which Controls is gone
}

// predict steps the ship up to the tick that is due, and reports whether that took any step.
func (c *Client) predict(rules ShipRules, held Controls) bool {
	p, rate := &c.Own, int64(c.Welcome.Timing.TickRate)
	target := int64(math.Ceil(max(0, min(c.ownTick(), math.MaxUint32))))
	if target-p.Tick > rate || p.Tick-target > rate { // the first frame, or a freeze
		p.Forgotten = min(p.Tick, target-1)
		p.Tick, p.Controls = target-1, nil
	}
	stepped := p.Tick < target
	for p.Tick < target {
		p.Tick++
		p.Controls = append(p.Controls, held)
		if p.Known {
			m := move(rules, &p.Ship, held, rate)
			m.T, m.Client, m.Side, m.Input = c.Now, c.ID(), "client", p.Tick
			c.emitPrediction(m.Event())
		}
	}
	p.Controls = slices.Delete(p.Controls, 0, max(0, len(p.Controls)-2*int(rate)))
	return stepped
}

// reconcile starts again from the server's word, and replays the controls since.
func (c *Client) reconcile(rules ShipRules, ship wire.Object, m *wire.Snapshot) {
	p, applied, resent := &c.Own, int64(m.Applied), 0
	if c.env.Version == wire.First { // it acknowledges no input
		applied, resent = int64(m.Tick), wire.First.MaxControls()
	} else if p.Known && applied < p.Forgotten {
		return
	}
	since := int(max(0, min(p.Tick-applied, int64(len(p.Controls)))))
	p.Controls = slices.Delete(p.Controls, 0, max(0, len(p.Controls)-max(since, resent)))
	ship.Pose = c.bug().replayFrom(ship.Pose)
	for _, held := range p.Controls[len(p.Controls)-since:] {
		rules.Move(&ship, held, 1/float64(c.Welcome.Timing.TickRate))
	}

	before := p.Ship
	if from, to := recorded(before.Pose), recorded(ship.Pose); p.Known && from != to {
		c.emitPrediction(record.Correction{T: c.Now, Client: c.ID(), Input: applied, From: from, To: to}.Event())
	}
	if p.Known && before.Life == ship.Life {
		p.Error = p.Error.Plus(before.Pose.Minus(ship.Pose), 1)
	} else {
		p.Error = wire.Pose{}
	}
	p.Ship, p.Known = ship, true
}

func (c *Client) emitPrediction(e record.Custom) {
	if c.env.Version > wire.First {
		c.env.Emit(e)
	}
}

// shown returns the ship at a tick just before Tick, dt seconds after it was last shown.
func (p *Prediction) shown(tick, dt float64, rate int64) wire.Placed {
	p.Error = wire.Pose{}.Plus(p.Error, max(0, 1-dt/correctionSeconds))
	placed := p.Ship.Placed
	placed.Pose = placed.Pose.Plus(p.Ship.Rates[0], max(-1, tick-float64(p.Tick))/float64(rate)).Plus(p.Error, 1)
	return placed
}
