package pairing

import (
	"cmp"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/tickline"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// SameMoment is how far apart two events with one number may be written and still be of one
// trigger pull, as its pellets are, or a shot and its resent copy.
const SameMoment = time.Second

// Key is how a game names a shot. Several shots of one recording may have the same Key.
type Key struct {
	Client, Shot record.ID
	Pellet       record.Opt[int64]
	// Leg is 0 for the first stretch of a beam, and for a shot that has only one.
	Leg int64
}

// Entry is one shot, or one pellet. Only Data is the caller's to change.
type Entry[T any] struct {
	Key
	// Order rises with the time of firing. Until the shot's own event comes, it goes by the verdict.
	Order int
	// Pull is the same for all pellets of one trigger pull, and different for any other entry.
	Pull int
	// Verdicts counts them. More than one means that the server judged the shot again.
	Verdicts int
	// HasShot and HasImpact say whether those events have come.
	HasShot, HasImpact bool
	// Flies says that some event has shown it to be a projectile.
	Flies bool
	// Head, for a later leg of a beam, is the entry of the first leg that the recording has. Otherwise it is nil.
	Head *Entry[T]
	Data T

	closed  bool // it takes no impact any more
	expired bool // it has left the ledger, and takes no event at all

	// These tell this shot from a later one with the same key. The ticks are unwrapped.
	bot                bool
	lastSeen           time.Duration
	claimed, rewoundTo record.Opt[float64]
	judgedOn           float64
	twin               *Entry[T] // an earlier shot with the same key that was unjudged when this was fired
}

// Close says that the caller has stopped waiting for an impact. Further verdicts are still counted.
func (e *Entry[T]) Close() { e.closed = true }

// Expired reports whether the entry has left its ledger.
func (e *Entry[T]) Expired() bool { return e.expired }

// Ledger pairs the events of one recording, which it must be given in the order written.
type Ledger[T any] struct {
	line     *tickline.Line
	tickRate float64

	entries  []*Entry[T] // by Order, except where a verdict was written before its shot
	latest   map[Key]*Entry[T]
	shooters map[record.ID]*shooter

	events     int // shots and verdicts so far, which is where Order comes from
	nextExpiry int // the count of events before which Expire does nothing
}

// shooter is what a ledger remembers of one client.
type shooter struct {
	newestJudged int // the highest Order that has a verdict

	// The trigger pull that began last.
	pullID record.ID
	pull   int
	pullAt time.Duration
}

// New starts a ledger. The caller adds each event to line before it gives that event to the ledger.
func New[T any](s record.Session, line *tickline.Line) *Ledger[T] {
	return &Ledger[T]{line: line, tickRate: s.TickRate, latest: map[Key]*Entry[T]{}, shooters: map[record.ID]*shooter{}}
}

// Fire returns the entry of a shot. That is a new one, unless its verdict was written first.
func (l *Ledger[T]) Fire(shot *record.Shot, details *record.ShotDetails) *Entry[T] {
	l.events++
	key := Key{shot.Client, shot.Shot, details.Pellet, details.Leg.Value}
	claimed := l.unwrap(record.Some(shot.RenderTick))
	e := l.latest[key]
	// A verdict may be written before its shot, but not a second before the tick that the shooter saw.
	if e == nil || e.HasShot || e.bot || claimed.Value > e.judgedOn+l.tickRate {
		before := e
		e = l.open(key, before, shot.T)
		if before != nil && before.Verdicts == 0 && (shot.T-before.lastSeen).Abs() < SameMoment {
			e.twin = before
		}
	}
	e.HasShot = true
	e.Flies = e.Flies || details.Projectile
	e.Order, e.lastSeen = l.events, shot.T
	e.claimed = record.Opt[float64]{}
	if geom.Finite(claimed.Value) {
		e.claimed = claimed
	}
	return e
}

// Judge returns the entry of a verdict, which is a new one if the recording has no shot for it so far.
func (l *Ledger[T]) Judge(v *record.Verdict, details *record.VerdictDetails) *Entry[T] {
	l.events++
	key := Key{v.Client, v.Shot, details.Pellet, details.Leg.Value}
	claimed, rewoundTo := l.unwrap(v.RenderTick), l.unwrap(v.RewindTick)
	before := l.latest[key]
	e := before.unjudgedTwin(cmp.Or(claimed, rewoundTo))
	if e == nil || details.Bot && e.Verdicts > 0 || l.numberCameRound(e, v.T, claimed, rewoundTo) {
		e = l.open(key, before, v.T)
	}
	e.Verdicts++
	if e.Verdicts > 1 {
		return e
	}
	e.Flies = e.Flies || len(details.Path) > 0
	e.bot, e.lastSeen = details.Bot, v.T
	e.judgedOn = l.line.Place(float64(v.Tick), l.line.Now())
	e.claimed, e.rewoundTo = cmp.Or(claimed, e.claimed), rewoundTo
	s := l.shooter(v.Client)
	s.newestJudged = max(s.newestJudged, e.Order)
	return e
}

// Land returns the entry of an impact: the first shot with its key that still waits for one. It may be nil.
func (l *Ledger[T]) Land(impact *record.Impact) *Entry[T] {
	var first *Entry[T]
	for e := l.latest[Key{impact.Client, impact.Shot, impact.Pellet, 0}]; e != nil && !e.expired; e = e.twin {
		if e.HasShot && !e.HasImpact && !e.closed {
			first = e
		}
	}
	if first != nil {
		first.HasImpact, first.Flies = true, true
	}
	return first
}

func (l *Ledger[T]) unwrap(tick record.Opt[float64]) record.Opt[float64] {
	tick.Value = l.line.Place(tick.Value, l.line.Now())
	return tick
}

func (l *Ledger[T]) shooter(id record.ID) *shooter {
	s := l.shooters[id]
	if s == nil {
		s = new(shooter)
		l.shooters[id] = s
	}
	return s
}

// open adds an entry in place of before, the latest with its key, which may be nil.
// A pellet joins the client's last trigger pull, unless that has this pellet already.
func (l *Ledger[T]) open(key Key, before *Entry[T], t time.Duration) *Entry[T] {
	e := &Entry[T]{Key: key, Order: l.events, Pull: l.events}
	s := l.shooter(key.Client)
	samePull := key.Pellet.Set && s.pullID == key.Shot && (t-s.pullAt).Abs() < SameMoment
	if e.Head = l.headOf(key, t, before); e.Head != nil {
		e.Pull = e.Head.Pull
	} else if samePull && (before == nil || before.Pull != s.pull) {
		e.Pull = s.pull
	} else {
		s.pullID, s.pull, s.pullAt = key.Shot, e.Pull, t
	}
	l.latest[key] = e
	l.entries = append(l.entries, e)
	return e
}

// longestBounce is the most time between two legs of one beam.
const longestBounce = 3 * time.Second

// headOf returns the first leg of the beam that a new leg belongs to, or nil. before is the last entry with the same key, or nil.
func (l *Ledger[T]) headOf(key Key, t time.Duration, before *Entry[T]) *Entry[T] {
	const mostMissing = 4 // legs that neither side wrote
	for last := key.Leg - 1; key.Leg > 0 && last-key.Leg < mostMissing; {
		key.Leg--
		earlier := l.latest[key]
		if earlier == nil || (t-earlier.lastSeen).Abs() > longestBounce {
			continue
		}
		if head := cmp.Or(earlier.Head, earlier); !head.expired && (before == nil || before.Head != head) {
			return head
		}
	}
	return nil
}

// unjudgedTwin picks among shots that were fired close together under one key: the one with the
// verdict's claim, or else the first that has no verdict yet, or else the newest. e may be nil.
func (e *Entry[T]) unjudgedTwin(claimed record.Opt[float64]) *Entry[T] {
	var first, alike *Entry[T]
	for candidate := e; candidate != nil && !candidate.expired; candidate = candidate.twin {
		if candidate.Verdicts > 0 {
			continue
		}
		first = candidate
		if sameTick(candidate.claimed, claimed) {
			alike = candidate
		}
	}
	return cmp.Or(alike, first, e)
}

// numberCameRound reports whether a verdict is for a new shot that has the number of an old one.
// It is if the old one is long past, and either later shots have been judged or the ticks are far apart.
func (l *Ledger[T]) numberCameRound(old *Entry[T], t time.Duration, claimed, rewoundTo record.Opt[float64]) bool {
	farApart := func(a, b record.Opt[float64]) bool { return a.Set && b.Set && math.Abs(a.Value-b.Value) > l.tickRate }
	switch {
	case (t - old.lastSeen).Abs() <= SameMoment, old.Flies && old.Verdicts == 0:
		return false
	case sameTick(claimed, old.claimed), sameTick(rewoundTo, cmp.Or(old.rewoundTo, old.claimed)):
		return false
	}
	return l.shooter(old.Client).newestJudged > old.Order || farApart(claimed, old.claimed) || farApart(rewoundTo, old.rewoundTo)
}

func sameTick(a, b record.Opt[float64]) bool {
	return a.Set && b.Set && math.Abs(a.Value-b.Value) <= truth.SameTick
}
