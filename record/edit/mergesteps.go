package edit

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// A client that stamps its events with the wall clock has a step in its times when the system sets that clock.
// To its snapshots a step looks just like a change of latency, so steps are sought only when no steady clock fits.

// leap is the times of two events in a row, as the file has them.
type leap struct{ from, to time.Duration }

func (l leap) size() time.Duration { return l.to - l.from }

// leaps has the furthest that a file's time has gone each way, from one event to the next.
type leaps struct{ forward, back leap }

func (l *leaps) add(next leap) {
	if next.size() > l.forward.size() {
		l.forward = next
	}
	if next.size() < l.back.size() {
		l.back = next
	}
}

// step is a jump of a client's clock.
type step struct {
	at   leap
	size time.Duration
	// passage is the index of the first snapshot after it.
	passage int
}

const (
	// stepWindow is how many snapshots on each side give the offset of the clocks. The fastest of them does.
	stepWindow = 16
	minStep    = 20 * time.Millisecond
	maxSteps   = 32
)

// findSteps returns the places at which the offset of the clocks changes at once and for good, the largest first.
func findSteps(m *matching) (steps []step) {
	fastest := func(passages []passage) time.Duration {
		return slices.MaxFunc(passages, func(a, b passage) int { return cmp.Compare(a.offset(), b.offset()) }).offset()
	}
	var found []step
	for i := 1; i < len(m.down); i++ {
		size := fastest(m.down[max(0, i-stepWindow):i]) - fastest(m.down[i:min(len(m.down), i+stepWindow)])
		at := m.leaps[i].forward
		if size < 0 {
			at = m.leaps[i].back
		}
		sudden := m.down[i-1].offset() - m.down[i].offset()
		if size.Abs() >= minStep && (sudden-size).Abs() < size.Abs()/2 && at.size() != 0 {
			found = append(found, step{at, size, i})
		}
	}
	slices.SortStableFunc(found, func(a, b step) int { return cmp.Compare(b.size.Abs(), a.size.Abs()) })
	for _, s := range found {
		near := func(other step) bool { return max(s.passage-other.passage, other.passage-s.passage) < stepWindow }
		if len(steps) < maxSteps && !slices.ContainsFunc(steps, near) {
			steps = append(steps, s)
		}
	}
	return steps
}

// steadier takes the steps out of a file's times. It must get the file's events in order, from the first.
type steadier struct {
	ahead []step // in the file's order
	last  time.Duration
	taken time.Duration
}

func (s *steadier) apply(event record.Event) record.Event {
	if !tellsTime(event) {
		return s.shifted(event)
	}
	if len(s.ahead) > 0 && s.ahead[0].at == (leap{s.last, event.Time()}) {
		s.taken += s.ahead[0].size
		s.ahead = s.ahead[1:]
	}
	s.last = event.Time()
	return s.shifted(event)
}

func (s *steadier) shifted(event record.Event) record.Event {
	if s.taken == 0 {
		return event
	}
	return record.Mapping{Time: func(t time.Duration) time.Duration { return t - s.taken }}.Apply(event)
}

// tellsTime is false for the events that a copy adds or moves, so that a survey and a copy see the same leaps.
func tellsTime(event record.Event) bool {
	return event.Type() != "note" && event.Type() != "gap" && !isMesh(event)
}

// alignWithSteps takes ever more steps out of a client's clock, until the rest of it is steady.
// It returns the survey of the steadied file, or errUnsteady.
func (s *survey) alignWithSteps(client *survey) (*survey, Alignment, error) {
	m, err := s.match(client)
	if err != nil {
		return nil, Alignment{}, err
	}
	steps := findSteps(&m)
	for n := 0; n < len(steps); {
		// Those of about one size are tried together, to save passes over the file.
		for largest := steps[n].size.Abs(); n < len(steps) && steps[n].size.Abs() > largest/2; {
			n++
		}
		tried := slices.SortedFunc(slices.Values(steps[:n]), func(a, b step) int { return cmp.Compare(a.passage, b.passage) })
		steadied, err := surveyOf(client.Input, client.respell, tried)
		if err != nil {
			return nil, Alignment{}, err
		}
		if a, err := s.align(steadied); err == nil {
			a.Steps = n
			return steadied, a, nil
		}
	}
	return nil, Alignment{}, errUnsteady
}
