package netcode

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// Stage is how far a client's connection has come.
type Stage uint8

// The stages. All from Unreachable on are final.
const (
	Hailing Stage = iota
	Joining
	Syncing
	Playing
	Unreachable
	ServerFull
	ServerLost
	ServerClosed
	Quit
)

const (
	pingEvery = 100 * time.Millisecond
	// hailEvery is shorter, so that even a long burst of losses is over before the timeout.
	hailEvery = 30 * time.Millisecond
	// resendAfter is longer than any round trip of the range. Its uplink keeps
	// order, so a needless repeat could hold up the next shot.
	resendAfter = 500 * time.Millisecond
	maxUnacked  = 240
)

// Client is one player's end.
type Client struct {
	Stage   Stage
	Welcome wire.Welcome
	Join    wire.Join
	Token   uint64
	Seq     uint32
	Window  wire.Window
	Drops   Drops

	Now, Heard, NextPing, NextResend, ReadyAt time.Duration

	Clock   Clock
	Scene   Scene
	Own     Prediction
	Match   wire.Match
	Tally   wire.Tally
	Fired   uint32
	Unacked []wire.Shot

	env  Env
	send func(data []byte)
}

// NewClient returns a client that will start the handshake.
func NewClient(nonce uint64) *Client { return &Client{Join: wire.Join{Nonce: nonce}} }

// Attach connects a new or restored client to the outside. send may keep data.
func (c *Client) Attach(env Env, send func(data []byte)) { c.env, c.send = env, send }

// ID returns the connection's number, or none before it has one.
func (c *Client) ID() record.ID {
	if c.Welcome.Client == 0 {
		return record.ID{}
	}
	return record.Int(c.Welcome.Client)
}

func (c *Client) say(m wire.Message) {
	c.Seq++
	c.send(c.env.Version.Encode(wire.Envelope{Token: c.Token, Seq: c.Seq, Message: m}))
}

// NetworkTick returns the client's estimate of the server's clock, in ticks.
func (c *Client) NetworkTick() float64 { return c.ticks(c.Now + c.Clock.Offset.Value) }

func (c *Client) ticks(d time.Duration) float64 { return toTicks(d, c.Welcome.Timing.TickRate) }

// ownTick is the tick on which controls sent now will be used.
func (c *Client) ownTick() float64 {
	return c.NetworkTick() + c.ticks(c.Clock.OneWay.Value) + leadTicks
}

// Act starts a frame: time moves on, and the player's controls and any shot go to the server.
func (c *Client) Act(now, dt time.Duration, held Controls, t Trigger) {
	c.Now = now
	c.Clock.advance(dt)
	if c.Stage >= Unreachable {
		return
	}
	rules, ships := c.env.ships()
	if ships && now >= c.NextPing {
		c.keepInTouch()
	}
	if c.Stage != Playing {
		return
	}
	news := t.Aim.Set && c.fire(t)
	if ships {
		news = c.predict(rules, held) || news
	}
	if news || len(c.Unacked) > 0 && now >= c.NextResend {
		c.sendInput()
	}
}

func (c *Client) keepInTouch() {
	switch c.NextPing = c.Now + hailEvery; c.Stage {
	case Hailing:
		c.say(&wire.Hello{Nonce: c.Join.Nonce})
	case Joining:
		c.say(&c.Join)
	default:
		c.NextPing = c.Now + pingEvery
		c.say(&wire.Ping{Sent: uint64(c.Now)})
	}
}

// fire stamps a shot with the frame on screen, and reports whether it could be fired.
func (c *Client) fire(t Trigger) bool {
	origin, aim := t.Origin, t.Aim.Value
	shot := record.Shot{T: c.Now, Client: c.ID(), Origin: origin, Aim: aim, RenderTick: c.Scene.RenderTick}
	w, known := c.Weapon(t.Weapon)
	if !known || !c.Scene.Shown || len(c.Unacked) >= maxUnacked {
		return false
	}
	if rules, ok := c.env.ships(); ok {
		if c.Now < c.ReadyAt || !rules.Live(c.Match) || !c.Own.Known {
			return false
		}
		c.ReadyAt, shot.Shooter = c.Now+w.Cooldown, record.Int(c.Welcome.Ship)
	}
	c.Fired++
	shot.Shot = record.Int(c.Fired)
	if !w.flies() {
		shot.RenderTick = c.stamp()
	} else if c.bug() != Unpredicted {
		c.Scene.Rockets = append(c.Scene.Rockets, launch(c.Fired, t, &w, shot.RenderTick, c.Welcome.Timing.TickRate))
	}
	c.Unacked = append(c.Unacked, wire.Shot{
		Number: c.Fired, OriginX: origin.X, OriginY: origin.Y, AimX: aim.X, AimY: aim.Y, RenderTick: shot.RenderTick, Weapon: t.Weapon,
	})
	c.env.Emit(w.describe(shot))
	return true
}

func (c *Client) sendInput() {
	c.NextResend = c.Now + resendAfter
	controls := c.Own.Controls[max(0, len(c.Own.Controls)-c.env.Version.MaxControls()):]
	for shots, first := c.Unacked, true; first || len(shots) > 0; first = false {
		n := min(len(shots), wire.MaxShots)
		c.say(&wire.Input{Seen: uint32(c.Scene.Newest), Tick: uint32(c.Own.Tick), Controls: controls, Shots: shots[:n]})
		shots = shots[n:]
	}
}

// Receive takes a datagram that arrived at a time up to now, and says if it was dropped.
func (c *Client) Receive(arrived time.Duration, data []byte) wire.Fault {
	e, fault := c.env.Version.Decode(data)
	if fault == wire.OK && c.Stage < Unreachable {
		fault = c.handle(arrived, e)
	}
	if fault != wire.OK {
		c.Drops[fault]++
	}
	return fault
}

func (c *Client) handle(arrived time.Duration, e wire.Envelope) wire.Fault {
	if m, ok := e.Message.(*wire.Challenge); ok && m.Nonce == c.Join.Nonce {
		if c.Stage == Hailing {
			c.Stage, c.Token, c.Join, c.NextPing, c.Heard = Joining, e.Token, wire.Join(*m), 0, c.Now
		}
		return wire.OK
	}
	if c.Stage == Hailing || e.Token != c.Token {
		return wire.Unauthorized
	}
	fresh := c.Window.Accept(e.Seq)
	if m, ok := e.Message.(*wire.Snapshot); ok && c.Stage >= Syncing {
		c.snapshot(m, fresh)
	}
	if !fresh {
		return wire.Replayed
	}
	c.Heard = c.Now
	switch m := e.Message.(type) {
	case *wire.Welcome:
		if !ValidTiming(m.Timing) || m.Client == 0 {
			return wire.Malformed
		}
		if c.Stage == Joining {
			c.Stage, c.Welcome, c.NextPing = Syncing, *m, 0
		}
	case *wire.Pong:
		c.pong(arrived, m)
	case *wire.Rockets:
		if c.Stage == Playing {
			c.hearOfRockets(m.List)
		}
	case *wire.Full:
		if c.Stage == Joining {
			c.end(ServerFull)
		}
	case *wire.Bye:
		c.end(ServerClosed)
	}
	return wire.OK
}

func (c *Client) pong(arrived time.Duration, m *wire.Pong) {
	if c.Stage < Syncing {
		return
	}
	c.Clock.add(time.Duration(m.Sent), time.Duration(m.Received), time.Duration(m.Replied), arrived)
	if c.Clock.Synced() {
		c.Stage = Playing
	}
}

func (c *Client) snapshot(m *wire.Snapshot, fresh bool) {
	tick := int64(m.Tick)
	if tick > c.Scene.Newest {
		c.Match, c.Tally = m.Match, m.Tally
		c.Unacked = slices.DeleteFunc(c.Unacked, func(s wire.Shot) bool { return s.Number <= m.Tally.Judged })
	}
	c.take(m, fresh)
}

// Leave says goodbye.
func (c *Client) Leave() {
	if c.Stage > Hailing && c.Stage < Unreachable {
		for range goodbyes {
			c.say(&wire.Bye{})
		}
	}
	if c.Stage < Unreachable {
		c.end(Quit)
	}
}

// end closes the connection and clears the objects.
func (c *Client) end(stage Stage) {
	c.Stage, c.Scene, c.Own = stage, Scene{}, Prediction{}
	if why := map[Stage]string{ServerLost: "the server went silent", ServerClosed: "the server closed"}[stage]; why != "" {
		c.env.Emit(record.Custom{T: c.Now, Name: "leave", Client: c.ID(), Extra: record.Extra(`{"text":"` + why + `"}`)})
	}
}

// timeOut is called once the frame's datagrams are in, so that a freeze is not taken for silence.
func (c *Client) timeOut() {
	if _, ships := c.env.ships(); !ships || c.Stage >= Unreachable || c.Now-c.Heard <= Timeout {
		return
	}
	if c.Stage < Syncing {
		c.end(Unreachable)
	} else {
		c.end(ServerLost)
	}
}
