package corrections

import (
	"cmp"
	"slices"
	"time"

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

// longestLateness is the oldest that an input can be and still be taken for the one that the server used in place of a late one.
const longestLateness = time.Second

// usedOlderInput returns the input whose controls the server took for a pair, in which some of them differ.
// It reports false if the client never had those controls.
func usedOlderInput(c *match.Client, p *pair, differences []values.Difference) (input int64, ok bool) {
	server := p.applied.Controls
	// Where the controls are rounded on the way, the server's can equal no input. Only those that are not rounded can then tell.
	exact := slices.DeleteFunc(slices.Clone(differences), func(d values.Difference) bool { return d.IsRounding() })
	if len(exact) == 0 {
		return 0, false
	}
	for i := range slices.Backward(c.Predicted.Moves) {
		older := &c.Predicted.Moves[i]
		if p.predicted.T-older.T > longestLateness {
			break
		}
		if older.Input >= p.input() || !values.Same(older.Controls.Get(exact[0].Key), exact[0].Server) && !isHeld(c, p, older) {
			continue
		}
		if isHeld(c, p, older) || !slices.ContainsFunc(values.Compare(older.Controls, server), func(d values.Difference) bool { return !d.IsRounding() }) {
			return older.Input, true
		}
	}
	return 0, false
}

// isHeld reports whether the server still had the very controls that it had for an older input, although a button or a
// direction has changed on the client since. That shows a late input in a game whose other controls are coarsely rounded.
func isHeld(c *match.Client, p *pair, older *match.Move) bool {
	const recent = 8 // inputs
	if p.predicted.Serial-older.Serial > recent {
		return false
	}
	then := c.Applied.Find(older.Input)
	if then == nil || then.Controls != p.applied.Controls {
		return false
	}
	return slices.ContainsFunc(values.Compare(p.predicted.Controls, older.Controls), func(d values.Difference) bool {
		discrete := d.Scale == 0 || d.Scale <= 1 && d.Size >= 1
		return discrete && values.Same(d.Server, then.Controls.Get(d.Key))
	})
}
