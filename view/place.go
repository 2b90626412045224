package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/scene"
)

// Place is what a viewer is looking at, in a form for a command line or a link. What is empty is left to the viewer.
type Place struct {
	// Client, Shot and Correction are as they print. A shot's number may name a pellet, as in "12.3".
	Client, Shot, Correction string
	// At is absent at the selection's own moment, unless it is needed to tell two of one number apart.
	At         record.Opt[time.Duration]
	Projection string
	SideBySide bool
}

// Place returns the present one.
func (v *Viewer) Place() Place {
	m := v.model
	p := Place{At: record.Some(m.Cursor.T), Projection: string(v.world.Projection()), SideBySide: v.world.Split && m.Selected != nil}
	if !m.Client.IsZero() {
		p.Client = m.Client.String()
	}
	atOwnMoment := false
	if s := m.Selected; s != nil {
		p.Shot = s.Number()
		atOwnMoment = m.Cursor == m.SeenAt(s) && len(v.shotsNumbered(p.Shot)) == 1
	}
	if c := m.Correction; c != nil {
		p.Correction = strconv.FormatInt(c.Input, 10)
		atOwnMoment = m.Cursor.T == c.T && len(v.correctionsNumbered(p.Correction)) == 1
	}
	if atOwnMoment {
		p.At = record.Opt[time.Duration]{}
	}
	return p
}

// Show goes to a place. If the recording lacks a part of it, Show goes as far as it can and says which.
func (v *Viewer) Show(p Place) error {
	if p.Client != "" && !v.ShowClient(p.Client) {
		return fmt.Errorf("there is no client %s", p.Client)
	}
	near := p.At.Or(v.model.Cursor.T)
	switch {
	case p.Shot != "":
		shots := v.shotsNumbered(p.Shot)
		if shots == nil {
			return fmt.Errorf("client %v has no shot %s", v.model.Client, p.Shot)
		}
		shot := nearest(shots, near, (*explain.Shot).Time)
		if shot.Number() != p.Shot {
			shot = explain.PullOf(v.Shots(), shot).Telling()
		}
		v.Select(shot)
	case p.Correction != "":
		corrections := v.correctionsNumbered(p.Correction)
		if corrections == nil {
			return fmt.Errorf("client %v has no correction %s", v.model.Client, p.Correction)
		}
		v.SelectCorrection(nearest(corrections, near, func(c *explain.Correction) time.Duration { return c.T }))
	}
	if p.At.Set {
		v.GoTo(p.At.Value)
	}
	v.world.Split = p.SideBySide && v.model.Selected != nil
	if p.Projection == "" {
		return nil
	}
	return v.Project(p.Projection)
}

func (v *Viewer) shotsNumbered(number string) (found []*explain.Shot) {
	for _, s := range v.Shots() {
		if s.Client == v.model.Client && (s.Number() == number || s.ID.String() == number) {
			found = append(found, s)
		}
	}
	return found
}

func (v *Viewer) correctionsNumbered(input string) (found []*explain.Correction) {
	for _, c := range v.Corrections() {
		if c.Client == v.model.Client && strconv.FormatInt(c.Input, 10) == input {
			found = append(found, c)
		}
	}
	return found
}

func nearest[T any](all []T, to time.Duration, timeOf func(T) time.Duration) T {
	best := all[0]
	for _, other := range all {
		if (timeOf(other) - to).Abs() < (timeOf(best) - to).Abs() {
			best = other
		}
	}
	return best
}

// Projections returns the names that Project takes, besides "best".
func Projections() (names []string) {
	for _, p := range scene.Projections() {
		names = append(names, string(p))
	}
	return names
}

// Project looks at a 3D game in one of Projections. With "best", each shot or correction
// gets the one that shows it best, until someone picks another. A viewer starts with "top".
func (v *Viewer) Project(name string) error {
	if name != string(scene.Best) && !slices.Contains(Projections(), name) {
		return fmt.Errorf("there is no projection %q: use %s or best", name, strings.Join(Projections(), ", "))
	}
	v.world.Project(scene.Projection(name))
	return nil
}

// Account returns the explanation of what is selected as plain text, as replay explain prints it, or "".
func (v *Viewer) Account() string {
	switch m := v.model; {
	case m.Correction != nil:
		return m.Correction.Account()
	case m.Selected != nil:
		return m.Evidence().Pellets.Account(m.Selected)
	}
	return ""
}

// goToTick moves to the first tick that has a number, and reports whether there is one.
func (v *Viewer) goToTick(tick int64) bool {
	i := slices.Index(v.model.Index.Ticks, tick)
	if i >= 0 {
		t, after := v.model.Index.TickTimes.CursorAt(i)
		v.model.MoveTo(model.Cursor{T: t, TicksAfter: after})
	}
	return i >= 0
}
