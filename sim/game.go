// Package sim is the two bundled games, the range and the arena, as
// deterministic machines: the settings and the inputs decide everything, with
// the same bits on every CPU. It has no clock, socket or goroutine.
package sim

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/checkpoint"
	"github.com/hindsight/hindsight/sim/internal/games"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/random"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

const (
	checkpointEvery = 5 * time.Second
	maxLocalFrame   = 100 * time.Millisecond // in one process, a stall pauses everything
	maxRemoteFrame  = time.Minute            // over a network, time goes on regardless
)

// Streams of the seed. Each route and each bot has its own from these on.
const (
	streamWorld = iota
	streamPlayer
	streamBots   = 1 << 8
	streamRoutes = 1 << 16
)

// Game is a whole game in one process, or the server or one client of a networked one.
type Game struct {
	state   gameState
	version wire.Version // of the rules; an earlier one only in a re-simulation
	rules   games.Game
	sink    func(record.Event)
	outbox  []Datagram
	buf     []byte
}

// gameState is what a checkpoint holds.
type gameState struct {
	Settings       Settings
	Now            time.Duration
	NextCheckpoint time.Duration
	Server         *netcode.Server // nil in a client
	Seats          []*seat         // the player's first; none in a server
	Routes         []*route
	RoutesMade     uint64
}

type seat struct {
	Client *netcode.Client
	Bot    games.Bot
}

// New returns a game with its server, the player and any bots in one process.
func New(s Settings) (*Game, error) {
	g, err := newGame(s)
	if err != nil {
		return nil, err
	}
	g.addServer(s.Seed)
	for i := range uint64(1 + s.Bots) {
		g.addSeat(i)
	}
	if s.Mode == Range {
		c := g.state.Seats[0].Client
		c.Stage, c.Welcome.Client, c.Welcome.Timing = netcode.Playing, g.state.Server.Connect(0, 0).Client, g.state.Server.Policy.Timing
		c.Welcome.Bug = uint8(g.state.Server.Policy.Bug)
	}
	g.attach()
	return g, nil
}

// NewServer returns an arena's server alone. secret must not be guessable: it signs the players' tokens.
func NewServer(s Settings, secret uint64) (*Game, error) {
	s.Mode, s.Bots = Arena, 0
	g, err := newGame(s)
	if err == nil {
		g.addServer(secret)
		g.attach()
	}
	return g, err
}

// NewClient returns one client of an arena. nonce must differ from one connection to the next.
func NewClient(s Settings, nonce uint64) (*Game, error) {
	s.Mode, s.Bots, s.Bug = Arena, 0, ""
	g, err := newGame(s)
	if err == nil {
		g.addSeat(nonce)
		g.attach()
	}
	return g, err
}

func newGame(s Settings) (*Game, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	s.plantBug()
	return &Game{state: gameState{Settings: s}, version: wire.Current, rules: s.rules(wire.Current)}, nil
}

func (g *Game) addServer(secret uint64) {
	g.state.Server = netcode.NewServer(g.rules, g.state.Settings.policy(), netcode.World{Random: random.New(g.state.Settings.Seed, streamWorld)}, secret)
}

// addSeat adds a client. Its route's peer is its index.
func (g *Game) addSeat(nonce uint64) {
	index := uint64(len(g.state.Seats))
	g.state.Seats = append(g.state.Seats, &seat{netcode.NewClient(nonce), games.Bot{Random: random.New(g.state.Settings.Seed, streamBots+index)}})
	g.route(index)
}

func (g *Game) attach() {
	env := netcode.Env{Rules: g.rules, Version: g.version, Emit: g.emit}
	if g.state.Server != nil {
		serverEnv := env
		if arena, ok := g.rules.(games.Arena); ok && g.state.Server.Policy.Bug == netcode.Movement {
			arena.Mud = true
			serverEnv.Rules = arena
		}
		g.state.Server.Attach(serverEnv, func(peer uint64, data []byte) { g.send(g.route(peer), false, g.state.Now, data) })
	}
	for i, s := range g.state.Seats {
		s.Client.Attach(env, func(data []byte) { g.send(g.state.Routes[i], true, g.state.Now, data) })
	}
}

func (g *Game) emit(e record.Event) {
	if g.sink != nil {
		g.sink(e)
	}
}

// settings returns those in force. A client has its timing from the server.
func (g *Game) settings() Settings {
	s := g.state.Settings
	if g.state.Server == nil {
		t := g.state.Seats[0].Client.Welcome.Timing
		s.TickRate, s.SnapshotRate, s.InterpTicks, s.MaxRewindTicks = int(t.TickRate), int(t.SnapshotRate), int(t.InterpTicks), int(t.MaxRewindTicks)
	}
	return s
}

// Session describes the game for a recording. A client knows it only once it is connected.
func (g *Game) Session() record.Session {
	var match uint64
	s, side := g.settings(), ""
	if g.state.Server == nil {
		side, match = "client", g.state.Seats[0].Client.Welcome.Match
	} else if match = g.state.Server.MatchID(); len(g.state.Seats) == 0 {
		side = "server"
	}
	settings, err := json.Marshal(map[string]Settings{"settings": s})
	if err != nil {
		panic(err) // valid settings are finite
	}
	return record.Session{
		Game: s.Mode, TickRate: float64(s.TickRate), Units: "px", Range: record.Some(g.rules.Weapons()[games.Gun].Reach),
		MaxRewindTicks: record.Some(float64(s.MaxRewindTicks)), InterpTicks: record.Some(float64(s.InterpTicks)),
		Bounds: record.Some([2]geom.Vec{{}, g.rules.Field()}), Scenery: slices.Clone(g.rules.Scenery()),
		Match: record.Text(fmt.Sprintf("%016x", match)), Side: side, Rules: rulesVersion, Extra: record.Extra(settings),
	}
}

// Record sends a checkpoint, and from then on every event, to sink, which must keep none of their memory.
func (g *Game) Record(sink func(record.Event)) {
	g.sink = sink
	g.checkpoint()
}

func (g *Game) checkpoint() {
	if g.state.NextCheckpoint = g.state.Now + checkpointEvery; g.sink != nil {
		g.buf = checkpoint.Save(g.buf[:0], &g.state, int(g.version))
		g.emit(record.Checkpoint{T: g.state.Now, Data: g.buf})
	}
}

// Step runs one frame, and returns the datagrams for the socket, if there is
// one. They are valid until the next call. A change of settings that is not
// valid, an aim that is not finite, or a weapon that the game lacks, is ignored.
func (g *Game) Step(in Input) []Datagram {
	g.outbox = g.outbox[:0]
	in = g.sanitize(in)
	g.state.Now += in.DT
	g.recordInput(&in)
	g.change(&in)
	g.takeArrivals(in.Arrivals)

	for i := range g.state.Seats {
		g.act(i, &in)
	}
	g.deliver(true)
	if g.state.Server != nil {
		if g.state.Server.Advance(g.state.Now); in.Leave && len(g.state.Seats) == 0 {
			g.state.Server.Close(g.state.Now)
		}
	}
	g.deliver(false)
	for _, s := range g.state.Seats {
		s.Client.Draw(in.DT)
	}

	if in.Leave {
		g.flush()
	}
	g.dropIdleRoutes()
	if g.state.Now >= g.state.NextCheckpoint {
		g.checkpoint()
	}
	return g.outbox
}

func (g *Game) local() bool { return g.state.Server != nil && len(g.state.Seats) > 0 }

func (g *Game) sanitize(in Input) Input {
	if in.DT = max(0, min(in.DT, maxRemoteFrame)); g.local() {
		in.DT, in.Arrivals = min(in.DT, maxLocalFrame), nil
	}
	in.Aim = record.Opt[geom.Vec]{Value: geom.Vec{X: in.Aim.Value.X, Y: in.Aim.Value.Y}, Set: in.Aim.Set && in.Aim.Value.Finite()}
	if _, ok := weaponOf(g.rules, in.Weapon); !ok {
		in.Weapon, in.Aim, in.FireSeen = "", record.Opt[geom.Vec]{}, false
	}
	if in.Network != nil || in.Draw != "" || in.Order != 0 {
		if s := in.applyTo(g.state.Settings); s.Validate() != nil {
			in.Network, in.Draw, in.Order = nil, "", 0
		}
	}
	return in
}

func (g *Game) change(in *Input) {
	if s := in.applyTo(g.state.Settings); s != g.state.Settings {
		g.state.Settings = s
		g.emit(record.Custom{T: g.state.Now, Name: "change", Extra: record.Extra(fmt.Sprintf(`{"text":%q}`, s.Drawing()+"; "+s.Network.String()))})
	}
	if in.Mark {
		g.emit(record.Mark{T: g.state.Now, Text: "marked by the player"})
	}
}

func (g *Game) act(index int, in *Input) {
	c := g.state.Seats[index].Client
	c.Scene.Drawing = netcode.Drawing{Mode: g.state.Settings.Draw, Order: g.state.Settings.Order}
	origin, ahead := g.rules.Gun(c)
	held, t := in.controls(), netcode.Trigger{Aim: in.Aim}
	t.Weapon, _ = weaponOf(g.rules, in.Weapon)
	switch {
	case index > 0 && g.state.Seats[0].Client.Stage < netcode.Syncing: // bots wait, so that the player is client 1
		c.Now, c.Heard = g.state.Now, g.state.Now
		return
	case index > 0:
		held, t = g.state.Seats[index].Bot.Play(g.rules, c)
	case in.FireSeen && t.Weapon == games.Rocket: // which bursts where it is aimed
		t.Aim = record.Some(geom.Aim(origin, ahead, 0).At(g.rules.Weapons()[t.Weapon].Reach))
	case in.FireSeen:
		t.Aim = record.Some(ahead)
	}
	t.Origin = origin
	if c.Act(g.state.Now, in.DT, held, t); in.Leave && index == 0 {
		c.Leave()
	}
}
