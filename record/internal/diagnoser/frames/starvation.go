package frames

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// starvation finds the stretches in which a client had mostly run out of snapshots. It counts frames in slots of time.
type starvation struct {
	slotStart   time.Duration
	frames, low int
	first, last time.Duration // the low frames of the slot
	open        bool          // the last stretch may go on
	stretches   []stretch
}

type stretch struct{ from, to time.Duration }

const (
	starvationSlot = 500 * time.Millisecond
	minStarvation  = time.Second
)

func (s *starvation) add(t time.Duration, low bool) {
	if (t - s.slotStart).Abs() >= starvationSlot {
		s.endSlot()
		s.slotStart = t
	}
	s.frames++
	if !low {
		return
	}
	s.low++
	s.last = t
	if s.low == 1 {
		s.first = t
	}
}

func (s *starvation) endSlot() {
	last := len(s.stretches) - 1
	switch starved := 2*s.low > s.frames; {
	case starved && last >= 0 && (s.open || s.first-s.stretches[last].to <= minStarvation):
		s.stretches[last].to, s.open = s.last, true
	case starved:
		if last >= 0 && s.stretches[last].to-s.stretches[last].from < minStarvation {
			s.stretches = s.stretches[:last]
		}
		s.stretches, s.open = append(s.stretches, stretch{s.first, s.last}), true
	default:
		s.open = false
	}
	s.frames, s.low = 0, 0
}

const bufferAdvice = "Look at the client's interpolation delay: it must cover the time between snapshots and their jitter, and follow a change of latency."

// findings returns one for each stretch so far that lasted long enough to matter.
func (s starvation) findings(client record.ID) (found []diagnoser.Finding) {
	s.stretches = slices.Clone(s.stretches) // since more frames may come for the last slot
	s.endSlot()
	for _, st := range s.stretches {
		if st.to-st.from < minStarvation {
			continue
		}
		from, to := st.from.Round(time.Second).Seconds(), st.to.Round(time.Second).Seconds()
		text := fmt.Sprintf("the buffer of snapshots ran out from %.0f s to %.0f s", from, to)
		found = append(found, diagnoser.Finding{
			Client: client, Kind: "buffer", Text: text, From: st.from, To: st.to, Sequel: []string{bufferAdvice},
			Certainty: incident.Certainty{Proof: incident.Shown},
		})
	}
	return found
}
