package netcode

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/internal/wire"
)

// leadTicks is how long before their tick controls should reach the server, as slack for jitter.
const leadTicks = 2

// Prediction is the player's own ship, run ahead of the server by the delay.
type Prediction struct {
	Known    bool
	Ship     wire.Object // at Tick
	Tick     int64
	Controls []Controls // the last is Tick's
	Error    wire.Pose  // what is left of corrections, added when drawing
}

// advance steps the ship up to a tick, and reports whether that took any step.
func (p *Prediction) advance(rules ShipRules, tick float64, held Controls, rate int64) bool {
	target := int64(math.Ceil(max(0, min(tick, math.MaxUint32))))
	if target-p.Tick > rate || p.Tick-target > rate { // the first frame, or a freeze
		p.Tick, p.Controls = target-1, nil
	}
	stepped := p.Tick < target
	for ; p.Tick < target; p.Tick++ {
		if p.Controls = append(p.Controls, held); p.Known {
			rules.Move(&p.Ship, held, 1/float64(rate))
		}
	}
	p.Controls = slices.Delete(p.Controls, 0, max(0, len(p.Controls)-2*int(rate)))
	return stepped
}

// reconcile starts again from the server's word, and replays the controls since.
func (p *Prediction) reconcile(rules ShipRules, ship wire.Object, tick, rate int64) {
	before := p.Ship
	since := max(0, min(p.Tick-tick, int64(len(p.Controls))))
	p.Controls = slices.Delete(p.Controls, 0, max(0, len(p.Controls)-max(int(since), wire.MaxControls)))
	for _, held := range p.Controls[len(p.Controls)-int(since):] {
		rules.Move(&ship, held, 1/float64(rate))
	}
	if p.Known && before.Life == ship.Life {
		p.Error = p.Error.Plus(before.Pose.Minus(ship.Pose), 1)
	} else {
		p.Error = wire.Pose{}
	}
	p.Ship, p.Known = ship, true
}

// shown returns the ship at a tick just before Tick, dt seconds after it was last shown.
func (p *Prediction) shown(tick, dt float64, rate int64) wire.Placed {
	p.Error = wire.Pose{}.Plus(p.Error, max(0, 1-dt/correctionSeconds))
	placed := p.Ship.Placed
	placed.Pose = placed.Pose.Plus(p.Ship.Rates[0], max(-1, tick-float64(p.Tick))/float64(rate)).Plus(p.Error, 1)
	return placed
}
