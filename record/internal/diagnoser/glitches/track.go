package glitches

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// track is one entity on one screen.
type track struct {
	id      record.ID
	name    string
	size    float64       // by which a distance is visible or not
	dropped bool          // its screen has forgotten it
	jointed bool          // the size is that of its parts
	drawnAt time.Duration // in the newest frame, which may not have been judged yet

	// These are as of the last frame that was judged and had it, whose count is seenIn.
	seenIn   int
	pos      geom.Vec
	tick     float64
	velocity geom.Vec             // as drawn, a second
	truth    record.Opt[geom.Vec] // at tick + lead

	// lead is how many ticks ahead of the tick drawn it is drawn. A constant delay is no glitch.
	lead float64
	// skipUntil is the tick up to which a teleport keeps it from being judged.
	skipUntil record.Opt[float64]
	episode   *episode
}

// frameStep is the judging of one frame against the one before.
type frameStep struct {
	*screen
	frame                   *frame
	interval, before, usual time.Duration // since the last frame, between the two before, and of late
	canFollow               bool          // the frames are dense enough, and the truth is whole
	moment                  truth.Moment  // at the frame's tick
	evenStep                float64       // the interval, in ticks
	stride                  stride        // the one in progress, whose memory the next reuses

	// These are worked out when they are first needed.
	arrivals record.Opt[delivery]
	camera   record.Opt[record.Opt[record.Camera]]
}

// stride is one entity's way from the last frame to this one.
type stride struct {
	*track
	pos  geom.Vec
	tick float64
	// drawn is its step on screen, and atTicks that of the truth between the two ticks drawn.
	// wanted is the step that a clock which ran evenly would have given.
	drawn, atTicks, wanted geom.Vec
	// now is the truth at the tick drawn, with the lead that the track had when the stride began.
	now record.Opt[geom.Vec]
}

func (s *stride) off() geom.Vec { return s.drawn.Sub(s.wanted) }

// isOff reports whether the step is wrong by half of itself, and by more than any rounding.
func (s *stride) isOff() bool { return s.off().Len() > max(s.wanted.Len()/2, s.size/100) }

func (f *frameStep) truthOf(id record.ID, tick float64) record.Opt[geom.Vec] {
	if tick != f.frame.tick {
		moment := f.Truth.AtNear(tick, &f.moment)
		pos, _, known := moment.Pos(id)
		return record.Opt[geom.Vec]{Value: pos, Set: known}
	}
	pos, _, known := f.moment.Pos(id)
	return record.Opt[geom.Vec]{Value: pos, Set: known}
}

// follow takes an entity that this frame has.
func (f *frameStep) follow(p *pose) {
	t, lead := p.track, p.lead
	s := &f.stride
	*s = stride{track: t, pos: p.pos, tick: p.tick, drawn: p.pos.Sub(t.pos), now: f.truthOf(t.id, p.tick+lead)}
	if t.episode != nil && t.episode.isOver(f.frame.t) {
		f.end(t)
	}
	if f.canFollow && t.seenIn == f.judged-1 {
		f.compare(s)
		t.velocity = s.drawn.Scale(1 / f.interval.Seconds())
	} else {
		f.reappear(t)
	}
	t.seenIn, t.pos, t.tick, t.truth = f.judged, p.pos, p.tick, s.now
	if t.lead != lead {
		t.truth = f.truthOf(t.id, p.tick+t.lead)
	}
}

// measure fills in a stride, given the truth at its end. It reports whether the truth has all of it.
func (f *frameStep) measure(s *stride, now record.Opt[geom.Vec]) bool {
	even, evenTick := now, s.track.tick+f.evenStep
	if math.Abs(evenTick-s.tick) > f.evenStep/8 {
		even = f.truthOf(s.id, evenTick+s.lead)
	}
	s.atTicks, s.wanted = now.Value.Sub(s.truth.Value), even.Value.Sub(s.truth.Value)
	return s.truth.Set && now.Set && even.Set
}

func (f *frameStep) compare(s *stride) {
	now := s.now
	if s.lead != 0 && s.episode == nil && f.isOnTheBlend(s) {
		s.lead, s.truth, now = 0, f.truthOf(s.id, s.track.tick), f.truthOf(s.id, s.tick)
	}
	if !f.measure(s, now) || s.skipUntil.Set && s.tick <= s.skipUntil.Value && s.tick > s.skipUntil.Value-f.ticksIn(time.Second) {
		return
	}
	var why reason
	switch {
	case f.isPause():
		why = f.blamePause()
	case s.isOff() && (s.episode != nil || !f.findLead(s)):
		why = f.blame(s)
	}
	if why.sign == noSign && !f.isPause() && f.isUnevenOnTheServer(s) {
		why = f.blameServer(s)
	}
	if why.sign != noSign && !f.teleports(s) {
		f.addToEpisode(s, why)
	} else if s.episode != nil {
		s.episode.addCalm()
	}
}

// isOnTheBlend reports whether the last frame had an entity just where its snapshots put it at the tick drawn.
func (f *frameStep) isOnTheBlend(s *stride) bool {
	b := f.basisOf(s.id, s.track.tick, f.last.t)
	return b.before.Set && b.blend().Dist(s.track.pos) <= s.size/50
}

// findLead looks for the constant delay with which an entity is drawn, and reports whether that accounts for its step.
func (f *frameStep) findLead(s *stride) bool {
	off := s.track.pos.Dist(s.truth.Value)
	if off <= s.size/50 || f.isOnTheBlend(s) {
		return false
	}
	for _, lead := range f.Truth.Visits(s.id, s.track.pos, s.track.tick, off/3) {
		tried := *s
		tried.track = new(*s.track)
		tried.lead, tried.truth = lead, f.truthOf(s.id, s.track.tick+lead)
		if math.Abs(lead) <= f.ticksIn(lookAhead) && f.measure(&tried, f.truthOf(s.id, s.tick+lead)) && !tried.isOff() {
			*s.track = *tried.track
			return true
		}
	}
	return false
}

// teleports reports whether the server respawned or teleported an entity about then, and if so skips it until that is past.
// A change of shape counts too, since the centre of one who crouches drops at once.
func (f *frameStep) teleports(s *stride) bool {
	reach := f.ticksIn(lookAhead)
	var last *world.Body
	var lastStep record.Opt[geom.Vec]
	for tick := range f.Truth.Recorded(min(s.tick, s.track.tick)-reach, max(s.tick, s.track.tick)+reach) {
		moment := f.Truth.AtNear(tick, &f.moment)
		b, _ := moment.Around(s.id)
		if b == nil || b.Ignored || last != nil && (isAnother(last, b) || lastStep.Set && isTeleport(lastStep.Value, b.Pos.Sub(last.Pos), s.size)) {
			s.skipUntil = record.Some(tick + reach)
			return true
		}
		if last != nil {
			lastStep = record.Some(b.Pos.Sub(last.Pos))
		}
		last = b
	}
	return false
}

// isAnother reports whether a body has another life or another shape than it had.
func isAnother(was, is *world.Body) bool {
	extent := func(b *world.Body) float64 { return b.Box.Len() + b.Capsule.Len() + b.Radius }
	return was.Life != is.Life || math.Abs(extent(was)-extent(is)) > extent(is)/20
}

// isTeleport reports whether one of two steps in a row is far longer than the other, and than the entity itself.
func isTeleport(a, b geom.Vec, size float64) bool {
	longer, shorter := max(a.Len(), b.Len()), min(a.Len(), b.Len())
	return longer > 4*size && longer > 8*shorter
}
