package corrections

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
)

// pair is one input on both sides. Either may be nil. One that the server repeated has a pair for each time.
type pair struct {
	predicted, applied *match.Move
	repeat             bool
}

func (p *pair) input() int64 { return cmp.Or(p.predicted, p.applied).Input }

func (p *pair) lost() bool { return p.applied == nil }

// matched reports whether both sides took the input, and this is the server's first time.
func (p *pair) matched() bool { return p.predicted != nil && p.applied != nil && !p.repeat }

// lacksPrediction reports whether the server applied a new input for which the client wrote no move.
func (p *pair) lacksPrediction() bool { return p.predicted == nil && p.applied != nil && !p.repeat }

// learntOfRespawn reports whether this is the client's first move in the life that the server has too. Its step comes from the old life.
func (p *pair) learntOfRespawn() bool {
	return p.matched() && p.predicted.NewLife && p.predicted.Life == p.applied.Life
}

// drift is the server's step less the client's, or zero if that is not known.
func (p *pair) drift() geom.Vec {
	if p.predicted == nil || p.applied == nil || !p.predicted.From.Set || !p.applied.From.Set || p.learntOfRespawn() {
		return geom.Vec{}
	}
	return p.applied.Step().Sub(p.predicted.Step())
}

// apart returns how much the two steps differ.
func (p *pair) apart() float64 { return p.drift().Len() }

// gap returns how far apart the two sides ended. The pair must have both.
func (p *pair) gap() float64 { return p.predicted.Pos.Dist(p.applied.Pos) }

// speedDrift is what the difference in velocity after the input adds to each later step, which takes some seconds.
func (p *pair) speedDrift(seconds float64) (drift geom.Vec, known bool) {
	if p.predicted == nil || p.applied == nil || !p.predicted.Vel.Set || !p.applied.Vel.Set {
		return drift, false
	}
	return p.applied.Vel.Value.Sub(p.predicted.Vel.Value).Scale(seconds), true
}

// inputTime returns the seconds that one of the client's inputs usually takes.
func inputTime(m *match.Match, c *match.Client) float64 {
	moves := c.Predicted.Moves
	if n := len(moves) - 1; n > 0 && moves[n].T > moves[0].T {
		return (moves[n].T - moves[0].T).Seconds() / float64(n)
	}
	return 1 / m.TickRate
}

// usedOlderInput returns the input whose controls the server took for a pair, in which some of them differ.
// It reports false if the client never had those controls, or had them only before an input that the server has used since.
func usedOlderInput(c *match.Client, p *pair, differences []values.Difference) (input int64, ok bool) {
	if !slices.ContainsFunc(differences, isBeyondRounding) {
		return 0, false
	}
	const shortQueue = 6   // inputs, by which a server may run behind without holding one
	const longestHold = 32 // inputs; what the server holds for longer has shown as late by then
	held := true
	moves := c.Predicted.Moves
	for i := len(moves) - 1 - (c.Predicted.Count - p.predicted.Serial) - 1; i >= 0; i-- {
		older := &moves[i]
		then := c.Applied.Find(older.Input)
		held = held && p.predicted.Serial-older.Serial <= longestHold && then != nil && then.Controls == p.applied.Controls
		isNew := older.Controls != moves[i+1].Controls // otherwise it has just been tried
		if isNew && (sameControls(older.Controls, p.applied.Controls) || held && changedAButton(p.predicted, older, then)) {
			return older.Input, true
		}
		if !held && (p.predicted.Serial-older.Serial >= shortQueue || then != nil && sameControls(older.Controls, then.Controls)) {
			break
		}
	}
	return 0, false
}

func isBeyondRounding(d values.Difference) bool { return !d.IsRounding() }

func sameControls(client, server record.Extra) bool {
	return !slices.ContainsFunc(values.Compare(client, server), isBeyondRounding)
}

// changedAButton reports whether a button or a direction has changed on the client since an older input, for which the server had it right.
// If the server still has the same controls as then, that shows a late input even in a game whose other controls are coarsely rounded.
func changedAButton(now, older, applied *match.Move) bool {
	return slices.ContainsFunc(values.Compare(now.Controls, older.Controls), func(d values.Difference) bool {
		discrete := d.Scale == 0 || d.Scale <= 1 && d.Size >= 1
		return discrete && values.Same(d.Server, applied.Controls.Get(d.Key))
	})
}
