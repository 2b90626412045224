package rollback

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// mostAttempts is how many are kept of one tick on one peer.
const mostAttempts = 16

// ledger holds what every peer made of each recent tick.
type ledger struct {
	peers  map[record.ID]*peer
	rows   []*row // in the order of their first steps
	byTick map[int64]*row
}

// row is one tick of one round.
type row struct {
	tick  int64
	begun time.Duration
	slots []*slot // in the order of their peers' IDs
}

type peer struct {
	id    record.ID
	round *round

	stateless     int // steps and loads that lacked their state or inputs
	loads, repeat int // loads that could be checked, and steps that were made again from the same start
	confirms      bool
}

// round is a stretch in which one peer's ticks count on.
type round struct {
	at      int64        // the tick that live follows
	live    record.Extra // empty if it is not known
	load    *load        // the one that gave live, if no step has come since
	resync  *load        // the last, until its tick is stepped again
	stepped bool

	frames int
	// confirmed is that of the last frame, and settled that of the one before.
	confirmed, settled record.Opt[int64]
}

// load is a state that was restored.
type load struct {
	steps.Event
	wanted   record.Extra // what it should have brought back; empty if that is not known
	replaced record.Extra // the live state just before
	lossy    bool         // it did not bring back what was wanted
	outdated bool         // it brought back an older result of its tick
}

// attempt is one step.
type attempt struct {
	steps.Event
	before record.Extra // the state that it started from; empty if that is not known
	load   *load        // the one just before it, or nil
}

// slot is one peer's attempts at one tick.
type slot struct {
	peer     *peer
	round    *round
	attempts []attempt
	frames   int   // of the round, at the last attempt
	opening  bool  // it is the round's first
	void     bool  // the last attempt may not be the peer's last word, since events are missing or a resync passed over it
	repeated bool  // two attempts had one start and one result
	resync   *load // that gave the peer the state of the tick before, or nil

	// What the peer shows by itself. Each is the first of its kind, or nil.
	lossy *load
	twice *[2]attempt
}

func newLedger() *ledger { return &ledger{peers: map[record.ID]*peer{}, byTick: map[int64]*row{}} }

func (s *slot) last() *attempt { return &s.attempts[len(s.attempts)-1] }

// started returns the state that the last attempt started from or, if a load spoilt that, should have.
func (s *slot) started() record.Extra {
	if l := s.last().load; l != nil && l.lossy {
		return l.wanted
	}
	return s.last().before
}

// isFinal reports whether the last attempt is the peer's result for good.
func (s *slot) isFinal() bool {
	last, r := s.last(), s.round
	confirmed := r.confirmed
	if last.Predicted != "" {
		confirmed = r.settled // a game may confirm a tick in one frame, and mend its guess in the next
	}
	return !s.void && s.frames < r.frames && last.Tick <= r.at && confirmed.Set && last.Tick <= confirmed.Value
}

func (r *row) finals() []*slot {
	return slices.DeleteFunc(slices.Clone(r.slots), func(s *slot) bool { return !s.isFinal() })
}

func (l *ledger) add(event record.Event) {
	switch e := event.(type) {
	case record.Frame:
		if p := l.peers[e.Client]; p != nil {
			p.confirm(e.Confirmed())
		}
	case record.Gap:
		for _, p := range l.peers {
			p.round.live, p.round.load, p.round.resync = "", nil, nil
			l.void(p, p.round.settled.Or(p.round.at-steps.Deepest)+1, p.round.at+steps.Deepest)
		}
	default:
		if e, ok := steps.Read(event); ok {
			l.addStepOrLoad(e)
		}
	}
}

func (p *peer) confirm(tick record.Opt[int64]) {
	p.round.frames++
	p.round.settled = p.round.confirmed
	if tick.Set {
		p.round.confirmed = tick
		p.confirms = true
	}
}

func (l *ledger) addStepOrLoad(e steps.Event) {
	p := l.peers[e.Client]
	if p == nil && e.IsLoad && e.State == "" {
		return // it may be the game's own event, such as the loading of a level
	}
	if p == nil {
		p = &peer{id: e.Client, round: &round{}}
		l.peers[p.id] = p
	}
	if p.round.isEndedBy(&e) {
		p.round = &round{}
	}
	if e.State == "" {
		p.stateless++
	}
	if e.IsLoad {
		l.addLoad(p, &load{Event: e})
	} else {
		l.addStep(p, e)
	}
	p.round.at, p.round.live = e.Tick, e.State
}

func (r *round) isEndedBy(e *steps.Event) bool {
	restarts := e.Resync && e.Tick < 0 || !e.IsLoad && e.Tick <= 1 && e.Tick < r.at && e.Tick <= r.confirmed.Or(-1)
	return r.stepped && (restarts || e.Tick < r.at-steps.Deepest)
}

func (l *ledger) addLoad(p *peer, e *load) {
	r := p.round
	r.load, e.replaced = e, r.live
	if e.Resync {
		// The peer will call the ticks up to here confirmed, without ever mending its guesses for them.
		l.void(p, r.settled.Or(r.at-steps.Deepest)+1, e.Tick)
		r.resync, r.confirmed, r.settled = e, record.Some(e.Tick), record.Some(e.Tick)
		return
	}
	s := l.slot(p, e.Tick)
	switch {
	case e.State == "":
		return
	case r.resync != nil && r.resync.Tick == e.Tick:
		e.wanted, s = r.resync.State, nil
	case s != nil && !s.void:
		e.wanted = s.last().State
	}
	if e.wanted == "" {
		return
	}
	p.loads++
	e.lossy = !steps.Same(e.wanted, e.State)
	if e.lossy && s != nil {
		// A sync test may keep the save of the first of two attempts from one start. That the two differ is a fault of its own.
		i := slices.IndexFunc(s.attempts, func(a attempt) bool { return steps.Same(a.State, e.State) })
		e.outdated = i >= 0
		e.lossy = i < 0 || !s.attempts[i].startsLike(s.last())
	}
}

func (a *attempt) startsLike(b *attempt) bool {
	return a.before != "" && b.before != "" && steps.Same(a.Inputs, b.Inputs) && steps.Same(a.before, b.before)
}

func (l *ledger) addStep(p *peer, e steps.Event) {
	r := p.round
	now := attempt{Event: e}
	if r.at == e.Tick-1 {
		now.before, now.load = r.live, r.load
	} else if r.stepped {
		l.void(p, r.at+1, e.Tick-1) // the steps in between are missing
	}
	if r.resync != nil && r.resync.Tick == e.Tick {
		r.resync = nil
	}
	s := l.slot(p, e.Tick)
	if s == nil {
		s = l.open(p, &e)
	}
	r.load, r.stepped, s.resync = nil, true, nil
	if r.resync != nil && r.resync.Tick == e.Tick-1 {
		s.resync = r.resync
	}
	s.frames, s.void = r.frames, e.State == ""
	if !s.void {
		s.noteWhatShows(&now)
	}
	if len(s.attempts) == mostAttempts {
		s.attempts = slices.Delete(s.attempts, 1, 2)
	}
	s.attempts = append(s.attempts, now)
}

// noteWhatShows looks at a new attempt for the evidence that needs no other peer.
func (s *slot) noteWhatShows(now *attempt) {
	if s.lossy == nil && now.load != nil && now.load.lossy {
		s.lossy = now.load
	}
	i := slices.IndexFunc(s.attempts, func(a attempt) bool { return a.State != "" && a.startsLike(now) })
	if i < 0 {
		return
	}
	s.peer.repeat++
	if steps.Same(s.attempts[i].State, now.State) {
		s.repeated = true
	} else if s.twice == nil {
		s.twice = &[2]attempt{s.attempts[i], *now}
	}
}

// slot returns a peer's for a tick of its present round, or nil.
func (l *ledger) slot(p *peer, tick int64) *slot {
	if r := l.byTick[tick]; r != nil {
		for _, s := range r.slots {
			if s.round == p.round {
				return s
			}
		}
	}
	return nil
}

// open makes a slot. If the peer is in that tick's row already, the row is of an earlier round.
func (l *ledger) open(p *peer, e *steps.Event) *slot {
	r := l.byTick[e.Tick]
	if r == nil || slices.ContainsFunc(r.slots, func(s *slot) bool { return s.peer == p }) {
		r = &row{tick: e.Tick, begun: e.T}
		l.rows, l.byTick[e.Tick] = append(l.rows, r), r
	}
	s := &slot{peer: p, round: p.round, opening: !p.round.stepped}
	r.slots = append(r.slots, s)
	slices.SortFunc(r.slots, func(a, b *slot) int { return a.peer.id.Compare(b.peer.id) })
	return s
}

// void says that a peer's results for some ticks are not final, unless it steps them again.
func (l *ledger) void(p *peer, first, last int64) {
	for tick := first; tick <= min(last, first+longestWait); tick++ {
		if s := l.slot(p, tick); s != nil {
			s.void = true
		}
	}
}

// forgetOldest drops the first row.
func (l *ledger) forgetOldest() {
	if r := l.rows[0]; l.byTick[r.tick] == r {
		delete(l.byTick, r.tick)
	}
	l.rows[0], l.rows = nil, l.rows[1:]
}
