package model

import (
	"cmp"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Round is the part of the index that is ordered by time. Most recordings have one. If t starts again,
// each stretch is a round of its own, and the viewer shows one at a time, with the times that the game wrote.
type Round struct {
	Number int           // from 1
	Clock  time.Duration // the latest time so far, which is what events are filed under

	TickTimes Times
	Ticks     []int64 // as the game numbers them
	unwrapped []int64
	clients   map[record.ID]*Lanes // has every client of the recording
	Marks     []Mark
	Gaps      []record.Gap

	start   time.Duration          // the earliest time so far
	earlier map[*incident.Kind]int // how many incidents of each kind the rounds before it have
	copy    *roundCopy             // nil for the first round
}

func newRound(number int) *Round {
	return &Round{Number: number, Clock: math.MinInt64, start: math.MaxInt64, clients: map[record.ID]*Lanes{}}
}

func newLanes() *Lanes { return &Lanes{firedOn: map[Firing]int{}} }

// roundFor returns the round that the next event belongs to, and starts it if it is new.
func (x *Index) roundFor(event record.Event) *Round {
	i := x.split.add(event)
	if i < len(x.Rounds) {
		return x.Rounds[i]
	}
	r := newRound(i + 1)
	for id, old := range x.Rounds[i-1].clients {
		c := newLanes()
		c.Bot, c.Ship, c.Name, c.LossesTold = old.Bot, old.Ship, old.Name, old.LossesTold
		c.IsPeer = old.IsPeer
		r.clients[id] = c
	}
	r.earlier = map[*incident.Kind]int{}
	for _, kind := range explain.Kinds() {
		r.earlier[kind] = len(x.Analyzer.Incidents(kind))
	}
	r.copy = newRoundCopy(x.session)
	r.copy.closeWith(x)
	finish(x.Rounds[:i-1]) // the round just before may yet get a few events
	x.Rounds = append(x.Rounds, r)
	return r
}

// finish is for rounds that will get no more events.
func finish(rounds []*Round) {
	for _, r := range rounds {
		if r.copy != nil {
			r.copy.finish()
		}
	}
}

// RoundOf returns the round of an incident. For one that is in no list, it returns the round on show.
func (m *Model) RoundOf(in *incident.Incident) *Round {
	return cmp.Or(m.rounds[in], m.Index.Round)
}

// sortIntoRounds notes the round of each incident in the lists. With one round there is nothing to note.
func (m *Model) sortIntoRounds() {
	if len(m.Index.Rounds) == 1 {
		return
	}
	m.rounds = map[*incident.Incident]*Round{}
	for _, l := range m.Lists {
		later := m.Index.Rounds
		for i, in := range l.All {
			for len(later) > 1 && later[1].earlier[l.Kind] <= i {
				later = later[1:]
			}
			m.rounds[in] = later[0]
		}
	}
}

// RoundWith returns the first round that has a time or, if none does, the one on show.
func (m *Model) RoundWith(t time.Duration) *Round {
	for _, r := range m.Index.Rounds {
		if r.start <= t && t <= r.Clock {
			return r
		}
	}
	return m.Index.Round
}

// ShowRound switches to the start of a round, unless that is on show. It ends the selection.
func (m *Model) ShowRound(r *Round) {
	if r == m.Index.Round {
		return
	}
	m.Index.Round = r
	m.Selected, m.victim = nil, record.ID{}
	m.excerpt.valid = false
	m.shown = Evidence{}
	m.motion = Motion{}
	m.Playback.LoopFrom.Set, m.Playback.LoopTo.Set = false, false
	m.Load = m.ofRound(m.Whole)
	m.Refilter()
	m.MoveTo(Cursor{T: m.Load.Start})
}

// ofRound narrows the progress of the whole recording to the round on show.
func (m *Model) ofRound(p Progress) Progress {
	if len(m.Index.Rounds) > 1 {
		p.Start, p.End = m.Index.start, m.Index.Clock
	}
	return p
}

// events returns where those of the round on show are read from.
func (m *Model) events() source {
	if m.Index.copy != nil {
		return m.Index.copy
	}
	return m.source
}
