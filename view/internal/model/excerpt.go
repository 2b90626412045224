package model

import (
	"errors"
	"io"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
)

// source is a recording that can seek.
type source interface {
	Session() record.Session
	Seek(time.Duration) error
	Next() (record.Event, error)
}

const (
	// Recent is how far back the viewer looks from the cursor: for trails, and for something to show.
	Recent    = time.Second
	readAhead = 400 * time.Millisecond
	// excerptEntities bounds an excerpt's memory. In a crowded game it covers less time.
	excerptEntities = 1 << 16
	// excerptStates does the same for the states of a rollback game, in bytes.
	excerptStates = 48 << 20
)

// excerpt is the events of a short stretch, for the server and at most two clients, or for every peer of a rollback game.
type excerpt struct {
	from, to      time.Duration
	client, other record.ID
	valid         bool
	withPeers     bool

	ticks          []record.Tick
	frames, others []record.Frame
	snapshots      []record.Snapshot
	shots          []record.Shot
	verdicts       []record.Verdict
	moves          []record.Custom
	peers          []peerEvent
	entities       []record.Entity // holds the lists of all the above
	stateBytes     int             // of the steps among peers
}

func (e *excerpt) covers(from, to time.Duration, client, other record.ID) bool {
	return e.valid && e.from <= from && to <= e.to && e.client == client && (other.IsZero() || e.other == other)
}

func (e *excerpt) clear() {
	e.ticks, e.frames, e.others, e.snapshots = e.ticks[:0], e.frames[:0], e.others[:0], e.snapshots[:0]
	e.shots, e.verdicts, e.moves, e.entities = e.shots[:0], e.verdicts[:0], e.moves[:0], e.entities[:0]
	e.peers, e.stateBytes = nil, 0
}

func (e *excerpt) keep(entities []record.Entity) []record.Entity {
	start := len(e.entities)
	if start+len(entities) > cap(e.entities) && start > excerptEntities/16 { // a crowded game, which will fill it
		e.entities = slices.Grow(e.entities, max(start, excerptEntities*5/4-start))
	}
	e.entities = append(e.entities, entities...)
	return e.entities[start:]
}

// read fills the excerpt. If it must leave some out, it keeps what is nearest to the time needed.
func (e *excerpt) read(src source, from, needed, to time.Duration, client, other record.ID) error {
	e.clear()
	e.from, e.to, e.client, e.other, e.valid = from, to, client, other, true
	if err := src.Seek(from); err != nil {
		return err
	}
	for clock := from; ; {
		event, err := src.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if clock = max(clock, event.Time()); clock > to {
			return nil
		}
		if full := len(e.entities) > excerptEntities || e.stateBytes > excerptStates; full && clock > needed {
			e.to = clock - 1
			return nil
		} else if full && clock < needed-Recent/8 {
			e.clear()
		}
		e.add(event, clock)
		if e.withPeers {
			e.addOfPeer(event, clock)
		}
	}
}

func (e *excerpt) add(event record.Event, clock time.Duration) {
	switch ev := event.(type) {
	case record.Tick:
		ev.T, ev.Entities = clock, e.keep(ev.Entities)
		e.ticks = append(e.ticks, ev)
	case record.Frame:
		if ev.T = clock; ev.Client == e.client {
			ev.Entities = e.keep(ev.Entities)
			e.frames = append(e.frames, ev)
		} else if ev.Client == e.other {
			ev.Entities = e.keep(ev.Entities)
			e.others = append(e.others, ev)
		}
	case record.Snapshot:
		if ev.Client == e.client && ev.Dropped == "" {
			ev.T, ev.Entities = clock, e.keep(ev.Entities)
			e.snapshots = append(e.snapshots, ev)
		}
	case record.Shot:
		if ev.Client == e.client {
			e.shots = append(e.shots, ev)
		}
	case record.Verdict:
		if ev.Client == e.client {
			ev.Rewound = e.keep(ev.Rewound)
			e.verdicts = append(e.verdicts, ev)
		}
	case record.Custom:
		if ev.Client == e.client && ev.Known() == "move" {
			ev.T = clock
			e.moves = append(e.moves, ev)
		}
	}
}

// recentOf returns the events up to t and no older than recent, less the last skip of them.
func recentOf[E interface{ Time() time.Duration }](events []E, t time.Duration, skip int) []E {
	end := sort.Search(len(events), func(i int) bool { return events[i].Time() > t })
	events = events[:max(0, end-skip)]
	return events[sort.Search(len(events), func(i int) bool { return events[i].Time() >= t-Recent }):]
}

// Last returns the last of a list, or nil.
func Last[E any](events []E) *E {
	if len(events) == 0 {
		return nil
	}
	return &events[len(events)-1]
}

// Moment is what is on show at the cursor.
type Moment struct {
	Ticks     []record.Tick  // the last is the server's present
	Frames    []record.Frame // the last is on the client's screen
	Snapshots []record.Snapshot
	Shots     []record.Shot
	Victim    *record.Frame // on the screen of the selected shot's target, or nil
	Moves     []record.Move // of both sides, while a correction is selected
	peers     []peerEvent
}

// Drawn returns what is on the client's screen, or nil.
func (s *Moment) Drawn() []record.Entity {
	if f := Last(s.Frames); f != nil {
		return f.Entities
	}
	return nil
}

// Present returns the server's latest tick, or nil.
func (s *Moment) Present() []record.Entity {
	if t := Last(s.Ticks); t != nil {
		return t.Entities
	}
	return nil
}

// Moment reads what is on show at the cursor. It is valid until the next call.
func (m *Model) Moment() Moment {
	t, e := m.Cursor.T, &m.excerpt
	if m.Index.GapAt(t) != nil {
		return Moment{}
	}
	if !e.covers(t-Recent, t, m.Client, m.victim) {
		e.withPeers = m.Index.hasPeers
		m.complain(e.read(m.events(), t-Recent-readAhead/2, t, t+readAhead, m.Client, m.victim))
	}
	now := Moment{
		Ticks: recentOf(e.ticks, t, m.Cursor.TicksAfter), Frames: recentOf(e.frames, t, m.Cursor.framesAfter),
		Snapshots: recentOf(e.snapshots, t, 0), Shots: recentOf(e.shots, t, 0), peers: recentOf(e.peers, t, 0),
	}
	if !m.victim.IsZero() {
		now.Victim = Last(recentOf(e.others, t, 0))
	}
	if m.Correction() != nil {
		for _, event := range recentOf(e.moves, t, 0) {
			if move, ok := event.Move(); ok {
				now.Moves = append(now.Moves, move)
			}
		}
	}
	return now
}
