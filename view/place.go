package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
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
	// Kind and Number name an incident that is neither a shot nor a correction.
	Kind, Number string
	// Round counts from 1, in a recording whose t starts again. In any other, Viewer.Place leaves it 0.
	Round int
}

// Pick names an incident, by the name of its kind and by its number, in the fields that its kind uses.
func (p *Place) Pick(kind, number string) {
	switch kind {
	case explain.ShotKind.Name:
		p.Shot = number
	case explain.CorrectionKind.Name:
		p.Correction = number
	default:
		p.Kind, p.Number = kind, number
	}
}

// Picked undoes Pick. The number is empty if the place names no incident.
func (p Place) Picked() (kind, number string) {
	switch {
	case p.Shot != "":
		return explain.ShotKind.Name, p.Shot
	case p.Correction != "":
		return explain.CorrectionKind.Name, p.Correction
	}
	return p.Kind, p.Number
}

// Place returns the present one. It has no Projection while that follows the selection, as after Project("best").
func (v *Viewer) Place() Place {
	m := v.model
	p := Place{At: record.Some(m.Cursor.T), Projection: string(v.world.Chosen()), SideBySide: v.world.SideBySide()}
	if !m.Client.IsZero() {
		p.Client = m.Client.String()
	}
	if len(m.Index.Rounds) > 1 {
		p.Round = m.Index.Number
	}
	if in := m.Selected; in != nil {
		p.Pick(in.Kind.Name, in.Number)
		if m.Cursor == m.OwnMoment() && len(v.numbered(in.Kind.Name, in.Number)) == 1 {
			p.At = record.Opt[time.Duration]{}
		}
	}
	return p
}

// Show goes to a place. If the recording lacks a part of it, Show goes as far as it can and says which.
func (v *Viewer) Show(p Place) error {
	if err := v.showRound(p); err != nil {
		return err
	}
	if p.Client != "" && !v.ShowClient(p.Client) {
		return fmt.Errorf("there is no %s %s", v.model.Index.ClientNoun(), p.Client)
	}
	if kind, number := p.Picked(); number != "" {
		found := v.numbered(kind, number)
		if found == nil {
			return fmt.Errorf("%s %v has no %s %s", v.model.Index.ClientNoun(), v.model.Client, kind, number)
		}
		near := p.At.Or(v.model.Cursor.T)
		in := slices.MinFunc(found, func(a, b *incident.Incident) int { return cmp.Compare((a.T - near).Abs(), (b.T - near).Abs()) })
		if in.Number != number { // it is one pellet of the shot that was asked for
			in = explain.PullOf(v.Shots(), in.Facts.(*explain.Shot)).Telling().Incident()
		}
		v.SelectIncident(in)
	}
	if p.At.Set {
		v.GoTo(p.At.Value)
	}
	v.world.Split = p.SideBySide && v.model.Shot() != nil
	if p.Projection == "" {
		return nil
	}
	return v.Project(p.Projection)
}

// showRound goes to the round that a place names. A time alone means the first round that has it, as it does for a clip.
func (v *Viewer) showRound(p Place) error {
	m := v.model
	_, number := p.Picked()
	switch {
	case p.Round < 0 || p.Round > len(m.Index.Rounds):
		return fmt.Errorf("there is no round %d", p.Round)
	case p.Round > 0:
		v.touched = true
		m.ShowRound(m.Index.Rounds[p.Round-1])
		if t := p.At.Or(m.Load.Start); len(m.Index.Rounds) > 1 && (t < m.Load.Start-time.Second || t > m.Load.End) {
			return fmt.Errorf("there is nothing at %s in round %d", explain.Clock(t), p.Round)
		}
	case p.At.Set && number == "":
		m.ShowRound(m.RoundWith(p.At.Value))
	}
	return nil
}

// numbered returns the chosen client's incidents of a kind that have a number. A desync is every peer's.
// If the round on show has any, it leaves out those of other rounds.
func (v *Viewer) numbered(kind, number string) (found []*incident.Incident) {
	i := slices.IndexFunc(v.model.Lists, func(l *model.List) bool { return l.Kind.Name == kind })
	if i < 0 {
		return nil
	}
	for _, in := range v.model.Lists[i].All {
		if (in.Client == v.model.Client || in.Kind == explain.DesyncKind) && hasNumber(in, number) {
			found = append(found, in)
		}
	}
	elsewhere := func(in *incident.Incident) bool { return v.model.RoundOf(in) != v.model.Index.Round }
	if here := slices.DeleteFunc(slices.Clone(found), elsewhere); len(here) > 0 {
		return here
	}
	return found
}

// hasNumber also takes a shot's number for that of each of its pellets.
func hasNumber(in *incident.Incident, number string) bool {
	shot, isShot := in.Facts.(*explain.Shot)
	return in.Number == number || isShot && shot.ID.String() == number
}

// Projections returns the names that Project takes, besides "best".
func Projections() (names []string) {
	for _, p := range scene.Projections() {
		names = append(names, string(p))
	}
	return names
}

// Project looks at a 3D game in one of Projections. With "best", each incident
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
	case m.Shot() != nil:
		return m.Evidence().Pellets.Account(m.Shot())
	case m.Selected != nil:
		return m.Selected.Facts.Account()
	}
	return ""
}
