package model

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// Evidence is the recorded events behind one shot, copied out of an excerpt.
type Evidence struct {
	Shot          *explain.Shot
	Pellets       explain.Pull
	Drawn, Victim *record.Frame // when it was fired, and when it was judged
	Rewound       []record.Entity
	Present       []record.Entity
	History       []record.Tick // the entries around the tick rewound to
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
	s := m.Selected
	if m.shown.Shot == s {
		return &m.shown
	}
	fired := m.SeenAt(s)
	judged := max(s.Judged.Or(fired.T), m.firedAt(s).T)
	from := min(fired.T, judged-m.TicksToTime(min(max(0, s.UsedAge.Value), 512)+4))
	if s.Flights != nil { // its frame is the one before the impact
		from -= Recent / 4
	}
	e := &m.excerpt
	if to := max(judged, fired.T) + readAhead/4; !e.covers(from, to, s.Client, m.victim) {
		e = new(excerpt)
		m.complain(e.read(m.source, from, max(judged, fired.T), to, s.Client, m.victim))
	}

	copyOf := func(f *record.Frame) *record.Frame {
		if f == nil {
			return nil
		}
		return new(record.Clone(*f).(record.Frame))
	}
	m.shown = Evidence{Shot: s, Pellets: explain.PullOf(m.Index.Shots, s)}
	if !m.victim.IsZero() {
		m.shown.Victim = copyOf(Last(recentOf(e.others, judged, 0)))
	}
	if s.OnScreen != "" {
		m.shown.Drawn = copyOf(Last(recentOf(e.frames, fired.T, fired.framesAfter)))
	}
	judges := func(verdict record.Verdict) bool {
		return verdict.Shot == s.ID && verdict.T == s.Judged.Value && verdict.Details().Pellet == s.Pellet
	}
	if i := slices.IndexFunc(e.verdicts, judges); i >= 0 {
		m.shown.Rewound = slices.Clone(e.verdicts[i].Rewound)
	}
	for _, tick := range e.ticks {
		if s.JudgedTick == record.Some(float64(tick.Tick)) {
			m.shown.Present = slices.Clone(tick.Entities)
		}
		if s.UsedTick.Set && math.Abs(float64(tick.Tick)-s.UsedTick.Value) < 1 {
			m.shown.History = append(m.shown.History, record.Clone(tick).(record.Tick))
		}
	}
	return &m.shown
}
