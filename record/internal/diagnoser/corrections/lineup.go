package corrections

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// lineup is both sides' moves around one correction.
type lineup struct {
	record.Correction
	// pairs starts at the input that the correction before acknowledged, if there was one, and ends at the client's newest.
	pairs []pair
	// first is the index of the first pair since that correction, and unacked that of the first after this correction's input.
	first, unacked int
	// staleUpTo is the last input whose predicted move the client has since replaced, in a replay that it did not record.
	staleUpTo record.Opt[int64]
}

// lineUp pairs the inputs that the correction can be about.
func lineUp(m *match.Match, p *player, e *entry) lineup {
	l := lineup{Correction: e.Correction, staleUpTo: p.replayedUpTo}
	since, newest := p.acknowledged.Or(math.MinInt64), max(e.Input, e.newestInput.Value)
	predicted := map[int64]*match.Move{}
	for i := range slices.Backward(p.Predicted.Moves) {
		move := &p.Predicted.Moves[i]
		if move.Input < since || e.T-move.T > truth.MoveRecall {
			break
		}
		if move.Input <= newest {
			predicted[move.Input] = move
		}
	}
	if replaceWithReplays(p, e, predicted) {
		l.staleUpTo = record.Opt[int64]{}
	}

	applied := p.Applied.Moves
	start := len(applied)
	for start > 0 && applied[start-1].Input >= since && e.T-applied[start-1].T <= truth.MoveRecall {
		start--
	}
	done, hasNext := map[int64]bool{}, false
	for i := start; i < len(applied); i++ {
		move := &applied[i]
		if move.Input <= newest || !hasNext { // the move after the acknowledged one is always wanted
			l.pairs = append(l.pairs, pair{predicted[move.Input], move, done[move.Input]})
		}
		done[move.Input], hasNext = true, hasNext || move.Input > e.Input
	}
	for input, move := range predicted {
		if !done[input] && (input > e.Input || input != since && serverWasListening(m, &p.Applied, move)) {
			l.pairs = append(l.pairs, pair{predicted: move})
		}
	}
	slices.SortStableFunc(l.pairs, func(a, b pair) int { return cmp.Compare(a.input(), b.input()) })

	for i, one := range l.pairs {
		if one.input() == since && (!one.repeat || one.applied.Serial <= p.spentRepeat) {
			l.first = i + 1
		}
		if one.input() <= e.Input {
			l.unacked = i + 1
		}
	}
	l.first = min(l.first, l.unacked)
	return l
}

// serverWasListening reports whether the recording would have the server's move for an input, had there been one.
func serverWasListening(m *match.Match, applied *match.Trail, predicted *match.Move) bool {
	if len(applied.Moves) == 0 {
		return false
	}
	fromTheStart := applied.Count == len(applied.Moves) && !m.Clip.Set && geom.Finite(predicted.ServerTick)
	return applied.Moves[0].Input < predicted.Input || fromTheStart
}

// acked returns the pairs that have been acknowledged since the correction before.
func (l *lineup) acked() []pair { return l.pairs[l.first:l.unacked] }

func (l *lineup) isStale(p *pair) bool { return l.staleUpTo.Set && p.input() <= l.staleUpTo.Value }

// sameReplay is how far apart in time the moves of one replay, and the correction that it made, may be written.
const sameReplay = 4 * time.Millisecond

// replaceWithReplays puts in place of each predicted move the last replay of it before a correction's own.
// Those are what the client really believed. It reports whether the client records its replays.
func replaceWithReplays(p *player, e *entry, predicted map[int64]*match.Move) bool {
	moves := p.Replayed.Moves
	for i, move := range moves {
		first := predicted[move.Input]
		if first == nil || move.T >= e.T-sameReplay {
			continue
		}
		if i == 0 || move.T-moves[i-1].T > sameReplay || move.Input < moves[i-1].Input { // it starts from the snapshot
			move.From, move.AfterCorrection, move.AfterSnapshot = record.Opt[geom.Vec]{}, true, true
			if at := slices.IndexFunc(p.Applied.Moves, func(m match.Move) bool { return m.Input == move.Input }); at >= 0 {
				move.From = p.Applied.Moves[at].From
			}
		}
		move.T, move.Serial = first.T, first.Serial
		move.Controls, move.State, move.Tied = cmp.Or(move.Controls, first.Controls), cmp.Or(move.State, first.State), cmp.Or(move.Tied, first.Tied)
		predicted[move.Input] = &move
	}
	return len(moves) > 0
}

// misreplayed returns an input that a correction's own replay left out, or took although it should not have.
func misreplayed(p *player, e *entry, l *lineup) (input record.Opt[int64], leftOut bool) {
	times := map[int64]int{}
	for _, move := range p.Replayed.Moves {
		if (move.T - e.T).Abs() <= sameReplay {
			times[move.Input]++
			if move.Input == e.Input {
				input = record.Some(move.Input)
			}
		}
	}
	for _, one := range l.pairs[l.unacked:] {
		if len(times) > 0 && one.predicted != nil && one.input() <= e.newestInput.Value && times[one.input()] == 0 {
			return record.Some(one.input()), true
		}
	}
	for _, n := range times {
		if n > 1 { // two snapshots came at once, and their replays cannot be told apart
			return record.Opt[int64]{}, false
		}
	}
	return input, false
}
