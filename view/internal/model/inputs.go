package model

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Inputs is how early one client's inputs reached the server.
type Inputs struct {
	Applied Times
	Lead    Series // by move of the server: ms from the input's arrival to its step, or NaN
	Late    Times  // of the steps that the server took without their input

	predicted []record.Move // the client's newest
	timed     bool          // some move has said when it was received
}

// predictedKept is enough moves for a long round trip.
const predictedKept = 128

func (in *Inputs) add(move *record.Move, clock time.Duration) {
	if move.Side == "client" {
		in.predicted = append(in.predicted[max(0, len(in.predicted)-predictedKept):], *move)
		return
	}
	in.timed = in.timed || move.Received.Set
	if !in.timed {
		return
	}
	lead := math.NaN()
	if move.Received.Set {
		lead = 1000 * (move.T - move.Received.Value).Seconds()
	}
	switch {
	case lead < 0:
		in.Late = append(in.Late, clock)
	case in.hasOlderControls(move):
		in.Late = append(in.Late, clock)
		lead = math.NaN() // what had arrived was another input
	}
	in.Applied = append(in.Applied, clock)
	in.Lead.add(lead)
}

// hasOlderControls reports whether a move of the server has the controls of an earlier input in place of its own.
func (in *Inputs) hasOlderControls(applied *record.Move) bool {
	own := slices.IndexFunc(in.predicted, func(m record.Move) bool { return m.Input == applied.Input })
	same := func(m record.Move) bool { return m.Controls == applied.Controls }
	return own >= 0 && applied.Controls != "" && !same(in.predicted[own]) && slices.ContainsFunc(in.predicted[:own], same)
}
