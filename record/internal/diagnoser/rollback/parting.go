package rollback

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/steps"
	"github.com/hindsight/hindsight/record/internal/words"
)

// parting is the first tick of a desync, while its cause is being decided.
type parting struct {
	*judge
	finals []*slot
	a, b   *slot              // two of those that differ
	fields []steps.Difference // between their results
	inputs []steps.Difference // between their inputs
}

// verdict is what one rule makes of a parting.
type verdict struct {
	cause  incident.Cause
	detail incident.Detail
	incident.Certainty
	peer *peer // that shows it, or nil
	why  string
}

// rules are tried in order, and the last always applies.
var rules = []func(*parting) *verdict{
	(*parting).byResync, (*parting).fromTheStart, (*parting).beforeTheRecording, (*parting).byInputs,
	(*parting).atThisStep, (*parting).atAnotherStep, (*parting).betweenPeers,
}

func (p *parting) decide() *verdict {
	for _, rule := range rules {
		if v := rule(p); v != nil {
			return v
		}
	}
	return nil
}

func shown(cause incident.Cause, by *peer, why string) *verdict {
	return &verdict{cause: cause, peer: by, why: why, Certainty: incident.Certainty{Proof: incident.Shown}}
}

// doubt makes the verdict only likely.
func (v *verdict) doubt(rival incident.Cause, next string) *verdict {
	v.Proof, v.Rivals = incident.Likely, v.Rivals.With(rival)
	if v.Next == "" {
		v.Next = next
	}
	return v
}

const syncTest = "Record a sync test, in which each peer saves, steps, loads and steps again at every tick."

func (p *parting) subject() string { return p.fields[0].Path.String() }

func (p *parting) pairs() [2][2]*slot { return [2][2]*slot{{p.a, p.b}, {p.b, p.a}} }

// byResync applies if a peer stepped on from a state that the other had made with guesses, and has since corrected.
func (p *parting) byResync() *verdict {
	before, _ := p.around()
	for _, pair := range p.pairs() {
		guest, host := pair[0], pair[1]
		sent := guest.resync
		if sent == nil || len(before) == 0 {
			continue
		}
		for _, s := range before[len(before)-1].slots {
			wasSent := func(a attempt) bool { return a.State != "" && steps.Same(a.State, sent.State) }
			if s.peer == host.peer && !wasSent(*s.last()) && slices.ContainsFunc(s.attempts, wasSent) {
				const format = "A resync gave %s the state that %s had made of tick %d with guessed inputs. Only the sender corrected those."
				return shown(Inputs, guest.peer, fmt.Sprintf(format, peerName(guest.peer.id), peerName(host.peer.id), sent.Tick))
			}
		}
	}
	return nil
}

// fromTheStart applies at the first step of a match, or of a peer that has joined it.
func (p *parting) fromTheStart() *verdict {
	joins := func(s *slot) bool { return s.opening && s.resync != nil }
	isFirst := p.a.opening && p.b.opening
	if len(p.inputs) > 0 || !isFirst && !joins(p.a) && !joins(p.b) {
		return nil
	}
	path := p.fields[0].Path
	a, b := &p.a.attempts[0], &p.b.attempts[0]
	if path.In(a.State) == path.In(b.State) && (p.a.last().load != nil || p.b.last().load != nil) {
		return nil // they were alike until one went back
	}
	v := shown(Start, nil, "That is the very first step, and they had the same inputs.")
	if !isFirst {
		v.why = "That is the first step after one of them joined, and they had the same inputs."
	} else if a.Tick > 1 && !joins(p.a) && !joins(p.b) {
		v.why = "That is the first step recorded, and they had the same inputs."
		v.doubt(Earlier, "Record every peer from the first tick on.")
	}
	return v
}

// beforeTheRecording applies if the tick before could not be compared, and nothing shows that the two started this one alike.
func (p *parting) beforeTheRecording() *verdict {
	a, b := p.a.last(), p.b.last()
	isFirst := p.a.opening && p.b.opening && a.Tick <= 1
	startedAlike := p.a.started() != "" && p.b.started() != "" && p.differences(p.a.started(), p.b.started(), 1) == nil
	if p.agreed > 0 || isFirst || startedAlike || p.a.resync != nil || p.b.resync != nil {
		return nil
	}
	return &verdict{cause: Earlier, why: fmt.Sprintf("Tick %d could not be compared, so the recording does not show where that began.", b.Tick-1)}
}

func (p *parting) byInputs() *verdict {
	if len(p.inputs) == 0 {
		return nil
	}
	// An input that also differed while the states stayed equal may have nothing to do with it.
	harmless := p.harmlessInputs()
	i := slices.IndexFunc(p.inputs, func(d steps.Difference) bool { return harmless[d.Path.String()] < habit })
	if i < 0 && p.atThisStep() != nil {
		return nil
	}
	d := p.inputs[max(i, 0)]
	input := "that of player " + name(d.Path[0])
	if len(d.Path) > 1 {
		input = name(d.Path[1:].String()) + " in " + input
	}
	const format = "They confirmed different inputs for that tick: %s is %s on %s and %s on %s."
	v := shown(Inputs, p.oddOneOut(p.finals), fmt.Sprintf(format, input, value(d.A), peerName(p.a.peer.id), value(d.B), peerName(p.b.peer.id)))
	// A guess that differs from an input which was received may be the right one, since that may have changed on its way.
	for _, pair := range p.pairs() {
		guesser, other := pair[0], pair[1]
		isWrong := v.peer == guesser.peer || v.peer == nil && other.peer.id.String() == d.Path[0]
		if isWrong && guesser.last().Guessed(d.Path[0]) {
			v.peer = guesser.peer
			v.why += fmt.Sprintf(" On %s that was a guess, which it never corrected.", peerName(v.peer.id))
		}
	}
	if i < 0 {
		v.why += " That input also differed in earlier ticks, without changing the state."
		v.doubt(Peers, `Write into "inputs" only what the step reads, as the step gets it.`)
	}
	return v
}

// habit is how often something must have happened without harm before it is doubted as a cause.
const habit = 3

// agreedRows returns the rows just before, in which the peers had one result.
func (p *parting) agreedRows() []*row {
	before, _ := p.around()
	return before[max(0, len(before)-p.agreed):]
}

// harmlessInputs counts, for each input, the agreed rows in which it differed between the two peers.
func (p *parting) harmlessInputs() map[string]int {
	counts := map[string]int{}
	for _, r := range p.agreedRows() {
		pair := slices.DeleteFunc(r.finals(), func(s *slot) bool { return s.peer != p.a.peer && s.peer != p.b.peer })
		if len(pair) == 2 {
			for d := range steps.Differences(pair[0].last().Inputs, pair[1].last().Inputs) {
				counts[d.Path.String()]++
			}
		}
	}
	return counts
}

// atThisStep applies if a peer's result came straight after a lossy load, or if it had two results for this tick.
func (p *parting) atThisStep() *verdict {
	var clues []clue
	for _, s := range p.finals {
		if l := s.last().load; l != nil && l.lossy {
			clues = append(clues, lossClue(s.peer, l))
		}
	}
	for _, s := range p.finals {
		clues = append(clues, slices.DeleteFunc(cluesOf(s), func(c clue) bool { return c.cause != Unrepeatable })...)
	}
	for _, c := range clues {
		if d, ok := c.about(p.fields); ok {
			return shown(c.cause, c.peer, c.tell(d, p.subject()))
		}
	}
	// A value can change another and then be overwritten. But one that loads keep losing without harm is only scratch.
	for _, c := range clues {
		if own := c.differences(); !p.isScratch(own) {
			why := c.tell(own[0], p.subject()) + " That field is equal again after the step."
			return shown(c.cause, c.peer, why).doubt(Peers, "Mend that, and record again.")
		}
	}
	return nil
}

// isScratch reports whether all of some fields have often been lost in the agreed rows.
func (p *parting) isScratch(fields []steps.Difference) bool {
	counts := map[string]int{}
	for _, r := range p.agreedRows() {
		for _, s := range r.slots {
			for _, c := range cluesOf(s) {
				for _, d := range c.differences() {
					counts[d.Path.Pattern()]++
				}
			}
		}
	}
	return !slices.ContainsFunc(fields, func(d steps.Difference) bool { return counts[d.Path.Pattern()] < habit })
}

// atAnotherStep applies if a peer shows a fault in one of the same fields at a tick nearby.
// A lossy load counts only if this step follows a load that could not be checked, since any other was sound.
func (p *parting) atAnotherStep() *verdict {
	isUnchecked := func(s *slot) bool { return s.last().load != nil && s.last().load.wanted == "" && !s.last().load.Resync }
	before, after := p.around()
	for _, r := range slices.Concat(after, before) {
		for _, s := range r.slots {
			for _, c := range cluesOf(s) {
				d, ok := c.about(p.fields)
				if ok && (c.cause == Unrepeatable || slices.ContainsFunc(p.finals, isUnchecked)) {
					return shown(c.cause, c.peer, "Nothing shows why at that step. "+c.tell(d, p.subject())).doubt(Peers, syncTest)
				}
			}
		}
	}
	return nil
}

func (p *parting) betweenPeers() *verdict {
	v := shown(Peers, nil, "They started that tick from equal states, with the same inputs.")
	if !slices.ContainsFunc(p.differences(p.a.last().State, p.b.last().State, -1), func(d steps.Difference) bool { return !d.IsRounding() }) {
		v.detail = Rounding
		v.why += " All that differs is the last digits of floats."
	}
	a, b := p.a.last().before, p.b.last().before
	switch {
	case a == "" || b == "":
		v.why = "They had the same inputs, but the state that one of them started from is not recorded."
		return v.doubt(Unsaved, `Write a "load" with its "state" after every load.`)
	case p.differences(a, b, 1) != nil:
		d := p.differences(a, b, 1)[0]
		v.why = fmt.Sprintf("They had the same inputs, but a load or a resync left %s at %s on one and %s on the other.", name(d.Path.String()), value(d.A), value(d.B))
		return v.doubt(Unsaved, syncTest)
	case p.a.repeated && p.b.repeated:
		v.why += " Each got its own result again when it repeated the step, so the difference is between the machines."
	default:
		v.why += " A sync test would tell whether one machine can get both results: let each peer save, step, load and step again at every tick."
	}
	if len(p.harmlessInputs()) > 0 {
		v.why += " Their inputs had differed shortly before."
		v.doubt(Inputs, `Add to "state" whatever the game remembers of earlier inputs.`)
	}
	if len(p.unshared) > 0 {
		v.why += fmt.Sprintf(" %s could not be compared.", words.Counted(len(p.unshared), "field"))
		v.doubt(Start, `Write the same fields into "state" on every peer.`)
	}
	return v
}
