package sim

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim/internal/link"
	"github.com/hindsight/hindsight/sim/internal/random"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// maxRoutes bounds what a flood from forged addresses can make a server hold.
const maxRoutes = 256

// fateReceived marks the packet events that are inputs: their Data is the peer and then the datagram.
const fateReceived = "received"

// route is the two simulated links between the server and one peer. Where an
// end is not in this process, the socket takes its place.
type route struct {
	Peer     uint64
	Up, Down link.Link
}

func (r *route) link(up bool) *link.Link {
	if up {
		return &r.Up
	}
	return &r.Down
}

func (g *Game) findRoute(peer uint64) *route {
	if i := slices.IndexFunc(g.state.Routes, func(r *route) bool { return r.Peer == peer }); i >= 0 {
		return g.state.Routes[i]
	}
	return nil
}

// route returns a peer's route, which it makes if need be.
func (g *Game) route(peer uint64) *route {
	r := g.findRoute(peer)
	if r == nil {
		r = &route{Peer: peer}
		r.Up.Random = random.New(g.state.Settings.Seed, streamRoutes+2*g.state.RoutesMade)
		r.Down.Random = random.New(g.state.Settings.Seed, streamRoutes+2*g.state.RoutesMade+1)
		g.state.Routes, g.state.RoutesMade = append(g.state.Routes, r), g.state.RoutesMade+1
	}
	return r
}

func (g *Game) dropIdleRoutes() {
	if len(g.state.Seats) == 0 {
		g.state.Routes = slices.DeleteFunc(g.state.Routes, func(r *route) bool {
			return len(r.Up.Queue)+len(r.Down.Queue) == 0 && g.state.Server.Conn(r.Peer) == nil
		})
	}
}

// clientOf returns the client number of a peer, or none.
func (g *Game) clientOf(peer uint64) record.ID {
	if g.state.Server == nil {
		return g.state.Seats[0].Client.ID()
	}
	if c := g.state.Server.Conn(peer); c != nil {
		return record.Int(c.Client)
	}
	return record.ID{}
}

func (g *Game) send(r *route, up bool, at time.Duration, data []byte) {
	fate, delay := r.link(up).Send(at, data, (*link.Faults)(&g.state.Settings.Network))
	if incoming := !g.local() && up == (g.state.Server != nil); !incoming || fate != "sent" || delay > 0 {
		g.emit(record.Packet{T: g.state.Now, Client: g.clientOf(r.Peer), Up: up, Fate: fate, Size: int64(len(data)), Delay: delay})
	}
}

// recordInput writes what re-simulation needs to repeat the frame.
func (g *Game) recordInput(in *Input) {
	if g.sink == nil {
		return
	}
	for _, d := range in.Arrivals {
		g.buf = append(binary.LittleEndian.AppendUint64(g.buf[:0], d.Peer), d.Data...)
		g.emit(record.Packet{
			T: g.state.Now, Client: g.clientOf(d.Peer), Up: g.state.Server != nil, Fate: fateReceived,
			Size: int64(len(d.Data)), Delay: d.Age, Data: g.buf,
		})
	}
	g.emit(record.Custom{T: g.state.Now, Name: "input", Extra: in.marshal()})
}

func (g *Game) takeArrivals(arrivals []Datagram) {
	for _, d := range arrivals {
		at, data := g.state.Now-max(0, d.Age), slices.Clone(d.Data)
		switch {
		case g.state.Server == nil:
			g.send(g.state.Routes[0], false, at, data)
		case len(g.state.Routes) < maxRoutes || g.findRoute(d.Peer) != nil:
			g.send(g.route(d.Peer), true, at, data)
		default:
			g.emit(record.Packet{T: g.state.Now, Up: true, Fate: "overflow", Size: int64(len(data))})
		}
	}
}

// deliver hands on the packets of one direction whose time has come.
func (g *Game) deliver(up bool) {
	for i, r := range g.state.Routes {
		r.link(up).Deliver(g.state.Now, func(p link.Packet) {
			fault := wire.OK
			switch {
			case up && g.state.Server != nil:
				fault = g.state.Server.Receive(g.state.Now, p.Due, r.Peer, p.Data)
			case !up && len(g.state.Seats) > 0:
				fault = g.state.Seats[i].Client.Receive(p.Due, p.Data)
			default:
				g.outbox = append(g.outbox, Datagram{Peer: r.Peer, Data: p.Data})
			}
			if fault != wire.OK {
				g.emit(record.Packet{T: g.state.Now, Client: g.clientOf(r.Peer), Up: up, Fate: "dropped_" + fault.String(), Size: int64(len(p.Data))})
			}
		})
	}
}

// flush gives the socket what the simulated links still hold, since no frame follows a goodbye.
func (g *Game) flush() {
	if g.local() {
		return
	}
	for _, r := range g.state.Routes {
		r.link(g.state.Server == nil).Deliver(math.MaxInt64, func(p link.Packet) {
			g.outbox = append(g.outbox, Datagram{Peer: r.Peer, Data: p.Data})
		})
	}
}
