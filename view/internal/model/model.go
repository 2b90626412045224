// Package model holds what the viewer knows of a recording, and what is chosen in it. It draws nothing.
package model

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
)

// Model is a recording as far as it has been read, and what is chosen in it. Every part of the screen draws from it.
type Model struct {
	Session record.Session
	Index   *Index
	// Whole is the progress of the recording. Load is the same, but starts and ends with the round on show.
	Whole, Load Progress
	Notes       []Note // in order of time

	Client    record.ID
	Cursor    Cursor
	Playback  Playback
	Selected  *incident.Incident // of Client, or nil
	Inspected record.ID
	Message   Message

	Filter Filter
	// Lists has one for each of explain.Kinds, in that order.
	Lists []*List
	// Shots is the one of them for shots, which the viewer lists even if there are none.
	Shots *List

	query       query                         // Filter.Search, parsed
	deleted     []deletedNote                 // the oldest deletion first
	rounds      map[*incident.Incident]*Round // of each incident; nil while there is one round
	roundsKnown int                           // as of the last Update
	knowsPeers  bool                          // as of the last Update
	source      source                        // of the first round
	follows     Follower
	victim      record.ID
	excerpt     excerpt
	shown       Evidence
	motion      Motion // of the glitch that was selected last
}

// Progress is how far a recording has been read.
type Progress struct {
	Start, End time.Duration
	Done       bool
	Following  bool
	Warnings   []string
}

// Follower is told of changes, so that each part of the screen can bring them into view.
type Follower struct {
	Moved    func(to time.Duration)
	Chose    func(another bool) // an incident
	Relisted func()
}

// New starts on a recording, whose poses it reads from src as it needs them.
func New(src source, p Progress, f Follower) *Model {
	s := src.Session()
	m := &Model{Session: s, source: &firstRound{source: src}, Index: newIndex(s), Whole: p, Load: p, follows: f}
	for _, kind := range explain.Kinds() {
		m.Lists = append(m.Lists, &List{Kind: kind})
	}
	m.Shots = m.ListOf(explain.ShotKind)
	m.Cursor.T = p.Start
	m.Playback.Speed = 1
	if s.Clip.Set {
		m.Cursor.T = s.Clip.Value.From
	}
	return m
}

// Update takes in what the index has been given. Unless someone has touched the viewer, it also picks what to look at.
func (m *Model) Update(p Progress, touched bool) {
	atEnd := m.Load.Following && m.Cursor.T >= m.Load.End && m.Index.Number >= m.roundsKnown || p.Following && !touched
	m.roundsKnown = len(m.Index.Rounds)
	if p.Done && !p.Following {
		finish(m.Index.Rounds)
	}
	m.Whole = p
	if atEnd {
		m.ShowRound(*Last(m.Index.Rounds))
	}
	p = m.ofRound(p)
	if p.End != m.Load.End && m.excerpt.to >= m.Load.End {
		m.excerpt.valid = false
	}
	m.Load = p
	for _, l := range m.Lists {
		l.set(m.Index.Analyzer.Incidents(l.Kind))
	}
	m.sortIntoRounds()
	if p.Done {
		m.Index.Findings = m.Index.Analyzer.Stats().Findings
		m.Index.Scope = m.Index.Analyzer.Scope(explain.DesyncKind)
		m.Index.check(p.Following)
	}
	if m.Index.hasPeers && !m.knowsPeers { // they are on show together, so they are listed together
		m.knowsPeers, m.Filter.Everyone = true, m.Index.Serverless()
		m.excerpt.valid = false
	}
	if m.Selected != nil {
		m.Selected = m.Newest(m.Selected)
	}
	if len(m.Index.Order) > 0 && (m.Client.IsZero() || !touched && m.Selected == nil) {
		m.Client = m.Index.firstPlayer()
	}
	m.Refilter()

	switch {
	case atEnd:
		if newest := Last(m.Shots.Listed); newest != nil {
			m.choose(*newest)
		}
		m.MoveTo(Cursor{T: p.End})
	case touched:
	case p.Done && len(m.Index.Findings)+len(m.ListsInUse()) > 0:
		m.open()
	case m.Selected == nil && !m.Session.Clip.Set && len(m.Lanes().Frames) > 0:
		m.Cursor.T = m.Lanes().Frames[0]
	}
}

// open goes to what most deserves a first look. The recording must have a finding or an incident.
func (m *Model) open() {
	findings, shots := m.Index.Findings, m.Shots
	onlyDesign := len(findings) > 0 && findings[0].ByDesign // those come last
	fault := m.firstFault(shots)
	for _, l := range m.Lists {
		if onlyDesign && fault == nil {
			fault = m.firstFault(l)
		}
	}
	switch pellet := m.clipsPellet(); {
	case pellet != nil:
		m.Select(pellet)
	case len(findings) > 0 && findings[0].Incident != nil && !onlyDesign:
		m.GoToFinding(&findings[0])
	case fault != nil:
		m.Select(fault)
	case len(shots.All) == 0 && len(m.ListsInUse()) > 0:
		m.Select(m.ListsInUse()[0].All[0])
	case len(findings) > 0:
		m.GoToFinding(&findings[0])
	case len(shots.Listed) > 0:
		m.Select(shots.Listed[0])
	default:
		m.Select(shots.All[0])
	}
}

// clipsPellet returns the pellet that a clip says it opens on, or nil.
func (m *Model) clipsPellet() *incident.Incident {
	pellet := m.Session.Details().ClipPellet
	for _, in := range m.Shots.All {
		if pellet.Set && in.Facts.(*explain.Shot).Pellet == pellet {
			return in
		}
	}
	return nil
}

// firstFault returns the first of a list that is a fault and not by design, or nil.
func (m *Model) firstFault(l *List) *incident.Incident {
	for _, in := range l.All {
		if in.Fault && !m.ByDesign(in) {
			return in
		}
	}
	return nil
}

// IsFault is an incident's Fault, as a function to search by.
func IsFault(in *incident.Incident) bool { return in.Fault }

// Message is a line for the user.
type Message struct {
	Text    string
	Problem bool
}

// AskForShot says why something that needs a selected shot cannot be done.
func (m *Model) AskForShot() {
	switch {
	case m.Index.Serverless():
		m.Say("Select a desync or a rollback first.", false)
	case m.Load.Done && len(m.Shots.All) == 0:
		m.Say("That needs a shot, and this recording has none.", false)
	default:
		m.Say("Select a shot first.", false)
	}
}

func (m *Model) complain(err error) {
	if err != nil {
		m.Say(err.Error(), true)
	}
}

var noLanes Lanes

// Lanes returns the chosen client's part of the index, which may be empty.
func (m *Model) Lanes() *Lanes { return cmp.Or(m.Index.clients[m.Client], &noLanes) }

// Dist formats a distance in the recording's units.
func (m *Model) Dist(x float64) string { return explain.Length(x, m.Session.Units) }

// Is3D reports whether anything so far has left the plane.
func (m *Model) Is3D() bool { return m.Index.Up != geom.Vec{} }

// Say shows a message until the next key or click.
func (m *Model) Say(text string, problem bool) { m.Message = Message{text, problem} }

// IsReport reports whether the recording was cut to show one incident, as that of a bug report is.
func (m *Model) IsReport() bool { return m.Session.Clip.Set && m.Session.Clip.Value.HasSubject() }

// PlayerName returns what to call a client in a sentence: the name of its entity or, failing that, its number.
func (m *Model) PlayerName(client record.ID) string {
	if lanes := m.Index.clients[client]; lanes != nil && lanes.Name != "" {
		return explain.Name(&record.Entity{Name: lanes.Name})
	}
	return m.Index.ClientNoun() + " " + explain.Name(&record.Entity{Name: client.String()})
}
