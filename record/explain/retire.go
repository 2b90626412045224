package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// This file decides when nothing more can be learnt of a shot or a correction, and hands it on.
//
// A verdict, or a copy of one, may come late. So a shot is retired only when it is both
// older than its patience and no longer among the newest. In a short match none ever is.
const (
	leastHeld   = 2048
	mostHeld    = 1 << 16 // whatever their age, for a game whose clock stands still
	retireEvery = 256     // shots

	judgedPatience   = 5 * time.Second
	unjudgedPatience = 10 * time.Second
)

func (ev *evidence) patience() time.Duration {
	switch {
	case ev.flies && (ev.fired != nil || !ev.hasShot): // one of its ends is still awaited
		return longestWait
	case ev.hasShot && ev.verdicts > 0:
		return judgedPatience
	}
	return unjudgedPatience
}

// outlet is where a streaming analyzer's results go.
type outlet struct {
	shot       func(*Shot)
	correction func(*Correction)
	coverage   coverer
	summary    *summary // nil unless frames are measured
}

// Stream makes the analyzer hand on each shot and each correction, in order, once nothing can change
// it, and then forget it. Its memory then does not grow with their number. Either function may be nil.
// Call Stream before the first event and Finish after the last. Stats and Coverage then count all that was handed on.
func (a *Analyzer) Stream(shot func(*Shot), correction func(*Correction)) {
	a.outlet = &outlet{shot: shot, correction: correction}
	if a.onFrame != nil {
		a.outlet.summary = newSummary(false)
	}
}

// Finish hands on what a streaming analyzer still holds. No event may be added afterwards.
func (a *Analyzer) Finish() {
	a.ledger.sort()
	a.retire(len(a.ledger.all))
	for _, c := range a.clients {
		a.settleCorrections(c, 0, true)
	}
	a.retireCorrections(0)
}

// retireOld follows a shot or a verdict.
func (a *Analyzer) retireOld(now time.Duration) {
	l := &a.ledger
	if len(l.all) < leastHeld+retireEvery || l.events < a.nextRetirement {
		return
	}
	a.nextRetirement = l.events + max(retireEvery, len(l.all)/8)
	l.sort()
	n := max(0, len(l.all)-mostHeld)
	for n < len(l.all)-leastHeld && (now-l.all[n].lastSeen).Abs() > l.all[n].patience() {
		n++
	}
	a.retire(n)
}

// retire hands on the first n shots of the ledger, which is in firing order.
func (a *Analyzer) retire(n int) {
	for _, ev := range a.ledger.all[:n] {
		switch s := a.resultOf(ev); {
		case !a.inClip(s):
		case a.outlet == nil:
			a.retired = append(a.retired, s)
		default:
			a.outlet.takeShot(s)
		}
	}
	a.ledger.drop(n)
	for _, list := range []*[]*evidence{&a.waiting, &a.underWay, &a.airborne} {
		*list = slices.DeleteFunc(*list, func(ev *evidence) bool { return ev.retired })
	}
}

// resultOf returns the diagnosis of a shot as if the recording ended here.
func (a *Analyzer) resultOf(ev *evidence) *Shot {
	if ev.stale || ev.verdicts == 0 && ev.result.Cause != Unanswered && a.unanswered(ev) {
		a.update(ev)
		ev.stale = ev.verdicts > 0 // until it is settled
	}
	if a.levelIsScenery && ev.withoutLevel != nil {
		ev.result, ev.withoutLevel = ev.withoutLevel, nil
	}
	if ev.result.Cause == Unpredicted && a.client(ev.result.Client).writesImpacts {
		ev.result = ev.result.withoutImpact()
	}
	return ev.result
}

// Shots returns the shots so far, in firing order, as if the recording ended
// here. More events may be added afterwards; a Shot once returned never changes.
// Of a clip it returns the shots fired within its range. It leaves out those that Stream has handed on.
func (a *Analyzer) Shots() []*Shot {
	shots := append(make([]*Shot, 0, len(a.retired)+len(a.ledger.all)), a.retired...)
	for _, ev := range a.ledger.all {
		if s := a.resultOf(ev); a.inClip(s) {
			shots = append(shots, s)
		}
	}
	slices.SortStableFunc(shots[len(a.retired):], byOrder)
	return shots
}

func byOrder(a, b *Shot) int { return cmp.Compare(a.order, b.order) }

// retireCorrections hands on all but the newest few, if the analyzer streams.
// One that waits so long for the server's next move is of a client that has left.
func (a *Analyzer) retireCorrections(keep int) {
	for a.outlet != nil && len(a.corrections) > keep {
		oldest := a.corrections[0]
		if c := a.client(oldest.Client); len(c.pending) > 0 && c.pending[0] == oldest {
			a.settleCorrections(c, 0, true)
		}
		if a.clipHas(oldest) {
			a.outlet.takeCorrection(oldest)
		}
		a.corrections[0] = nil
		a.corrections = a.corrections[1:]
	}
}

func (o *outlet) takeShot(s *Shot) {
	o.coverage.add(s)
	if o.summary != nil {
		o.summary.addShot(s)
	}
	if o.shot != nil {
		o.shot(s)
	}
}

func (o *outlet) takeCorrection(c *Correction) {
	if o.summary != nil {
		o.summary.addCorrection(c)
	}
	if o.correction != nil {
		o.correction(c)
	}
}

// Each reads a recording to its end, and calls the functions as Analyzer.Stream does.
// After an error, what was still being held is not handed on.
func Each(r *record.Reader, shot func(*Shot), correction func(*Correction)) error {
	a := NewAnalyzer(r.Session(), nil)
	a.Stream(shot, correction)
	if err := a.read(r); err != nil {
		return err
	}
	a.Finish()
	return nil
}
