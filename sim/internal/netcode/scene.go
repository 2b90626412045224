package netcode

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// The ways to draw other objects.
const (
	Interpolate = "interpolate"
	Extrapolate = "extrapolate"
	Snap        = "snap"
)

// Drawing is how a client draws other objects.
type Drawing struct {
	Mode  string
	Order int // of dead reckoning, 1 to 3
}

const (
	rangeBuffer = 64 // snapshots
	clockJump   = 6  // ticks that the range's clock may be from a snapshot
	forgetAfter = 500 * time.Millisecond
)

// Scene is what a client holds of the world, and what it last drew.
type Scene struct {
	Drawing        Drawing
	Tracks         []Track
	Oldest, Newest int64   // ticks held; 0 before the first snapshot
	Clock          float64 // in a game without network time, the tick that is arriving

	Shown      bool
	RenderTick float64
	Drawn      []wire.Placed

	Rockets []Rocket      `since:"2"` // the player's, as predicted
	Others  []wire.Rocket `since:"2"`

	used, stale, duplicate, entities []record.Entity
}

func (c *Client) reckoner() reckoner {
	return reckoner{c.Scene.Drawing.Order, float64(c.Welcome.Timing.TickRate)}
}

// take applies the updates that are newer than what the client has, and records all.
func (c *Client) take(m *wire.Snapshot, fresh bool) {
	s, tick := &c.Scene, int64(m.Tick)
	rules, ships := c.env.ships()
	s.used, s.stale, s.duplicate = s.used[:0], s.stale[:0], s.duplicate[:0]
	for i := range m.Objects {
		o := &m.Objects[i]
		n := slices.IndexFunc(s.Tracks, func(t Track) bool { return t.Latest.ID == o.ID })
		list := &s.used
		switch {
		case !fresh || n >= 0 && s.Tracks[n].tick() == tick:
			list = &s.duplicate
		case n >= 0 && s.Tracks[n].tick() > tick, c.forgotten(tick):
			list = &s.stale
		default:
			if n < 0 {
				n, s.Tracks = len(s.Tracks), append(s.Tracks, Track{})
			}
			s.Tracks[n].update(*o, tick, c.NetworkTick(), c.reckoner())
			if ships && o.ID == c.Welcome.Ship {
				c.reconcile(rules, *o, m)
			}
		}
		*list = append(*list, c.env.entity(o))
	}

	for _, part := range []struct {
		entities []record.Entity
		dropped  string
	}{{s.used, ""}, {s.stale, "stale"}, {s.duplicate, "duplicate"}} {
		if len(part.entities) > 0 {
			c.env.Emit(record.Snapshot{
				T: c.Now, Client: c.ID(), Tick: tick, Entities: part.entities, Dropped: part.dropped,
				Partial: m.Partial || len(part.entities) < len(m.Objects),
			})
		}
	}
	if len(s.used) > 0 && tick > s.Newest {
		c.advanceTo(tick, ships)
	}
}

// forgotten reports whether an object last heard of at a tick would have been removed by now.
func (c *Client) forgotten(tick int64) bool {
	t := c.Welcome.Timing
	return float64(c.Scene.Newest-tick) > c.ticks(forgetAfter)+float64(t.InterpTicks)
}

func (c *Client) advanceTo(tick int64, ships bool) {
	s, t := &c.Scene, c.Welcome.Timing
	if s.Newest == 0 {
		s.Oldest = tick
	}
	if s.Newest == 0 || math.Abs(float64(tick)-s.Clock) > clockJump {
		s.Clock = float64(tick)
	}
	keep := int64(rangeBuffer-1) * int64(t.TickRate/t.SnapshotRate)
	if ships { // network time does not wander from the snapshots as the range's clock may
		keep = int64(t.InterpTicks + t.TickRate/10)
	}
	s.Newest, s.Oldest = tick, max(s.Oldest, tick-keep)
	s.Tracks = slices.DeleteFunc(s.Tracks, func(t Track) bool { return c.forgotten(t.tick()) })
	for i := range s.Tracks {
		s.Tracks[i].forget(s.oldestNeeded() - c.ghostTicks())
	}
}

// Draw ends a frame of length dt: it decides what is on screen, and records that.
func (c *Client) Draw(dt time.Duration) {
	c.timeOut()
	s := &c.Scene
	if c.Stage != Playing || s.Newest == 0 {
		return
	}
	_, ships := c.env.ships()
	s.Clock += c.ticks(dt)
	if ships {
		s.Clock = c.NetworkTick() - c.ticks(c.Clock.OneWay.Value)
	}
	frame := record.Frame{T: c.Now, Client: c.ID(), RenderTick: c.NetworkTick()}
	switch s.Drawing.Mode {
	case Extrapolate:
		frame.Extra = `{"mode":"extrapolate"}`
	case Snap:
		frame.Extra = `{"mode":"snap"}`
	default:
		frame.RenderTick = max(float64(s.Oldest), min(c.clock(s.Clock)-float64(c.Welcome.Timing.InterpTicks), float64(s.Newest)))
	}

	s.Shown, s.RenderTick = true, frame.RenderTick
	impacts := c.flyRockets()
	s.Drawn, s.entities = s.Drawn[:0], s.entities[:0]
	for i := range s.Tracks {
		t := &s.Tracks[i]
		p, visible := c.other(t, s.RenderTick)
		own := ships && t.Latest.ID == c.Welcome.Ship
		if own {
			p, visible = c.Own.shown(c.ownTick(), float64(dt)/1e9, int64(c.Welcome.Timing.TickRate)), true
		}
		if visible {
			s.Drawn, s.entities = append(s.Drawn, p), append(s.entities, c.env.Rules.Entity(p))
			s.entities[len(s.entities)-1].Predicted = own
		}
	}
	c.drawRockets()
	frame.Entities = s.entities
	c.env.Emit(frame)
	for _, impact := range impacts {
		c.env.Emit(impact.Event())
	}
}

// other returns how an object that the player does not steer is drawn at a tick.
func (c *Client) other(t *Track, tick float64) (p wire.Placed, visible bool) {
	p, visible = t.Latest.Placed, true
	switch c.Scene.Drawing.Mode {
	case Extrapolate:
		p = t.reckon(tick, c.reckoner())
	case Interpolate:
		p, visible = t.interpolate(c.blendTick(t, tick))
	}
	if c.bug() == Teleport {
		if ghost, found := t.ghost(); found && p.Life != ghost.Life {
			p = ghost
		}
	}
	return c.bug().drawn(p, t), visible
}
