package model

import (
	"errors"
	"io"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// Motion is how the first entity of a glitch moved on each side, around that time. Its ticks count from the one drawn as the glitch began.
type Motion struct {
	Glitch   *explain.Glitch
	Name     string
	Frames   []MotionFrame
	Arrivals []Arrival
}

// MotionFrame is one frame of a Motion.
type MotionFrame struct {
	T time.Duration
	// Tick is the one drawn, and EvenTick the one that a clock which ran evenly would have drawn.
	Tick, EvenTick float64
	// Drawn is where the frame has the entity, and True where the server has it at EvenTick.
	// Either is absent in another life than that of the glitch.
	Drawn, True record.Opt[geom.Vec]
}

// Arrival is a snapshot that the client used.
type Arrival struct {
	T    time.Duration
	Tick float64
	Has  bool // the entity
}

// place is where one tick, snapshot or frame has the entity.
type place struct {
	tick float64
	pos  record.Opt[geom.Vec]
	life record.Opt[int64]
}

// Glitch is Shot for a glitch.
func (m *Model) Glitch() *explain.Glitch { return selected[*explain.Glitch](m) }

// Motion returns that of the selected glitch.
func (m *Model) Motion() *Motion {
	if g := m.Glitch(); m.motion.Glitch != g {
		m.motion = Motion{Glitch: g, Name: "entity " + explain.Printable(g.Entities[0].String())}
		m.complain(m.readMotion(m.Selected.From, m.Selected.To))
	}
	return &m.motion
}

func (m *Model) readMotion(from, to time.Duration) error {
	const margin = 2 * time.Second // for the ticks, which are written long before they are drawn
	motion, g := &m.motion, m.motion.Glitch
	placeIn := func(rows []record.Entity, tick float64) place {
		p := place{tick: m.ticksAfter(g.RenderTick, tick)}
		if root := record.Find(rows, g.Entities[0]); root != nil && root.Pos.Finite() {
			p.pos, p.life, motion.Name = record.Some(root.Pos), root.Life, explain.Name(root)
		}
		return p
	}
	var truth, drawn []place
	err := m.events().Seek(from - margin)
	for err == nil {
		var event record.Event
		if event, err = m.events().Next(); err != nil || event.Time() > to+margin/4 {
			break
		}
		switch e := event.(type) {
		case record.Tick:
			truth = append(truth, placeIn(e.Entities, float64(e.Tick)))
		case record.Snapshot:
			if e.Client == g.Client && e.Dropped == "" && e.T <= to {
				p := placeIn(e.Entities, float64(e.Tick))
				motion.Arrivals = append(motion.Arrivals, Arrival{e.T, p.tick, e.Partial || p.pos.Set})
			}
		case record.Frame:
			if e.Client == g.Client && e.T >= from && e.T <= to {
				drawn = append(drawn, placeIn(e.Entities, e.RenderTick))
				motion.Frames = append(motion.Frames, MotionFrame{T: e.T, EvenTick: (e.T - g.T).Seconds() * m.Session.TickRate})
			}
		}
	}
	keepOneLife(truth)
	keepOneLife(drawn)
	for i := range motion.Frames {
		f := &motion.Frames[i]
		f.Tick, f.Drawn, f.True = drawn[i].tick, drawn[i].pos, placeAt(truth, f.EvenTick)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (m *Model) ticksAfter(first, tick float64) float64 {
	if wrap := m.Session.Details().TickWrap; wrap.Set {
		return math.Remainder(tick-first, float64(wrap.Value))
	}
	return tick - first
}

// keepOneLife forgets the positions of any other life than that in which the glitch began.
func keepOneLife(all []place) {
	first := slices.IndexFunc(all, func(p place) bool { return p.tick >= 0 && p.pos.Set })
	for i := range all {
		if first >= 0 && all[i].life != all[first].life {
			all[i].pos.Set = false
		}
	}
}

// placeAt blends the two ticks around one.
func placeAt(truth []place, tick float64) record.Opt[geom.Vec] {
	i := sort.Search(len(truth), func(i int) bool { return truth[i].tick > tick })
	if i == 0 || i == len(truth) {
		return record.Opt[geom.Vec]{}
	}
	from, to := truth[i-1], truth[i]
	return record.Opt[geom.Vec]{Value: from.pos.Value.Lerp(to.pos.Value, (tick-from.tick)/(to.tick-from.tick)), Set: from.pos.Set && to.pos.Set}
}
