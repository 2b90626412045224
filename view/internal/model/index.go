package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
)

// Index is the little that the viewer keeps of every moment of a recording.
// Poses are not in it: they are read again when they are shown.
type Index struct {
	// Round is the one on show or, during Add, that of the event.
	*Round
	Rounds []*Round

	Details  record.SessionDetails
	Analyzer *explain.Analyzer

	Order      []record.ID
	Extent     Extent
	Up         geom.Vec  // zero in a 2D game
	HasIgnored bool      // some entity lets shots pass through
	HasLegs    bool      // some beam bounces or passes through something
	sizes      []float64 // of the first hitboxes
	size       float64
	floor      record.Opt[float64]

	Findings []explain.Finding
	// Doubt says that the recording itself looks wrong, or is empty.
	Doubt string
	// Scope says how much of a rollback game was checked for desyncs.
	Scope record.Opt[incident.Scope]

	hasPeers        bool
	tickRate        float64
	session         record.Session
	split           splitter
	ownTypes        map[ownKey]ownType
	checker         *check.Checker
	events, checked int // how many have been added, and how many had been when Doubt was set
}

// Fate is what became of a snapshot.
type Fate int

// The fates, and their number.
const (
	used    Fate = iota
	late         // it came after its tick had been drawn
	dropped      // the client did not use it
	lost
	Fates
)

// Lanes is one client's part of the index.
type Lanes struct {
	peerLanes
	Bot               bool // the server fires its shots
	Frames            Times
	Buffer, ViewError Series // by frame
	Snapshots         [Fates]Times
	Arrivals          Times
	Delay             Series // by arrival, in ms
	Inputs            Inputs
	firedOn           map[Firing]int // each shot's frame
	Ship              record.ID      // the client's own entity
	Name              string         // of that entity, if it has one

	drawn      record.Opt[float64] // the last render tick, if drawn from a buffer
	newest     record.Opt[int64]
	step       int64   // the usual ticks between snapshots
	meanStep   float64 // the same for a game without ticks, whose steps are uneven
	LossesTold bool    // the recording has the fates of packets, so losses need not be inferred
}

// Firing names one shot of a client, whose number may come round again.
type Firing struct {
	shot record.ID
	t    time.Duration
}

// Mark is a mark, a join, a leave, a change of settings or an event of the game's own.
type Mark struct {
	T          time.Duration
	Kind, Text string
	Type       string // of the game's own event
}

func newIndex(s record.Session) *Index {
	x := &Index{Round: newRound(1), session: s, checker: check.New(s), tickRate: s.TickRate}
	x.Rounds = []*Round{x.Round}
	x.ownTypes = map[ownKey]ownType{}
	x.Analyzer = explain.NewAnalyzer(s, func(f explain.FrameStats) {
		c := x.client(f.Client)
		c.Buffer.add(x.inUnit(f.Buffer.Or(math.NaN())))
		c.ViewError.add(f.ViewError.Or(math.NaN()))
		c.drawn = record.Opt[float64]{Value: x.Analyzer.Unwrap(f.RenderTick), Set: f.Buffered}
	})
	x.Details = s.Details()
	if x.Details.Up == "z" {
		x.Up = geom.Vec{Z: 1}
	}
	x.survey(s.Scenery)
	x.sizes, x.size, x.floor = nil, 0, record.Opt[float64]{} // scenery is no measure of the players
	return x
}

func (x *Index) client(id record.ID) *Lanes {
	c := x.clients[id]
	if c == nil {
		for _, r := range x.Rounds {
			r.clients[id] = newLanes()
		}
		c = x.clients[id]
		at, _ := slices.BinarySearchFunc(x.Order, id, record.ID.Compare)
		x.Order = slices.Insert(x.Order, at, id)
	}
	return c
}

// Add takes the recording's next event.
func (x *Index) Add(event record.Event) {
	shown := x.Round
	x.Round = x.roundFor(event)
	if x.copy != nil {
		x.copy.add(event)
	}
	x.add(event)
	x.Round = shown
}

func (x *Index) add(event record.Event) {
	x.start = min(x.start, event.Time())
	x.Clock = max(x.Clock, event.Time())
	x.Analyzer.Add(event)
	x.checker.Add(event)
	x.events++
	switch e := event.(type) {
	case record.Tick:
		if len(x.Ticks)%16 == 0 {
			x.survey(e.Entities)
		}
		x.TickTimes, x.Ticks = append(x.TickTimes, x.Clock), append(x.Ticks, e.Tick)
		x.unwrapped = append(x.unwrapped, x.unwrap(e.Tick))
	case record.Snapshot:
		x.addSnapshot(x.client(e.Client), &e)
	case record.Frame:
		x.addFrame(x.client(e.Client), &e)
	case record.Shot:
		c := x.client(e.Client)
		c.firedOn[Firing{e.Shot, e.T}], c.Ship = len(c.Frames)-1, cmp.Or(e.Shooter, c.Ship)
		x.Extent.Add(e.Origin, 0)
		x.HasLegs = x.HasLegs || e.Details().Leg.Value > 0
	case record.Verdict:
		c := x.client(e.Client)
		c.Bot = c.Bot || e.Extra != "" && len(c.Frames) == 0 && e.Details().Bot
		x.HasLegs = x.HasLegs || e.Details().Leg.Value > 0
	case record.Packet:
		if !e.Up && !e.Client.IsZero() && (e.Fate == "lost" || e.Fate == "overflow" || e.Fate == "tampered") {
			c := x.client(e.Client)
			c.Snapshots[lost], c.LossesTold = append(c.Snapshots[lost], x.Clock), true
		}
	case record.Mark:
		x.Marks = append(x.Marks, Mark{T: x.Clock, Kind: "mark", Text: e.Text})
	case record.Gap:
		x.Gaps = append(x.Gaps, e)
		for _, c := range x.clients {
			c.newest.Set = false
		}
	case record.Custom:
		switch e.Known() {
		case "move":
			if move, ok := e.Move(); ok {
				x.client(e.Client).Inputs.add(&move, x.Clock)
			}
		case "step", "load":
			x.addStepOrLoad(e)
		case "change":
			x.Marks = append(x.Marks, Mark{T: x.Clock, Kind: e.Name, Text: e.Extra.Get("text")})
		case "join", "leave":
			x.Marks = append(x.Marks, Mark{T: x.Clock, Kind: e.Name, Text: fmt.Sprintf("%s %v %s", x.ClientNoun(), e.Client, e.Extra.Get("text"))})
		case "":
			x.addOwn(e)
		}
	}
}

// check sets Doubt. That is too slow for each update of a recording that grows, which is checked each time that it has doubled.
func (x *Index) check(growing bool) {
	if x.events > x.checked && (!growing || x.events > 2*x.checked) {
		x.Doubt, x.checked = check.Summary(x.checker.Problems()), x.events
	}
}

func (x *Index) addFrame(c *Lanes, f *record.Frame) {
	if len(c.Frames)%16 == 0 {
		x.survey(f.Entities)
		for i := range f.Entities {
			if f.Entities[i].Predicted && c.Ship.IsZero() {
				c.Ship = f.Entities[i].ID
			}
		}
		if own := record.Find(f.Entities, c.Ship); own != nil {
			c.Name = cmp.Or(own.Name, c.Name)
		}
	}
	c.Frames = append(c.Frames, x.Clock)
	c.addPeersFrame(f, x.Clock)
}

func (x *Index) addSnapshot(c *Lanes, s *record.Snapshot) {
	state, tick := used, x.unwrap(s.Tick)
	if s.Dropped != "" {
		state = dropped
	} else if c.drawn.Set && float64(tick) <= c.drawn.Value {
		state = late
	}
	c.Snapshots[state] = append(c.Snapshots[state], x.Clock)
	if state == dropped {
		return
	}
	if sent, ok := x.timeOfTick(tick); ok {
		c.Arrivals = append(c.Arrivals, x.Clock)
		c.Delay.add(1000 * (s.T - sent).Seconds())
	}
	if c.newest.Set && tick > c.newest.Value && !c.LossesTold && x.followsALoss(c, tick) {
		c.Snapshots[lost] = append(c.Snapshots[lost], x.Clock)
	}
	c.newest = record.Some(max(tick, c.newest.Or(tick)))
}

// followsALoss learns the usual step between a client's snapshots, and reports whether one is missing before a tick.
func (x *Index) followsALoss(c *Lanes, tick int64) bool {
	skip := tick - c.newest.Value
	if !x.Tickless() {
		c.step = min(cmp.Or(c.step, skip), skip)
		return skip >= 2*c.step
	}
	usual := cmp.Or(c.meanStep, float64(skip))
	c.meanStep = usual + (float64(skip)-usual)/8
	// A long wait is no loss if the server had nothing new to send.
	next, _ := slices.BinarySearch(x.unwrapped, c.newest.Value+1)
	return float64(skip) >= 1.75*usual && next < len(x.unwrapped) && x.unwrapped[next] < tick
}

func (x *Index) unwrap(tick int64) int64 {
	return tick + int64(x.Analyzer.Unwrap(float64(tick))-float64(tick))
}

// timeOfTick takes an unwrapped one.
func (x *Index) timeOfTick(tick int64) (time.Duration, bool) {
	ticks := x.unwrapped
	if n := int64(len(ticks)); n > 0 { // mostly, no tick is missing
		if i := n - 1 - (ticks[n-1] - tick); i >= 0 && i < n && ticks[i] == tick {
			return x.TickTimes[i], true
		}
	}
	i, found := slices.BinarySearch(ticks, tick)
	if found {
		return x.TickTimes[i], true
	}
	if x.Tickless() && i > 0 { // it was stamped between two states
		since := float64(tick-ticks[i-1]) / x.tickRate
		return x.TickTimes[i-1] + time.Duration(since*1e9), since < Recent.Seconds()
	}
	return 0, false
}

// Clients returns them in the order of their IDs, but with the bots last.
func (x *Index) Clients() []record.ID {
	var players, bots []record.ID
	for _, id := range x.Order {
		if x.clients[id].Bot {
			bots = append(bots, id)
		} else {
			players = append(players, id)
		}
	}
	return append(players, bots...)
}

// firstPlayer returns the first client that drew a frame or, if none did, the first of all.
func (x *Index) firstPlayer() record.ID {
	all := x.Clients()
	return all[max(0, slices.IndexFunc(all, func(id record.ID) bool { return len(x.clients[id].Frames) > 0 }))]
}

// GapAt returns the gap that a time is in, or nil.
func (x *Index) GapAt(t time.Duration) *record.Gap {
	for i := range x.Gaps {
		if g := &x.Gaps[i]; t > g.T && t < g.End {
			return g
		}
	}
	return nil
}

// victimOf returns the client that was playing a shot's target when it was fired, or none.
func (x *Index) victimOf(s *explain.Shot) record.ID {
	for _, id := range x.Order {
		c := x.clients[id]
		if n := len(c.Frames); c.Ship == s.Target && !c.Ship.IsZero() && n > 0 && c.Frames[0] <= s.Time() && s.Time() <= c.Frames[n-1] {
			return id
		}
	}
	return record.ID{}
}
