// Package model holds what the viewer knows of a recording, and what is chosen in it. It draws nothing.
package model

import (
	"cmp"
	"slices"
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
	Load    Progress
	Notes   []Note

	Client   record.ID
	Cursor   Cursor
	Playback Playback
	// At most one of Selected and Correction is set.
	Selected   *explain.Shot
	Correction *explain.Correction
	Inspected  record.ID
	Message    Message

	Filter Filter
	// These pass the filter.
	Listed               []*explain.Shot
	ListedCorrections    []*explain.Correction
	ListedAt, DisputedAt Times // of the listed shots, and of the disputed ones among them

	source  source
	follows Follower
	victim  record.ID
	excerpt excerpt
	shown   Evidence
}

// Progress is how far a recording has been read.
type Progress struct {
	Start, End time.Duration
	Done       bool
	Following  bool
	Warnings   []string
}

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration
	Text string
}

// Follower is told of changes, so that each part of the screen can bring them into view.
type Follower struct {
	Moved    func(to time.Duration)
	Chose    func(another bool) // a shot or a correction
	Relisted func()
}

// New starts on a recording, whose poses it reads from src as it needs them.
func New(src source, p Progress, f Follower) *Model {
	s := src.Session()
	m := &Model{Session: s, source: src, Index: newIndex(s), Load: p, follows: f}
	m.Cursor.T = p.Start
	m.Playback.Speed = 1
	if s.Clip.Set {
		m.Cursor.T = s.Clip.Value.From
	}
	return m
}

// Update takes in what the index has been given. Unless someone has touched the viewer, it also picks what to look at.
func (m *Model) Update(p Progress, touched bool) {
	atEnd := m.Load.Following && m.Cursor.T >= m.Load.End || p.Following && !touched
	if p.End != m.Load.End && m.excerpt.to >= m.Load.End {
		m.excerpt.valid = false
	}
	m.Load, m.Index.Incidents = p, map[*incident.Kind][]*incident.Incident{}
	for _, kind := range explain.Kinds() {
		m.Index.Incidents[kind] = m.Index.Analyzer.Incidents(kind)
	}
	m.Index.Shots = FactsOf[*explain.Shot](m.Index.Incidents[explain.ShotKind])
	m.Index.Corrections = FactsOf[*explain.Correction](m.Index.Incidents[explain.CorrectionKind])
	m.Correction = m.FindCorrection(m.Correction)
	if p.Done {
		m.Index.Findings = m.Index.Analyzer.Stats().Findings
		m.Index.check(p.Following)
	}
	if s := m.Selected; s != nil { // its diagnosis may have changed
		m.Selected = cmp.Or(m.Find(s), s)
	}
	if len(m.Index.Order) > 0 && (m.Client.IsZero() || !touched && m.Selected == nil) {
		m.Client = m.Index.firstPlayer()
	}
	m.Refilter()

	switch {
	case atEnd:
		if newest := Last(m.Listed); newest != nil {
			m.choose(*newest)
		}
		m.MoveTo(Cursor{T: p.End})
	case !touched && p.Done && m.leadingCorrection() != nil:
		m.SelectCorrection(m.leadingCorrection())
	case !touched && p.Done && len(m.Index.Findings) > 0 && m.Index.Findings[0].Example == nil && !slices.ContainsFunc(m.Index.Shots, Disputed):
		first := m.Index.Findings[0]
		m.SetClient(first.Client)
		m.MoveTo(Cursor{T: time.Duration(first.From * 1e9)})
	case !touched && p.Done && len(m.Index.Shots) > 0:
		m.SelectShot(m.leadingShot())
	case !touched && m.Selected == nil && !m.Session.Clip.Set && len(m.Lanes().Frames) > 0:
		m.Cursor.T = m.Lanes().Frames[0]
	}
}

// leadingShot returns the one to open on: the example of the first finding, or else the first dispute of any client.
func (m *Model) leadingShot() *explain.Shot {
	x := m.Index
	if len(x.Findings) > 0 && x.Findings[0].Example != nil {
		return cmp.Or(m.Find(x.Findings[0].Example), x.Findings[0].Example)
	}
	if i := slices.IndexFunc(x.Shots, Disputed); i >= 0 {
		return x.Shots[i]
	}
	if len(m.Listed) > 0 {
		return m.Listed[0]
	}
	return x.Shots[0]
}

// leadingCorrection returns the one to open on: the example of the first finding or, with no shots, the first of all.
func (m *Model) leadingCorrection() *explain.Correction {
	switch x := m.Index; {
	case len(x.Findings) > 0 && x.Findings[0].Correction != nil:
		return m.FindCorrection(x.Findings[0].Correction)
	case len(x.Shots) == 0 && len(x.Corrections) > 0:
		return x.Corrections[0]
	}
	return nil
}

// Disputed reports whether screen and server are known to disagree on a shot.
func Disputed(s *explain.Shot) bool { return s.Disputed.Value }

// Find returns the newest diagnosis of a shot. Its number may come round again, so the time must fit too.
func (m *Model) Find(old *explain.Shot) *explain.Shot {
	for _, s := range slices.Backward(m.Index.Shots) {
		sameTime := s.Time() == old.Time() || old.Judged.Set && s.Judged == old.Judged
		if s.ID == old.ID && s.Client == old.Client && s.Pellet == old.Pellet && sameTime {
			return s
		}
	}
	return nil
}

// Message is a line for the user.
type Message struct {
	Text    string
	Problem bool
}

// AskForShot says why something that needs a selected shot cannot be done.
func (m *Model) AskForShot() {
	if m.Load.Done && len(m.Index.Shots) == 0 {
		m.Say("That needs a shot, and this recording has none.", false)
	} else {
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

// TicksToTime returns how long a number of ticks lasts.
func (m *Model) TicksToTime(ticks float64) time.Duration {
	return time.Duration(max(-1e6, min(ticks/m.Session.TickRate, 1e6)) * 1e9)
}

// Dist formats a distance in the recording's units.
func (m *Model) Dist(x float64) string { return explain.Length(x, m.Session.Units) }

// Is3D reports whether anything so far has left the plane.
func (m *Model) Is3D() bool { return m.Index.Up != geom.Vec{} }

// Say shows a message until the next key or click.
func (m *Model) Say(text string, problem bool) { m.Message = Message{text, problem} }

// FactsOf returns the Facts of some incidents, which must all have the type T.
func FactsOf[T incident.Facts](incidents []*incident.Incident) []T {
	facts := make([]T, len(incidents))
	for i, in := range incidents {
		facts[i] = in.Facts.(T)
	}
	return facts
}
