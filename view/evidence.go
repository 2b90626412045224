package view

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// evidence is the recorded events behind one shot, copied out of an excerpt.
type evidence struct {
	shot          *explain.Shot
	pellets       explain.Pull
	drawn, victim *record.Frame // when it was fired, and when it was judged
	rewound       []record.Entity
	present       []record.Entity
	history       []record.Tick // the entries around the tick rewound to
}

func (ev *evidence) drawnRows() []record.Entity {
	if ev.drawn == nil {
		return nil
	}
	return ev.drawn.Entities
}

// evidence returns that of the selected shot.
func (m *state) evidence() *evidence {
	s := m.selected
	if m.shown.shot == s {
		return &m.shown
	}
	fired := m.seenAt(s)
	judged := max(s.Judged.Or(fired.t), m.firedAt(s).t)
	from := min(fired.t, judged-m.ticksToTime(min(max(0, s.UsedAge.Value), 512)+4))
	if s.Flights != nil { // its frame is the one before the impact
		from -= recent / 4
	}
	e := &m.excerpt
	if to := max(judged, fired.t) + readAhead/4; !e.covers(from, to, s.Client, m.victim) {
		e = new(excerpt)
		m.complain(e.read(m.source, from, max(judged, fired.t), to, s.Client, m.victim))
	}

	copyOf := func(f *record.Frame) *record.Frame {
		if f == nil {
			return nil
		}
		return new(record.Clone(*f).(record.Frame))
	}
	m.shown = evidence{shot: s, pellets: explain.PullOf(m.index.shots, s), victim: copyOf(last(recentOf(e.others, judged, 0)))}
	if s.OnScreen != "" {
		m.shown.drawn = copyOf(last(recentOf(e.frames, fired.t, fired.framesAfter)))
	}
	judges := func(verdict record.Verdict) bool {
		return verdict.Shot == s.ID && verdict.T == s.Judged.Value && verdict.Details().Pellet == s.Pellet
	}
	if i := slices.IndexFunc(e.verdicts, judges); i >= 0 {
		m.shown.rewound = slices.Clone(e.verdicts[i].Rewound)
	}
	for _, tick := range e.ticks {
		if s.JudgedTick == record.Some(float64(tick.Tick)) {
			m.shown.present = slices.Clone(tick.Entities)
		}
		if s.UsedTick.Set && math.Abs(float64(tick.Tick)-s.UsedTick.Value) < 1 {
			m.shown.history = append(m.shown.history, record.Clone(tick).(record.Tick))
		}
	}
	return &m.shown
}
