package corrections

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/world"
)

// rule gives a cause to the corrections that it applies to. It may take for granted that no earlier rule did.
type rule struct {
	cause incident.Cause
	// applies may note typed facts, but only if it returns true.
	applies func(*comparison) bool
	// why words the reason, once the cause is decided.
	why func(*comparison) string
}

// rules is the order in which the causes are tried. The last always applies.
var rules = []rule{
	{Teleport, (*comparison).respawned, says("The player respawned or teleported on the server.")},
	{Pushed, (*comparison).wasPushed, (*comparison).whyPushed},
	{NoEvidence, (*comparison).lacksMoves, (*comparison).whyLacking},
	{InputLost, (*comparison).lostAnInput, (*comparison).whyLost},
	{InputRepeated, (*comparison).repeatedAnInput, (*comparison).whyRepeated},
	{Controls, (*comparison).hasOtherControls, (*comparison).whyControls},
	{Reconcile, (*comparison).followsBadReplay, says(afterBadReplay)},
	{Movement, (*comparison).hasOtherStep, (*comparison).whyMovement},
	{NoEvidence, func(q *comparison) bool { return q.player.broken != 0 }, (*comparison).whyBroken},
	{NoEvidence, (*comparison).hasInputInDoubt, (*comparison).whyInDoubt},
	{Reconcile, (*comparison).isLeftToTheReplay, says(allAgreed)},
}

// facts is what the rule that applied has found.
type facts struct {
	at        int // the pair at which the sides parted, or -1. One past the last stands for the server's next move.
	doubtful  int // a pair that cannot be compared
	lack      lack
	neighbour *world.Body
}

func (q *comparison) decide() {
	q.found.at = -1
	for _, r := range rules {
		if r.applies(q) {
			q.Cause = r.cause
			q.Explanation = q.explanation(r.why(q))
			return
		}
	}
}

// partAt notes the pair at which the sides parted, and reports whether there is one.
func (q *comparison) partAt(at int) bool {
	q.found.at = at
	return at >= 0
}

func (q *comparison) respawned() bool {
	q.unavoidable = q.partAt(q.find(q.changedLife))
	return q.unavoidable
}

func (q *comparison) wasPushed() bool {
	q.unavoidable = q.partAt(q.find(func(s *match.Move) bool { return s.Outside != "" && !q.isSpent(s) }))
	if q.unavoidable {
		q.player.spent = append(q.player.spent, q.applied(q.found.at).Serial)
	}
	return q.unavoidable
}

// lack is what keeps the two sides from being compared.
type lack int

const (
	lacksNothing lack = iota
	endsNotFinite
	noMoves
	noClientMoves
	noServerMoves
	inputWentBack
	serverMoveMissing
	clientMoveMissing
	moveNotFinite
)

func (q *comparison) lacksMoves() bool {
	predicted, applied := &q.player.Predicted, &q.player.Applied
	heard := q.before.applied != nil || slices.ContainsFunc(q.pairs, func(p pair) bool { return !p.lost() })
	isThis := func(s match.Move) bool { return s.Input == q.Input }
	switch {
	case !q.From.Finite() || !q.To.Finite():
		q.found.lack = endsNotFinite
	case predicted.Count == 0 && applied.Count == 0:
		q.found.lack = noMoves
	case predicted.Count == 0:
		q.found.lack = noClientMoves
	case applied.Count == 0:
		q.found.lack = noServerMoves
	case q.Input < q.player.acknowledged.Or(q.Input):
		q.found.lack = inputWentBack
	case !slices.ContainsFunc(applied.Moves, isThis) && q.next == nil, !heard:
		q.found.lack = serverMoveMissing
	case !slices.ContainsFunc(predicted.Moves, isThis):
		q.found.lack = clientMoveMissing
	case slices.ContainsFunc(q.pairs, func(p pair) bool { return !geom.Finite(p.apart()) }):
		q.found.lack = moveNotFinite
	}
	return q.found.lack != lacksNothing
}

func (q *comparison) lostAnInput() bool {
	return q.partAt(slices.IndexFunc(q.pairs, func(p pair) bool { return p.lost() && q.mattered(p.predicted) }))
}

func (q *comparison) repeatedAnInput() bool {
	if !q.partAt(slices.IndexFunc(q.pairs, func(p pair) bool { return p.repeat && q.mattered(p.applied) })) {
		return false
	}
	for _, p := range q.pairs { // so that the repeats of this correction's own input do not explain the next one too
		if p.repeat {
			q.player.spent = append(q.player.spent, p.applied.Serial)
		}
	}
	return true
}

// followsBadReplay reports whether the steps that differ may all come from a wrong replay. That spoils the
// velocity too, and so every later step. Only one that started alike on both sides shows another fault.
func (q *comparison) followsBadReplay() bool {
	return q.differing >= 0 && q.player.replaysBadly && !slices.ContainsFunc(q.pairs, func(p pair) bool {
		return p.apart() > q.slack && (p.predicted.From.Value.Dist(p.applied.From.Value) <= q.slack && !q.wasReplayed(p.predicted) || q.bumpedInto(p.applied) != nil)
	})
}

// inDoubt reports whether a step may have differed, although the two sides' cannot be compared.
func (q *comparison) inDoubt(p pair) bool {
	switch {
	case p.applied == nil:
		return false
	case p.predicted == nil:
		return q.mattered(p.applied)
	}
	return (!p.predicted.From.Set || !p.applied.From.Set) && p.predicted.Pos.Dist(p.applied.Pos) > q.slack
}

// applied returns the server's move of a pair, or its next move for the index after the last.
func (q *comparison) applied(i int) *match.Move {
	if i == len(q.pairs) {
		return q.next
	}
	return q.pairs[i].applied
}

// find returns the first of the server's moves, its next included, that has something special, or -1.
func (q *comparison) find(special func(*match.Move) bool) int {
	for i := range len(q.pairs) + 1 {
		if s := q.applied(i); s != nil && special(s) {
			return i
		}
	}
	return -1
}

func (q *comparison) changedLife(s *match.Move) bool {
	return s.NewLife && (s != q.next || q.To.Dist(s.Pos) < q.To.Dist(s.From.Value))
}

// mattered reports whether a step that only one side took can have made a difference.
func (q *comparison) mattered(s *match.Move) bool {
	return q.differing >= 0 || !s.From.Set || s.Step().Len() > q.slack
}

// firstDiffering returns the first input whose steps differ, or -1. One that was predicted before
// the last correction may have started from a wrong state, so it counts only if no later one differs.
func (q *comparison) firstDiffering() int {
	differs := func(p pair) bool { return !p.repeat && p.apart() > q.slack }
	if at := slices.IndexFunc(q.pairs, func(p pair) bool { return differs(p) && !q.wasReplayed(p.predicted) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(q.pairs, differs)
}

func (q *comparison) hasOtherControls() bool {
	upTo := len(q.pairs)
	if q.differing >= 0 {
		upTo = q.differing + 1
	}
	return q.partAt(slices.IndexFunc(q.pairs[:upTo], func(p pair) bool {
		return p.predicted != nil && p.applied != nil && q.compare(p.predicted.Controls, p.applied.Controls)
	}))
}

func (q *comparison) hasOtherStep() bool {
	if !q.partAt(q.differing) {
		return false
	}
	p := &q.pairs[q.differing]
	q.Where, q.apart = p.applied.Pos, p.apart()
	q.found.neighbour = q.bumpedInto(p.applied)
	q.unavoidable = q.found.neighbour != nil
	q.player.replaysBadly = q.player.replaysBadly && q.unavoidable
	q.compare(p.predicted.State, p.applied.State)
	return true
}

func (q *comparison) hasInputInDoubt() bool {
	q.found.doubtful = slices.IndexFunc(q.pairs, q.inDoubt)
	return q.found.doubtful >= 0
}

func (q *comparison) isLeftToTheReplay() bool {
	q.player.replaysBadly = true
	return true
}

// compare notes the first value, in written order, that both sides have and that differs.
func (q *comparison) compare(client, server record.Extra) (differs bool) {
	if client == server {
		return false
	}
	for name, ours := range client.Fields {
		if theirs := server.Get(name); theirs != "" && !sameValue(ours, theirs) {
			q.Field, q.ClientValue, q.ServerValue = name, ours, theirs
			return true
		}
	}
	return false
}

// bumpedInto returns another moving body that the player was up against, on the server or as the client may have had it, or nil.
func (q *comparison) bumpedInto(s *match.Move) *world.Body {
	player := q.body()
	if player == nil {
		return nil
	}
	touching := max(2*player.Size(), player.Length()/3) + s.Step().Len()
	for ago := 0.0; ago <= 0.4; ago += 0.1 { // seconds
		moment := q.match.Truth.At(math.Round(s.ServerTick - float64(ago*q.setup.TickRate)))
		others := moment.World()
		for i := 0; others != nil && i < len(others.Bodies); i++ {
			b := &others.Bodies[i]
			for n := 0; n < b.Count() && b.ID != player.ID && !b.Ignored; n++ {
				if b.Hitbox(n).Distance(s.Pos) <= touching && q.hasMoved(b, s.ServerTick) {
					return b
				}
			}
		}
	}
	return nil
}

// hasMoved reports whether a body was elsewhere half a second before a tick. One that stands still can be predicted.
func (q *comparison) hasMoved(b *world.Body, tick float64) bool {
	for _, at := range []float64{tick, math.Round(tick - float64(q.setup.TickRate/2))} {
		moment := q.match.Truth.At(at)
		if pos, _, known := moment.Pos(b.ID); !known || pos.Dist(b.Pos) > q.slack {
			return true
		}
	}
	return false
}
