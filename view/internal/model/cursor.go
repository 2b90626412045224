package model

import (
	"time"

	"github.com/hindsight/hindsight/record"
)

// Cursor is a moment. Several frames or ticks may share a time, so it also
// counts how many of those come after the ones shown.
type Cursor struct {
	T                       time.Duration
	framesAfter, TicksAfter int
}

// Playback is how the cursor moves by itself.
type Playback struct {
	Playing, Reverse bool
	Speed            float64
	LoopFrom, LoopTo record.Opt[time.Duration]
}

// The limits of Playback.Speed.
const (
	Slowest = 1.0 / 16
	Fastest = 8
)

// MoveTo moves the cursor, within the recording.
func (m *Model) MoveTo(c Cursor) {
	c.T = max(m.Load.Start, min(c.T, m.Load.End))
	m.Cursor = c
	m.follows.Moved(c.T)
}

// FrameNumber returns the index of the client's frame at the cursor, or -1 before its first.
func (m *Model) FrameNumber() int {
	return m.Lanes().Frames.UpTo(m.Cursor.T) - 1 - m.Cursor.framesAfter
}

// CursorAt returns moment i, and how many after it have the same time.
func (ts Times) CursorAt(i int) (t time.Duration, after int) {
	i = max(0, min(i, len(ts)-1))
	return ts[i], ts.UpTo(ts[i]) - 1 - i
}

// StepFrames pauses, and moves by n of the client's frames. For a client that has none it moves by ticks.
func (m *Model) StepFrames(n int) {
	frames := m.Lanes().Frames
	if len(frames) == 0 {
		m.StepTicks(n)
		return
	}
	t, after := frames.CursorAt(m.FrameNumber() + n)
	m.Playback.Playing = false
	m.MoveTo(Cursor{T: t, framesAfter: after})
}

// StepTicks pauses, and moves by n of the server's ticks.
func (m *Model) StepTicks(n int) {
	ticks := m.Index.TickTimes
	if len(ticks) == 0 {
		m.Say(m.Reword("The recording has no server ticks to step through."), false)
		return
	}
	t, after := ticks.CursorAt(ticks.UpTo(m.Cursor.T) - 1 - m.Cursor.TicksAfter + n)
	m.Playback.Playing = false
	m.MoveTo(Cursor{T: t, TicksAfter: after})
}

// TogglePlay plays in a direction, or pauses if it already does.
func (m *Model) TogglePlay(reverse bool) {
	p := &m.Playback
	p.Playing, p.Reverse = !p.Playing || p.Reverse != reverse, reverse
	if p.Playing && !reverse && m.Cursor.T >= m.Load.End && !m.Load.Following {
		m.MoveTo(Cursor{T: m.Load.Start})
	}
}

// Advance lets dt of real time pass, and reports whether the viewer is playing.
func (m *Model) Advance(dt time.Duration) (playing bool) {
	p := &m.Playback
	if !p.Playing {
		return false
	}
	step := time.Duration(float64(dt) * p.Speed)
	if p.Reverse {
		step = -step
	}
	t := m.Cursor.T + step
	if from, to := p.Loop(m.Load); p.LoopFrom.Set || p.LoopTo.Set {
		if p.Reverse && (t < from || t > to) {
			t = to
		} else if t < from || t > to {
			t = from
		}
	} else if t < from || t > to {
		p.Playing = false
	}
	m.MoveTo(Cursor{T: t})
	return p.Playing
}

// Loop returns the stretch that plays, which is the whole recording if no end is set.
func (p *Playback) Loop(whole Progress) (from, to time.Duration) {
	from, to = p.LoopFrom.Or(whole.Start), p.LoopTo.Or(whole.End)
	return min(from, to), max(from, to)
}
