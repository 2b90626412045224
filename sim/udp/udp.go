// Package udp runs an arena's server or one client on a real socket and the
// wall clock. The game sees only numbers in place of addresses, so no address
// reaches a recording.
package udp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

const (
	// inboxSize is how many datagrams may wait for a frame. It covers a client's
	// freeze of seconds, and bounds what a flood adds to a recording.
	inboxSize = 1024
	// maxPeers bounds the addresses remembered. Those heard from last are kept.
	maxPeers = 1 << 14
)

// Node is a game on a socket.
type Node struct {
	// Game is for Session, Record and Status. Step it through the Node.
	Game *sim.Game

	conn   *net.UDPConn
	server netip.AddrPort // for a client: the only address that it talks to
	inbox  chan arrival
	reader sync.WaitGroup
	last   time.Time

	seed         maphash.Seed
	peers, older map[uint64]netip.AddrPort
}

type arrival struct {
	from netip.AddrPort
	at   time.Time
	data []byte
}

func secret() uint64 {
	var b [8]byte
	_, _ = rand.Read(b[:]) // never fails
	return binary.LittleEndian.Uint64(b[:])
}

func resolve(address string) (*net.UDPAddr, error) {
	addr, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("%q is not a usable HOST:PORT: %w", address, err)
	}
	return addr, nil
}

// isInUse reports whether an error says that the port is taken. Windows has a number of its own for that, which Go does not translate.
func isInUse(err error) bool {
	const wsaeaddrinuse = syscall.Errno(10048)
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaeaddrinuse)
}

// Listen starts a server on an address such as "127.0.0.1:7777".
func Listen(address string, s sim.Settings) (*Node, error) {
	game, err := sim.NewServer(s, secret())
	if err != nil {
		return nil, err
	}
	addr, err := resolve(address)
	if err != nil {
		return nil, err
	}
	conn, err := net.ListenUDP("udp", addr)
	if isInUse(err) {
		return nil, fmt.Errorf("cannot listen on %s: the port is in use", address)
	} else if err != nil {
		return nil, err
	}
	return start(game, conn, netip.AddrPort{}), nil
}

// Join connects to a server, and returns once the server has given it a seat.
func Join(ctx context.Context, address string, s sim.Settings) (*Node, error) {
	game, err := sim.NewClient(s, secret())
	if err != nil {
		return nil, err
	}
	addr, err := resolve(address)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialUDP("udp", nil, addr)
	if err != nil {
		return nil, err
	}
	n := start(game, conn, addr.AddrPort())
	for game.Status().Client.IsZero() {
		if err := errors.Join(game.Status().Ended, ctx.Err()); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot join %s: %w", address, err), n.Close())
		}
		time.Sleep(5 * time.Millisecond)
		n.Step(sim.Input{})
	}
	return n, nil
}

func start(game *sim.Game, conn *net.UDPConn, server netip.AddrPort) *Node {
	n := &Node{
		Game: game, conn: conn, server: server, inbox: make(chan arrival, inboxSize), last: time.Now(),
		seed: maphash.MakeSeed(), peers: map[uint64]netip.AddrPort{},
	}
	n.reader.Go(n.read)
	return n
}

func (n *Node) read() {
	buf := make([]byte, 1<<16)
	for {
		size, from, err := n.conn.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			continue // such as a port that was not open a moment ago; the game has its own timeouts
		}
		// One byte past the limit is enough for the game to see that it is oversized.
		select {
		case n.inbox <- arrival{from, time.Now(), append([]byte(nil), buf[:min(size, wire.MaxDatagram+1)]...)}:
		default:
		}
	}
}

// Addr returns the socket's own address.
func (n *Node) Addr() net.Addr { return n.conn.LocalAddr() }

// Step runs one frame up to the present. It sets the input's DT and Arrivals itself.
func (n *Node) Step(in sim.Input) {
	waiting, now := len(n.inbox), time.Now()
	in.DT, in.Arrivals, n.last = now.Sub(n.last), nil, now
	for range waiting {
		a := <-n.inbox
		in.Arrivals = append(in.Arrivals, sim.Datagram{Peer: n.peer(a.from), Age: now.Sub(a.at), Data: a.data})
	}
	for _, d := range n.Game.Step(in) {
		// A datagram that cannot be sent is a lost one, which the game expects.
		if n.server.IsValid() {
			_, _ = n.conn.Write(d.Data)
		} else if to := cmp.Or(n.peers[d.Peer], n.older[d.Peer]); to.IsValid() {
			_, _ = n.conn.WriteToUDPAddrPort(d.Data, to)
		}
	}
}

// peer returns the number that stands for an address. The hash's seed is never recorded.
func (n *Node) peer(from netip.AddrPort) uint64 {
	if n.server.IsValid() {
		return 0
	}
	if len(n.peers) >= maxPeers {
		n.peers, n.older = map[uint64]netip.AddrPort{}, n.peers
	}
	peer := maphash.Comparable(n.seed, from)
	n.peers[peer] = from
	return peer
}

// Close says goodbye and closes the socket.
func (n *Node) Close() error {
	n.Step(sim.Input{Leave: true})
	err := n.conn.Close()
	n.reader.Wait()
	return err
}
