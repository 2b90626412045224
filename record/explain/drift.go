package explain

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// This file finds a prediction that has gone astray in a game that writes no moves.

const (
	driftKind   = "drift"
	driftAdvice = "Look at whether the client reconciles with the server at all, and moves by the same rules. " +
		`Write "move" and "correction" events to have the input named.`

	driftInterval   = 100 * time.Millisecond // between the frames that are looked at
	minDriftSamples = 10
)

// drift compares where a client drew its player with where the server had it around that time.
type drift struct {
	waiting     []driftSample // for the ticks after them
	last        record.Opt[time.Duration]
	looked, far int
	from, to    time.Duration // of the far ones
	distances   histogram     // of the far ones, from the server's position at that time
}

type driftSample struct {
	t    time.Duration
	tick float64 // the server's newest
	own  root
}

func (a *Analyzer) watchDrift(c *client) {
	d, now := &c.drift, c.glimpses[len(c.glimpses)-1]
	if c.predicted.count > 0 || a.truth.Empty() {
		return
	}
	if !now.own.id.IsZero() && (!d.last.Set || (now.t-d.last.Value).Abs() >= driftInterval) && len(d.waiting) < maxHeldFrames {
		d.waiting, d.last = append(d.waiting, driftSample{now.t, a.truth.Newest(), now.own}), record.Some(now.t)
	}
	around := min(a.setup.TickRate, truth.SearchTicks)
	for len(d.waiting) > 0 && a.truth.Newest() >= d.waiting[0].tick+around {
		a.lookAt(d, d.waiting[0], around)
		d.waiting = d.waiting[1:]
	}
}

func (a *Analyzer) lookAt(d *drift, s driftSample, around float64) {
	moment := a.truth.At(s.tick)
	b := moment.Body(s.own.id)
	if b == nil || b.Count() == 0 || !s.own.pos.Finite() {
		return
	}
	for _, tick := range []float64{s.tick - around, s.tick + around} { // no client can foresee a respawn
		then := a.truth.At(tick)
		if _, life, known := then.Pos(b.ID); known && livesDiffer(life, b.Life) {
			return
		}
	}
	d.looked++
	near := max(b.Reach(), a.setup.tolerance.Value)
	if b.Pos.Dist(s.own.pos) <= near {
		return
	}
	if visits := a.truth.Visits(b.ID, s.own.pos, s.tick, near); len(visits) > 0 && math.Abs(visits[0]) <= around {
		return
	}
	d.far++
	if d.far == 1 {
		d.from = s.t
	}
	d.to = s.t
	d.distances.add(b.Pos.Dist(s.own.pos))
}

func (a *Analyzer) driftFindings(id record.ID, c *client) []Finding {
	d := &c.drift
	typical := d.distances.percentiles()
	if c.predicted.count > 0 || d.looked < minDriftSamples || typical == nil || float64(d.far) < minShare*float64(d.looked) {
		return nil
	}
	text := fmt.Sprintf("the player is drawn far from anywhere that the server had it around that time, typically %s off, in %.0f%% of the frames",
		Distance(typical.P50, a.setup.Units), 100*float64(d.far)/float64(d.looked))
	return []Finding{{Client: id, Kind: driftKind, Text: text, From: seconds(d.from), To: seconds(d.to)}}
}
