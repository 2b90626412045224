package compare

import (
	"slices"

	"github.com/hindsight/hindsight/cmd/internal/fleet"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Sample is the matches of one build. It keeps a few counts for each player. The zero Sample is empty.
type Sample struct {
	players []*player
	// clips counts those that were left out. A clip was cut because of what happens in it, so it is no fair sample.
	clips int
	// design is what any of the matches declares to be by design.
	design explain.Design
}

// player is one client's part of one recording.
type player struct {
	match   int
	latency *float64

	judged, refused   int
	checked, disputed int
	causes            map[explain.Cause]int // of the checked shots, disputed or not
	disputes          map[standing]int

	minutes     float64 // 0 for a client that writes neither moves nor corrections
	corrected   int
	corrections map[explain.Cause]int

	watched      float64 // the minutes in which glitches could be looked for
	glitchFaults int
	glitches     map[explain.Cause]int
}

// standing is a cause with its detail.
type standing struct {
	cause  explain.Cause
	detail explain.Detail
}

// disputesBy counts the disputes that are by design: those of one cause or, for "", of any.
func (p *player) disputesBy(design explain.Design, cause explain.Cause) (n int) {
	for s, count := range p.disputes {
		if (cause == "" || s.cause == cause) && design.Has(s.cause, s.detail) {
			n += count
		}
	}
	return n
}

// heldCorrections counts all but those that come of touching another body, or are by design.
func (p *player) heldCorrections(design explain.Design) int {
	n := p.corrected
	for cause, count := range p.corrections {
		if cause == explain.Contact || design.Has(cause, "") {
			n -= count
		}
	}
	return n
}

// heldGlitches counts those that the game could have avoided, and that are not by design.
func (p *player) heldGlitches(design explain.Design) int {
	held := p.glitchFaults
	for cause := range p.glitches {
		if isGlitchByDesign(design, cause) {
			held -= p.glitchFaultsOf(cause)
		}
	}
	return held
}

// glitchFaultsOf counts the faults of one cause. Only not_sent is a fault at times, so it has those that no other cause has.
func (p *player) glitchFaultsOf(cause explain.Cause) int {
	if cause != explain.LeftOut {
		if !explain.GlitchKind.Entry(incident.Cause(cause), "").Fault {
			return 0
		}
		return p.glitches[cause]
	}
	left := p.glitchFaults
	for other := range p.glitches {
		if other != cause {
			left -= p.glitchFaultsOf(other)
		}
	}
	return left
}

func isGlitchByDesign(design explain.Design, cause explain.Cause) bool {
	return design.Covers(&incident.Incident{Kind: explain.GlitchKind, Cause: incident.Cause(cause)})
}

// Add takes a file's share.
func (s *Sample) Add(f *fleet.File) {
	if f.Holds == explain.Excerpt {
		s.clips++
		return
	}
	if f.Copy {
		return
	}
	for _, name := range explain.DesignOf(f.Session) {
		if !slices.Contains(s.design, name) {
			s.design = append(s.design, name)
		}
	}
	players := map[record.ID]*player{}
	for _, t := range f.Clients {
		p := &player{match: f.Match, latency: t.Latency, causes: map[explain.Cause]int{}, disputes: map[standing]int{}}
		if f.ByClient[t.Client].Play && t.Corrections != nil {
			p.minutes, p.corrected, p.corrections = t.Played.Minutes(), t.Corrections.Count, t.Corrections.Causes
		}
		if glitches := t.Incidents[explain.GlitchKind.Names()]; f.ByClient[t.Client].Play && glitches != nil && t.Smoothness != nil {
			p.watched, p.glitchFaults, p.glitches = t.Smoothness.Watched/60, glitches.Faults, glitches.Causes
		}
		players[t.Client] = p
		s.players = append(s.players, p)
	}
	for shot := range f.Shots {
		players[shot.Client].add(&shot)
	}
}

func (p *player) add(shot *explain.Score) {
	if shot.Cause == explain.Bot {
		return
	}
	if shot.Verdict != explain.None {
		p.judged++
	}
	if shot.Verdict == record.Refused {
		p.refused++
	}
	if shot.Disputed.Set {
		p.checked++
		p.causes[shot.Cause]++
	}
	if shot.Disputed.Value {
		p.disputed++
		p.disputes[standing{shot.Cause, shot.Detail}]++
	}
}

// Overview says what a Sample has.
type Overview struct {
	Matches int `json:"matches"`
	Players int `json:"players"` // a client counts once in each file
	Judged  int `json:"judged"`  // shots that have a verdict
	Checked int `json:"checked"` // shots of which the recording shows whether screen and server agree
	// Latency is the mean round trip of the players whose latency is known, and Untimed counts the others.
	Latency *float64 `json:"latency_ms,omitempty"`
	Untimed int      `json:"untimed_players"`
	Clips   int      `json:"clips_left_out"`
}

// Overview sums the sample up.
func (s *Sample) Overview() Overview {
	o := Overview{Clips: s.clips}
	matches, latencies := map[int]bool{}, 0.0
	for _, p := range s.players {
		if p.judged+p.checked == 0 && p.minutes+p.watched == 0 {
			continue // a bot
		}
		matches[p.match] = true
		o.Players++
		o.Judged += p.judged
		o.Checked += p.checked
		if p.latency == nil {
			o.Untimed++
		} else {
			latencies += *p.latency
		}
	}
	o.Matches = len(matches)
	if timed := o.Players - o.Untimed; timed > 0 {
		o.Latency = new(latencies / float64(timed))
	}
	return o
}
