package edit

import (
	"time"

	"github.com/hindsight/hindsight/record"
)

// takes tells apart the stretches of a recording whose t starts again, as when a game counts from
// the start of each round. A time alone then names no one moment, and seeking finds only the first.
type takes struct {
	current int
	latest  map[voice]time.Duration
}

// voice is one writer's events of one type. Those are in order even where the writers' clocks differ.
type voice struct {
	kind   string
	client record.ID
}

// add takes the next event, and returns the number of its take.
func (t *takes) add(event record.Event) int {
	var client record.ID
	switch e := event.(type) {
	case record.Tick:
	case record.Snapshot:
		client = e.Client
	case record.Frame:
		client = e.Client
	case record.Shot:
		client = e.Client
	case record.Verdict:
		client = e.Client
	default:
		return t.current
	}
	who := voice{event.Type(), client}
	if latest, heard := t.latest[who]; heard && event.Time() < latest-sameMoment {
		t.current++
		t.latest = nil
	}
	if t.latest == nil {
		t.latest = map[voice]time.Duration{}
	}
	t.latest[who] = event.Time()
	return t.current
}
