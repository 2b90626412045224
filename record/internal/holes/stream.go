package holes

import (
	"time"

	"github.com/hindsight/hindsight/record/internal/match"
)

const (
	// longSilence is the shortest hole that is found without a gap to declare it.
	longSilence = time.Second
	// edgeSlack is how far apart two sides may start or stop recording, without that being a hole.
	edgeSlack = match.SettleTime
	// A stream is steady once it has had steadyRun steps in a row that are no longer than shortStep.
	// One that a game writes only now and then never is, and its silences say nothing.
	shortStep = 250 * time.Millisecond
	steadyRun = 10
)

// stream follows events that carry a counter, such as ticks or a client's inputs.
type stream struct {
	begun  bool
	extent Stretch
	last   time.Duration
	number float64

	steady bool
	run    int // of short steps
	// The short steps add up to these, which give the counter's usual pace.
	elapsed time.Duration
	counted float64
}

// add takes the next event. It returns the silence before it, if that was
// long for a steady stream, and reports whether the counter ran on meanwhile.
func (s *stream) add(t time.Duration, number float64) (silence Stretch, ranOn bool) {
	step := t - s.last
	advance := number - s.number
	switch {
	case !s.begun:
		s.begun = true
		s.extent = Stretch{t, t}
	case step > longSilence && s.steady:
		silence = Stretch{s.last, t}
		usual := s.counted * step.Seconds() / s.elapsed.Seconds()
		ranOn = advance > 0 && advance >= usual/2
	case step > shortStep:
		s.run = 0
	case step > 0 && advance >= 0:
		s.run++
		s.steady = s.steady || s.run >= steadyRun
		s.elapsed += step
		s.counted += advance
	}
	s.extent = s.extent.with(Stretch{t, t})
	s.last = t
	s.number = number
	return silence, ranOn
}

// witness finds the stretches in which one side's events show that the other was at work, while that other wrote nothing.
type witness struct {
	wasHeard bool // the side in question has written something
	open     bool
	current  Stretch
	closed   []Stretch
}

// testify takes an event of the side that goes on.
func (w *witness) testify(t time.Duration) {
	if !w.open {
		w.open = true
		w.current.From = t
	}
	w.current.To = t
}

// heard takes an event of the side in question.
func (w *witness) heard() {
	least := longSilence
	if !w.wasHeard {
		least = edgeSlack
	}
	if w.open && w.current.Length() > least {
		w.closed = append(w.closed, w.current)
	}
	w.open = false
	w.wasHeard = true
}

// holes returns those so far, as if the recording ended here.
func (w *witness) holes() Set {
	if w.open && w.current.Length() > edgeSlack {
		return union(w.closed, []Stretch{w.current})
	}
	return union(w.closed)
}
