package explain

import (
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// FrameStats is what can be measured of one drawn frame.
type FrameStats struct {
	Client     record.ID
	T          time.Duration
	RenderTick float64
	// Buffer is the newest snapshot's tick less the render tick.
	Buffer record.Opt[float64]
	// ViewError is the furthest that an entity was drawn from the truth at the tick that it
	// stands for. A pose of another life is left out: the length of a teleport says nothing of the drawing.
	ViewError record.Opt[float64]
	// Buffered is false if the frame's "mode" says that it does not draw from a buffer.
	Buffered bool
}

// maxHeldFrames bounds the frames that wait for a tick which the client drew ahead of the server.
const maxHeldFrames = 120

// meter measures one client's frames.
type meter struct {
	held               []heldFrame
	spare              []drawnPose
	extra              record.Extra
	unbuffered         bool
	lastDrawn          float64 // the tick of the frame before
	viewErrors, depths histogram
	starved            starvation
	drift              drift
}

type heldFrame struct {
	FrameStats
	drawn float64 // RenderTick, on the line
	poses []drawnPose
}

type drawnPose struct {
	id   record.ID
	pos  geom.Vec
	tick float64
	life record.Opt[int64]
}

func (a *Analyzer) measure(id record.ID, c *client) {
	s := c.screen
	if s.extra != c.extra {
		c.extra = s.extra
		c.unbuffered = drawsWithoutBuffer(s.extra)
	}
	held := heldFrame{
		FrameStats: FrameStats{Client: id, T: s.t, RenderTick: s.renderTick, Buffered: !c.unbuffered},
		drawn:      a.Unwrap(s.renderTick),
		poses:      c.spare[:0],
	}
	if c.newest.Set {
		held.Buffer = finite(c.newest.Value - held.drawn)
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if b.Predicted || !a.lastTick.Set {
			continue
		}
		tick := held.drawn
		if b.Tick.Set {
			tick = a.Unwrap(b.Tick.Value)
		}
		held.poses = append(held.poses, drawnPose{b.ID, b.Pos, tick, b.Life})
	}
	c.held, c.spare = append(c.held, held), nil
	a.watchDrift(c)
	a.release(c, false)
}

func drawsWithoutBuffer(frame record.Extra) bool {
	if !strings.Contains(string(frame), `"mode"`) { // a camera changes the rest in every frame
		return false
	}
	mode := frame.Get("mode")
	return mode == "extrapolate" || mode == "snap"
}

// ranOut reports whether a frame had no snapshot ahead to draw toward. A client
// that adapts its delay sits under one tick, but it keeps moving.
func (m *meter) ranOut(f *heldFrame) bool {
	stalled := f.Buffer.Value < 1 && f.drawn == m.lastDrawn
	return f.Buffered && (f.Buffer.Value <= truth.SameTick || stalled)
}

// release measures the held frames whose truth is in, or with all, every one.
func (a *Analyzer) release(c *client, all bool) {
	done := 0
	for ; done < len(c.held); done++ {
		f := &c.held[done]
		if !all && len(f.poses) > 0 && f.drawn > a.truth.Newest() && len(c.held)-done <= maxHeldFrames {
			break
		}
		m, tick := truth.Moment{}, math.NaN()
		for _, p := range f.poses {
			if p.tick != tick {
				m, tick = a.truth.At(p.tick), p.tick
			}
			if pos, life, ok := m.Pos(p.id); ok && p.pos.Finite() && (life == p.life || !p.life.Set || !life.Set) {
				off := pos.Dist(p.pos)
				c.viewErrors.add(off)
				f.ViewError = finite(max(off, f.ViewError.Value))
			}
		}
		if f.Buffer.Set {
			c.depths.add(f.Buffer.Value)
			c.starved.add(f.T, c.ranOut(f) && a.setup.InterpTicks.Or(2) >= 2)
		}
		a.onFrame(f.FrameStats)
		c.spare, c.lastDrawn = f.poses, f.drawn
	}
	c.held = c.held[:copy(c.held, c.held[done:])]
}

// starvation finds the stretches in which a client had mostly run out of snapshots.
type starvation struct {
	slotStart   time.Duration
	frames, low int
	first, last time.Duration // the low frames of the slot
	open        bool          // the last stretch may go on
	stretches   []stretch
}

type stretch struct{ from, to time.Duration }

const (
	starvationSlot = 500 * time.Millisecond
	minStarvation  = time.Second
)

func (s *starvation) add(t time.Duration, low bool) {
	if (t - s.slotStart).Abs() >= starvationSlot {
		s.endSlot()
		s.slotStart = t
	}
	if s.frames++; low {
		if s.low++; s.low == 1 {
			s.first = t
		}
		s.last = t
	}
}

func (s *starvation) endSlot() {
	last := len(s.stretches) - 1
	switch starved := 2*s.low > s.frames; {
	case starved && last >= 0 && (s.open || s.first-s.stretches[last].to <= minStarvation):
		s.stretches[last].to, s.open = s.last, true
	case starved:
		if last >= 0 && s.stretches[last].to-s.stretches[last].from < minStarvation {
			s.stretches = s.stretches[:last]
		}
		s.stretches, s.open = append(s.stretches, stretch{s.first, s.last}), true
	default:
		s.open = false
	}
	s.frames, s.low = 0, 0
}

// long returns the stretches so far that lasted long enough to matter.
func (s starvation) long() (found []stretch) {
	s.stretches = append([]stretch(nil), s.stretches...)
	s.endSlot()
	for _, st := range s.stretches {
		if st.to-st.from >= minStarvation {
			found = append(found, st)
		}
	}
	return found
}
