package frames

import (
	"math"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// Stats is explain.FrameStats, where its fields are described.
type Stats struct {
	Client     record.ID
	T          time.Duration
	RenderTick float64
	Buffer     record.Opt[float64]
	ViewError  record.Opt[float64]
	Buffered   bool
}

// Meters measure the frames of every client of a match.
type Meters struct {
	match   *match.Match
	each    func(Stats)
	clients map[record.ID]*Meter
}

// Watch starts to measure a match. It passes every frame to each, those of one client in order.
func Watch(m *match.Match, each func(Stats)) *Meters {
	all := &Meters{m, each, map[record.ID]*Meter{}}
	m.On.Frame.Add(func(c *match.Client) { all.of(c).measure() })
	m.On.Event.Add(func(event record.Event) {
		switch e := event.(type) {
		case record.Snapshot:
			all.of(m.Clients[e.Client]).addSnapshot(&e)
		case record.Gap:
			for _, meter := range all.clients {
				meter.forgetSnapshots()
			}
		}
	})
	return all
}

func (all *Meters) of(c *match.Client) *Meter {
	m := all.clients[c.ID]
	if m == nil {
		m = &Meter{match: all.match, client: c, each: all.each}
		all.clients[c.ID] = m
	}
	return m
}

// Read returns a client's meter with every frame so far in it, even those whose truth may be yet to come.
func (all *Meters) Read(c *match.Client) *Meter {
	m := all.of(c)
	m.release(true)
	return m
}

// maxHeldFrames bounds the frames that wait for a tick which the client drew ahead of the server.
const maxHeldFrames = 120

// Meter measures one client's frames.
type Meter struct {
	// ViewErrors has how far each entity was drawn from the truth, and Depths each frame's Buffer.
	ViewErrors, Depths histogram.Histogram

	match  *match.Match
	client *match.Client
	each   func(Stats)

	held       []heldFrame  // waiting for the tick that they drew
	spare      []drawnPose  // memory for the next
	extra      record.Extra // of the last frame
	unbuffered bool         // what that says of its "mode"
	lastDrawn  float64      // the tick of the frame before
	arrivals   arrivals
	starved    starvation
	drift      drift
}

// Findings returns the client's.
func (m *Meter) Findings() []diagnoser.Finding {
	return append(m.starved.findings(m.client.ID), m.driftFindings()...)
}

type heldFrame struct {
	Stats
	drawn float64 // RenderTick, unwrapped
	poses []drawnPose
}

type drawnPose struct {
	id   record.ID
	pos  geom.Vec
	tick float64
	life record.Opt[int64]
}

func (m *Meter) measure() {
	s := m.client.Screen
	if s.Extra != m.extra {
		m.extra = s.Extra
		m.unbuffered = drawsWithoutBuffer(s.Extra)
	}
	held := heldFrame{
		Stats: Stats{Client: m.client.ID, T: s.T, RenderTick: s.RenderTick, Buffered: !m.unbuffered},
		drawn: m.match.Unwrap(s.RenderTick),
		poses: m.spare[:0],
	}
	if m.client.Newest.Set {
		held.Buffer = match.Finite(m.client.Newest.Value - held.drawn)
	}
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if b.Predicted || !m.match.LastTick.Set {
			continue
		}
		tick := held.drawn
		if b.Tick.Set {
			tick = m.match.Unwrap(b.Tick.Value)
		}
		held.poses = append(held.poses, drawnPose{b.ID, b.Pos, tick, b.Life})
	}
	m.held, m.spare = append(m.held, held), nil
	m.watchDrift()
	m.release(false)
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
func (m *Meter) ranOut(f *heldFrame) bool {
	stalled := f.Buffer.Value < m.match.UsualTick && f.drawn == m.lastDrawn
	return f.Buffered && (f.Buffer.Value <= truth.SameTick || stalled)
}

// release measures the held frames whose truth is in, or with all, every one.
func (m *Meter) release(all bool) {
	done := 0
	for ; done < len(m.held); done++ {
		f := &m.held[done]
		if !all && len(f.poses) > 0 && f.drawn > m.match.Truth.Newest() && len(m.held)-done <= maxHeldFrames {
			break
		}
		moment, tick := truth.Moment{}, math.NaN()
		for _, p := range f.poses {
			if p.tick != tick {
				moment, tick = m.match.Truth.At(p.tick), p.tick
			}
			if pos, life, ok := moment.Pos(p.id); ok && p.pos.Finite() && (life == p.life || !p.life.Set || !life.Set) {
				off := pos.Dist(p.pos)
				m.ViewErrors.Add(off)
				f.ViewError = match.Finite(max(off, f.ViewError.Value))
			}
		}
		if f.Buffer.Set {
			m.Depths.Add(f.Buffer.Value)
			m.starved.add(f.T, m.ranOut(f) && m.match.InterpTicks.Or(math.Inf(1)) >= 2*m.match.UsualTick)
		}
		m.each(f.Stats)
		m.spare, m.lastDrawn = f.poses, f.drawn
	}
	m.held = m.held[:copy(m.held, m.held[done:])]
}
