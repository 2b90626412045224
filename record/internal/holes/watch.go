package holes

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Finder watches a match. It keeps two times for each hole, and nothing for each event.
type Finder struct {
	match    *match.Match
	declared []Stretch
	ticks    stream
	skipped  []Stretch // the silences in which the ticks ran on
	serving  witness   // snapshots, while no tick is written
	clients  map[record.ID]*client
}

type client struct {
	frames, predicted, applied stream
	// undrawn is every silence of its frames, and framesSkipped those in which the tick drawn ran on.
	undrawn, framesSkipped []Stretch
	// movesSkipped is the silences of its moves in which the input's number ran on, and it drew nothing either.
	movesSkipped []Stretch
	playing      witness // new inputs on the server, while the client writes no move

	framesSinceMove int
	left            record.Opt[time.Duration] // the time of its last "leave"
}

// Watch must be called before the first event.
func Watch(m *match.Match) *Finder {
	f := &Finder{match: m, clients: map[record.ID]*client{}}
	m.On.Event.Add(f.add)
	m.On.Frame.Add(f.addFrame)
	m.On.Move.Add(f.addMove)
	return f
}

func (f *Finder) client(id record.ID) *client {
	if f.clients[id] == nil {
		f.clients[id] = new(client)
	}
	return f.clients[id]
}

func (f *Finder) add(event record.Event) {
	switch e := event.(type) {
	case record.Gap:
		if e.End > e.T {
			f.declared = append(f.declared, Stretch{e.T, e.End})
		}
	case record.Tick:
		f.serving.heard()
		if silence, ranOn := f.ticks.add(e.T, f.match.Clock.Now()); ranOn {
			f.skipped = append(f.skipped, silence)
		}
	case record.Snapshot:
		f.serving.testify(e.T)
	case record.Custom:
		if c := f.clients[e.Client]; c != nil && e.Name == "leave" {
			c.left = record.Some(e.T)
		}
	}
}

// stayed reports whether the client was still in the match during a silence of its own.
func (c *client) stayed(silence Stretch) bool {
	return !c.left.Set || c.left.Value < silence.From-longSilence
}

func (f *Finder) addFrame(drawer *match.Client) {
	c := f.client(drawer.ID)
	c.framesSinceMove++
	silence, ranOn := c.frames.add(drawer.Screen.T, f.match.Unwrap(drawer.Screen.RenderTick))
	if silence.Length() > 0 {
		c.undrawn = append(c.undrawn, silence)
	}
	if ranOn && c.stayed(silence) {
		c.framesSkipped = append(c.framesSkipped, silence)
	}
}

func (f *Finder) addMove(move *match.Move) {
	c := f.client(move.Client)
	input := float64(move.Input)
	if move.Side != "client" {
		if !c.applied.begun || input != c.applied.number { // a server may repeat the last input of a client that has gone
			c.applied.add(move.T, input)
			c.playing.testify(move.T)
		}
		return
	}
	c.playing.heard()
	silence, ranOn := c.predicted.add(move.T, input)
	if drew := c.framesSinceMove >= steadyRun; ranOn && !drew && c.stayed(silence) { // a dead player draws, and does not move
		c.movesSkipped = append(c.movesSkipped, silence)
	}
	c.framesSinceMove = 0
}

// Server returns the times at which the server's events may be missing. A gap does not say whose events it lost, so each counts.
func (f *Finder) Server() Set {
	if !f.ticks.steady {
		return union(f.declared)
	}
	return union(f.declared, f.skipped, f.serving.holes())
}

// Screen returns the times at which a client's frames and shots may be missing, between its first and its last.
func (f *Finder) Screen(id record.ID) Set {
	if c := f.clients[id]; c != nil {
		return union(f.declared, c.undrawn)
	}
	return union(f.declared)
}

// FirstFrame returns the time of a client's first frame, if it writes them steadily.
func (f *Finder) FirstFrame(id record.ID) record.Opt[time.Duration] {
	if c := f.clients[id]; c != nil && c.frames.steady {
		return record.Some(c.frames.extent.From)
	}
	return record.Opt[time.Duration]{}
}

// LastInput returns the time at which the server last applied a new input of a client, which it must have done.
func (f *Finder) LastInput(id record.ID) time.Duration { return f.client(id).applied.last }

// OfMatch returns how much of the match is lost to gaps, and to holes on the server's side.
func (f *Finder) OfMatch() Loss {
	streams := []*stream{&f.ticks}
	if !f.ticks.begun {
		for _, c := range f.clients {
			streams = append(streams, &c.frames, &c.predicted)
		}
	}
	holes := f.Server()
	return f.loss(holes, append(extentsOf(streams...), holes...))
}

// OfMoves returns how much of a client's time in the match is lost to holes on either side.
func (f *Finder) OfMoves(id record.ID) Loss {
	c := f.client(id)
	var own []Stretch
	switch {
	case c.predicted.begun && c.applied.begun:
		own = c.playing.holes()
	case c.predicted.begun:
		own = c.movesSkipped
	default: // it writes only corrections
		own = c.framesSkipped
	}
	holes := union(f.Server(), own)
	present := extentsOf(&c.frames, &c.predicted, &c.applied)
	if len(present) == 0 {
		return f.OfMatch()
	}
	seen := Set{spanOf(present)}
	for _, hole := range holes { // for all that is known, it played on through a hole that its events run into
		if seen.Touches(hole.From-shortStep, hole.To+shortStep) {
			present = append(present, hole)
		}
	}
	return f.loss(holes, present)
}

func extentsOf(streams ...*stream) (extents []Stretch) {
	for _, s := range streams {
		if s.begun {
			extents = append(extents, s.extent)
		}
	}
	return extents
}

// spanOf returns the shortest stretch that holds some others, of which there is at least one.
func spanOf(stretches []Stretch) Stretch {
	span := stretches[0]
	for _, s := range stretches {
		span = span.with(s)
	}
	return span
}

// loss measures holes against the span of some stretches. Of a clip, only its own range counts.
func (f *Finder) loss(holes Set, stretches []Stretch) Loss {
	if len(stretches) == 0 {
		return Loss{}
	}
	span := spanOf(stretches)
	if clip := f.match.Clip; clip.Set {
		span = span.within(Stretch{clip.Value.From, clip.Value.To})
	}
	return holes.lossWithin(span)
}
