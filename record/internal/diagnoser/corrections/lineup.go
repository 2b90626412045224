package corrections

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// pair is one input on both sides. Either may be nil. One that the server repeated has a pair for each time.
type pair struct {
	predicted, applied *match.Move
	repeat             bool
}

func (p *pair) input() int64 { return cmp.Or(p.predicted, p.applied).Input }

func (p *pair) lost() bool { return p.applied == nil }

// apart returns how much the two steps differ, or 0 if that is not known.
func (p *pair) apart() float64 {
	if p.predicted == nil || p.applied == nil || !p.predicted.From.Set || !p.applied.From.Set {
		return 0
	}
	return p.predicted.Step().Dist(p.applied.Step())
}

// comparison is the diagnosis of one correction, in progress.
type comparison struct {
	*Correction
	match  *match.Match
	player *player

	before pair        // the last input that the correction before acknowledged
	pairs  []pair      // those since
	next   *match.Move // the server's move after them
	slack  float64     // within which two steps agree

	differing int // the first pair whose steps differ, or -1
	found     facts
}

// diagnose also updates the player's memory, so a player's corrections must come in order.
func diagnose(m *match.Match, p *player, e *entry) *Correction {
	q := comparison{Correction: &Correction{Correction: e.Correction, Basis: Basis{setup: m.Setup}}, match: m, player: p}
	q.lineUp()
	q.slack = q.stepSlack()
	q.differing = q.firstDiffering()
	q.decide()
	if at := q.found.at; at >= 0 && at < len(q.pairs) {
		q.Began = record.Some(q.pairs[at].input())
	}
	q.keepInputs(q.found.at)

	if newest := p.Predicted.Newest(); newest != nil && e.Input <= newest.Input {
		p.acknowledged, p.broken = record.Some(e.Input), 0
	}
	p.replayedUpTo = cmp.Or(e.newestInput, p.replayedUpTo)
	p.spent = slices.DeleteFunc(p.spent, func(serial int) bool { return serial <= p.Applied.Count-len(p.Applied.Moves) })
	return q.Correction
}

// wasReplayed reports whether a correction came between the prediction of a move and its acknowledgement.
func (q *comparison) wasReplayed(predicted *match.Move) bool {
	return q.player.replayedUpTo.Set && predicted.Input <= q.player.replayedUpTo.Value
}

func (q *comparison) isSpent(applied *match.Move) bool {
	return slices.Contains(q.player.spent, applied.Serial)
}

// lineUp pairs the inputs that were acknowledged since the correction before.
func (q *comparison) lineUp() {
	since := q.player.acknowledged.Or(math.MinInt64)
	predicted := map[int64]*match.Move{}
	for i := range slices.Backward(q.player.Predicted.Moves) {
		s := &q.player.Predicted.Moves[i]
		if s.Input < since || q.T-s.T > truth.MoveRecall {
			break
		}
		if s.Input <= q.Input {
			predicted[s.Input] = s
		}
	}

	applied := q.player.Applied.Moves
	start := len(applied)
	for start > 0 && applied[start-1].Input >= since && q.T-applied[start-1].T <= truth.MoveRecall {
		start--
	}
	done := map[int64]bool{}
	for i := start; i < len(applied); i++ {
		s := &applied[i]
		p := pair{predicted[s.Input], s, done[s.Input]}
		done[s.Input] = true
		switch {
		case s.Input > q.Input:
			q.next = cmp.Or(q.next, s)
		case s.Input == since && (!p.repeat || q.isSpent(s)):
			q.before = p
		default:
			q.pairs = append(q.pairs, p)
		}
	}
	for input, s := range predicted {
		if !done[input] && input != since && q.serverWasListening(s) {
			q.pairs = append(q.pairs, pair{predicted: s})
		}
	}
	slices.SortStableFunc(q.pairs, func(a, b pair) int { return cmp.Compare(a.input(), b.input()) })
}

// serverWasListening reports whether the recording would have the server's move for an input, had there been one.
func (q *comparison) serverWasListening(s *match.Move) bool {
	applied := &q.player.Applied
	if len(applied.Moves) == 0 {
		return false
	}
	fromTheStart := applied.Count == len(applied.Moves) && !q.setup.Clip.Set && geom.Finite(s.ServerTick)
	return applied.Moves[0].Input < s.Input || fromTheStart
}

// body returns the one that the client moves, or nil.
func (q *comparison) body() *world.Body {
	if screen, frames := q.player.Screen, q.player.Frames; screen != nil {
		if b := screen.Find(frames[len(frames)-1].Own.ID); b != nil && b.Count() > 0 {
			return b
		}
	}
	last := q.player.Applied.Newest()
	if last == nil {
		return nil
	}
	var nearest *world.Body
	now := q.match.Truth.At(q.match.Truth.Newest())
	for i := 0; now.Known() && i < len(now.World().Bodies); i++ {
		b := &now.World().Bodies[i]
		if b.Count() > 0 && b.Pos.Dist(last.Pos) <= b.Reach() && (nearest == nil || b.Pos.Dist(last.Pos) < nearest.Pos.Dist(last.Pos)) {
			nearest = b
		}
	}
	return nearest
}

// stepSlack is far below the session's tolerance, since small differences add up.
func (q *comparison) stepSlack() float64 {
	smallest := q.Distance()
	if b := q.body(); b != nil {
		smallest = math.Inf(1)
		for i := range b.Count() {
			smallest = min(smallest, math.Abs(b.Hitbox(i).Size()))
		}
	}
	return float64(world.Rounding * smallest)
}

// maxKept bounds the inputs that a Correction holds.
const maxKept = 24

// keepInputs copies the pairs from the last agreement on or, if none differs, the last ones.
func (q *comparison) keepInputs(at int) {
	pairs := q.pairs
	if at == len(pairs) {
		pairs = append(pairs, pair{applied: q.next})
	}
	if q.before.applied != nil {
		pairs = slices.Insert(pairs, 0, q.before)
		if at >= 0 {
			at++
		}
	}
	first := max(0, at-1)
	if at < 0 {
		first = max(0, len(pairs)-maxKept/4)
	}
	last := min(len(pairs), first+maxKept)
	q.Later = len(pairs) - last
	for i := first; i < last; i++ {
		p := &pairs[i]
		kept := Input{Number: p.input(), Repeat: p.repeat, Parted: i == at, Apart: p.apart()}
		kept.Again = kept.Parted && i == 1 && q.before.applied != nil && kept.Apart > 0 && q.before.apart() > kept.Apart/2
		if p.predicted != nil {
			kept.Predicted = new(p.predicted.Move)
		}
		if p.applied != nil {
			kept.Applied = new(p.applied.Move)
		}
		q.Inputs = append(q.Inputs, kept)
	}
}
