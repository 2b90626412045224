package pairing

import (
	"cmp"
	"slices"
	"time"
)

// A verdict, or a copy of one, may come late. So an entry expires only when it is both older than
// its patience and no longer among the newest leastHeld. In a short match none ever does.
const (
	leastHeld   = 2048
	mostHeld    = 1 << 16 // whatever their age, for a game whose clock stands still
	expireEvery = 256     // events, since each round sorts the entries

	judgedPatience   = 5 * time.Second
	unjudgedPatience = 10 * time.Second
)

// LongestFlight is how long after one end of a projectile its other end may still be written.
const LongestFlight = time.Minute

func (e *Entry[T]) patience() time.Duration {
	switch {
	case e.Flies && !e.closed:
		return LongestFlight
	case e.HasShot && e.Verdicts > 0:
		return judgedPatience
	}
	return unjudgedPatience
}

// Entries returns those that have not expired, nearly in firing order. The slice is the ledger's own.
func (l *Ledger[T]) Entries() []*Entry[T] { return l.entries }

// Expire drops the entries that no later event can belong to, and reports whether there were any.
// It first passes each to last, in firing order, unless last is nil. Call it after each shot and verdict.
func (l *Ledger[T]) Expire(now time.Duration, last func(*Entry[T])) bool {
	if len(l.entries) < leastHeld+expireEvery || l.events < l.nextExpiry {
		return false
	}
	l.nextExpiry = l.events + max(expireEvery, len(l.entries)/8)
	l.sort()
	n := max(0, len(l.entries)-mostHeld)
	for n < len(l.entries)-leastHeld && (now-l.entries[n].lastSeen).Abs() > l.entries[n].patience() {
		n++
	}
	l.drop(n, last)
	return n > 0
}

// Drain is Expire for the end of a recording: it drops every entry.
func (l *Ledger[T]) Drain(last func(*Entry[T])) {
	l.sort()
	l.drop(len(l.entries), last)
}

func (l *Ledger[T]) sort() {
	slices.SortStableFunc(l.entries, func(a, b *Entry[T]) int { return cmp.Compare(a.Order, b.Order) })
}

func (l *Ledger[T]) drop(n int, last func(*Entry[T])) {
	for _, e := range l.entries[:n] {
		if last != nil {
			last(e)
		}
		if l.latest[e.Key] == e {
			delete(l.latest, e.Key)
		}
		*e = Entry[T]{expired: true} // a twin may still point here, and must not keep Data alive
	}
	l.entries = slices.Delete(l.entries, 0, n)
}
