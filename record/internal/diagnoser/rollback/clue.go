package rollback

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// clue is a fault that one peer shows by itself: it had two states where there should be one.
type clue struct {
	cause         incident.Cause // Unsaved or Unrepeatable
	peer          *peer
	t             time.Duration
	tick          int64 // that was loaded, or stepped twice
	first, second record.Extra
	load          *load // if it is Unsaved
}

// cluesOf returns those of a slot, in the order of the causes.
func cluesOf(s *slot) (clues []clue) {
	if s.lossy != nil {
		clues = append(clues, lossClue(s.peer, s.lossy))
	}
	if s.twice != nil {
		first, second := &s.twice[0], &s.twice[1]
		clues = append(clues, clue{cause: Unrepeatable, peer: s.peer, t: second.T, tick: second.Tick, first: first.State, second: second.State})
	}
	return clues
}

func lossClue(p *peer, l *load) clue {
	return clue{cause: Unsaved, peer: p, t: l.T, tick: l.Tick, first: l.wanted, second: l.State, load: l}
}

// differences are never empty.
func (c *clue) differences() []steps.Difference {
	return slices.Collect(steps.Differences(c.first, c.second))
}

// about returns the first of its differences that is in one of some fields, going by their patterns.
func (c *clue) about(fields []steps.Difference) (steps.Difference, bool) {
	own := map[string]steps.Difference{}
	for _, d := range slices.Backward(c.differences()) {
		own[d.Path.Pattern()], own[d.Path.String()] = d, d
	}
	for _, field := range fields {
		for _, name := range []string{field.Path.String(), field.Path.Pattern()} {
			if d, ok := own[name]; ok {
				return d, true
			}
		}
	}
	return steps.Difference{}, false
}

// labels name its two states.
func (c *clue) labels() [2]string {
	if c.cause == Unsaved {
		return [2]string{"stepped", "loaded"}
	}
	return [2]string{"first", "second"}
}

// tell words one of its differences. subject is the field that the sentence before has named.
func (c *clue) tell(d steps.Difference, subject string) string {
	field := name(d.Path.String())
	if d.Path.String() == subject {
		field = "it"
	}
	if c.cause == Unrepeatable {
		const format = "On %s, tick %d was stepped twice from one state with the same inputs, and %s came out as %s and then as %s."
		return fmt.Sprintf(format, peerName(c.peer.id), c.tick, field, value(d.A), value(d.B))
	}
	story := fmt.Sprintf("On %s, loading tick %d did not bring %s back: it was %s, and", peerName(c.peer.id), c.tick, field, value(d.A))
	switch {
	case c.load.replaced != "" && d.Path.In(c.load.replaced) == d.B:
		return fmt.Sprintf("%s stayed %s. It is missing from what the game saves or restores, or the save shares its memory.", story, value(d.B))
	case c.load.outdated:
		return fmt.Sprintf("%s became %s. That is an older result of the tick, so the game did not save again when it stepped again.", story, value(d.B))
	}
	return fmt.Sprintf("%s became %s.", story, value(d.B))
}
