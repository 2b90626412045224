package shots

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/holes"
)

// A lone shot is one that only one side has, although the other was being recorded. A few are normal: a packet is
// lost, or the server fires again while the trigger is held. Many suggest that a side has stopped writing such events.
const (
	// A run is long if it has this many lone shots in a row, and lasts longer than longRunTime.
	longRun     = 5
	longRunTime = 5 * time.Second
)

// loneShots counts those that one client, or the server for that client, has alone.
type loneShots struct {
	count int
	runs  map[int]loneRun // by how many of the client's shots both sides had before
}

type loneRun struct {
	holes.Stretch
	count int
}

type loneKey struct {
	client record.ID
	fired  bool
}

func (l *loneShots) add(at moment) {
	run, known := l.runs[at.pairedBefore]
	if !known {
		run.Stretch = holes.Stretch{From: at.t, To: at.t}
	}
	run.From = min(run.From, at.t)
	run.To = max(run.To, at.t)
	run.count++
	l.runs[at.pairedBefore] = run
	l.count++
}

// suspect returns how many are too many to be normal: all if they outnumber the shots that both sides have, or else those in long runs.
func (l *loneShots) suspect(paired int) (n int) {
	if l.count >= longRun && l.count > paired {
		return l.count
	}
	for _, run := range l.runs {
		if run.count >= longRun && run.Length() > longRunTime {
			n += run.count
		}
	}
	return n
}
