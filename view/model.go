package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// state is a recording as far as it has been read, and what is chosen in it. Every part of the screen draws from it.
type state struct {
	session record.Session
	index   *index
	load    progress
	notes   []remark

	client   record.ID
	cursor   cursor
	playback playback
	// At most one of selected and correction is set.
	selected   *explain.Shot
	correction *explain.Correction
	inspected  record.ID
	message    message

	filter filter
	// These pass the filter.
	listed               []*explain.Shot
	listedCorrections    []*explain.Correction
	listedAt, disputedAt times // of the listed shots, and of the disputed ones among them

	source  source
	follows follower
	victim  record.ID
	excerpt excerpt
	shown   evidence
}

// progress is how far a recording has been read.
type progress struct {
	Start, End time.Duration
	Done       bool
	Following  bool
	Warnings   []string
}

// remark is a person's note at a moment.
type remark struct {
	T    time.Duration
	Text string
}

// follower is told of changes, so that each part of the screen can bring them into view.
type follower struct {
	moved    func(to time.Duration)
	chose    func(another bool) // a shot or a correction
	relisted func()
}

// newState starts on a recording, whose poses it reads from src as it needs them.
func newState(src source, p progress, f follower) *state {
	s := src.Session()
	m := &state{session: s, source: src, index: newIndex(s), load: p, follows: f}
	m.cursor.t = p.Start
	m.playback.speed = 1
	if s.Clip.Set {
		m.cursor.t = s.Clip.Value.From
	}
	return m
}

// update takes in what the index has been given. Unless someone has touched the viewer, it also picks what to look at.
func (m *state) update(p progress, touched bool) {
	atEnd := m.load.Following && m.cursor.t >= m.load.End || p.Following && !touched
	if p.End != m.load.End && m.excerpt.to >= m.load.End {
		m.excerpt.valid = false
	}
	m.load, m.index.shots = p, m.index.analyzer.Shots()
	m.index.corrections = m.index.analyzer.Corrections()
	m.correction = m.findCorrection(m.correction)
	if p.Done {
		m.index.findings = m.index.analyzer.Stats().Findings
	}
	if s := m.selected; s != nil { // its diagnosis may have changed
		m.selected = cmp.Or(m.find(s), s)
	}
	if len(m.index.order) > 0 && (m.client.IsZero() || !touched && m.selected == nil) {
		m.client = m.index.firstPlayer()
	}
	m.refilter()

	switch {
	case atEnd:
		if newest := last(m.listed); newest != nil {
			m.choose(*newest)
		}
		m.moveTo(cursor{t: p.End})
	case !touched && p.Done && m.leadingCorrection() != nil:
		m.selectCorrection(m.leadingCorrection())
	case !touched && p.Done && len(m.index.shots) > 0:
		shots := m.index.shots
		if len(m.listed) > 0 {
			shots = m.listed
		}
		m.selectShot(shots[max(0, slices.IndexFunc(shots, disputed))])
	case !touched && m.selected == nil && !m.session.Clip.Set && len(m.lanes().frames) > 0:
		m.cursor.t = m.lanes().frames[0]
	}
}

// leadingCorrection returns the one to open on: the example of the first finding or, with no shots, the first of all.
func (m *state) leadingCorrection() *explain.Correction {
	switch x := m.index; {
	case len(x.findings) > 0 && x.findings[0].Correction != nil:
		return m.findCorrection(x.findings[0].Correction)
	case len(x.shots) == 0 && len(x.corrections) > 0:
		return x.corrections[0]
	}
	return nil
}

func disputed(s *explain.Shot) bool { return s.Disputed.Value }

// find returns the newest diagnosis of a shot. Its number may come round again, so the time must fit too.
func (m *state) find(old *explain.Shot) *explain.Shot {
	for _, s := range slices.Backward(m.index.shots) {
		sameTime := s.Time() == old.Time() || old.Judged.Set && s.Judged == old.Judged
		if s.ID == old.ID && s.Client == old.Client && s.Pellet == old.Pellet && sameTime {
			return s
		}
	}
	return nil
}

type message struct {
	text    string
	problem bool
}

func (m *state) complain(err error) {
	if err != nil {
		m.say(err.Error(), true)
	}
}

var noLanes lanes

func (m *state) lanes() *lanes { return cmp.Or(m.index.clients[m.client], &noLanes) }

func (m *state) ticksToTime(ticks float64) time.Duration {
	return time.Duration(max(-1e6, min(ticks/m.session.TickRate, 1e6)) * 1e9)
}

func (m *state) dist(x float64) string { return explain.Distance(x, m.session.Units) }

func (m *state) is3D() bool { return m.index.up != geom.Vec{} }

// say shows a message until the next key or click.
func (m *state) say(text string, problem bool) { m.message = message{text, problem} }
