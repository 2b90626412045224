package model

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Shot returns the facts of the selected incident if that is a shot, and otherwise nil.
func (m *Model) Shot() *explain.Shot { return selected[*explain.Shot](m) }

// Correction is Shot for a correction.
func (m *Model) Correction() *explain.Correction { return selected[*explain.Correction](m) }

func selected[T incident.Facts](m *Model) (facts T) {
	if m.Selected != nil {
		facts, _ = m.Selected.Facts.(T)
	}
	return facts
}

// OwnMoment returns the one that shows the selected incident best. For a shot that
// is the frame of its firing or, for a projectile, of its impact. Something must be selected.
func (m *Model) OwnMoment() Cursor {
	switch s := m.Shot(); {
	case s == nil:
		return Cursor{T: m.Selected.T + m.Selected.Duration/2}
	case s.Flights != nil && s.Flights.Landed.Set:
		return Cursor{T: s.Flights.Landed.Value}
	default:
		return m.firedAt(s)
	}
}

// firedAt returns the time of a shot's firing, with the frame that was on screen then.
func (m *Model) firedAt(s *explain.Shot) Cursor {
	at := Cursor{T: StartOf(s)}
	if c := m.Index.clients[s.Client]; c != nil && s.OnScreen != "" && len(c.Frames) > 0 {
		frame := min(c.firedOn[Firing{s.ID, at.T}], len(c.Frames)-1)
		at.T = max(at.T, c.Frames[max(0, frame)])
		at.framesAfter = c.Frames.UpTo(at.T) - 1 - max(0, frame)
	}
	return at
}

// StartOf returns when a shot set out or, for a beam with legs, when the one that decided it did.
func StartOf(s *explain.Shot) time.Duration {
	for _, leg := range s.Legs {
		if leg.Number == s.Leg.Value {
			return leg.Time
		}
	}
	return s.Time()
}

// choose selects an incident and leaves the cursor where it is.
func (m *Model) choose(in *incident.Incident) {
	m.ShowRound(m.RoundOf(in))
	m.SetClient(in.Client)
	another := in != m.Selected
	m.Selected, m.victim = in, record.ID{}
	if s := m.Shot(); s != nil {
		m.victim = m.Index.victimOf(s)
	}
	m.follows.Chose(another)
}

// Select selects an incident, pauses, and moves to its OwnMoment.
func (m *Model) Select(in *incident.Incident) {
	m.choose(in)
	m.Playback.Playing = false
	m.MoveTo(m.OwnMoment())
}

// GoToFinding moves to where a finding begins, and then selects its example if it has one.
func (m *Model) GoToFinding(f *explain.Finding) {
	m.SetClient(f.Client)
	m.MoveTo(Cursor{T: time.Duration(f.From * 1e9)})
	if f.Incident != nil {
		m.Select(m.Newest(f.Incident))
	}
}

// Step goes to the next incident that a list shows or, with a direction of -1, to the one before.
func (m *Model) Step(l *List, direction int) {
	m.stepAmong(l.Listed, direction, func(*incident.Incident) bool { return true }, l.Kind.Name+" in the list")
}

// StepFaults is Step for the faults of every client that pass the other filters.
func (m *Model) StepFaults(l *List, direction int) {
	m.stepAmong(l.All, direction, func(in *incident.Incident) bool { return in.Fault && m.passes(l, in) }, l.FaultName())
}

// stepAmong starts from the selected incident while that is on show, and otherwise from the cursor.
func (m *Model) stepAmong(all []*incident.Incident, direction int, wanted func(*incident.Incident) bool, what string) {
	i := slices.Index(all, m.Selected)
	if i < 0 || !m.OnShow() {
		i = slices.IndexFunc(all, func(in *incident.Incident) bool {
			return in.T >= m.Cursor.T && m.RoundOf(in) == m.Index.Round || m.RoundOf(in).Number > m.Index.Number
		})
		if i < 0 {
			i = len(all)
		}
		i -= max(direction, 0)
	}
	for i += direction; i >= 0 && i < len(all); i += direction {
		if wanted(all[i]) {
			m.Select(all[i])
			return
		}
	}
	m.Say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" "+what+".", false)
}

// OnShow reports whether an incident is selected, and the cursor is near enough to draw it.
func (m *Model) OnShow() bool {
	in, t := m.Selected, m.Cursor.T
	if s := m.Shot(); s != nil {
		const margin = 600 * time.Millisecond
		return t >= min(s.Time(), m.firedAt(s).T)-margin && t <= EndOf(s)+margin
	}
	return in != nil && t >= min(in.From, in.T-time.Second) && t <= max(in.To, in.T+time.Second)
}

// ShotOnShow is OnShow, if the selected incident is a shot.
func (m *Model) ShotOnShow() bool { return m.Shot() != nil && m.OnShow() }

// EndOf returns when a shot was judged or, if that is later, when a projectile ended on screen or a beam's last leg set out.
func EndOf(s *explain.Shot) time.Duration {
	end := s.Judged.Or(s.Time())
	if s.Flights != nil {
		end = max(end, s.Flights.Landed.Or(end))
	}
	for _, leg := range s.Legs {
		end = max(end, leg.Time)
	}
	return end
}

// SetClient switches to a client. That ends the selection.
func (m *Model) SetClient(id record.ID) {
	if id == m.Client {
		return
	}
	m.Client, m.Cursor.framesAfter, m.Selected, m.victim = id, 0, nil, record.ID{}
	if !m.Filter.AllClients() {
		m.Filter.Finding = nil // which was of the other client
		m.Refilter()
	}
}

// Cycle returns the item after current, or with a direction of -1 before it, wrapping round.
func Cycle[T comparable](items []T, current T, direction int) T {
	if len(items) == 0 {
		return current
	}
	i := slices.Index(items, current)
	if i < 0 && direction < 0 {
		i = 0
	}
	return items[(i+direction+len(items))%len(items)]
}
