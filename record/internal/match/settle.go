package match

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// This file decides when nothing more can be learnt of a shot, and lets its evidence go.

// SettleTime is how long after a verdict, or a correction, the server's events about it may still be written.
const SettleTime = 2 * time.Second

// settle passes on the judged shots whose ticks are all in, or that have waited long enough. Only a tick can show
// that they are in: a verdict that is written before its own tick may belong to a round that is yet to begin.
func (f *Feed) settle(now time.Duration, afterTick bool) {
	f.waiting = slices.DeleteFunc(f.waiting, func(s *Shot) bool {
		complete := afterTick && f.history.Newest() >= f.lastTickNeeded(s) && !f.awaitsMove(s, now)
		if !complete && (now-s.Judged.T).Abs() < SettleTime {
			return false
		}
		s.Waiting = false
		f.On.Settled.call(s)
		switch {
		case s.Fired == nil: // its shot event may still come
		case s.Flies && s.Landed == nil:
			f.airborne = append(f.airborne, s)
		default:
			f.letGo(s)
		}
		return true
	})
}

// lastTickNeeded is a little after the verdict's tick, or the tick drawn if the client drew ahead of that.
func (f *Feed) lastTickNeeded(s *Shot) float64 {
	needed := f.line.Place(float64(s.Judged.Tick), s.Judged.Now) + 2
	if s.Fired == nil || s.Fired.Screen == nil {
		return needed
	}
	drawn := f.line.Place(s.Fired.Screen.RenderTick, s.Fired.Now)
	if drawn > needed && drawn < needed+float64(truth.SearchTicks*f.UsualTick) {
		return drawn
	}
	return needed
}

// awaitsMove reports whether the server may yet apply the input at which a shot was fired. That shows whether the shooter's prediction was right.
func (f *Feed) awaitsMove(s *Shot, now time.Duration) bool {
	const patience = 250 * time.Millisecond
	if s.Fired == nil || !s.Fired.Input.Set || now-s.Judged.T > patience {
		return false
	}
	applied := f.Clients[s.Client].Applied.Newest()
	return applied != nil && applied.Input < s.Fired.Input.Value
}

// letGo frees the events of a shot that has been fired, judged and settled.
func (f *Feed) letGo(s *Shot) {
	f.spares.release(s.Fired.Screen)
	f.spares.release(s.Judged.Victim)
	f.spares.release(s.Judged.Screen)
	f.spares.put(s.Judged.Poses)
	if s.Landed != nil {
		f.spares.release(s.Landed.Screen)
	}
	s.Fired, s.Judged, s.Landed, s.saved = nil, nil, nil, nil
	s.Close()
}

// watchAirborne saves the part of the truth that a long flight would outlive: whom its first end hit, around that time.
func (f *Feed) watchAirborne(now time.Duration) {
	const interval = truth.Ticks / 8
	around := float64(truth.Ticks / 4 * f.UsualTick)
	if f.ticks%interval != 0 {
		return
	}
	f.airborne = slices.DeleteFunc(f.airborne, func(s *Shot) bool {
		var claim probe.Claim
		var ended float64
		switch {
		case (s.Landed == nil) == (s.Judged == nil): // both ends are in, or have been let go
			return true
		case s.Landed != nil:
			claim, ended = s.Landed.Claim, s.Landed.Now
		case (now - s.Judged.T).Abs() > pairing.LongestFlight:
			f.letGo(s)
			return true
		default:
			claim, ended = s.Judged.Claim, s.Judged.Now
		}
		if s.saved != nil || f.history.Newest() < ended+around {
			return false
		}
		s.saved = f.history.Excerpt(ended-around, ended+around, func(id record.ID) bool { return claim.Names(id) != nil })
		return s.Landed != nil // one that is judged stays, to be let go if its impact never comes
	})
}

func (f *Feed) retireOld(now time.Duration) {
	if !f.ledger.Expire(now, f.retire) {
		return
	}
	for _, queue := range []*[]*Shot{&f.waiting, &f.underWay, &f.airborne} {
		*queue = slices.DeleteFunc(*queue, (*Shot).Expired)
	}
}

func (f *Feed) retire(e *pairing.Entry[*Shot]) { f.On.Retired.call(e.Data) }
