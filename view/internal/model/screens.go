package model

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// This file finds what each pane of a rollback game shows: a peer's screen at the cursor, or a side of the selected incident.

// peerEvent is a frame, a step or a load in an excerpt. Exactly one of the three is set.
type peerEvent struct {
	clock  time.Duration
	client record.ID
	frame  *record.Frame
	step   *record.Step
	load   *record.Load
}

// Time is when it is filed.
func (e peerEvent) Time() time.Duration { return e.clock }

// addOfPeer keeps an event if it is a frame, a step or a load.
func (e *excerpt) addOfPeer(event record.Event, clock time.Duration) {
	switch ev := event.(type) {
	case record.Frame:
		ev.Entities = e.keep(ev.Entities)
		e.peers = append(e.peers, peerEvent{clock: clock, client: ev.Client, frame: &ev})
	case record.Custom:
		if step, ok := stepOf(ev); ok {
			step.Entities = e.keep(step.Entities)
			e.peers = append(e.peers, peerEvent{clock: clock, client: ev.Client, step: &step})
			e.stateBytes += len(step.State)
		} else if load, ok := ev.Load(); ok {
			load.State = "" // which nothing shows
			e.peers = append(e.peers, peerEvent{clock: clock, client: ev.Client, load: &load})
		}
	}
}

// Screen is one pane of a rollback game.
type Screen struct {
	// Name is short, for the heading of a column. Title and Moment head the pane.
	Name, Title, Moment string
	Client              record.ID
	Entities            []record.Entity
	Frame               *record.Frame // nil unless it is a peer's at the cursor
	State               record.Extra  // empty if it is not known
}

// columnName says "on", since a state often has a field for each player, by the same name.
func columnName(peer record.ID) string { return "on " + Cut(peer.String(), 24) }

// Screens returns the sides of the selected incident while the cursor is AtSides, and otherwise one for each peer.
func (m *Model) Screens(now *Moment) (screens []Screen) {
	switch {
	case m.AtSides() && m.Desync() != nil:
		return m.DesyncSides()
	case m.AtSides():
		return m.rollbackSides()
	}
	for _, id := range m.Index.Peers() {
		screens = append(screens, screenOf(id, now.peers))
	}
	return screens
}

// screenOf returns a peer's last frame. Where that has no entities, those of its last step stand in.
func screenOf(id record.ID, events []peerEvent) Screen {
	s := Screen{Name: columnName(id), Title: PeerName(id), Moment: "nothing in the last second", Client: id}
	var step *record.Step
	for _, e := range events {
		switch {
		case e.client != id:
		case e.frame != nil:
			s.Frame = e.frame
		case e.step != nil:
			step = e.step
		}
	}
	if step != nil {
		s.Entities, s.State = step.Entities, step.State
		s.Moment = fmt.Sprint("stepped tick ", step.Tick)
	}
	if s.Frame == nil {
		return s
	}
	if len(s.Frame.Entities) > 0 {
		s.Entities = s.Frame.Entities
	}
	s.Moment = fmt.Sprintf("tick %.0f", s.Frame.RenderTick)
	if confirmed := s.Frame.Confirmed(); confirmed.Set {
		s.Moment += fmt.Sprint(", confirmed ", confirmed.Value)
	}
	return s
}

// aloneTitles word the sides of a desync that one peer shows by itself.
var aloneTitles = map[string]string{"stepped": "As stepped", "loaded": "As loaded", "first": "First result", "second": "Second result"}

// DesyncSides returns those of the selected desync.
func (m *Model) DesyncSides() (screens []Screen) {
	d := m.Desync()
	for _, side := range d.Sides {
		s := Screen{Name: columnName(side.Client), Client: side.Client, Entities: side.Entities, State: side.State}
		s.Title, s.Moment = PeerName(side.Client), fmt.Sprint("result of tick ", d.Tick)
		if d.Alone {
			s.Name, s.Title, s.Moment = side.Label, aloneTitles[side.Label], "on "+m.PlayerName(side.Client)
		}
		screens = append(screens, s)
	}
	return screens
}

// LastTickOf returns the newest tick that a rollback stepped again.
func LastTickOf(r *explain.Rollback) int64 { return r.Tick + int64(r.Depth) - 1 }

// rollbackSides returns the last tick of the selected rollback, before and after it. Their states come from the excerpt.
// If the steps have no entities, those of the frames on either side stand in.
func (m *Model) rollbackSides() []Screen {
	r := m.Rollback()
	tick := LastTickOf(r)
	drawn := Screen{Name: "drawn", Title: "What was drawn", Moment: fmt.Sprintf("tick %d, as guessed", tick), Client: r.Client, Entities: r.Drawn}
	became := Screen{Name: "became", Title: "What became true", Moment: fmt.Sprintf("tick %d, stepped again", tick), Client: r.Client, Entities: r.Became}
	side := &drawn
	for _, e := range m.excerpt.peers {
		switch {
		case e.client != r.Client:
		case e.load != nil && e.load.T == r.T:
			side = &became
		case e.step != nil && e.step.Tick == tick:
			side.State = e.step.State
		case e.frame != nil && side == &drawn && r.Drawn == nil:
			drawn.Entities, drawn.Moment = e.frame.Entities, "the frame before"
		case e.frame != nil && side == &became:
			if r.Became == nil {
				became.Entities, became.Moment = e.frame.Entities, "the frame after"
			}
			return []Screen{drawn, became}
		}
	}
	return []Screen{drawn, became}
}

// Confirmed returns the peers' results of the newest tick that is final on them all, at the cursor.
// A peer that has no final result there is left out.
func (m *Model) Confirmed(now *Moment) (tick int64, screens []Screen) {
	var results []map[int64]record.Extra
	for _, id := range m.Index.Peers() {
		if finals := finalsOf(id, now.peers); len(finals) > 0 {
			results = append(results, finals)
			screens = append(screens, Screen{Name: columnName(id), Client: id})
		}
	}
	var newest record.Opt[int64]
	for i := range results {
		for tick := range results[i] {
			lacking := slices.ContainsFunc(results, func(finals map[int64]record.Extra) bool { return finals[tick] == "" })
			if !lacking {
				newest = record.Some(max(tick, newest.Or(tick)))
			}
		}
	}
	if !newest.Set {
		return 0, nil
	}
	for i := range screens {
		screens[i].State = results[i][newest.Value]
	}
	return newest.Value, screens
}

// finalsOf returns the states that one peer will not change again, by tick.
// It waits a frame longer than "confirmed" says, since a game may confirm a tick in one frame and mend its guess in the next.
func finalsOf(id record.ID, events []peerEvent) map[int64]record.Extra {
	finals, open := map[int64]record.Extra{}, map[int64]record.Extra{}
	var confirmed record.Opt[int64]
	for _, e := range events {
		switch {
		case e.client != id:
		case e.step != nil && e.step.State != "":
			open[e.step.Tick] = e.step.State
			delete(finals, e.step.Tick)
		case e.load != nil && e.load.Resync: // its guesses so far will never be mended
			clear(open)
		case e.frame != nil:
			for tick, state := range open {
				if confirmed.Set && tick <= confirmed.Value {
					finals[tick] = state
					delete(open, tick)
				}
			}
			confirmed = e.frame.Confirmed()
		}
	}
	return finals
}

// Alike joins the screens that have one state, if there are too many for a column each. It returns the first of each group, renamed.
func Alike(screens []Screen) (groups []Screen) {
	if len(screens) <= 3 {
		return screens
	}
	var others []int
	for _, s := range screens {
		i := slices.IndexFunc(groups, func(g Screen) bool { return g.State == s.State })
		if i < 0 {
			groups = append(groups, s)
			others = append(others, 0)
		} else {
			others[i]++
		}
	}
	for i, count := range others {
		if count > 0 {
			groups[i].Name += fmt.Sprintf(" and %d more", count)
		}
	}
	return groups
}
