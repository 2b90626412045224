package glitches

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

// delivery is how a client's snapshots have lately been arriving.
type delivery struct {
	known bool
	step  float64 // the usual ticks from one to the next
	// delay is the time of a prompt one's arrival, in seconds, less that of its tick. The two sides need not share a clock.
	delay float64
}

// deliveryWindow is how far back the arrivals are looked at.
const deliveryWindow = match.Recall - patience

func (f *frameStep) delivery() delivery {
	if f.arrivals.Set {
		return f.arrivals.Value
	}
	var steps, delays []float64
	all := f.client.Snapshots
	for i := 1; i < len(all) && all[i].T <= f.frame.t; i++ {
		if step := all[i].Tick - all[i-1].Tick; step > 0 && f.frame.t-all[i].T <= deliveryWindow {
			steps, delays = append(steps, step), append(delays, all[i].T.Seconds()-all[i].Tick/f.TickRate)
		}
	}
	f.arrivals.Set = true
	if len(steps) >= 3 {
		slices.Sort(steps)
		slices.Sort(delays)
		f.arrivals.Value = delivery{true, steps[(len(steps)-1)/2], delays[len(delays)/4]}
	}
	return f.arrivals.Value
}

// overdue returns for how many seconds the snapshot after the newest should have been there, or 0 if it is not clearly late.
func (f *frameStep) overdue(newest float64, t time.Duration) float64 {
	d := f.delivery()
	late := t.Seconds() - d.delay - (newest+d.step)/f.TickRate
	if !d.known || late <= min(d.step/f.TickRate/4, 0.01) {
		return 0
	}
	return late
}

// whyLate returns the reason why the snapshot after the newest had not come at a time, which has no sign if it was not due.
func (f *frameStep) whyLate(newest float64, t time.Duration) reason {
	late := f.overdue(newest, t)
	if late == 0 {
		return reason{}
	}
	if p := f.server.pauseThatDelays(newest, f.delivery().step, f.TickRate); p != nil {
		return reason{sign: ticksPaused, amount: p.length.Seconds(), doubtful: p.skips && !f.Tickless}
	}
	return reason{sign: snapshotsOverdue, amount: late, late: true}
}

// serverPauses has the last long waits between two ticks.
type serverPauses struct {
	pauses   []pause
	lastTick float64
	lastT    record.Opt[time.Duration]
	// usualStep is the ticks between two that are recorded.
	usualStep float64
}

type pause struct {
	from, to      float64 // the ticks around it
	began, length time.Duration
	skips         bool // the numbers went on meanwhile, so ticks may only be missing from the recording
}

func (p *serverPauses) add(m *match.Match, e *record.Tick) {
	const kept = 16
	tick := m.Unwrap(float64(e.Tick))
	step, length := tick-p.lastTick, e.T-p.lastT.Value
	switch {
	case !p.lastT.Set || !(step > 0):
	case p.usualStep > 0 && length >= leastPause && length.Seconds()*m.TickRate > 3*p.usualStep:
		p.pauses = append(p.pauses[max(0, len(p.pauses)-kept):], pause{p.lastTick, tick, p.lastT.Value, length, step > 3*p.usualStep})
	default:
		p.usualStep = step
	}
	p.lastTick, p.lastT = tick, record.Some(e.T)
}

// pauseThatDelays returns the pause that held up the snapshot after a tick, or nil. An earlier one
// does that too if the server never made up for it, until the arrivals since then are the usual ones.
func (p *serverPauses) pauseThatDelays(tick, step, rate float64) *pause {
	for i, one := range slices.Backward(p.pauses) {
		ago := (tick - one.from) / rate
		stillBehind := (p.lastT.Value - one.began).Seconds() - (p.lastTick-one.from)/rate
		if one.from < tick+step && (one.from >= tick-step || ago <= deliveryWindow.Seconds() && stillBehind >= one.length.Seconds()/2) {
			return &p.pauses[i]
		}
	}
	return nil
}

// lacksTicks reports whether ticks between two are missing from the recording: the client has a snapshot of one that is not there.
func (p *serverPauses) lacksTicks(c *match.Client, a, b float64) bool {
	return slices.ContainsFunc(p.pauses, func(hole pause) bool {
		isInside := func(s match.Snapshot) bool { return s.Tick > hole.from && s.Tick < hole.to }
		isLong := hole.length > match.Recall-patience
		return hole.skips && math.Min(a, b) < hole.to && math.Max(a, b) > hole.from && (isLong || len(c.Snapshots) == 0 || slices.ContainsFunc(c.Snapshots, isInside))
	})
}
