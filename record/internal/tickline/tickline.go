// Package tickline lays a game's tick numbers, which may wrap or start again each round, on one
// line that only goes forward. Until the numbers first go back, a place on it is the number itself.
package tickline

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
)

// source ranks the events by how well their ticks tell the present.
type source int

const (
	frames source = 1 + iota
	verdicts
	snapshots
	ticks
)

// Line follows one recording.
type Line struct {
	rate float64
	wrap float64 // as the session gives it, or 0

	leader source // the best that has been seen, which alone moves now
	now    float64
	nowAt  time.Duration
	step   float64 // the last advance of now

	// A number's place is the number plus the offset of its round. Only two rounds can be in
	// use at once: a client is still drawing the last one when the server starts the next.
	offset, lastOffset float64
	start              float64 // the place at which this round began
	restarts           int
	wrapped            bool // this round goes on from the last, since the counter was full
}

// New starts a line for a recording.
func New(s record.Session) *Line {
	return &Line{rate: s.TickRate, wrap: float64(s.Details().TickWrap.Value), step: 1}
}

// Now returns the place of the newest tick.
func (l *Line) Now() float64 { return l.now }

// Add takes the next event. It reports whether a new round began with it.
func (l *Line) Add(event record.Event) (restarted bool) {
	switch e := event.(type) {
	case record.Tick:
		return l.lead(ticks, e.T, float64(e.Tick))
	case record.Snapshot:
		return e.Dropped == "" && l.lead(snapshots, e.T, float64(e.Tick))
	case record.Verdict:
		return l.lead(verdicts, e.T, float64(e.Tick))
	case record.Frame:
		return l.lead(frames, e.T, e.RenderTick)
	}
	return false
}

// lateness is how far back a tick may go and still be a late line, or a rollback: half a second.
func (l *Line) lateness() float64 { return max(8, float64(l.rate/2)) }

func (l *Line) lead(from source, t time.Duration, number float64) (restarted bool) {
	if from < l.leader || math.IsNaN(number) || math.IsInf(number, 0) {
		return false
	}
	if l.leader == 0 {
		l.leader, l.now, l.nowAt = from, number, t
		return false
	}
	elapsed := max(0, float64((t-l.nowAt).Seconds()*l.rate))
	if from > l.leader { // its present may be a little before or after the other's
		l.leader, l.now, l.nowAt = from, l.Place(number, l.now), t
		return false
	}

	place := l.nearest(number, l.now+elapsed)
	if l.wrap == 0 {
		place = l.nearest(number, l.now)
	}
	switch {
	case l.wrap > 0:
	case place < l.now-l.lateness():
		place = l.restart(number, elapsed)
		restarted = !l.wrapped
	case l.restarts > 0 && place >= l.start && place != number+l.offset:
		l.offset = l.lastOffset // the last round goes on, so what began this one was a very late line
		l.now, l.nowAt = place, t
	}
	if place > l.now {
		l.step = place - l.now
		l.now, l.nowAt = place, t
	}
	return restarted
}

func (l *Line) restart(number, elapsed float64) (place float64) {
	newest := l.now - l.offset
	advance := max(1, math.Round(elapsed))
	// A counter that is full has a power of two, which gives the exact distance where a clock would jitter.
	exact := powerOfTwoAbove(newest) + number - newest
	l.wrapped = exact > 0 && exact <= max(advance, l.step)+2
	if l.wrapped {
		advance = exact
	}
	l.restarts++
	l.start = l.now + advance
	l.lastOffset, l.offset = l.offset, l.start-number
	return l.start
}

func powerOfTwoAbove(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, exponent)
}

func (l *Line) nearest(number, near float64) float64 {
	if l.wrap > 0 {
		return number + float64(l.wrap*math.Round((near-number)/l.wrap))
	}
	this, last := number+l.offset, number+l.lastOffset
	if math.Abs(last-near) < math.Abs(this-near) {
		return last
	}
	return this
}

// Place returns where a tick number lies, given the place of the present when it was written.
func (l *Line) Place(number, present float64) float64 {
	// Most ticks that are written are a little in the past.
	return l.nearest(number, present-min(float64(l.rate/4), float64(l.period()/4)))
}

func (l *Line) period() float64 {
	if l.wrap > 0 {
		return l.wrap
	}
	return math.Abs(l.offset - l.lastOffset)
}

// Number returns the game's own number for a recent place.
func (l *Line) Number(place float64) float64 {
	switch {
	case l.wrap > 0:
		return place - float64(l.wrap*math.Floor(place/l.wrap))
	case place < l.start:
		return place - l.lastOffset
	}
	return place - l.offset
}
