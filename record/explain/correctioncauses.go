package explain

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/world"
)

// decide gives the correction the first cause that applies, and returns the pair at which the sides parted, or -1.
func (q *comparison) decide() (at int) {
	if at = q.find(q.changedLife); at >= 0 {
		q.ordinary = true
		q.conclude(Teleport, "The player respawned or teleported on the server.")
		return at
	}
	if at = q.find(func(s *stride) bool { return s.Outside != "" && !s.spent }); at >= 0 {
		q.ordinary, q.applied(at).spent = true, true
		q.conclude(Pushed, fmt.Sprintf(`On the server "%s" acted on the player, which the client could not have known.`, short(q.applied(at).Outside)))
		return at
	}
	if why := q.missing(); why != "" {
		q.conclude(NoEvidence, why)
		return -1
	}

	differing := q.firstDiffering()
	if at = slices.IndexFunc(q.pairs, func(p pair) bool { return p.lost() && q.mattered(p.predicted, differing) }); at >= 0 {
		q.conclude(InputLost, "The server never applied "+q.inputsWhere(at, (*pair).lost)+", which the client had predicted.")
		return at
	}
	if at = slices.IndexFunc(q.pairs, func(p pair) bool { return p.repeat && q.mattered(p.applied, differing) }); at >= 0 {
		q.conclude(InputRepeated, "The server applied "+q.inputsWhere(at, func(p *pair) bool { return p.repeat })+" more than once.")
		q.spendRepeats()
		return at
	}
	if at = q.otherControls(differing); at >= 0 {
		q.conclude(Controls, fmt.Sprintf("At input %d the server had other controls: %s.", q.pairs[at].input(), q.values()))
		return at
	}
	if differing >= 0 && q.followsBadReplay() {
		q.conclude(Reconcile, "An earlier correction had no cause but the replay of inputs, and the steps since differ only where the client started them from what that replay gave.")
		return -1
	}
	if differing >= 0 {
		q.conclude(Movement, q.whyMovement(&q.pairs[differing]))
		q.moves.replaysBadly = q.moves.replaysBadly && q.ordinary
		return differing
	}
	if q.moves.broken != "" {
		q.conclude(NoEvidence, "The inputs that could be compared agree, but "+q.moves.broken+" shortly before.")
		return -1
	}
	if at = slices.IndexFunc(q.pairs, q.inDoubt); at >= 0 {
		q.conclude(NoEvidence, fmt.Sprintf("Input %d cannot be compared, since its move or the one before is missing on one side.", q.pairs[at].input()))
		return -1
	}
	q.moves.replaysBadly = true
	q.conclude(Reconcile, "Both sides agreed on every input since the correction before, so the fault is in how the client replays them.")
	return -1
}

// followsBadReplay reports whether the steps that differ may all come from a wrong replay. That spoils the
// velocity too, and so every later step. Only one that started alike on both sides shows another fault.
func (q *comparison) followsBadReplay() bool {
	return q.moves.replaysBadly && !slices.ContainsFunc(q.pairs, func(p pair) bool {
		return p.apart() > q.slack && (p.predicted.from.Value.Dist(p.applied.from.Value) <= q.slack && !p.predicted.replayed || q.bumpedInto(p.applied) != nil)
	})
}

// inDoubt reports whether a step may have differed, although the two sides' cannot be compared.
func (q *comparison) inDoubt(p pair) bool {
	switch {
	case p.applied == nil:
		return false
	case p.predicted == nil:
		return q.mattered(p.applied, -1)
	}
	return (!p.predicted.from.Set || !p.applied.from.Set) && p.predicted.Pos.Dist(p.applied.Pos) > q.slack
}

func (q *comparison) conclude(cause Cause, why string) {
	q.Cause = cause
	q.Explanation = fmt.Sprintf("The player was moved by %s. %s", Distance(q.Distance(), q.setup.Units), why)
}

// applied returns the server's move of a pair, or its next move for the index after the last.
func (q *comparison) applied(i int) *stride {
	if i == len(q.pairs) {
		return q.next
	}
	return q.pairs[i].applied
}

// find returns the first of the server's moves, its next included, that has something special, or -1.
func (q *comparison) find(special func(*stride) bool) int {
	for i := range len(q.pairs) + 1 {
		if s := q.applied(i); s != nil && special(s) {
			return i
		}
	}
	return -1
}

// spendRepeats keeps the repeats of this correction's own input from explaining the next one too.
func (q *comparison) spendRepeats() {
	for _, p := range q.pairs {
		if p.repeat {
			p.applied.spent = true
		}
	}
}

func (q *comparison) changedLife(s *stride) bool {
	return s.newLife && (s != q.next || q.To.Dist(s.Pos) < q.To.Dist(s.from.Value))
}

// missing returns what keeps the two sides from being compared, or "".
func (q *comparison) missing() string {
	predicted, applied := &q.moves.predicted, &q.moves.applied
	heard := q.before.applied != nil || slices.ContainsFunc(q.pairs, func(p pair) bool { return !p.lost() })
	isThis := func(s stride) bool { return s.Input == q.Input }
	var lack string
	switch {
	case !q.From.Finite() || !q.To.Finite():
		return `Its "from" or "to" is not finite.`
	case predicted.count == 0 && applied.count == 0:
		return `Neither side writes "move" events, so there are no inputs to compare.`
	case predicted.count == 0:
		return `The client writes no "move" events, so there are no inputs to compare.`
	case applied.count == 0:
		return `The server's "move" events are not in the recording: merge it with the server's, or have the server write them.`
	case q.Input < q.moves.acknowledged.Or(q.Input):
		return "Its input is lower than that of the correction before: the numbers wrapped, or snapshots were used out of order."
	case !slices.ContainsFunc(applied.strides, isThis) && q.next == nil, !heard:
		lack = "server's"
	case !slices.ContainsFunc(predicted.strides, isThis):
		lack = "client's"
	case slices.ContainsFunc(q.pairs, func(p pair) bool { return !geom.Finite(p.apart()) }):
		return "A move's position is not finite."
	default:
		return ""
	}
	why := fmt.Sprintf("The %s move for input %d is missing", lack, q.Input)
	if q.moves.broken != "" {
		why += ": " + q.moves.broken
	}
	return why + "."
}

// mattered reports whether a step that only one side took can have made a difference.
func (q *comparison) mattered(s *stride, differing int) bool {
	return differing >= 0 || !s.from.Set || s.shift().Len() > q.slack
}

// firstDiffering returns the first input whose steps differ, or -1. One that was predicted before
// the last correction may have started from a wrong state, so it counts only if no later one differs.
func (q *comparison) firstDiffering() int {
	differs := func(p pair) bool { return !p.repeat && p.apart() > q.slack }
	if at := slices.IndexFunc(q.pairs, func(p pair) bool { return differs(p) && !p.predicted.replayed }); at >= 0 {
		return at
	}
	return slices.IndexFunc(q.pairs, differs)
}

// otherControls returns the first input with other controls, up to the one whose steps differ, or -1.
func (q *comparison) otherControls(differing int) int {
	for i, p := range q.pairs {
		if differing >= 0 && i > differing {
			break
		}
		if p.predicted != nil && p.applied != nil && q.compare(p.predicted.Controls, p.applied.Controls) {
			return i
		}
	}
	return -1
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

func (q *comparison) whyMovement(p *pair) string {
	q.Where, q.apart = p.applied.Pos, p.apart()
	why := fmt.Sprintf("Input %d gave steps that are %s apart, at %s", p.input(), Distance(q.apart, q.setup.Units), place(q.Where))
	if other := q.bumpedInto(p.applied); other != nil {
		q.ordinary = true
		why += ", next to " + Name(&other.Entity) + ", which the client knew only as it was earlier"
	}
	if q.compare(p.predicted.State, p.applied.State) {
		return why + ": " + q.values() + "."
	}
	return why + `, with the same controls and no difference in "state".`
}

// bumpedInto returns another moving body that the player was up against, on the server or as the client may have had it, or nil.
func (q *comparison) bumpedInto(s *stride) *world.Body {
	player := q.player()
	if player == nil {
		return nil
	}
	touching := max(2*player.Size(), player.Length()/3) + s.shift().Len()
	for ago := 0.0; ago <= 0.4; ago += 0.1 { // seconds
		moment := q.analyzer.truth.At(math.Round(s.tick - float64(ago*q.setup.TickRate)))
		others := moment.World()
		for i := 0; others != nil && i < len(others.Bodies); i++ {
			b := &others.Bodies[i]
			for n := 0; n < b.Count() && b.ID != player.ID && !b.Ignored; n++ {
				if b.Hitbox(n).Distance(s.Pos) <= touching && q.hasMoved(b, s.tick) {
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
		moment := q.analyzer.truth.At(at)
		if pos, _, known := moment.Pos(b.ID); !known || pos.Dist(b.Pos) > q.slack {
			return true
		}
	}
	return false
}

// inputsWhere names the input at an index, and counts the later ones like it.
func (q *comparison) inputsWhere(at int, like func(*pair) bool) string {
	more := 0
	for i := at + 1; i < len(q.pairs); i++ {
		counted := like(&q.pairs[i-1]) && q.pairs[i-1].input() == q.pairs[i].input()
		more += oneIf(like(&q.pairs[i]) && !counted)
	}
	text := "input " + strconv.FormatInt(q.pairs[at].input(), 10)
	if more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
