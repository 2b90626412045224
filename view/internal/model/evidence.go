package model

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// Evidence is the recorded events behind one shot, copied out of an excerpt.
type Evidence struct {
	Shot          *explain.Shot
	Pellets       explain.Pull
	Drawn, Victim *record.Frame // when it was fired, and when it was judged
	Rewound       []record.Entity
	Present       []record.Entity
	// SeenBody and TestedBody have the target as each side's test did. For a projectile that
	// is as its flight came by, which may be before the end that Drawn and Rewound are of.
	SeenBody, TestedBody []record.Entity
	History              []record.Tick // the entries around the tick rewound to
}

// DrawnRows returns what was on the shooter's screen, or nil.
func (ev *Evidence) DrawnRows() []record.Entity {
	if ev.Drawn == nil {
		return nil
	}
	return ev.Drawn.Entities
}

// Evidence returns that of the selected shot.
func (m *Model) Evidence() *Evidence {
	s := m.Shot()
	if m.shown.Shot == s {
		return &m.shown
	}
	fired := m.OwnMoment()
	judged := max(s.Judged.Or(fired.T), m.firedAt(s).T)
	from := min(fired.T, judged-m.reachOf(s))
	if s.Flights != nil { // its frame is the one before the impact
		from -= Recent / 4
	}
	e := &m.excerpt
	if to := max(judged, fired.T) + readAhead/4; !e.covers(from, to, s.Client, m.victim) {
		e = new(excerpt)
		m.complain(e.read(m.events(), from, max(judged, fired.T), to, s.Client, m.victim))
	}

	copyOf := func(f *record.Frame) *record.Frame {
		if f == nil {
			return nil
		}
		return new(record.Clone(*f).(record.Frame))
	}
	m.shown = Evidence{Shot: s, Pellets: explain.PullOf(FactsOf[*explain.Shot](m.Shots.All), s)}
	if !m.victim.IsZero() {
		m.shown.Victim = copyOf(Last(recentOf(e.others, judged, 0)))
	}
	if s.OnScreen != "" || s.DrawnTick.Set || s.Cause == explain.Unpredicted {
		m.shown.Drawn = copyOf(Last(recentOf(e.frames, fired.T, fired.framesAfter)))
	}
	judges := func(verdict record.Verdict) bool {
		d := verdict.Details()
		return verdict.Shot == s.ID && verdict.T == s.Judged.Value && d.Pellet == s.Pellet && d.Leg.Value == s.Leg.Value
	}
	if i := slices.IndexFunc(e.verdicts, judges); i >= 0 {
		m.shown.Rewound = slices.Clone(e.verdicts[i].Rewound)
	}
	for i, tick := range e.ticks {
		if s.JudgedTick == record.Some(float64(tick.Tick)) {
			m.shown.Present = slices.Clone(tick.Entities)
		}
		if s.UsedTick.Set && !m.NeverRewinds() && m.isBeside(e.ticks, i, s.UsedTick.Value) {
			m.shown.History = append(m.shown.History, record.Clone(tick).(record.Tick))
		}
	}
	if m.shown.Present == nil && m.Index.Tickless() && s.Present.Entity != nil { // it was judged between two states
		m.shown.Present = []record.Entity{*s.Present.Entity}
	}
	screens, truths := [][]record.Entity{m.shown.DrawnRows()}, [][]record.Entity{m.shown.Rewound}
	for i := 0; s.Flights != nil && i < len(e.frames); i++ {
		screens = append(screens, e.frames[i].Entities)
	}
	for i := 0; s.Flights != nil && i < len(e.ticks); i++ {
		truths = append(truths, e.ticks[i].Entities)
	}
	m.shown.SeenBody, m.shown.TestedBody = m.bodyAround(&s.Seen, screens), m.bodyAround(&s.Tested, truths)
	return &m.shown
}

// reachOf returns how long before a shot's verdict its evidence may start.
func (m *Model) reachOf(s *explain.Shot) time.Duration {
	age := max(0, s.UsedAge.Value)
	if m.Index.Tickless() {
		return min(m.TicksToTime(age), 8*Recent) + Recent/4
	}
	return m.TicksToTime(min(age, 512) + 4)
}

// isBeside reports whether entry i is one of those that a server would blend for a tick.
func (m *Model) isBeside(ticks []record.Tick, i int, used float64) bool {
	at := float64(ticks[i].Tick)
	switch {
	case !m.Index.Tickless():
		return math.Abs(at-used) < 1
	case at < used:
		return i+1 < len(ticks) && float64(ticks[i+1].Tick) > used
	}
	return at == used || i > 0 && float64(ticks[i-1].Tick) < used
}

// bodyAround returns the rows of a test's target from the moment in which the hitbox tested is nearest to where
// the test has it, moved by the little that is left. It is nil if no moment comes near.
func (m *Model) bodyAround(t *explain.Test, moments [][]record.Entity) (body []record.Entity) {
	if t.Entity == nil {
		return nil
	}
	var best []record.Entity
	var shift geom.Vec
	least := m.Index.Size() / 4
	for _, rows := range moments {
		for _, hitbox := range BodyOf(rows, t.Entity.ID) {
			if off := t.Entity.Pos.Sub(hitbox.Pos); hitbox.Part() == t.Part && off.Len() < least {
				best, shift, least = rows, off, off.Len()
			}
		}
	}
	for _, row := range best {
		if row.ID == t.Entity.ID {
			row.Pos = row.Pos.Add(shift)
			body = append(body, row)
		}
	}
	return body
}
