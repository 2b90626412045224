package explain

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// This file keeps the evidence of a projectile that has ended on one side, until it ends on the other.

// longestWait is how long after its verdict a projectile may still end on screen.
const longestWait = time.Minute

// landing is an impact, with what was known when it was written.
type landing struct {
	record.Impact
	screen  *screen // nil if there is no frame, or only a stale one
	present float64 // on the line
}

func (l *landing) claim() probe.Claim { return claimOf(l.Outcome, l.Target, l.Part, l.Hits) }

func (a *Analyzer) addImpact(impact record.Impact) {
	c := a.client(impact.Client)
	c.writesImpacts = true
	ev := a.ledger.land(impact)
	if ev == nil {
		return
	}
	ev.landed = &landing{Impact: impact, present: a.line.Now()}
	ev.landed.screen, _ = c.onScreen(impact.T)
	ev.flies, ev.stale = true, true
	if ev.judged == nil {
		a.airborne = append(a.airborne, ev)
	} else {
		a.settleAgain(ev)
	}
}

// watchAirborne saves the part of the truth that a long flight would outlive: whom the first end hit, around that time.
func (a *Analyzer) watchAirborne(now time.Duration) {
	const interval, around = truth.Ticks / 8, truth.Ticks / 4
	a.ticksSeen++
	if a.ticksSeen%interval != 0 {
		return
	}
	a.airborne = slices.DeleteFunc(a.airborne, func(ev *evidence) bool {
		var claim probe.Claim
		var ended float64
		switch {
		case (ev.landed == nil) == (ev.judged == nil): // both ends are in, or have been let go
			return true
		case ev.landed != nil:
			claim, ended = ev.landed.claim(), ev.landed.present
		case (now - ev.judged.T).Abs() > longestWait:
			a.letGo(ev)
			return true
		default:
			claim, ended = ev.judged.claim(), ev.judged.present
		}
		if ev.saved != nil || a.truth.Newest() < ended+around {
			return false
		}
		ev.saved = a.truth.Excerpt(ended-around, ended+around, func(id record.ID) bool { return claim.Names(id) != nil })
		return ev.landed != nil
	})
}

// withoutImpact returns the shot as it stands once its client is known to write impacts.
func (s *Shot) withoutImpact() *Shot {
	changed := *s
	changed.Cause, changed.Disputed = NoEvidence, record.Opt[bool]{}
	changed.Explanation = "On the server it was a " + s.Ruling().String() + ". " + noImpact
	return &changed
}

const noImpact = `It has no "impact": on screen it was still in the air when the recording ended, or its end was not written.`
