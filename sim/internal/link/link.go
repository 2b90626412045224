// Package link is one direction of a simulated network, with seeded faults.
package link

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/sim/internal/random"
)

// Faults is the Faults of package sim, which documents it.
type Faults struct {
	Latency, Jitter            time.Duration
	Loss, Burst                float64
	Duplicate, Reorder, Tamper float64
	Throttle                   time.Duration
	Bandwidth                  int
}

// maxBacklog is how much a capped link queues before it drops.
const maxBacklog = 250 * time.Millisecond

// Packet is a datagram in flight.
type Packet struct {
	Due  time.Duration
	Data []byte
}

// Link holds the packets in flight, in the order in which they will arrive.
type Link struct {
	Random    random.Source
	Queue     []Packet
	InBurst   bool
	LastDue   time.Duration // of the packets that keep their order
	BusyUntil time.Duration
	HeldUntil time.Duration
	NextHold  time.Duration
}

// Send decides a packet's fate, and returns the most notable thing that befell
// it and how long it will take. The link keeps data and does not change it.
func (l *Link) Send(now time.Duration, data []byte, f *Faults) (fate string, delay time.Duration) {
	if l.loses(f) {
		return "lost", 0
	}
	fate, leaves := "sent", now
	if f.Bandwidth > 0 {
		if leaves = max(now, l.BusyUntil); leaves-now > maxBacklog {
			return "overflow", 0
		}
		leaves += time.Duration(len(data)) * time.Second / time.Duration(f.Bandwidth)
		l.BusyUntil = leaves
	}
	if f.Throttle > 0 && now >= l.NextHold {
		l.HeldUntil = now + f.Throttle
		l.NextHold = l.HeldUntil + l.Random.Duration(500*time.Millisecond, 1500*time.Millisecond)
	}
	if leaves < l.HeldUntil {
		fate, leaves = "throttled", l.HeldUntil
	}

	due := leaves + max(0, f.Latency+l.Random.Duration(-f.Jitter, f.Jitter))
	if l.Random.Chance(f.Reorder) {
		fate, due = "reordered", due+l.Random.Duration(20*time.Millisecond, 80*time.Millisecond)
	} else {
		due = max(due, l.LastDue)
		l.LastDue = due
	}
	if l.Random.Chance(f.Tamper) && len(data) > 0 {
		bit := l.Random.Uint64() % uint64(8*len(data))
		fate, data = "tampered", slices.Clone(data)
		data[bit/8] ^= 1 << (bit % 8)
	} else if l.Random.Chance(f.Duplicate) {
		fate = "duplicated"
		l.insert(Packet{due + l.Random.Duration(0, 20*time.Millisecond), data})
	}
	l.insert(Packet{due, data})
	return fate, due - now
}

// loses is Gilbert's two-state model, set so that Loss stays the overall share.
func (l *Link) loses(f *Faults) bool {
	switch {
	case f.Burst <= 1 || f.Loss >= 1:
		l.InBurst = l.Random.Chance(f.Loss)
	case l.InBurst:
		l.InBurst = l.Random.Chance(1 - 1/f.Burst)
	default:
		l.InBurst = l.Random.Chance(f.Loss / (f.Burst * (1 - f.Loss)))
	}
	return l.InBurst
}

func (l *Link) insert(p Packet) {
	l.Queue = slices.Insert(l.Queue, sort.Search(len(l.Queue), func(i int) bool { return l.Queue[i].Due > p.Due }), p)
}

// Deliver passes on, in order, the packets whose time has come.
func (l *Link) Deliver(now time.Duration, to func(Packet)) {
	n := 0
	for ; n < len(l.Queue) && l.Queue[n].Due <= now; n++ {
		to(l.Queue[n])
	}
	l.Queue = slices.Delete(l.Queue, 0, n)
}
