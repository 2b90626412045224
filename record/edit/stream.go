package edit

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Input is a recording with the notes that were kept beside it.
type Input struct {
	*record.Reader
	// Notes, unless nil, take the place of the recording's own.
	Notes []Note
}

// All ranges over the remaining events as Import writes them. Check Err afterwards.
func (in Input) All() iter.Seq[record.Event] {
	return func(yield func(record.Event) bool) {
		events := newStream(in)
		e := events.next()
		for e != nil && yield(e) {
			e = events.next()
		}
	}
}

// stream is an input's events as every copy takes them: with its notes among
// them, and with a gap that is marked as unrecovered for whatever the input has lost.
type stream struct {
	Input
	pending []Note
	held    []record.Event // read, and waiting behind notes
	latest  time.Duration
	ended   bool
}

func newStream(in Input) *stream {
	byTime := func(a, b Note) int { return cmp.Compare(a.T, b.T) }
	return &stream{Input: in, pending: slices.SortedStableFunc(slices.Values(in.Notes), byTime)}
}

// next returns nil at the end, and after an error, which Err then gives.
func (s *stream) next() record.Event {
	for len(s.held) == 0 && !s.ended {
		s.read()
	}
	if len(s.pending) > 0 && (len(s.held) == 0 || s.pending[0].T < s.held[0].Time()) {
		note := s.pending[0]
		s.pending = s.pending[1:]
		return note.event()
	}
	if len(s.held) == 0 {
		return nil
	}
	event := s.held[0]
	s.held = s.held[:0]
	return event
}

func (s *stream) read() {
	event, err := s.Next()
	s.ended = err != nil
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		s.hold(lossAt(s.latest, "reading stopped at a bad event"))
	case err != nil && s.Cut():
		s.hold(lossAt(s.latest, "the recording breaks off"))
	case err != nil, s.Notes != nil && event.Type() == "note":
	default:
		s.latest = event.Time()
		s.hold(markDamage(s.Reader, event))
	}
}

func (s *stream) hold(e record.Event) { s.held = append(s.held, e) }

func lossAt(t time.Duration, reason string) record.Gap {
	return record.Gap{T: t, End: t, Reason: reason}.WithUnrecovered(true)
}

// markDamage marks the gap that a reader gives in place of a damaged stretch.
func markDamage(r *record.Reader, event record.Event) record.Event {
	if gap, ok := event.(record.Gap); ok && r.StandsForDamage(gap) {
		return gap.WithUnrecovered(true)
	}
	return event
}
