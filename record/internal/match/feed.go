package match

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
	"github.com/hindsight/hindsight/record/internal/tickline"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// Feed keeps a Match up to date.
type Feed struct {
	*Match
	line     *tickline.Line
	history  truth.History
	ticks    int                    // how many there have been
	gap      record.Opt[record.Gap] // of those so far, the one that ends last
	spares   spares
	loader   world.Loader             // of verdicts
	pulls    map[record.ID]pullHits   // of each client, the one that was judged last
	triggers map[record.ID][]*Trigger // of each client, the last few

	// A shot that is not done with waits in these queues.
	underWay []*Shot // fired, until the tick at which it should reach the server
	waiting  []*Shot // judged, until the ticks around its verdict are in
	airborne []*Shot // a projectile that has ended on one side, until it ends on the other
}

// NewFeed starts on a recording.
func NewFeed(s record.Session) *Feed {
	f := &Feed{line: tickline.New(s), pulls: map[record.ID]pullHits{}, triggers: map[record.ID][]*Trigger{}}
	f.Match = &Match{
		Setup:   newSetup(s),
		Clock:   f.line,
		Truth:   &f.history,
		Clients: map[record.ID]*Client{},
		ledger:  pairing.New[*Shot](s, f.line),
	}
	f.history.UsualTick = f.UsualTick
	return f
}

// Add takes the next event, and keeps none of its memory.
func (f *Feed) Add(event record.Event) {
	if newRound := f.line.Add(event); newRound {
		f.history.Break()
	}
	switch e := event.(type) {
	case record.Tick:
		f.addTick(&e)
	case record.Snapshot:
		if c := f.client(e.Client); e.Dropped == "" {
			c.receive(&e, f.Unwrap(float64(e.Tick)), f.UsualTick)
			f.On.Snapshot.call(c)
		}
	case record.Frame:
		c := f.client(e.Client)
		c.draw(&e, &f.spares)
		f.On.Frame.call(c)
	case record.Shot:
		f.addShot(e)
		f.retireOld(e.T)
	case record.Verdict:
		f.addVerdict(e)
		f.retireOld(e.T)
	case record.Gap:
		f.addGap(e)
	case record.Custom:
		f.addCustom(e)
	}
	f.On.Event.call(event)
}

// Finish retires every shot. No event may be added afterwards.
func (f *Feed) Finish() { f.ledger.Drain(f.retire) }

func (f *Feed) client(id record.ID) *Client {
	c := f.Clients[id]
	if c == nil {
		c = &Client{ID: id}
		f.Clients[id] = c
	}
	return c
}

func (f *Feed) addTick(e *record.Tick) {
	f.history.Add(f.Unwrap(float64(e.Tick)), e.Entities)
	f.ticks++
	f.TicksHaveParts = f.history.HadParts
	f.LastTick, f.ServerHeard = record.Some(e.T), record.Some(e.T)
	f.watchArrivals()
	f.settle(e.T, true)
	f.watchAirborne(e.T)
}

func (f *Feed) addCustom(e record.Custom) {
	switch e.Known() {
	case "move":
		if move, ok := e.AnyMove(); ok {
			f.addMove(&move)
		}
	case "correction":
		if correction, ok := e.Correction(); ok {
			f.addCorrection(correction)
		}
	case "impact":
		if impact, ok := e.Impact(); ok {
			f.addImpact(impact)
		}
	case "survey":
		if survey, ok := e.Survey(); ok && f.Clip.Set && survey.WritesImpacts {
			f.client(e.Client).WritesImpacts = true
		}
	case "mesh":
		f.addMesh(e)
	}
}

// addGap forgets whatever the lost events may have made out of date.
func (f *Feed) addGap(gap record.Gap) {
	f.history.Break()
	for _, c := range f.Clients {
		c.Screen, c.Newest = nil, record.Opt[float64]{}
		f.On.Break.call(Break{c, EventsLost})
		c.Predicted.forget()
		c.Applied.forget()
		c.Replayed.forget()
	}
	f.markShotsBefore(gap)
	if !f.gap.Set || gap.End > f.gap.Value.End {
		f.gap = record.Some(gap)
	}
}
