package view

import (
	"time"

	"github.com/hindsight/hindsight/record"
)

// cursor is a moment. Several frames or ticks may share a time, so it also
// counts how many of those come after the ones shown.
type cursor struct {
	t                       time.Duration
	framesAfter, ticksAfter int
}

type playback struct {
	playing, reverse bool
	speed            float64
	loopFrom, loopTo record.Opt[time.Duration]
}

const slowest, fastest = 1.0 / 16, 8

func (m *state) moveTo(c cursor) {
	c.t = max(m.load.Start, min(c.t, m.load.End))
	m.cursor = c
	m.follows.moved(c.t)
}

func (m *state) frameNumber() int {
	return m.lanes().frames.upTo(m.cursor.t) - 1 - m.cursor.framesAfter
}

func (ts times) cursorAt(i int) (t time.Duration, after int) {
	i = max(0, min(i, len(ts)-1))
	return ts[i], ts.upTo(ts[i]) - 1 - i
}

func (m *state) stepFrames(n int) {
	frames := m.lanes().frames
	if len(frames) == 0 {
		m.stepTicks(n)
		return
	}
	t, after := frames.cursorAt(m.frameNumber() + n)
	m.playback.playing = false
	m.moveTo(cursor{t: t, framesAfter: after})
}

func (m *state) stepTicks(n int) {
	ticks := m.index.tickTimes
	if len(ticks) == 0 {
		m.say("The recording has no server ticks to step through.", false)
		return
	}
	t, after := ticks.cursorAt(ticks.upTo(m.cursor.t) - 1 - m.cursor.ticksAfter + n)
	m.playback.playing = false
	m.moveTo(cursor{t: t, ticksAfter: after})
}

func (m *state) togglePlay(reverse bool) {
	p := &m.playback
	p.playing, p.reverse = !p.playing || p.reverse != reverse, reverse
	if p.playing && !reverse && m.cursor.t >= m.load.End && !m.load.Following {
		m.moveTo(cursor{t: m.load.Start})
	}
}

// advance lets dt of real time pass, and reports whether the viewer is playing.
func (m *state) advance(dt time.Duration) (playing bool) {
	p := &m.playback
	if !p.playing {
		return false
	}
	step := time.Duration(float64(dt) * p.speed)
	if p.reverse {
		step = -step
	}
	t := m.cursor.t + step
	if from, to := p.loop(m.load); p.loopFrom.Set || p.loopTo.Set {
		if p.reverse && (t < from || t > to) {
			t = to
		} else if t < from || t > to {
			t = from
		}
	} else if t < from || t > to {
		p.playing = false
	}
	m.moveTo(cursor{t: t})
	return p.playing
}

func (p *playback) loop(whole progress) (from, to time.Duration) {
	from, to = p.loopFrom.Or(whole.Start), p.loopTo.Or(whole.End)
	return min(from, to), max(from, to)
}
