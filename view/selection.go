package view

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// seenAt returns the frame that shows what became of a shot: that of its firing or, for a projectile, of its impact.
func (m *state) seenAt(s *explain.Shot) cursor {
	if s.Flights != nil && s.Flights.Landed.Set {
		return cursor{t: s.Flights.Landed.Value}
	}
	return m.firedAt(s)
}

// firedAt returns the frame that was on screen when a shot was fired.
func (m *state) firedAt(s *explain.Shot) cursor {
	if c := m.index.clients[s.Client]; c != nil && s.OnScreen != "" && len(c.frames) > 0 {
		t, after := c.frames.cursorAt(c.firedOn[firing{s.ID, s.Time()}])
		return cursor{t: t, framesAfter: after}
	}
	return cursor{t: s.Time()}
}

// choose selects a shot and leaves the cursor where it is.
func (m *state) choose(s *explain.Shot) {
	m.setClient(s.Client)
	another := s != m.selected
	m.selected, m.correction, m.victim = s, nil, m.index.victimOf(s)
	m.follows.chose(another)
}

func (m *state) selectShot(s *explain.Shot) {
	m.choose(s)
	m.playback.playing = false
	m.moveTo(m.seenAt(s))
}

// stepShots goes to the next listed shot that is wanted, in a direction: from
// the selected one while it is on show, and otherwise from the cursor.
func (m *state) stepShots(direction int, wanted func(*explain.Shot) bool, what string) {
	i := slices.Index(m.listed, m.selected)
	if i < 0 || !m.shotOnShow() {
		if i = slices.IndexFunc(m.listed, func(s *explain.Shot) bool { return s.Time() >= m.cursor.t }); i < 0 {
			i = len(m.listed)
		}
		i -= max(direction, 0)
	}
	for i += direction; i >= 0 && i < len(m.listed); i += direction {
		if wanted(m.listed[i]) {
			m.selectShot(m.listed[i])
			return
		}
	}
	m.say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" "+what+" in the list.", false)
}

// shotOnShow reports whether the cursor is near enough to the selected shot to draw it.
func (m *state) shotOnShow() bool {
	s := m.selected
	const before, after = 600 * time.Millisecond, 600 * time.Millisecond
	return s != nil && m.cursor.t >= m.firedAt(s).t-before && m.cursor.t <= endOf(s)+after
}

// endOf returns when a shot was judged or, if that is later, when a projectile ended on screen.
func endOf(s *explain.Shot) time.Duration {
	end := s.Judged.Or(s.Time())
	if s.Flights != nil {
		end = max(end, s.Flights.Landed.Or(end))
	}
	return end
}

func (m *state) setClient(id record.ID) {
	if id == m.client {
		return
	}
	m.client, m.cursor.framesAfter, m.selected, m.victim = id, 0, nil, record.ID{}
	m.correction = nil
	if !m.filter.everyone {
		m.refilter()
	}
}

// cycle returns the item after current, or with a direction of -1 before it, wrapping round.
func cycle[T comparable](items []T, current T, direction int) T {
	if len(items) == 0 {
		return current
	}
	i := slices.Index(items, current)
	if i < 0 && direction < 0 {
		i = 0
	}
	return items[(i+direction+len(items))%len(items)]
}

func (m *state) selectCorrection(c *explain.Correction) {
	m.setClient(c.Client)
	m.selected, m.correction, m.playback.playing = nil, c, false
	m.follows.chose(true)
	m.moveTo(cursor{t: c.T})
}

// findCorrection returns the newest diagnosis of a correction, which may be nil.
func (m *state) findCorrection(old *explain.Correction) *explain.Correction {
	for _, c := range m.index.corrections {
		if old != nil && c.Client == old.Client && c.T == old.T && c.Input == old.Input {
			return c
		}
	}
	return old
}

func (m *state) stepCorrections(direction int) {
	all := m.listedCorrections
	i := slices.Index(all, m.correction)
	if i < 0 {
		i = sort.Search(len(all), func(i int) bool { return all[i].T >= m.cursor.t }) - max(direction, 0)
	}
	if i += direction; i < 0 || i >= len(all) {
		m.say("No "+map[int]string{1: "later", -1: "earlier"}[direction]+" correction in the list.", false)
		return
	}
	m.selectCorrection(all[i])
}

// correctionOnShow reports whether the cursor is near enough to the selected correction to draw it.
func (m *state) correctionOnShow() bool {
	return m.correction != nil && (m.cursor.t-m.correction.T).Abs() <= time.Second
}
