package glitches

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
)

const (
	// calmTime is how long an entity must move rightly for its episode to end.
	calmTime = 150 * time.Millisecond
	// An episode that goes on is cut at multiples of longestEpisode on the recording's clock, once it is half as long.
	longestEpisode = 2 * time.Second
	// leastSlip is the least time by which a moving entity must fall behind or get ahead, however fast it is.
	leastSlip = 15 * time.Millisecond
)

// episode is some steps of one entity that are off, with no long calm between them. Or it is the time for which the entity vanished.
type episode struct {
	client, id record.ID
	name       string
	from, to   time.Duration
	renderTick float64
	// lines has where it began, as a ray of no length, and any lines along which the entity was looked for.
	lines []geom.Ray

	// drift is the sum of what the steps were off by, and peak the largest that it has been.
	drift geom.Vec
	peak  float64
	// visible is the least peak that could be seen, and speed the entity's highest true speed.
	visible, speed float64

	freezes               int
	frozen, longestFreeze time.Duration
	longestLeap           float64
	blamed                []blamed

	vanished bool
	goesOn   bool // it had not come back when the episode was cut
	absence  absence
}

// blamed is one reason, with how far the steps that have it were off.
type blamed struct {
	reason
	weight float64
}

func slotOf(t time.Duration) time.Duration { return t.Truncate(longestEpisode) }

func (e *episode) isOver(now time.Duration) bool {
	isLong := slotOf(now) != slotOf(e.to) && now-e.from >= longestEpisode/2
	return !e.vanished && (now-e.to > calmTime || isLong)
}

func (f *frameStep) newEpisode(t *track) *episode {
	return &episode{
		client: f.client.ID, id: t.id, name: t.name, from: f.last.t, to: f.last.t, renderTick: f.last.number,
		lines: []geom.Ray{{Origin: t.pos, Dir: geom.Vec{X: 1}}}, visible: f.leastVisible(t, t.pos),
	}
}

// addToEpisode takes a step that is off.
func (f *frameStep) addToEpisode(s *stride, why reason) {
	if s.episode == nil {
		s.episode = f.newEpisode(s.track)
	}
	e, off := s.episode, s.off()
	e.to, e.visible = f.frame.t, min(e.visible, f.leastVisible(s.track, s.pos))
	e.speed = max(e.speed, s.wanted.Len()/f.interval.Seconds())
	switch {
	case why.sign == framesPaused: // the last frame stayed on screen
		off = geom.Vec{}
		e.peak, e.longestLeap = max(e.peak, s.wanted.Len()), max(e.longestLeap, s.drawn.Len())
		e.freezes, e.longestFreeze = e.freezes+1, max(e.longestFreeze, f.interval)
		e.blame(why, s.wanted.Len())
	case s.drawn.Len() < s.wanted.Len()/4:
		if e.frozen == 0 {
			e.freezes++
		}
		e.frozen += f.interval
		e.longestFreeze = max(e.longestFreeze, e.frozen)
	default:
		e.frozen, e.longestLeap = 0, max(e.longestLeap, min(s.drawn.Len(), off.Len()+s.wanted.Len()))
	}
	e.drift = e.drift.Add(off)
	e.peak = max(e.peak, e.drift.Len())
	e.blame(why, off.Len())
}

func (e *episode) addCalm() { e.frozen = 0 }

// blame adds to the weight of a reason. Of those with one sign, it keeps the one with the largest amount.
func (e *episode) blame(why reason, weight float64) {
	i := slices.IndexFunc(e.blamed, func(b blamed) bool { return b.sign == why.sign })
	if i < 0 {
		e.blamed = append(e.blamed, blamed{why, weight})
		return
	}
	e.blamed[i].weight += weight
	if why.amount > e.blamed[i].amount {
		e.blamed[i].reason = why
	}
}

// isVisible reports whether a player could have seen it.
func (e *episode) isVisible() bool {
	switch {
	case len(e.blamed) == 0:
		return false
	case e.vanished:
		return e.to-e.from >= leastPause && geom.Finite(e.visible)
	case e.leading().isInTheTruth() && (e.freezes == 0 || e.drift.Len() > e.peak/2): // it really slowed down, and never caught up
		return false
	}
	return e.peak > max(e.visible, float64(e.speed*leastSlip.Seconds()))
}

// severity orders the episodes of one glitch.
func (e *episode) severity() float64 {
	if e.leading().isFault() {
		return 1e6 + e.peak/e.visible
	}
	return e.peak / e.visible
}

func (e *episode) look() Look {
	switch {
	case e.vanished:
		return Vanish
	case e.freezes >= 3 || e.to-e.from > max(2*calmTime, 4*e.longestFreeze):
		return Judder
	case e.freezes > 0 && e.longestFreeze >= 2*leastSlip:
		return Freeze
	}
	return Jump
}

// weightOf sums the weights of the reasons that have a cause.
func (e *episode) weightOf(cause incident.Cause) (sum float64) {
	for _, b := range e.blamed {
		if b.cause() == cause {
			sum += b.weight
		}
	}
	return sum
}

// leading returns the weightiest reason of the weightiest cause.
func (e *episode) leading() reason {
	return slices.MaxFunc(e.blamed, func(a, b blamed) int {
		return cmp.Or(cmp.Compare(e.weightOf(a.cause()), e.weightOf(b.cause())), cmp.Compare(a.weight, b.weight))
	}).reason
}

// certainty lets a cause be shown if no other has half of its weight.
func (e *episode) certainty() incident.Certainty {
	why := e.leading()
	if why.cause() == NoEvidence {
		return incident.Certainty{}
	}
	c := incident.Certainty{Proof: incident.Shown}
	if why.doubtful {
		c.Proof, c.Next = incident.Likely, whatToRecord[why.cause()]
	}
	for _, b := range e.blamed {
		if b.cause() != why.cause() && 2*e.weightOf(b.cause()) >= e.weightOf(why.cause()) {
			c.Proof, c.Rivals, c.Next = incident.Likely, c.Rivals.With(b.cause()), cmp.Or(c.Next, mendOneFirst)
		}
	}
	return c
}
