package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// index is the little that the viewer keeps of every moment of a recording.
// Poses are not in it: they are read again when they are shown.
type index struct {
	analyzer *explain.Analyzer
	clock    time.Duration // the latest time so far, which is what events are filed under

	tickTimes times
	ticks     []int64 // as the game numbers them
	unwrapped []int64
	clients   map[record.ID]*lanes
	order     []record.ID
	marks     []mark
	gaps      []record.Gap
	extent    extent
	up        geom.Vec // zero in a 2D game

	shots       []*explain.Shot
	corrections []*explain.Correction
	findings    []explain.Finding
}

// fate is what became of a snapshot.
type fate int

const (
	used    fate = iota
	late         // it came after its tick had been drawn
	dropped      // the client did not use it
	lost
	fates
)

// lanes is one client's part of the index.
type lanes struct {
	frames            times
	buffer, viewError series // by frame
	snapshots         [fates]times
	arrivals          times
	delay             series         // by arrival, in ms
	firedOn           map[firing]int // each shot's frame
	ship              record.ID      // the client's own entity

	drawn      record.Opt[float64] // the last render tick, if drawn from a buffer
	newest     record.Opt[int64]
	step       int64 // the usual ticks between snapshots
	lossesTold bool  // the recording has the fates of packets, so losses need not be inferred
}

type firing struct {
	shot record.ID
	t    time.Duration
}

type mark struct {
	t          time.Duration
	kind, text string
}

func newIndex(s record.Session) *index {
	x := &index{clock: math.MinInt64, clients: map[record.ID]*lanes{}}
	x.analyzer = explain.NewAnalyzer(s, func(f explain.FrameStats) {
		c := x.client(f.Client)
		c.buffer.add(f.Buffer.Or(math.NaN()))
		c.viewError.add(f.ViewError.Or(math.NaN()))
		c.drawn = record.Opt[float64]{Value: x.analyzer.Unwrap(f.RenderTick), Set: f.Buffered}
	})
	if s.Details().Up == "z" {
		x.up = geom.Vec{Z: 1}
	}
	x.survey(s.Scenery)
	return x
}

func (x *index) client(id record.ID) *lanes {
	c := x.clients[id]
	if c == nil {
		c = &lanes{firedOn: map[firing]int{}}
		x.clients[id] = c
		at, _ := slices.BinarySearchFunc(x.order, id, record.ID.Compare)
		x.order = slices.Insert(x.order, at, id)
	}
	return c
}

func (x *index) add(event record.Event) {
	x.clock = max(x.clock, event.Time())
	x.analyzer.Add(event)
	switch e := event.(type) {
	case record.Tick:
		if len(x.ticks)%16 == 0 {
			x.survey(e.Entities)
		}
		x.tickTimes, x.ticks = append(x.tickTimes, x.clock), append(x.ticks, e.Tick)
		x.unwrapped = append(x.unwrapped, x.unwrap(e.Tick))
	case record.Snapshot:
		x.addSnapshot(x.client(e.Client), &e)
	case record.Frame:
		x.addFrame(x.client(e.Client), &e)
	case record.Shot:
		c := x.client(e.Client)
		c.firedOn[firing{e.Shot, e.T}], c.ship = len(c.frames)-1, cmp.Or(e.Shooter, c.ship)
		x.extent.add(e.Origin, 0)
	case record.Verdict:
		x.client(e.Client)
	case record.Packet:
		if !e.Up && !e.Client.IsZero() && (e.Fate == "lost" || e.Fate == "overflow" || e.Fate == "tampered") {
			c := x.client(e.Client)
			c.snapshots[lost], c.lossesTold = append(c.snapshots[lost], x.clock), true
		}
	case record.Mark:
		x.marks = append(x.marks, mark{x.clock, "mark", e.Text})
	case record.Gap:
		x.gaps = append(x.gaps, e)
		for _, c := range x.clients {
			c.newest.Set = false
		}
	case record.Custom:
		switch e.Name {
		case "change":
			x.marks = append(x.marks, mark{x.clock, e.Name, e.Extra.Get("text")})
		case "join", "leave":
			x.marks = append(x.marks, mark{x.clock, e.Name, fmt.Sprintf("client %v %s", e.Client, e.Extra.Get("text"))})
		}
	}
}

func (x *index) addFrame(c *lanes, f *record.Frame) {
	if len(c.frames)%16 == 0 {
		x.survey(f.Entities)
		for i := range f.Entities {
			if f.Entities[i].Predicted && c.ship.IsZero() {
				c.ship = f.Entities[i].ID
			}
		}
	}
	c.frames = append(c.frames, x.clock)
}

func (x *index) addSnapshot(c *lanes, s *record.Snapshot) {
	state, tick := used, x.unwrap(s.Tick)
	if s.Dropped != "" {
		state = dropped
	} else if c.drawn.Set && float64(tick) <= c.drawn.Value {
		state = late
	}
	c.snapshots[state] = append(c.snapshots[state], x.clock)
	if state == dropped {
		return
	}
	if sent, ok := x.timeOfTick(tick); ok {
		c.arrivals = append(c.arrivals, x.clock)
		c.delay.add(1000 * (s.T - sent).Seconds())
	}
	if skip := tick - c.newest.Value; c.newest.Set && skip > 0 {
		if c.step == 0 || skip < c.step {
			c.step = skip
		}
		if !c.lossesTold && skip >= 2*c.step {
			c.snapshots[lost] = append(c.snapshots[lost], x.clock)
		}
	}
	c.newest = record.Some(max(tick, c.newest.Or(tick)))
}

func (x *index) unwrap(tick int64) int64 {
	return tick + int64(x.analyzer.Unwrap(float64(tick))-float64(tick))
}

// timeOfTick takes an unwrapped one.
func (x *index) timeOfTick(tick int64) (time.Duration, bool) {
	ticks := x.unwrapped
	if n := int64(len(ticks)); n > 0 { // mostly, no tick is missing
		if i := n - 1 - (ticks[n-1] - tick); i >= 0 && i < n && ticks[i] == tick {
			return x.tickTimes[i], true
		}
	}
	if i, ok := slices.BinarySearch(ticks, tick); ok {
		return x.tickTimes[i], true
	}
	return 0, false
}

// firstPlayer returns the first client that drew a frame or, if none did, the first of all.
func (x *index) firstPlayer() record.ID {
	return x.order[max(0, slices.IndexFunc(x.order, func(id record.ID) bool { return len(x.clients[id].frames) > 0 }))]
}

// survey learns how large the world is, whether it is 3D, and which way is up.
func (x *index) survey(entities []record.Entity) {
	for i := range entities {
		e := &entities[i]
		x.extent.add(e.Pos, e.Radius+e.Capsule.Len()+e.Box.Len())
		if x.up == (geom.Vec{}) && (e.Pos.Z != 0 || e.Box.Z != 0 || e.Capsule.Z != 0) {
			x.up = geom.Vec{Y: 1}
			if math.Abs(e.Capsule.Z) > math.Abs(e.Capsule.Y) { // players stand upright
				x.up = geom.Vec{Z: 1}
			}
		}
	}
}

func (x *index) gapAt(t time.Duration) *record.Gap {
	for i := range x.gaps {
		if g := &x.gaps[i]; t > g.T && t < g.End {
			return g
		}
	}
	return nil
}

// victimOf returns the client that was playing a shot's target when it was fired, or none.
func (x *index) victimOf(s *explain.Shot) record.ID {
	for _, id := range x.order {
		c := x.clients[id]
		if n := len(c.frames); c.ship == s.Target && !c.ship.IsZero() && n > 0 && c.frames[0] <= s.Time() && s.Time() <= c.frames[n-1] {
			return id
		}
	}
	return record.ID{}
}

// extent is a box around some of the world.
type extent struct {
	lo, hi geom.Vec
	known  bool
}

func (e *extent) add(p geom.Vec, reach float64) {
	if !(p.Len()+math.Abs(reach) < 1e12) {
		return
	}
	if !e.known {
		e.lo, e.hi, e.known = p, p, true
	}
	e.lo = geom.Vec{X: min(e.lo.X, p.X-reach), Y: min(e.lo.Y, p.Y-reach), Z: min(e.lo.Z, p.Z-reach)}
	e.hi = geom.Vec{X: max(e.hi.X, p.X+reach), Y: max(e.hi.Y, p.Y+reach), Z: max(e.hi.Z, p.Z+reach)}
}
