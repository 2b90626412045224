package glitches

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
)

// This file finds what is uneven already in the server's own ticks.

// isUnevenOnTheServer is for a step that follows the truth, as far as snapshots can. It reports whether that is much slower or faster
// there than just before and after, and if so makes the even step the one that is wanted.
func (f *frameStep) isUnevenOnTheServer(s *stride) bool {
	before := s.velocity.Scale(f.interval.Seconds())
	if s.episode == nil && s.drawn.Dist(before) <= max(before.Len()/3, s.size/100) {
		return false
	}
	span := max(f.server.usualStep, f.ticksIn(lookAhead/5))
	if !f.stopsAbruptly(s, 4*span) {
		return false
	}
	var steps [5]geom.Vec
	from := f.truthOf(s.id, s.tick+s.lead-float64(2.5*span))
	for i := range steps {
		to := f.truthOf(s.id, s.tick+s.lead+float64((float64(i)-1.5)*span))
		if !from.Set || !to.Set {
			return false
		}
		steps[i], from = to.Value.Sub(from.Value), to
	}
	// It must head one way all the while, so that no turn counts.
	way := steps[0].Add(steps[1]).Add(steps[2]).Add(steps[3]).Add(steps[4])
	if slices.ContainsFunc(steps[:], func(step geom.Vec) bool { return step.Dot(way.Unit()) < float64(0.9*step.Len()) }) {
		return false
	}
	even := *s
	even.wanted = way.Scale(f.ticksIn(f.interval) / (5 * span))
	if !even.isOff() {
		return false
	}
	s.wanted = even.wanted
	return true
}

// stopsAbruptly reports whether, within some ticks, the truth goes from speed to a standstill and back, each time in a single tick.
func (f *frameStep) stopsAbruptly(s *stride, within float64) bool {
	speeds := make([]float64, 0, 64)
	var last geom.Vec
	lastTick := math.NaN()
	for tick := range f.Truth.Recorded(s.tick+s.lead-within, s.tick+s.lead+within) {
		pos := f.truthOf(s.id, tick).Value
		speeds, last, lastTick = append(speeds, pos.Dist(last)/(tick-lastTick)), pos, tick
	}
	if len(speeds) < 2 {
		return false
	}
	speeds = speeds[1:]
	mean := 0.0
	for _, speed := range speeds {
		mean += speed / float64(len(speeds))
	}
	stopped := false
	for i := 1; i < len(speeds); i++ {
		if speeds[i] < mean/20 {
			stopped = stopped || speeds[i-1] >= mean/2
		} else if stopped && speeds[i-1] < mean/20 && speeds[i] >= mean/2 {
			return true
		}
	}
	return false
}

// blameServer is for an entity that stops and catches up in the truth. That is the network's doing
// if the moves show a player whose inputs the server usually has in hand, and now had to wait for.
func (f *frameStep) blameServer(s *stride) reason {
	reach := f.ticksIn(lookAhead)
	isHere := func(m match.Move) bool {
		return math.Abs(m.ServerTick-s.tick) <= reach && m.Pos.Dist(s.truth.Value) <= s.size
	}
	for _, c := range f.Clients {
		moves := c.Applied.Moves
		if c == f.client || !slices.ContainsFunc(moves, isHere) {
			continue
		}
		var even, all int
		for i := 1; i < len(moves); i++ {
			if behind := s.tick - moves[i].ServerTick; behind >= -reach && behind <= f.ticksIn(deliveryWindow) {
				all++
				if moves[i].ServerTick-moves[i-1].ServerTick == f.server.usualStep {
					even++
				}
			}
		}
		if 10*even >= 8*all {
			return reason{sign: inputsLate, late: true}
		}
	}
	return reason{sign: unevenTicks}
}
