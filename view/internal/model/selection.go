package model

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// SeenAt returns the frame that shows what became of a shot: that of its firing or, for a projectile, of its impact.
func (m *Model) SeenAt(s *explain.Shot) Cursor {
	if s.Flights != nil && s.Flights.Landed.Set {
		return Cursor{T: s.Flights.Landed.Value}
	}
	return m.firedAt(s)
}

// firedAt returns the frame that was on screen when a shot was fired.
func (m *Model) firedAt(s *explain.Shot) Cursor {
	if c := m.Index.clients[s.Client]; c != nil && s.OnScreen != "" && len(c.Frames) > 0 {
		t, after := c.Frames.CursorAt(c.firedOn[Firing{s.ID, s.Time()}])
		return Cursor{T: t, framesAfter: after}
	}
	return Cursor{T: s.Time()}
}

// choose selects a shot and leaves the cursor where it is.
func (m *Model) choose(s *explain.Shot) {
	m.SetClient(s.Client)
	another := s != m.Selected
	m.Selected, m.Correction, m.victim = s, nil, m.Index.victimOf(s)
	m.follows.Chose(another)
}

// SelectShot selects a shot, pauses, and moves to the frame that shows it.
func (m *Model) SelectShot(s *explain.Shot) {
	m.choose(s)
	m.Playback.Playing = false
	m.MoveTo(m.SeenAt(s))
}

// StepShots goes to the next listed shot or, with a direction of -1, to the one before.
func (m *Model) StepShots(direction int) {
	m.stepAmong(m.Listed, direction, func(*explain.Shot) bool { return true }, "shot in the list")
}

// StepDisputes is StepShots for the disputes of every client that pass the other filters.
func (m *Model) StepDisputes(direction int) {
	words := parseQuery(m.Filter.Search)
	m.stepAmong(m.Index.Shots, direction, func(s *explain.Shot) bool { return Disputed(s) && m.Filter.passes(s) && m.shotMatches(words, s) }, "dispute")
}

// stepAmong starts from the selected shot while that is on show, and otherwise from the cursor.
func (m *Model) stepAmong(shots []*explain.Shot, direction int, wanted func(*explain.Shot) bool, what string) {
	i := slices.Index(shots, m.Selected)
	if i < 0 || !m.ShotOnShow() {
		i = slices.IndexFunc(shots, func(s *explain.Shot) bool { return s.Time() >= m.Cursor.T })
		if i < 0 {
			i = len(shots)
		}
		i -= max(direction, 0)
	}
	for i += direction; i >= 0 && i < len(shots); i += direction {
		if wanted(shots[i]) {
			m.SelectShot(shots[i])
			return
		}
	}
	m.Say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" "+what+".", false)
}

// ShotOnShow reports whether the cursor is near enough to the selected shot to draw it.
func (m *Model) ShotOnShow() bool {
	s := m.Selected
	const before, after = 600 * time.Millisecond, 600 * time.Millisecond
	return s != nil && m.Cursor.T >= m.firedAt(s).T-before && m.Cursor.T <= EndOf(s)+after
}

// EndOf returns when a shot was judged or, if that is later, when a projectile ended on screen.
func EndOf(s *explain.Shot) time.Duration {
	end := s.Judged.Or(s.Time())
	if s.Flights != nil {
		end = max(end, s.Flights.Landed.Or(end))
	}
	return end
}

// SetClient switches to a client. That ends the selection.
func (m *Model) SetClient(id record.ID) {
	if id == m.Client {
		return
	}
	m.Client, m.Cursor.framesAfter, m.Selected, m.victim = id, 0, nil, record.ID{}
	m.Correction = nil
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

// SelectCorrection selects a correction, pauses, and moves to its time.
func (m *Model) SelectCorrection(c *explain.Correction) {
	m.SetClient(c.Client)
	m.Selected, m.Correction, m.Playback.Playing = nil, c, false
	m.follows.Chose(true)
	m.MoveTo(Cursor{T: c.T})
}

// FindCorrection returns the newest diagnosis of a correction, which may be nil.
func (m *Model) FindCorrection(old *explain.Correction) *explain.Correction {
	for _, c := range m.Index.Corrections {
		if old != nil && c.Client == old.Client && c.T == old.T && c.Input == old.Input {
			return c
		}
	}
	return old
}

// StepCorrections is StepShots for the listed corrections.
func (m *Model) StepCorrections(direction int) {
	all := m.ListedCorrections
	i := slices.Index(all, m.Correction)
	if i < 0 {
		i = sort.Search(len(all), func(i int) bool { return all[i].T >= m.Cursor.T }) - max(direction, 0)
	}
	if i += direction; i < 0 || i >= len(all) {
		m.Say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" correction in the list.", false)
		return
	}
	m.SelectCorrection(all[i])
}

// CorrectionOnShow reports whether the cursor is near enough to the selected correction to draw it.
func (m *Model) CorrectionOnShow() bool {
	return m.Correction != nil && (m.Cursor.T-m.Correction.T).Abs() <= time.Second
}
