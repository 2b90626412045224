package frames

import (
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/words"
)

// This file finds a prediction that has gone astray in a game that writes no moves.

const (
	driftAdvice = "Look at whether the client reconciles with the server at all, and moves by the same rules. " +
		`Write "move" and "correction" events to have the input named.`

	driftInterval   = 100 * time.Millisecond // between the frames that are looked at
	minDriftSamples = 10
	minDriftShare   = 0.25 // of them that must be far
)

// drift compares where a client drew its player with where the server had it around that time.
type drift struct {
	waiting     []driftSample // for the ticks after them
	last        record.Opt[time.Duration]
	looked, far int
	from, to    time.Duration       // of the far ones
	distances   histogram.Histogram // of the far ones, from the server's position at that time
}

type driftSample struct {
	t    time.Duration
	tick float64 // the server's newest
	own  match.Root
}

func (m *Meter) watchDrift() {
	d, now := &m.drift, m.client.Frames[len(m.client.Frames)-1]
	if m.client.Predicted.Count > 0 || m.match.Truth.Empty() {
		return
	}
	if !now.Own.ID.IsZero() && (!d.last.Set || (now.T-d.last.Value).Abs() >= driftInterval) && len(d.waiting) < maxHeldFrames {
		d.waiting, d.last = append(d.waiting, driftSample{now.T, m.match.Truth.Newest(), now.Own}), record.Some(now.T)
	}
	// The player is drawn ahead of the server by the way up or, if not predicted after all, behind it by the way down and the interpolation.
	around := min(m.match.TickRate+m.match.InterpTicks.Value, float64(truth.SearchTicks*m.match.UsualTick))
	for len(d.waiting) > 0 && m.match.Truth.Newest() >= d.waiting[0].tick+around {
		m.lookAt(d.waiting[0], around)
		d.waiting = d.waiting[1:]
	}
}

// lookAt counts a sample as far if the server never had the player near it, within some ticks around its time.
func (m *Meter) lookAt(s driftSample, around float64) {
	d := &m.drift
	moment := m.match.Truth.At(s.tick)
	b := moment.Body(s.own.ID)
	if b == nil || b.Count() == 0 || !s.own.Pos.Finite() {
		return
	}
	for _, tick := range []float64{s.tick - around, s.tick + around} { // no client can foresee a respawn
		then := m.match.Truth.At(tick)
		if _, life, known := then.Pos(b.ID); known && match.LivesDiffer(life, b.Life) {
			return
		}
	}
	d.looked++
	near := max(b.Reach(), m.match.Tolerance.Value)
	if b.Pos.Dist(s.own.Pos) <= near {
		return
	}
	if visits := m.match.Truth.Visits(b.ID, s.own.Pos, s.tick, near); len(visits) > 0 && math.Abs(visits[0]) <= around {
		return
	}
	d.far++
	if d.far == 1 {
		d.from = s.t
	}
	d.to = s.t
	d.distances.Add(b.Pos.Dist(s.own.Pos))
}

func (m *Meter) driftFindings() []diagnoser.Finding {
	d := &m.drift
	typical := d.distances.Percentiles()
	if m.client.Predicted.Count > 0 || d.looked < minDriftSamples || typical == nil || float64(d.far) < minDriftShare*float64(d.looked) {
		return nil
	}
	text := fmt.Sprintf("the player is drawn far from anywhere that the server had it around that time, typically %s off, in %.0f%% of the frames",
		words.Distance(typical.P50, m.match.Units), 100*float64(d.far)/float64(d.looked))
	return []diagnoser.Finding{{
		Client: m.client.ID, Kind: "drift", Text: text, From: d.from, To: d.to, Sequel: []string{driftAdvice},
		Harm: float64(d.far) * driftInterval.Seconds(), Certainty: incident.Certainty{Proof: incident.Shown},
	}}
}
