package model

import (
	"io"
	"time"

	"github.com/hindsight/hindsight/record"
)

// maxRounds bounds the cost of a recording whose times are in no order. What comes after that many goes into the last.
const maxRounds = 1000

// splitter tells which round each event belongs to. A new round begins where t goes back by more than Recent.
type splitter struct {
	round        int
	latest       map[voice]time.Duration // in this round
	start, clock time.Duration           // this round's first and latest time
	before       time.Duration           // the latest time of the round before
}

// voice is one writer's events of one type. Those are in order even where the writers' clocks differ.
type voice struct {
	kind   string
	client record.ID
}

func voiceOf(event record.Event) (voice, bool) {
	switch e := event.(type) {
	case record.Tick:
		return voice{kind: "tick"}, true
	case record.Snapshot:
		return voice{"snapshot", e.Client}, true
	case record.Frame:
		return voice{"frame", e.Client}, true
	case record.Shot:
		return voice{"shot", e.Client}, true
	case record.Verdict:
		return voice{"verdict", e.Client}, true
	case record.Custom:
		if e.Known() == "move" {
			return voice{e.Extra.Get("side"), e.Client}, true
		}
	}
	return voice{}, false
}

// add takes the next event, and returns the index of its round.
func (s *splitter) add(event record.Event) int {
	t := event.Time()
	if s.latest == nil {
		s.begin(t)
	}
	if s.justRestarted() && t > s.clock+Recent && (t-s.before).Abs() < Recent {
		// One side starts its round a little after the other, and this is still of the old one.
		s.before = max(s.before, t)
		return s.round - 1
	}
	if who, ok := voiceOf(event); ok {
		if latest, heard := s.latest[who]; heard && t < latest-Recent && s.round < maxRounds-1 {
			s.round++
			s.before = s.clock
			s.begin(t)
		}
		s.latest[who] = t
	}
	s.clock = max(s.clock, t)
	return s.round
}

func (s *splitter) begin(t time.Duration) {
	s.latest = map[voice]time.Duration{}
	s.start, s.clock = t, t
}

// justRestarted reports whether events of the round before may still come.
func (s *splitter) justRestarted() bool { return s.round > 0 && s.clock-s.start < Recent }

// firstRound reads a recording as if it ended where its t starts again.
type firstRound struct {
	source
	split splitter
}

func (f *firstRound) Seek(t time.Duration) error {
	f.split = splitter{}
	return f.source.Seek(t)
}

func (f *firstRound) Next() (record.Event, error) {
	for {
		event, err := f.source.Next()
		if err != nil || f.split.add(event) == 0 {
			return event, err
		}
		if f.split.round > 1 || !f.split.justRestarted() {
			return nil, io.EOF
		}
	}
}
