package netcode

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// tokenLife is how many seconds a challenge can be answered for.
const tokenLife = 10

// Door is the state of joining and leaving. Nothing is kept for an address
// until it returns a token, and until then it is sent no more than it sent.
type Door struct {
	Secret  uint64
	Clients uint32 // numbers handed out
	Spent   []Spent
}

// Spent is the token of a connection that ended, kept while its Join could be replayed.
type Spent struct {
	Token uint64
	At    uint32
}

func (d *Door) sign(words ...uint64) uint64 {
	mac := hmac.New(sha256.New, binary.LittleEndian.AppendUint64(nil, d.Secret))
	for _, word := range words {
		mac.Write(binary.LittleEndian.AppendUint64(nil, word))
	}
	return binary.LittleEndian.Uint64(mac.Sum(nil))
}

// Token returns the one that a peer's Join must come with.
func (d *Door) Token(peer uint64, m *wire.Join) uint64 {
	return d.sign(peer, m.Nonce, uint64(m.Issued))
}

// MatchID names the match, without giving the secret away.
func (s *Server) MatchID() uint64 { return s.Door.sign() }

func (s *Server) second() uint32 { return uint32(s.now / time.Second) }

func (s *Server) challenge(peer uint64, m *wire.Hello) wire.Fault {
	token := s.Door.Token(peer, &wire.Join{Nonce: m.Nonce, Issued: s.second()})
	s.send(peer, s.env.Version.Encode(wire.Envelope{Token: token, Message: &wire.Challenge{Nonce: m.Nonce, Issued: s.second()}}))
	return wire.OK
}

func (s *Server) admit(peer, token uint64, m *wire.Join) wire.Fault {
	rules, ok := s.env.ships()
	if !ok || token != s.Door.Token(peer, m) {
		return wire.Unauthorized
	}
	s.Door.Spent = slices.DeleteFunc(s.Door.Spent, func(old Spent) bool { return s.second()-old.At > tokenLife })
	if s.second()-m.Issued > tokenLife || slices.ContainsFunc(s.Door.Spent, func(old Spent) bool { return old.Token == token }) {
		return wire.Replayed
	}

	c := s.Conn(peer)
	switch {
	case c != nil && c.Token != token: // the address is in use until that connection ends
		return wire.Unauthorized
	case c == nil && len(s.Conns) >= rules.Seats():
		s.send(peer, s.env.Version.Encode(wire.Envelope{Token: token, Message: &wire.Full{}}))
		return wire.OK
	case c == nil:
		c = s.Connect(peer, token)
		for c.Ship = 1; s.World.Find(c.Ship) != nil; {
			c.Ship++
		}
		s.World.Objects = append(s.World.Objects, wire.Object{Placed: wire.Placed{ID: c.Ship}})
		rules.Spawn(&s.World, s.World.Find(c.Ship))
		s.announce("join", c, fmt.Sprintf("as ship %d", c.Ship))
	}
	s.reply(c, &wire.Welcome{Client: c.Client, Ship: c.Ship, Match: s.MatchID(), Timing: s.Policy.Timing, Bug: uint8(s.Policy.Bug)})
	return wire.OK
}

// Connect adds a connection with no handshake and no ship.
func (s *Server) Connect(peer, token uint64) *Conn {
	s.Door.Clients++
	c := &Conn{Peer: peer, Token: token, Client: s.Door.Clients, Heard: s.now}
	s.Conns = append(s.Conns, c)
	return c
}

func (s *Server) timeOut() {
	for i := len(s.Conns) - 1; i >= 0; i-- {
		if c := s.Conns[i]; c.Ship != 0 && s.now-c.Heard > Timeout {
			s.disconnect(c, "timed out")
		}
	}
}

func (s *Server) disconnect(c *Conn, why string) {
	for _, shot := range c.Shots { // they arrived, so they get their verdicts
		s.judge(c, shot)
	}
	s.Conns = slices.DeleteFunc(s.Conns, func(other *Conn) bool { return other == c })
	s.World.Objects = slices.DeleteFunc(s.World.Objects, func(o wire.Object) bool { return o.ID == c.Ship })
	s.Door.Spent = append(s.Door.Spent, Spent{c.Token, s.second()})
	s.announce("leave", c, why)
}

func (s *Server) announce(what string, c *Conn, text string) {
	s.env.Emit(record.Custom{T: s.now, Name: what, Client: record.Int(c.Client), Extra: record.Extra(fmt.Sprintf(`{"ship":%d,"text":%q}`, c.Ship, text))})
}
