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
	// longestHold is for how long a player may hold the trigger, between two shots that both sides have.
	longestHold = 15 * time.Second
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

// suspect returns how many are too many to be normal: those in long runs, or all of a client's own if they outnumber
// the shots that both sides have. The server's may do that, since one pull of the trigger can fire many.
func (l *loneShots) suspect(fired bool, paired int) (n int) {
	if l.count >= longRun && (paired == 0 || fired && l.count > paired) {
		return l.count
	}
	for pairedBefore, run := range l.runs {
		longest := longRunTime
		if !fired && pairedBefore > 0 && pairedBefore < paired {
			longest = longestHold
		}
		if run.count >= longRun && run.Length() > longest {
			n += run.count
		}
	}
	return n
}
