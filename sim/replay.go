package sim

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/sim/internal/checkpoint"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Replayer runs a recording's inputs through today's code, from its first
// checkpoint and again after each gap, and compares the events with the recorded ones.
type Replayer struct {
	rules    string
	version  wire.Version
	known    bool // this build has the recording's rules
	sink     func(record.Event)
	game     *Game
	arrivals []Datagram
	expected []record.Event // what the last frame produced and the recording has yet to show
	tick     int64
	matched  int // recorded events that were made again
	result   Replay
}

// Replay is the result of a re-simulation.
type Replay struct {
	Frames int `json:"frames"`
	// Skipped says why nothing was compared, if nothing was.
	Skipped string `json:"skipped,omitempty"`
	// Divergence is the first difference, or nil. A is the recording and B the re-simulation.
	Divergence *edit.Difference `json:"divergence,omitempty"`
}

// NewReplayer starts on a recording. If sink is not nil it gets the events of
// the re-simulation, also past a divergence and under changed rules.
func NewReplayer(s record.Session, sink func(record.Event)) *Replayer {
	version, known := versionOf(s.Rules)
	return &Replayer{rules: s.Rules, version: version, known: known, sink: sink}
}

// Add takes the recording's next event.
func (p *Replayer) Add(event record.Event) {
	if !p.known && (p.sink == nil || !strings.HasPrefix(p.rules, rulesName)) || p.result.Divergence != nil && p.sink == nil {
		return
	}
	switch e := event.(type) {
	case record.Gap:
		p.game, p.arrivals, p.expected = nil, nil, nil
		p.pass(e)
		return
	case record.Checkpoint:
		if len(e.Data) == 0 { // a report withholds it
			p.skipCheckpoint()
			return
		}
		if p.game == nil {
			p.start(e)
			return
		}
	case record.Packet:
		if e.Fate == fateReceived && len(e.Data) >= 8 && p.game != nil {
			p.arrivals = append(p.arrivals, Datagram{binary.LittleEndian.Uint64(e.Data), e.Delay, slices.Clone(e.Data[8:])})
			return
		}
	case record.Custom:
		if e.Known() == "note" || e.Known() == "mesh" { // added by people, afterwards
			return
		}
		if e.Name == "input" && p.game != nil {
			p.step(e)
		}
	case record.Tick:
		p.tick = e.Tick
	case record.Snapshot:
		p.tick = max(p.tick, e.Tick)
	}
	if p.game != nil {
		p.compare(event)
	}
}

func (p *Replayer) pass(e record.Event) {
	if p.sink != nil {
		p.sink(e)
	}
}

func (p *Replayer) skipCheckpoint() {
	if len(p.expected) > 0 && p.expected[0].Type() == "checkpoint" {
		p.expected = p.expected[1:]
	}
}

func (p *Replayer) start(c record.Checkpoint) {
	g, err := restore(c.Data, p.version)
	if err != nil {
		p.fail(c.T, "checkpoint", err)
		return
	}
	p.game, g.sink = g, func(e record.Event) {
		if packet, ok := e.(record.Packet); p.result.Divergence == nil && (!ok || packet.Fate != fateReceived) {
			p.expected = append(p.expected, record.Clone(e))
		}
		p.pass(e)
	}
}

func restore(data []byte, v wire.Version) (*Game, error) {
	g := &Game{version: v}
	if err := checkpoint.Load(data, &g.state, int(v)); err != nil {
		return nil, err
	}
	if err := g.state.Settings.Validate(); err != nil {
		return nil, err
	}
	if s := g.state.Server; s != nil && (s.Policy != g.state.Settings.policy() || s.World.TickRate != int64(s.Policy.TickRate) || s.World.Tick != s.DueTick(g.state.Now)) {
		return nil, errors.New("the server's state does not fit the settings")
	}
	if g.state.Now < 0 || g.state.Now > 365*24*time.Hour || slices.ContainsFunc(g.state.Seats, func(s *seat) bool {
		return s == nil || s.Client == nil || s.Client.Stage == netcode.Playing && !netcode.ValidTiming(s.Client.Welcome.Timing)
	}) {
		return nil, errors.New("the time or a client's state is not valid")
	}
	g.rules = g.state.Settings.rules(v)
	g.attach()
	return g, nil
}

func (p *Replayer) step(e record.Custom) {
	if len(p.expected) > 0 { // the last frame made more than was recorded
		p.compare(e)
	}
	in, err := parseInput([]byte(e.Extra))
	if err != nil {
		p.fail(e.T, "input", err)
		return
	}
	// A checkpoint comes from a file, and may break any invariant that the game relies on.
	defer func() {
		if problem := recover(); problem != nil {
			p.fail(e.T, "checkpoint", fmt.Errorf("the game cannot run from it: %v", problem))
		}
	}()
	in.Arrivals, p.arrivals, p.expected = p.arrivals, p.arrivals[:0], nil
	p.result.Frames++
	p.game.Step(in)
}

func (p *Replayer) fail(t time.Duration, event string, err error) {
	if p.game = nil; p.result.Divergence == nil {
		p.result.Divergence = &edit.Difference{T: t.Seconds(), Tick: p.tick, Event: event, Diff: err.Error()}
	}
}

func (p *Replayer) compare(recorded record.Event) {
	if p.result.Divergence != nil {
		return
	}
	var made record.Event
	if len(p.expected) > 0 {
		made, p.expected = p.expected[0], p.expected[1:]
	}
	if made != nil && record.Equal(recorded, made) {
		p.matched++
		return
	}
	d := edit.Compare(recorded, made)
	a, isCheckpoint := recorded.(record.Checkpoint)
	if b, ok := made.(record.Checkpoint); ok && isCheckpoint {
		var was, now gameState
		if checkpoint.Load(a.Data, &was, int(p.version)) == nil && checkpoint.Load(b.Data, &now, int(p.version)) == nil {
			d.Explain(was, now)
		}
	}
	d.Tick, p.result.Divergence = p.tick, d
}

// Result returns what has been found so far.
func (p *Replayer) Result() Replay {
	switch {
	case !strings.HasPrefix(p.rules, rulesName):
		return Replay{Skipped: "it applies only to what play has recorded, and not after a merge"}
	case !p.known:
		return Replay{Frames: p.result.Frames, Skipped: fmt.Sprintf("it was made under the rules %q, and this build has %q", p.rules, rulesVersion)}
	case p.result.Frames == 0 && p.result.Divergence == nil:
		return Replay{Skipped: "it has no checkpoint with inputs after it"}
	}
	return p.result
}
