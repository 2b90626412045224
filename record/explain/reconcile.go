package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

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

// inquiry is the diagnosis of one correction, in progress.
type inquiry struct {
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
	q := inquiry{Correction: correction, analyzer: a, client: c, moves: moves}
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
func (q *inquiry) lineUp() {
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
func (q *inquiry) serverWasListening(s *stride) bool {
	applied := &q.moves.applied
	if len(applied.strides) == 0 {
		return false
	}
	fromTheStart := applied.count == len(applied.strides) && !q.setup.Clip.Set && geom.Finite(s.tick)
	return applied.strides[0].Input < s.Input || fromTheStart
}

// player returns the body that the client moves, or nil.
func (q *inquiry) player() *world.Body {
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
func (q *inquiry) stepSlack() float64 {
	smallest := q.Distance()
	if b := q.player(); b != nil {
		smallest = math.Inf(1)
		for i := range b.Count() {
			smallest = min(smallest, math.Abs(b.Hitbox(i).Size()))
		}
	}
	return float64(world.Rounding * smallest)
}

// decide gives the correction the first cause that applies, and returns the pair at which the sides parted, or -1.
func (q *inquiry) decide() (at int) {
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
	if differing >= 0 {
		q.conclude(Movement, q.whyMovement(&q.pairs[differing]))
		return differing
	}
	if q.moves.broken != "" {
		q.conclude(NoEvidence, "The inputs that could be compared agree, but "+q.moves.broken+" shortly before.")
		return -1
	}
	q.conclude(Reconcile, "Both sides agreed on every input since the correction before, so the fault is in how the client replays them.")
	return -1
}

func (q *inquiry) conclude(cause Cause, why string) {
	q.Cause = cause
	q.Explanation = fmt.Sprintf("The player was moved by %s. %s", Distance(q.Distance(), q.setup.Units), why)
}

// applied returns the server's move of a pair, or its next move for the index after the last.
func (q *inquiry) applied(i int) *stride {
	if i == len(q.pairs) {
		return q.next
	}
	return q.pairs[i].applied
}

// find returns the first of the server's moves, its next included, that has something special, or -1.
func (q *inquiry) find(special func(*stride) bool) int {
	for i := range len(q.pairs) + 1 {
		if s := q.applied(i); s != nil && special(s) {
			return i
		}
	}
	return -1
}

// spendRepeats keeps the repeats of this correction's own input from explaining the next one too.
func (q *inquiry) spendRepeats() {
	for _, p := range q.pairs {
		if p.repeat {
			p.applied.spent = true
		}
	}
}

func (q *inquiry) changedLife(s *stride) bool {
	return s.newLife && (s != q.next || q.To.Dist(s.Pos) < q.To.Dist(s.from.Value))
}

// missing returns what keeps the two sides from being compared, or "".
func (q *inquiry) missing() string {
	predicted, applied := &q.moves.predicted, &q.moves.applied
	isThis := func(s stride) bool { return s.Input == q.Input }
	lack := ""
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
	case !slices.ContainsFunc(applied.strides, isThis) && q.next == nil, !slices.ContainsFunc(q.pairs, func(p pair) bool { return p.applied != nil }) && q.before.applied == nil:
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
func (q *inquiry) mattered(s *stride, differing int) bool {
	return differing >= 0 || !s.from.Set || s.shift().Len() > q.slack
}

// firstDiffering returns the first input whose steps differ, or -1. One that was predicted before
// the last correction may have started from a wrong state, so it counts only if no later one differs.
func (q *inquiry) firstDiffering() int {
	differs := func(p pair) bool { return !p.repeat && p.apart() > q.slack }
	if at := slices.IndexFunc(q.pairs, func(p pair) bool { return differs(p) && !p.predicted.replayed }); at >= 0 {
		return at
	}
	return slices.IndexFunc(q.pairs, differs)
}

// otherControls returns the first input with other controls, up to the one whose steps differ, or -1.
func (q *inquiry) otherControls(differing int) int {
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
func (q *inquiry) compare(client, server record.Extra) (differs bool) {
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

func (q *inquiry) whyMovement(p *pair) string {
	q.Where, q.apart = p.applied.Pos, p.apart()
	why := fmt.Sprintf("Input %d gave steps that are %s apart, at %s", p.input(), Distance(q.apart, q.setup.Units), Place(q.Where))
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
func (q *inquiry) bumpedInto(s *stride) *world.Body {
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
func (q *inquiry) hasMoved(b *world.Body, tick float64) bool {
	for _, at := range []float64{tick, math.Round(tick - q.setup.TickRate/2)} {
		moment := q.analyzer.truth.At(at)
		if pos, _, known := moment.Pos(b.ID); !known || pos.Dist(b.Pos) > q.slack {
			return true
		}
	}
	return false
}

// inputsWhere names the input at an index, and counts the later ones like it.
func (q *inquiry) inputsWhere(at int, like func(*pair) bool) string {
	more := 0
	for i := at + 1; i < len(q.pairs); i++ {
		more += oneIf(like(&q.pairs[i]) && q.pairs[i].input() != q.pairs[i-1].input() || like(&q.pairs[i]) && !like(&q.pairs[i-1]))
	}
	text := "input " + strconv.FormatInt(q.pairs[at].input(), 10)
	if more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// maxKept bounds the inputs that a Correction holds.
const maxKept = 24

// keepInputs copies the pairs from the last agreement on or, if none differs, the last ones.
func (q *inquiry) keepInputs(at int) {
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
		if p.predicted != nil {
			kept.Predicted = new(p.predicted.Move)
		}
		if p.applied != nil {
			kept.Applied = new(p.applied.Move)
		}
		q.Inputs = append(q.Inputs, kept)
	}
}
