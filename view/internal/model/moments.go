package model

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

// Landmark is one of the moments that make up a shot.
type Landmark struct {
	Name, Meaning string
	At            Cursor
}

// Landmarks returns those that are known of the selected shot, in the order in which they usually come.
// A desync or a rollback has one.
func (m *Model) Landmarks() (all []Landmark) {
	if in := m.Selected; in != nil && IsOfPeers(in.Kind) {
		return []Landmark{{in.Kind.Name, "the sides of the " + in.Kind.Name + ", in place of the peers' screens", m.OwnMoment()}}
	}
	s := m.Shot()
	if s == nil {
		return nil
	}
	if drawn := m.DrawnAt(s); drawn < StartOf(s) {
		all = append(all, Landmark{m.Reword("tick drawn"), "when the server had what the shooter later saw", Cursor{T: drawn}})
	}
	if s.Fired.Set {
		all = append(all, Landmark{"firing", "the frame in which the shot was fired", m.firedAt(s)})
	}
	if s.Flights != nil && s.Flights.Landed.Set {
		all = append(all, Landmark{"impact", "when the projectile ended on the shooter's screen", Cursor{T: s.Flights.Landed.Value}})
	}
	if s.Judged.Set {
		all = append(all, Landmark{"verdict", "when the server judged the shot", Cursor{T: s.Judged.Value}})
	}
	return all
}

// DrawnAt returns when the server had the tick that a shot's frame drew. If that is not known, it returns the shot's start.
func (m *Model) DrawnAt(s *explain.Shot) time.Duration {
	age := cmp.Or(s.DrawnAge, s.Age)
	if !age.Set {
		return StartOf(s)
	}
	return s.Judged.Or(StartOf(s)) - m.TicksToTime(age.Value)
}
