package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// pair is one input on both sides. Either may be nil. One that the server repeated has a pair for each time.
type pair struct {
	predicted, applied *stride
	repeat             bool
}

func (p *pair) input() int64 { return cmp.Or(p.predicted, p.applied).Input }

func (p *pair) lost() bool { return p.applied == nil }

// apart returns how much the two steps differ, or 0 if that is not known.
func (p *pair) apart() float64 {
	if p.predicted == nil || p.applied == nil || !p.predicted.from.Set || !p.applied.from.Set {
		return 0
	}
	return p.predicted.shift().Dist(p.applied.shift())
}

// comparison is the diagnosis of one correction, in progress.
type comparison struct {
	*Correction
	analyzer *Analyzer
	client   *client
	moves    *prediction

	before pair    // the last input that the correction before acknowledged
	pairs  []pair  // those since
	next   *stride // the server's move after them
	slack  float64 // within which two steps agree
}

func (a *Analyzer) diagnoseCorrection(c *client, moves *prediction, correction *Correction) {
	q := comparison{Correction: correction, analyzer: a, client: c, moves: moves}
	q.lineUp()
	q.slack = q.stepSlack()
	at := q.decide()
	if at >= 0 && at < len(q.pairs) {
		q.Began = record.Some(q.pairs[at].input())
	}
	q.keepInputs(at)

	if moves.predicted.newest() != nil && correction.Input <= moves.predicted.newest().Input {
		moves.acknowledged, moves.broken = record.Some(correction.Input), ""
	}
	for i := range slices.Backward(moves.predicted.strides) {
		s := &moves.predicted.strides[i]
		if s.Input <= correction.Input {
			break
		}
		s.replayed = s.replayed || s.Input <= correction.newest.Value
	}
}

// lineUp pairs the inputs that were acknowledged since the correction before.
func (q *comparison) lineUp() {
	since := q.moves.acknowledged.Or(math.MinInt64)
	predicted := map[int64]*stride{}
	for i := range slices.Backward(q.moves.predicted.strides) {
		s := &q.moves.predicted.strides[i]
		if s.Input < since || q.T-s.T > truth.MoveRecall {
			break
		}
		if s.Input <= q.Input {
			predicted[s.Input] = s
		}
	}

	applied := q.moves.applied.strides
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
		case s.Input == since && (!p.repeat || s.spent):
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
func (q *comparison) serverWasListening(s *stride) bool {
	applied := &q.moves.applied
	if len(applied.strides) == 0 {
		return false
	}
	fromTheStart := applied.count == len(applied.strides) && !q.setup.Clip.Set && geom.Finite(s.tick)
	return applied.strides[0].Input < s.Input || fromTheStart
}

// player returns the body that the client moves, or nil.
func (q *comparison) player() *world.Body {
	glimpses := q.client.glimpses
	if q.client.screen != nil && len(glimpses) > 0 {
		if b := q.client.screen.Find(glimpses[len(glimpses)-1].own.id); b != nil && b.Count() > 0 {
			return b
		}
	}
	last := q.moves.applied.newest()
	if last == nil {
		return nil
	}
	var nearest *world.Body
	now := q.analyzer.truth.At(q.analyzer.truth.Newest())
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
	if b := q.player(); b != nil {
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
		at += oneIf(at >= 0)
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
