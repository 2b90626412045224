package glitches

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/match"
)

// absence is what is learnt about an entity while it is not drawn.
type absence struct {
	life     record.Opt[int64]
	tick     float64 // the last at which it was drawn
	furthest float64 // that it may be from the camera, and be no further than when it was last drawn
	lookedAt time.Duration
	// looks counts the times that it was looked for, and inView those at which nothing hid it.
	looks, inView int
	hidden        int // the looks at which the level or the scenery hid it
}

// lookEvery is how often an entity that has vanished is looked for.
const lookEvery = 50 * time.Millisecond

// miss takes an entity that this frame lacks.
func (f *frameStep) miss(t *track) {
	e := t.episode
	if t.seenIn == f.judged-1 {
		f.end(t)
		if b, _ := f.moment.Around(t.id); b != nil && f.canFollow && !f.isPause() {
			e = f.newEpisode(t)
			e.vanished, e.absence = true, absence{life: b.Life, tick: t.tick}
			if camera := f.cameraOf(); camera.Set {
				e.absence.furthest = t.pos.Dist(camera.Value.Pos) + t.size
			}
			t.episode = e
		}
	}
	if t.episode == nil || f.frame.t-e.absence.lookedAt < lookEvery && e.absence.looks > 0 {
		return
	}
	b, _ := f.moment.Around(t.id)
	switch {
	case b == nil || b.Ignored || b.Life != e.absence.life:
		if e.to-e.from < 2*lookAhead { // a client may hear of a death before it has drawn it
			t.episode = nil
		}
		f.end(t)
	case !f.canFollow || f.isPause():
		f.end(t)
	default:
		f.lookFor(e, b.Pos)
		e.peak = max(e.peak, b.Pos.Dist(t.pos))
		if e.goesOn = e.to-e.from >= longestEpisode; e.goesOn {
			f.end(t)
		}
	}
}

// reappear takes an entity that the frame before lacked, or whose motion cannot be followed.
func (f *frameStep) reappear(t *track) {
	if e := t.episode; e != nil && e.vanished && f.canFollow && !f.isPause() {
		e.to = f.frame.t
	}
	f.end(t)
	t.velocity, t.lead = geom.Vec{}, 0
}

// lookFor finds out why an entity is not drawn, now that it is at a place on the server.
func (f *frameStep) lookFor(e *episode, pos geom.Vec) {
	a := &e.absence
	e.to, a.lookedAt = f.frame.t, f.frame.t
	a.looks++
	camera := f.cameraOf().Value
	if f.cameraOf().Set {
		e.lines = append(e.lines, lineOfSight(camera, pos))
	}
	switch hidden := f.isHidden(e.id, pos); {
	case hidden.Value:
		a.hidden++
	case hidden.Set && pos.Dist(camera.Pos) <= a.furthest && isInView(camera, pos, 0.5):
		a.inView++
	}
	var with, without int
	for i := range f.client.Snapshots {
		s := &f.client.Snapshots[i]
		if s.Tick <= a.tick+f.delivery().step || s.Tick > f.frame.tick {
			continue
		}
		if _, has := s.Pos(e.id); has {
			with++
		} else {
			without++
		}
	}
	e.blamed = e.blamed[:0]
	switch why := f.whyLeftOut(); {
	case without <= with || with >= 3: // the client chose not to draw it, as when it is off screen
	case 10*a.hidden >= 9*a.looks: // nobody could have seen it
	case why.sign == leftOut && a.inView >= 3 && 2*a.inView > a.looks:
		e.blame(reason{sign: inPlainView, doubtful: true}, 1)
	default:
		e.blame(why, 1)
	}
}

// whyLeftOut looks for a size at which the recent snapshots stop. They do if each that has fewer entities than its tick is of the
// largest size. If their ticks all have as many, it may instead be that one entity was culled just as another came into sight.
func (f *frameStep) whyLeftOut() reason {
	var recent []*match.Snapshot
	size := 0
	for i := range f.client.Snapshots {
		if s := &f.client.Snapshots[i]; s.T <= f.frame.t && f.frame.t-s.T <= deliveryWindow {
			recent, size = append(recent, s), max(size, s.Len())
		}
	}
	fewest, most := math.MaxInt, 0
	for i, s := range recent {
		moment := f.Truth.At(s.Tick)
		if !moment.IsRecorded() {
			continue
		}
		count := len(moment.World().Bodies)
		if s.Len() < min(size, count) || i > 0 && s.Tick == recent[i-1].Tick { // or they come in parts
			return reason{sign: leftOut}
		}
		fewest, most = min(fewest, count), max(most, count)
	}
	if most <= size {
		return reason{sign: leftOut}
	}
	return reason{sign: overTheCap, amount: float64(size), doubtful: fewest == most}
}
