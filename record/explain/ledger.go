package explain

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// firing is a shot, with what was known when it was written.
type firing struct {
	record.Shot
	details     record.ShotDetails
	screen      *screen // nil if there is no frame, or only a stale one
	lastDrawn   record.Opt[time.Duration]
	present     float64 // on the line
	serverTick  float64 // the newest written, or -Inf
	shooterDead bool
	primed      bool
}

// judging is a verdict, with what was known when it was written.
type judging struct {
	record.Verdict
	details record.VerdictDetails
	rewound *world.World // nil if it was not recorded
	victim  *screen      // of the client that plays the target
	present float64      // on the line
	// earlierHits is whom the pellets before this one hit.
	earlierHits []record.Struck
}

// claim returns what the verdict says was hit.
func (j *judging) claim() probe.Claim {
	return claimOf(j.Outcome, j.Target, j.details.Part, j.details.Hits)
}

func claimOf(outcome record.Outcome, target record.ID, part string, hits []record.Struck) probe.Claim {
	c := probe.Claim{Hit: outcome == record.Hit, Whole: len(hits) > 0}
	switch {
	case !c.Hit:
	case c.Whole:
		c.Struck = slices.Clone(hits)
		if first := c.Names(target); first != nil {
			first.Part = cmp.Or(first.Part, part)
			*first, c.Struck[0] = c.Struck[0], *first
		}
	case !target.IsZero():
		c.Struck = []record.Struck{{Target: target, Part: part}}
	}
	return c
}

// evidence is what is known of one shot. The events are let go once both are in and diagnosed.
type evidence struct {
	fired  *firing
	judged *judging
	landed *landing
	saved  *truth.History // of a projectile that flew on for long after it had ended on one side
	gap    bool           // events were lost soon after the shot

	result, withoutLevel *Shot
	stale                bool // the results are out of date
	retired              bool // they have been handed on, and no later event is of this shot

	key         shotKey
	order, pull int
	verdicts    int
	first       Ruling
	conflict    bool           // a later verdict says otherwise than the first
	again       record.Outcome // the last of several verdicts

	// These tell this shot from a later one with the same number.
	hasShot, flies bool
	lastSeen       time.Duration       // the time of its last event
	claimed        record.Opt[float64] // on the line, as are the next two
	rewoundTo      record.Opt[float64]
	judgedOn       float64
	twin           *evidence // an earlier one with the same number that was still unjudged
}

type shotKey struct {
	client, shot record.ID
	pellet       record.Opt[int64]
}

// ledger pairs shots with their verdicts, and pellets with each other.
type ledger struct {
	all     []*evidence // in firing order, but for verdicts written before their shots
	latest  map[shotKey]*evidence
	clients map[record.ID]*shooter
	events  int
	second  float64 // in ticks
}

// shooter is the ledger's part for one client.
type shooter struct {
	newestJudged int // the highest order of a shot with a verdict

	// The trigger pull that began last, and the hits of the one that was judged last.
	pullID     record.ID
	pull       int
	pullAt     time.Duration
	judgedPull int
	hits       []record.Struck
}

// sameMoment bounds how far apart the pellets of one trigger pull are written, or a shot and its resent copy are judged.
const sameMoment = time.Second

func newLedger(tickRate float64) ledger {
	return ledger{latest: map[shotKey]*evidence{}, clients: map[record.ID]*shooter{}, second: tickRate}
}

func (l *ledger) shooter(id record.ID) *shooter {
	if l.clients[id] == nil {
		l.clients[id] = new(shooter)
	}
	return l.clients[id]
}

func (l *ledger) open(key shotKey, t time.Duration) *evidence {
	ev := &evidence{key: key, order: l.events, pull: l.events}
	s, before := l.shooter(key.client), l.latest[key]
	samePull := key.pellet.Set && s.pullID == key.shot && (t-s.pullAt).Abs() < sameMoment
	if samePull && (before == nil || before.pull != s.pull) {
		ev.pull = s.pull
	} else {
		s.pullID, s.pull, s.pullAt = key.shot, ev.pull, t
	}
	l.latest[key] = ev
	l.all = append(l.all, ev)
	return ev
}

func (l *ledger) sort() {
	slices.SortStableFunc(l.all, func(a, b *evidence) int { return cmp.Compare(a.order, b.order) })
}

// drop forgets the first n shots.
func (l *ledger) drop(n int) {
	for _, ev := range l.all[:n] {
		if l.latest[ev.key] == ev {
			delete(l.latest, ev.key)
		}
		*ev = evidence{retired: true}
	}
	l.all = slices.Delete(l.all, 0, n)
}

// fire files a shot, which claims a place on the line.
func (l *ledger) fire(f *firing, claimed float64) *evidence {
	l.events++
	key := shotKey{f.Client, f.Shot.Shot, f.details.Pellet}
	ev := l.latest[key]
	// A verdict may be written before its shot, but not a second before the tick that the shooter saw.
	if ev == nil || ev.hasShot || ev.judged.details.Bot || claimed > ev.judgedOn+l.second {
		before := ev
		ev = l.open(key, f.T)
		if before != nil && before.verdicts == 0 && (f.T-before.lastSeen).Abs() < sameMoment {
			ev.twin = before
		}
	}
	ev.fired, ev.hasShot, ev.stale = f, true, true
	ev.flies = ev.flies || f.details.Projectile
	ev.order, ev.lastSeen, ev.claimed = l.events, f.T, finite(claimed)
	return ev
}

// judge files a verdict. place puts its ticks on the line.
func (l *ledger) judge(j *judging, place func(float64) float64) *evidence {
	l.events++
	placed := func(tick record.Opt[float64]) record.Opt[float64] {
		return record.Opt[float64]{Value: place(tick.Value), Set: tick.Set}
	}
	key, s := shotKey{j.Client, j.Shot, j.details.Pellet}, l.shooter(j.Client)
	claimed, rewoundTo := placed(j.RenderTick), placed(j.RewindTick)
	ev := l.latest[key].unjudgedTwin(cmp.Or(claimed, rewoundTo))
	if ev == nil || j.details.Bot && ev.verdicts > 0 || l.cameRound(ev, s, j.T, claimed, rewoundTo) {
		ev = l.open(key, j.T)
	}

	ev.verdicts++
	if ev.verdicts > 1 {
		ev.duplicate(Ruling{j.Outcome, j.claim().Struck})
		return ev
	}
	ev.judged, ev.stale, ev.first = j, true, Ruling{j.Outcome, j.claim().Struck}
	ev.flies = ev.flies || len(j.details.Path) > 0
	ev.lastSeen, ev.judgedOn = j.T, place(float64(j.Tick))
	ev.claimed, ev.rewoundTo = cmp.Or(claimed, ev.claimed), rewoundTo
	s.newestJudged = max(s.newestJudged, ev.order)

	if s.judgedPull != ev.pull {
		s.judgedPull, s.hits = ev.pull, nil
	}
	j.earlierHits = s.hits
	if key.pellet.Set {
		s.hits = append(s.hits, j.claim().Struck...)
	}
	return ev
}

// land returns the shot that an impact belongs to, or nil.
func (l *ledger) land(impact record.Impact) (first *evidence) {
	for ev := l.latest[shotKey{impact.Client, impact.Shot, impact.Pellet}]; ev != nil && !ev.retired; ev = ev.twin {
		if ev.fired != nil && ev.landed == nil {
			first = ev
		}
	}
	return first
}

// unjudgedTwin picks among shots that were fired close together under one number:
// the one with the verdict's claim, or else the first that has no verdict yet.
func (ev *evidence) unjudgedTwin(claimed record.Opt[float64]) *evidence {
	first, alike := ev, (*evidence)(nil)
	for candidate := ev; candidate != nil && !candidate.retired; candidate = candidate.twin {
		if candidate.verdicts > 0 {
			continue
		}
		first = candidate
		if sameTick(candidate.claimed, claimed) {
			alike = candidate
		}
	}
	return cmp.Or(alike, first)
}

func sameTick(a, b record.Opt[float64]) bool {
	return a.Set && b.Set && math.Abs(a.Value-b.Value) <= truth.SameTick
}

// cameRound reports whether a verdict is for a new shot that has the number of an old one.
func (l *ledger) cameRound(old *evidence, s *shooter, t time.Duration, claimed, rewoundTo record.Opt[float64]) bool {
	farApart := func(a, b record.Opt[float64]) bool { return a.Set && b.Set && math.Abs(a.Value-b.Value) > l.second }
	switch {
	case (t - old.lastSeen).Abs() <= sameMoment, old.flies && old.verdicts == 0:
		return false
	case sameTick(claimed, old.claimed), sameTick(rewoundTo, cmp.Or(old.rewoundTo, old.claimed)):
		return false
	}
	return s.newestJudged > old.order || farApart(claimed, old.claimed) || farApart(rewoundTo, old.rewoundTo)
}

// duplicate notes one more verdict. A result that has been handed out never changes, so it is copied.
func (ev *evidence) duplicate(again Ruling) {
	ev.again = again.Outcome
	// To refuse the copy of a shot is no second opinion.
	ev.conflict = ev.conflict || again.Outcome != record.Refused && !again.Same(ev.first)
	for _, result := range []**Shot{&ev.result, &ev.withoutLevel} {
		if *result != nil && !ev.stale {
			*result = new(**result)
			(*result).duplicated(ev)
		}
	}
}
