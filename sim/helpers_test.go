package sim

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

const frameTime = time.Second / 60

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// tape is a game's recording in memory.
type tape struct {
	bytes.Buffer
	writer *record.Writer
}

func recordGame(g *Game) *tape {
	t := new(tape)
	t.writer = must(record.NewWriter(t, g.Session(), record.Lossless()))
	g.Record(t.writer.Write)
	return t
}

func (t *tape) open() *record.Reader {
	if err := t.writer.Close(); err != nil {
		panic(err)
	}
	return must(record.NewReader(bytes.NewReader(t.Bytes()), "tape"))
}

// play has a bot play a game for a time.
func play(g *Game, length time.Duration) {
	bot := NewBot(g.state.Settings.Seed)
	for end := g.state.Now + length; g.state.Now < end; {
		g.Step(bot.Play(g, frameTime))
	}
}

func replay(r *record.Reader) Replay {
	p := NewReplayer(r.Session(), nil)
	for e := range r.Events() {
		p.Add(e)
	}
	return p.Result()
}

func checkReplays(t *testing.T, r *record.Reader) {
	t.Helper()
	if got := replay(r); got.Divergence != nil || got.Frames == 0 || r.Err() != nil {
		t.Errorf("re-simulation: %d frames, skipped %q, error %v, divergence %v", got.Frames, got.Skipped, r.Err(), got.Divergence)
	}
}

// network joins separate games as sockets would, each on a clock of its own.
type network struct {
	server   *Game
	clients  []*remote
	toServer []Datagram

	serverTimes []time.Duration // of each step
}

type remote struct {
	*Game
	bot    *Bot
	rate   float64 // of its clock
	frozen bool
	owed   time.Duration
	inbox  []Datagram
	tape   *tape
}

// input is the bot's or, without one, no key.
func (c *remote) input() Input {
	if c.bot == nil {
		return Input{DT: c.owed}
	}
	return c.bot.Play(c.Game, c.owed)
}

func newNetwork(s Settings) *network {
	s.Network = Faults{}
	return &network{server: must(NewServer(s, 42))}
}

func (n *network) join(s Settings) *remote {
	seed := uint64(len(n.clients))
	n.clients = append(n.clients, &remote{Game: must(NewClient(s, seed)), bot: NewBot(seed), rate: 1})
	return n.clients[seed]
}

func (n *network) run(length time.Duration) {
	for range length / frameTime {
		start := time.Now()
		sent := n.server.Step(Input{DT: frameTime, Arrivals: n.toServer})
		n.serverTimes = append(n.serverTimes, time.Since(start))
		for _, d := range sent {
			if d.Peer < uint64(len(n.clients)) {
				n.clients[d.Peer].inbox = append(n.clients[d.Peer].inbox, d)
			}
		}
		n.toServer = nil
		for _, c := range n.clients {
			if c.owed += time.Duration(c.rate * float64(frameTime)); !c.frozen {
				n.step(c, c.input())
			}
			for i := range c.inbox {
				c.inbox[i].Age += frameTime
			}
		}
	}
}

func (n *network) step(c *remote, in Input) {
	in.Arrivals, c.inbox, c.owed = c.inbox, nil, 0
	for _, d := range c.Step(in) {
		n.toServer = append(n.toServer, Datagram{Peer: uint64(slices.Index(n.clients, c)), Age: frameTime, Data: d.Data})
	}
	if c.tape == nil && !c.Status().Client.IsZero() {
		c.tape = recordGame(c.Game)
	}
}
