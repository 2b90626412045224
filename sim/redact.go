package sim

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/sim/internal/checkpoint"
	"github.com/hindsight/hindsight/sim/internal/link"
	"github.com/hindsight/hindsight/sim/internal/netcode"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

func init() { edit.RegisterRedactor(newRedactor) }

// newRedactor returns what lets a report of a bundled game re-simulate, or nil for any other recording.
//
// A networked game's checkpoints and packets hold the secret that signs the players' tokens, and those
// tokens. The report gets a public secret, and the tokens that it would have signed. Every other event
// is vouched for only if re-simulation makes it again, which shows that it holds nothing but the game.
func newRedactor(s record.Session) edit.Redactor {
	version, known := versionOf(s.Rules)
	if !known {
		return nil
	}
	return &redactor{version: version, tokens: map[uint64]uint64{0: 0}, replayer: NewReplayer(s, nil)}
}

type redactor struct {
	version  wire.Version
	door     *netcode.Door     // with the real secret; nil unless the recording is a server's
	public   netcode.Door      // its secret is 0
	tokens   map[uint64]uint64 // from the real ones
	replayer *Replayer
}

func (r *redactor) Learn(event record.Event) {
	switch e := event.(type) {
	case record.Checkpoint:
		if r.door != nil {
			return
		}
		g, err := restore(e.Data, r.version)
		if err != nil || g.state.Server == nil {
			return
		}
		r.door = &g.state.Server.Door
		for _, route := range g.state.Routes {
			for _, p := range route.Up.Queue {
				r.learnJoin(route.Peer, p.Data)
			}
		}
	case record.Packet:
		if e.Fate == fateReceived && len(e.Data) >= 8 {
			r.learnJoin(binary.LittleEndian.Uint64(e.Data), e.Data[8:])
		}
	}
}

// learnJoin notes the token that the public secret gives a Join, which the server checks against its signature.
func (r *redactor) learnJoin(peer uint64, data []byte) {
	envelope, _ := r.version.Decode(data)
	if join, ok := envelope.Message.(*wire.Join); ok && r.door != nil && r.door.Token(peer, join) == envelope.Token {
		r.tokens[envelope.Token] = r.public.Token(peer, join)
	}
}

// token returns a real one's stand-in. Where no Join shows how it was signed, all that matters is that it differs from the others.
func (r *redactor) token(secret uint64) uint64 {
	if _, known := r.tokens[secret]; !known {
		r.tokens[secret] = uint64(len(r.tokens))
	}
	return r.tokens[secret]
}

func (r *redactor) datagram(data []byte) []byte {
	envelope, fault := r.version.Decode(data)
	if fault != wire.OK { // it may be anything that anyone sent
		return r.version.Blank(len(data), fault)
	}
	envelope.Token = r.token(envelope.Token)
	return r.version.Encode(envelope)
}

func (r *redactor) Redact(event record.Event) (record.Event, bool) {
	needed := false // whether or not today's code makes the same of it
	switch e := event.(type) {
	case record.Session:
		return event, false
	case record.Checkpoint:
		e.Data, needed = r.checkpoint(e.Data)
		event = e
	case record.Packet:
		if e.Fate == fateReceived && len(e.Data) >= 8 {
			e.Data = slices.Concat(e.Data[:8], r.datagram(e.Data[8:]))
			event, needed = e, !e.Client.IsText() && len(e.Client.String()) < 6
		}
	case record.Custom:
		in, err := parseInput([]byte(e.Extra))
		if settings := in.applyTo(Defaults(Arena)); e.Name == "input" && err == nil && settings.Validate() == nil {
			event, needed = record.Custom{T: e.T, Name: e.Name, Extra: in.marshal()}, true
		}
	}
	matched := r.replayer.matched
	r.replayer.Add(event)
	return event, needed || r.replayer.matched > matched
}

// checkpoint returns one with the public secret. A later one of a networked game is left
// empty: re-simulation goes on without it, and would not flip the same bits in its datagrams.
func (r *redactor) checkpoint(data []byte) (redacted []byte, ok bool) {
	g, err := restore(data, r.version)
	switch {
	case err != nil:
		return nil, len(data) == 0
	case g.local(): // its secret is the seed
		return checkpoint.Save(nil, &g.state, int(r.version)), true
	case r.replayer.game != nil:
		return nil, true
	}
	if server := g.state.Server; server != nil {
		server.Door.Secret = r.public.Secret
		for _, c := range server.Conns {
			c.Token = r.token(c.Token)
		}
		for i := range server.Door.Spent {
			server.Door.Spent[i].Token = r.token(server.Door.Spent[i].Token)
		}
	}
	for _, seat := range g.state.Seats {
		seat.Client.Token = r.token(seat.Client.Token)
	}
	for _, route := range g.state.Routes {
		for _, queue := range [][]link.Packet{route.Up.Queue, route.Down.Queue} {
			for i := range queue {
				queue[i].Data = r.datagram(queue[i].Data)
			}
		}
	}
	return checkpoint.Save(nil, &g.state, int(r.version)), true
}
