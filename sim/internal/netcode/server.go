package netcode

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/random"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Policy is how a server runs and judges.
type Policy struct {
	wire.Timing
	Clamp        bool // rewind a shot past the limit to the limit, rather than refuse it
	CheckLatency bool // refuse an age that the client's measured latency cannot explain
	Bug          Bug  `since:"2"`
}

// Server runs the world and judges shots.
type Server struct {
	Policy  Policy
	World   World
	History History
	Conns   []*Conn
	Door    Door
	Drops   Drops
	Rockets []Launched `since:"2"`

	env      Env
	send     func(peer uint64, data []byte)
	now      time.Duration
	entities []record.Entity
}

// Conn is the server's side of a connection.
type Conn struct {
	Peer, Token uint64
	Client      uint32 // never reused
	Ship        uint16 // pooled; 0 in a game without ships
	Heard       time.Duration
	Window      wire.Window
	Seq         uint32

	Controls     []Controls
	ControlsTick int64   // of the last of Controls
	RoundTrip    float64 // in ticks: the recent worst

	Shots    []Pending
	Accepted uint32 // shots taken so far; the next must have the next number
	ReadyAt  int64  // the tick from which the gun may fire
	Tally    wire.Tally

	Applied   int64    `since:"2"` // the newest input that the ship has had
	Push      geom.Vec `since:"2"` // the velocity that bursts have added since
	Respawned bool     `since:"2"`
}

// Pending is a shot that waits for the next tick.
type Pending struct {
	wire.Shot
	Received time.Duration
}

// maxPending bounds the shots of one client that are judged in one tick.
const maxPending = 256

// NewServer returns a server at tick 0. Call Attach before anything else.
func NewServer(rules Rules, p Policy, w World, secret uint64) *Server {
	s := &Server{Policy: p, World: w, Door: Door{Secret: secret}}
	s.World.TickRate = int64(p.TickRate)
	rules.Start(&s.World)
	s.remember()
	return s
}

// Attach connects a new or restored server to the outside. send may keep data.
func (s *Server) Attach(env Env, send func(peer uint64, data []byte)) { s.env, s.send = env, send }

// Conn returns a peer's connection, or nil.
func (s *Server) Conn(peer uint64) *Conn {
	for _, c := range s.Conns {
		if c.Peer == peer {
			return c
		}
	}
	return nil
}

func (s *Server) reply(c *Conn, m wire.Message) {
	c.Seq++
	s.send(c.Peer, s.env.Version.Encode(wire.Envelope{Token: c.Token, Seq: c.Seq, Message: m}))
}

// Receive takes a datagram that arrived at a time up to now, and says if it was dropped.
func (s *Server) Receive(now, arrived time.Duration, peer uint64, data []byte) wire.Fault {
	s.now = now
	e, fault := s.env.Version.Decode(data)
	if fault == wire.OK {
		fault = s.handle(arrived, peer, e)
	}
	if fault != wire.OK {
		s.Drops[fault]++
	}
	return fault
}

func (s *Server) handle(arrived time.Duration, peer uint64, e wire.Envelope) wire.Fault {
	switch m := e.Message.(type) {
	case *wire.Hello:
		return s.challenge(peer, m)
	case *wire.Join:
		return s.admit(peer, e.Token, m)
	}
	c := s.Conn(peer)
	if c == nil || c.Token != e.Token {
		return wire.Unauthorized
	}
	if !c.Window.Accept(e.Seq) {
		return wire.Replayed
	}
	c.Heard = s.now
	switch m := e.Message.(type) {
	case *wire.Ping:
		s.reply(c, &wire.Pong{Sent: m.Sent, Received: uint64(arrived), Replied: uint64(s.now)})
	case *wire.Input:
		s.input(c, arrived, m)
	case *wire.Bye:
		s.disconnect(c, "left")
	default:
		return wire.Malformed
	}
	return wire.OK
}

func (s *Server) input(c *Conn, arrived time.Duration, m *wire.Input) {
	if len(m.Controls) > 0 && int64(m.Tick) >= c.ControlsTick {
		c.Controls, c.ControlsTick = m.Controls, int64(m.Tick)
	}
	if m.Seen > 0 {
		c.RoundTrip = max(float64(s.World.Tick-int64(m.Seen)), c.RoundTrip-0.25)
	}
	for _, shot := range m.Shots {
		again := s.Policy.Bug == Duplicate && shot.Number == c.Accepted && shot.Weapon == 0
		if (shot.Number == c.Accepted+1 || again) && len(c.Shots) < maxPending {
			c.Accepted, c.Shots = shot.Number, append(c.Shots, Pending{shot, arrived})
		}
	}
}

// DueTick returns the last tick that is due at a time.
func (s *Server) DueTick(now time.Duration) int64 { return int64(now) * s.World.TickRate / 1e9 }

// Advance runs every tick that is due.
func (s *Server) Advance(now time.Duration) {
	s.now = now
	s.timeOut()
	for s.World.Tick < s.DueTick(now) {
		s.move()
		s.remember()
		s.entities = s.entities[:0]
		for i := range s.World.Objects {
			s.entities = append(s.entities, s.env.entity(&s.World.Objects[i]))
		}
		s.env.Emit(record.Tick{T: now, Tick: s.World.Tick, Entities: s.entities})
		s.broadcast()
		s.flyRockets()
		for _, c := range s.Conns {
			for _, shot := range c.Shots {
				s.judge(c, shot)
			}
			c.Shots = c.Shots[:0]
		}
	}
}

func (s *Server) move() {
	w := &s.World
	w.Tick++
	if rules, ok := s.env.ships(); ok {
		for _, c := range s.Conns {
			if s.env.Version == wire.First {
				rules.Move(w.Find(c.Ship), c.controlsAt(w.Tick, w.TickRate/2), 1/float64(w.TickRate))
			} else {
				s.steer(rules, c)
			}
		}
	}
	s.env.Rules.Step(w)
}

func (s *Server) remember() {
	s.History.add(s.World.Tick, s.World.Objects, max(60, int(s.Policy.MaxRewindTicks)+2))
}

func (s *Server) broadcast() {
	w, rate := &s.World, int64(s.Policy.SnapshotRate)
	if w.Tick*rate/w.TickRate == (w.Tick-1)*rate/w.TickRate {
		return
	}
	// A congested link drops the last of a burst, so no object may always be last.
	luck := random.New(uint64(w.Tick), 0)
	parts := s.env.Version.Split(w.Objects)
	first := luck.Uint64() % uint64(len(parts))
	parts = slices.Concat(parts[first:], parts[:first])
	for _, c := range s.Conns {
		for _, part := range parts {
			s.reply(c, &wire.Snapshot{
				Tick: uint32(w.Tick), Partial: len(parts) > 1, Match: w.Match, Tally: c.Tally, Applied: uint32(c.Applied),
				Objects: s.Policy.Bug.sent(part, w, c.Ship),
			})
		}
		s.tellOfRockets(c)
	}
}

// Close says goodbye to every client.
func (s *Server) Close(now time.Duration) {
	s.now = now
	for _, c := range slices.Clone(s.Conns) {
		for range goodbyes {
			s.reply(c, &wire.Bye{})
		}
		s.disconnect(c, "server closed")
	}
}

// goodbyes is how often a Bye is sent, since no one waits for its answer.
const goodbyes = 3
