package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// numbering looks for a client whose ticks or inputs are a constant number away from the server's.
// A moving body is a clock that both sides share: it finds when the server had the body where the client has it.
type numbering struct {
	session   record.Session
	tolerance float64
	wrap      float64
	step      float64 // in ticks: 1, or a usual step's worth where ticks are a clock

	bodies   []track // by tick
	counters []*counter
	samples  int // taken so far
}

// counter is one client's numbers in one type of event.
type counter struct {
	first  Place
	ballot ballot

	// A sample waits until the server's side of that moment has surely been written.
	waiting bool
	sample  stop
	body    record.ID
	takenAt float64

	// These are for frames.
	drawn   float64               // the newest render tick
	aimedAt map[record.ID]float64 // the render tick on screen, by shot
	rewinds ballot                // how far each of those is above the tick rewound to

	// These are for moves.
	applied            track // by input
	moves, corrections int
}

const (
	maxBodies   = 16
	maxCounters = 12
	maxSamples  = 600
	maxVotes    = 48
	sampleWait  = 0.25 // seconds
)

func newNumbering(s record.Session) *numbering {
	d := s.Details()
	n := &numbering{session: s, tolerance: d.Tolerance.Value, wrap: float64(d.TickWrap.Value), step: 1}
	if truth.IsTickless(s.TickRate) {
		n.step = s.TickRate / 60
	}
	return n
}

func (n *numbering) add(e *event) {
	if n.samples >= maxSamples {
		return
	}
	switch v := e.Event.(type) {
	case record.Tick:
		n.addTick(&v)
	case record.Snapshot:
		if c := n.open(e.at); c != nil && v.Dropped == "" {
			n.addRows(c, float64(v.Tick), v.Entities, e.at)
		}
	case record.Frame:
		if c := n.open(e.at); c != nil {
			c.drawn = v.RenderTick
			n.addRows(c, v.RenderTick, v.Entities, e.at)
		}
	case record.Shot:
		if c := n.find("frame", v.Client); c != nil && len(c.aimedAt) < maxVotes && !e.shot.Projectile && e.shot.Leg.Value == 0 {
			c.aimedAt[v.Shot] = c.drawn
		}
	case record.Verdict:
		if c := n.find("frame", v.Client); c != nil && v.RewindTick.Set && rewinds(n.session) {
			if drawn, ok := c.aimedAt[v.Shot]; ok && len(c.rewinds) < maxVotes && e.verdict.Leg.Value == 0 {
				c.rewinds = append(c.rewinds, []float64{n.unwrap(drawn - v.RewindTick.Value)})
			}
		}
	case record.Custom:
		if e.move != nil {
			n.addMove(e.move, e.at)
		} else if c := n.find("move", v.Client); c != nil && v.Name == "correction" && e.at.T < c.takenAt+1 { // while its moves are still read
			c.corrections++
		}
	}
}

func (n *numbering) find(kind string, client record.ID) *counter {
	for _, c := range n.counters {
		if c.first.Client == client && c.first.Type == kind {
			return c
		}
	}
	return nil
}

// open returns the counter of an event, or nil if there is no room for one.
func (n *numbering) open(at Place) *counter {
	c := n.find(at.Type, at.Client)
	if c == nil && (len(n.counters) < maxCounters || at.Type == "move") { // few clients' moves are read
		c = &counter{first: at, aimedAt: map[record.ID]float64{}}
		n.counters = append(n.counters, c)
	}
	return c
}

func (n *numbering) unwrap(offset float64) float64 {
	if n.wrap > 0 {
		return math.Remainder(offset, n.wrap)
	}
	return offset
}

func (n *numbering) addTick(e *record.Tick) {
	if len(n.counters) == 0 {
		return
	}
	n.bodies = slices.DeleteFunc(n.bodies, func(t track) bool { return record.Find(e.Entities, t.id) == nil })
	for i := 0; i < len(e.Entities) && len(n.bodies) < maxBodies; i++ {
		if id := e.Entities[i].ID; n.track(id) == nil {
			n.bodies = append(n.bodies, track{id: id})
		}
	}
	for i := range n.bodies {
		n.bodies[i].add(stop{float64(e.Tick), record.Find(e.Entities, n.bodies[i].id).Pos})
	}
}

func (n *numbering) track(id record.ID) *track {
	for i := range n.bodies {
		if n.bodies[i].id == id {
			return &n.bodies[i]
		}
	}
	return nil
}

// isDue lets a sample that has waited vote, and reports whether the counter wants another.
func (n *numbering) isDue(c *counter, now float64, way *track) bool {
	if math.Abs(now-c.takenAt) < sampleWait {
		return false
	}
	if c.waiting && way != nil {
		if offsets := way.offsets(c.sample, n.tolerance); len(offsets) > 0 {
			for i := 0; i < len(offsets) && c.first.Type != "move"; i++ {
				offsets[i] = n.unwrap(offsets[i])
			}
			c.ballot = append(c.ballot, offsets)
		}
	}
	c.waiting, c.takenAt = false, now
	n.samples++
	return len(c.ballot) < maxVotes
}

// addRows samples a body that is moving on the server, and that stands for the tick of its list.
func (n *numbering) addRows(c *counter, tick float64, rows []record.Entity, at Place) {
	if !n.isDue(c, at.T, n.track(c.body)) {
		return
	}
	for i := range n.bodies {
		t := &n.bodies[(i+len(c.ballot))%len(n.bodies)]
		row, last := record.Find(rows, t.id), len(t.stops)-1
		if row != nil && !row.Predicted && !row.Tick.Set && last > 0 && t.stops[last].pos != t.stops[last-1].pos {
			c.waiting, c.sample, c.body = true, stop{tick, row.Pos}, t.id
			return
		}
	}
}

func (n *numbering) addMove(move *record.Move, at Place) {
	at.Type = "move"
	c := n.open(at)
	s := stop{float64(move.Input), move.Pos}
	if move.Side == "server" {
		c.applied.add(s)
		c.moves++
	} else if n.isDue(c, at.T, &c.applied) {
		c.waiting, c.sample = true, s
	}
}

func (n *numbering) problems(*contents) (all []Problem) {
	for _, c := range n.counters {
		if c.first.Type == "move" {
			all = append(all, c.inputProblems()...)
		} else {
			all = append(all, n.tickProblems(c)...)
		}
	}
	return all
}

func (n *numbering) tickProblems(c *counter) []Problem {
	slack := n.step / 4
	offset, votes, ok := c.ballot.winner(slack)
	if !ok || math.Abs(offset) < 3*slack {
		return nil
	}
	snapshots := c.first.Type == "snapshot"
	p := Problem{
		Kind: Numbering, Title: "the sides number the ticks differently", Place: c.first,
		Text: fmt.Sprintf("In %d of %d samples, the tick of a %s is %s that at which the server had the same pose.", votes, len(c.ballot), c.first.Type, aboveOrBelow(offset)),
		Fix:  `Give "tick" and "render_tick" in the server's numbers, and write each "tick" event after the step that it numbers.`,
	}
	// The server's rewinds tell whether the game itself goes by the wrong numbers, or only the recording.
	var tested ballot
	if frames := n.find("frame", c.first.Client); frames != nil {
		tested = frames.rewinds
	}
	mostly := func(offset float64) bool { return len(tested) >= 3 && 10*tested.votes(offset, slack) >= 8*len(tested) }
	far := math.Abs(offset) > n.session.TickRate
	switch {
	case mostly(offset):
		p.Text += " The server rewinds to the poses that were drawn, so only the numbers differ."
	case snapshots && far:
	case snapshots:
		p.Or = "The server may really send the poses of another tick than it says."
	case len(tested) >= 3 && !far: // it does not test what was drawn, which diagnosis reports as a fault
		return nil
	default:
		p.Or = "The client may really draw another moment than it means to."
	}
	return []Problem{p}
}

func (c *counter) inputProblems() []Problem {
	offset, votes, ok := c.ballot.winner(0.02)
	if !ok || math.Abs(offset-math.Round(offset)) > 0.02 {
		return nil
	}
	p := Problem{
		Kind: Numbering, Title: "the sides number the inputs differently", Place: c.first,
		Text: fmt.Sprintf("In %d of %d samples, the client's input is %s that of the server's move with the same position.", votes, len(c.ballot), aboveOrBelow(offset)),
		Fix:  `Send the client's own number with each input, and write that as "input" on both sides, with the position after the step.`,
	}
	// No server holds an input for longer than its whole track lasts.
	stops := c.applied.stops
	switch far := math.Abs(offset) > math.Abs(stops[len(stops)-1].number-stops[0].number); {
	case far:
	case 20*c.corrections > c.moves: // the game itself finds the sides apart, so it is a fault
		return nil
	default:
		p.Or = "The server may really apply each input in another step than the client does."
	}
	return []Problem{p}
}

func aboveOrBelow(offset float64) string {
	size := explain.Number(math.Round(10*math.Abs(offset)) / 10)
	if offset < 0 {
		return size + " below"
	}
	return size + " above"
}
