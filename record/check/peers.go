package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// peers looks at how a rollback game numbers its steps and loads, and at whether it confirms any.
type peers struct {
	byID map[record.ID]*peer
	// stateless is of steps, and unloaded of those that go back. misnumbered is of the steps that follow a load.
	stateless, unloaded, misnumbered share
}

type peer struct {
	first    Place
	steps    int
	confirms bool
	// These are of its last step or load.
	tick   int64
	isLoad bool
}

// enoughSteps is how many are looked at, since such mistakes run through a whole recording.
const enoughSteps = 5000

func (p *peers) add(e *event) {
	if p.stateless.of >= enoughSteps {
		return
	}
	if frame, ok := e.Event.(record.Frame); ok && p.byID[frame.Client] != nil {
		p.byID[frame.Client].confirms = p.byID[frame.Client].confirms || frame.Confirmed().Set
	}
	step, ok := steps.Read(e.Event)
	if !ok || step.IsLoad && p.byID[step.Client] == nil {
		return
	}
	at := e.at
	at.Client = step.Client
	p.stateless.count(step.State == "", at)
	last := p.byID[step.Client]
	switch {
	case last == nil:
		last = &peer{first: at}
		p.byID[step.Client] = last
	case step.IsLoad:
	case last.isLoad:
		p.misnumbered.count(step.Tick != last.tick+1, at)
	default:
		p.unloaded.count(step.Tick <= last.tick && step.Tick > 1, at) // a new round starts at 0 or 1
	}
	last.tick, last.isLoad = step.Tick, step.IsLoad
	last.steps++
}

// neverConfirms returns the first peer that has stepped for some seconds without confirming a tick, or nil.
func (p *peers) neverConfirms() *peer {
	const enough = 120
	for _, id := range slices.SortedFunc(maps.Keys(p.byID), record.ID.Compare) {
		if peer := p.byID[id]; !peer.confirms && peer.steps >= enough {
			return peer
		}
	}
	return nil
}

func (p *peers) problems(c *contents) (all []Problem) {
	if !c.has("step") {
		return nil // no step is whole, so they may be the game's own events
	}
	if p.stateless.n > 0 {
		all = append(all, Problem{
			Kind: Steps, Title: "steps or loads lack their state", Place: p.stateless.first,
			Text: fmt.Sprintf(`%v steps and loads lack "state" or "inputs", so they cannot be compared.`, p.stateless),
			Fix:  `Write "state" as a JSON object in every step and load, and "inputs" as one in every step.`,
		})
	}
	if p.misnumbered.atLeast(3, 90) {
		all = append(all, Problem{
			Kind: Steps, Title: "loads are numbered otherwise than steps", Place: p.misnumbered.first,
			Text: fmt.Sprintf("After %v loads, the next step is not of the next tick, so the loads cannot be checked.", p.misnumbered),
			Fix:  `Give a load the "tick" of the step whose result it restores. That is one less than the tick which is stepped next.`,
		})
	}
	if p.unloaded.n >= 3 {
		all = append(all, Problem{
			Kind: Steps, Title: "a peer steps again without a load", Place: p.unloaded.first,
			Text: fmt.Sprintf("%v steps go back to an earlier tick with no load before them, so no rollback is listed there.", p.unloaded),
			Fix:  `Write a "load" each time that the game restores a state.`,
		})
	}
	if unconfirmed := p.neverConfirms(); unconfirmed != nil {
		all = append(all, Problem{
			Kind: Steps, Title: "a peer's ticks are not confirmed", Place: unconfirmed.first,
			Text: fmt.Sprintf(`None of its frames has "confirmed", in %d steps. So no result is known to be final, and none is compared.`, unconfirmed.steps),
			Fix:  `Write a "frame" after each update, with "confirmed": the newest tick for which the peer has every input.`,
		})
	}
	return all
}
