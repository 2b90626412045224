package glitches

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
)

// sign is what the recording shows of a step that is off.
type sign int

const (
	noSign sign = iota // the step is as a sound game would draw it
	snapshotsOverdue
	snapshotsLost
	inputsLate
	ticksPaused
	framesPaused
	ranAhead
	caughtUp
	stood
	wentBack
	leapt
	offTheBlend
	extrapolated
	unevenTicks
	wrongPose
	leftOut
	overTheCap
	inPlainView
	noSnapshots
)

var causeOfSign = [...]incident.Cause{
	snapshotsOverdue: Network, snapshotsLost: Network, inputsLate: Network, ticksPaused: ServerStall, framesPaused: ClientStall,
	ranAhead: Clock, caughtUp: Clock, stood: Clock, wentBack: Clock, leapt: Clock,
	offTheBlend: Blend, extrapolated: Overshoot, unevenTicks: Source, wrongPose: Snapshot,
	leftOut: NotSent, overTheCap: NotSent, inPlainView: NotSent, noSnapshots: NoEvidence,
}

// reason is a sign with its figure.
type reason struct {
	sign     sign
	amount   float64 // in seconds, ticks, units or entities, as its wording has it
	late     bool    // it would not have happened if every packet had come in time
	doubtful bool    // the sign leaves its cause only likely
	meant    bool    // the game says that it draws like that
}

func (r reason) cause() incident.Cause { return causeOfSign[r.sign] }

// isInTheTruth reports whether the client only drew what the server had.
func (r reason) isInTheTruth() bool { return r.sign == unevenTicks || r.sign == inputsLate }

func (r reason) isFault() bool { return entryOf(r.cause()).Fault && r.sign != leftOut && !r.meant }

// aftermath is how long a client may take to get back into step after it has run out of snapshots.
const aftermath = time.Second

func (f *frameStep) mode() string { return f.frame.extra.Get("mode") }

// noteStarving remembers when late snapshots left the client with nothing to draw toward, whether or not anyone was moving.
func (f *frameStep) noteStarving() {
	newest := f.last.newest
	if !newest.Set || f.last.tick+f.ticksIn(f.interval) <= newest.Value {
		return
	}
	at := f.frame.t
	if f.frame.newest != newest { // one has come since the last frame
		at = f.last.t
	}
	if why := f.whyLate(newest.Value, at); why.sign != noSign {
		f.starved, f.starvedAt = why, record.Some(f.frame.t)
	}
}

func (f *frameStep) starvedWithin(d time.Duration) bool {
	return f.starvedAt.Set && (f.frame.t-f.starvedAt.Value).Abs() <= d
}

func (f *frameStep) isPause() bool { return f.interval >= max(leastPause, 4*f.usual) }

// blamePause tells a client that stalled from frames that were only not recorded. A stall holds up the snapshots too.
func (f *frameStep) blamePause() reason {
	d := f.delivery()
	var during, after float64
	for _, s := range f.client.Snapshots {
		due := time.Duration((s.Tick/f.TickRate + d.delay) * float64(time.Second))
		switch {
		case due <= f.last.t || due >= f.frame.t-f.usual:
		case s.T < f.frame.t-2*f.usual:
			during++
		default:
			after++
		}
	}
	why := reason{sign: framesPaused, amount: f.interval.Seconds(), doubtful: after <= during}
	if !d.known || during+after == 0 || why.doubtful && f.interval >= patience {
		return reason{}
	}
	return why
}

// blame finds the reason for a step that is off.
func (f *frameStep) blame(s *stride) reason {
	byClock, rest := s.atTicks.Dist(s.wanted), s.drawn.Dist(s.atTicks)
	newest := f.frame.newest
	switch {
	case !newest.Set || !f.last.newest.Set || !f.delivery().known || s.tick-newest.Value > f.ticksIn(patience) && !f.starvedWithin(0) || f.drawsUnrecorded(s):
		return reason{sign: noSnapshots}
	case byClock >= rest:
		return f.blameClock(s)
	}
	return f.blamePose(s)
}

// drawsUnrecorded reports whether the client has the truth of a tick long after its newest snapshot, which it cannot have guessed.
func (f *frameStep) drawsUnrecorded(s *stride) bool {
	return s.track.tick-f.last.newest.Value > f.ticksIn(2*lookAhead) && s.track.pos.Dist(s.truth.Value) <= s.size
}

// blameClock is for a step whose tick drawn did not move evenly.
func (f *frameStep) blameClock(s *stride) reason {
	newest, moved, due := f.frame.newest.Value, s.tick-s.track.tick, f.ticksIn(f.interval)
	why := reason{meant: f.mode() == "snap"}
	// The time of a frame may be written late, so a tick that went forward must be well off, and in frames that come evenly.
	isShaky := max(f.interval, f.before) > f.usual*3/2 || min(f.interval, f.before) < f.usual/2
	late := f.whyLate(newest, f.frame.t)
	// A clock that stops is not excused by a late snapshot, if those in hand would have bridged the wait.
	hasRoom := late.sign == snapshotsOverdue && newest-s.tick >= f.delivery().step+float64(late.amount*f.TickRate)
	switch {
	case f.starvedWithin(0) || f.starvedWithin(aftermath) && (moved > due || s.tick < newest):
		return f.starved
	case late.sign != noSign && moved < due && (!hasRoom || moved >= due/8):
		f.starved, f.starvedAt = late, record.Some(f.frame.t)
		return late
	case moved < -due/8:
		why.sign, why.amount = wentBack, -moved
	case s.tick > newest+f.SameTick && moved < due:
		why.sign, why.amount = ranAhead, s.tick-newest
	case s.tick >= newest-f.SameTick && moved < due:
		why.sign = caughtUp
	case moved < due/8:
		why.sign, why.amount = stood, newest-s.tick
	case s.episode != nil && s.episode.weightOf(Clock) > 0 && moved > due: // it makes up for standing still
		return s.episode.leading()
	case isShaky || math.Abs(moved-due) < f.ticksIn(leastSlip):
		return reason{}
	default:
		why.sign, why.amount = leapt, moved-due
	}
	return why
}

// basis is what a faultless client would draw an entity from in one frame.
type basis struct {
	before, after record.Opt[match.Sample]
	tick          float64
	t             time.Duration
}

func (f *frameStep) basisOf(id record.ID, tick float64, t time.Duration) basis {
	before, after := f.client.SamplesAround(id, tick, t)
	return basis{before, after, tick, t}
}

func (b *basis) isDry() bool { return !b.after.Set && b.tick > b.before.Value.Tick }

func (b *basis) blend() geom.Vec {
	from, to := b.before.Value, b.after.Value
	if !b.after.Set {
		return from.Pos
	}
	return from.Pos.Lerp(to.Pos, (b.tick-from.Tick)/(to.Tick-from.Tick))
}

// blamePose is for a step whose tick drawn moved evenly.
func (f *frameStep) blamePose(s *stride) reason {
	then, now := f.basisOf(s.id, s.track.tick+s.lead, f.last.t), f.basisOf(s.id, s.tick+s.lead, f.frame.t)
	if !then.before.Set || !now.before.Set {
		return reason{} // it has only just been sent
	}
	if past := max(f.pastItsSnapshot(s.track, &then, s.track.pos), f.pastItsSnapshot(s.track, &now, s.pos)); past > 0 {
		if why := f.blameSnapshots(s, &then, &now); why.sign == wrongPose && why.amount > s.size/4 {
			return why
		}
		late := f.starvedWithin(calmTime)
		if buffers := f.mode() == "" && f.InterpTicks.Or(math.Inf(1)) >= 2*f.UsualTick; buffers && !late && past > f.delivery().step {
			if f.last.newest.Value > now.tick { // the clock is right, and later snapshots lack the entity
				return f.whyLeftOut()
			}
			return reason{sign: ranAhead, amount: past}
		}
		return reason{sign: extrapolated, amount: past, late: late}
	}
	if then.isDry() || now.isDry() {
		return f.blameDry(s, &then, &now)
	}
	why, blended := f.blameSnapshots(s, &then, &now), now.blend().Sub(then.blend())
	switch {
	case blended.Dist(s.atTicks) >= s.drawn.Dist(blended) || why.sign != noSign:
		return why
	case s.episode != nil && !s.episode.leading().isFault() && !s.episode.leading().isInTheTruth(): // it is easing out of an earlier error
		return s.episode.leading()
	case f.starvedWithin(2 * calmTime):
		return f.starved
	case f.mode() == "extrapolate": // it is easing out of one that was too small to count
		return reason{}
	}
	return reason{sign: offTheBlend, amount: max(s.pos.Dist(now.blend()), s.track.pos.Dist(then.blend()))}
}

// pastItsSnapshot returns for how many ticks a pose carries on from its last snapshot, or 0 if it does not.
func (f *frameStep) pastItsSnapshot(t *track, b *basis, pos geom.Vec) float64 {
	if pos.Dist(b.blend()) <= t.size/50 && !b.isDry() {
		return 0
	}
	// The next snapshot may have come too late for this frame.
	stale := f.basisOf(t.id, b.tick, b.t-f.usual*3/2)
	if b.isDry() || !stale.before.Set {
		stale = *b
	}
	last := stale.before.Value
	earlier := f.basisOf(t.id, last.Tick-f.SameTick, b.t).before.Or(last)
	heading, gone := last.Pos.Sub(earlier.Pos), pos.Sub(last.Pos)
	onward := last.Pos.Add(heading.Scale((b.tick - last.Tick) / (last.Tick - earlier.Tick)))
	switch {
	case stale.isDry() && (f.mode() == "extrapolate" || gone.Len() > t.size/50 && gone.Dot(heading) >= 0):
	case stale.isDry() && max(gone.Len(), heading.Len()) <= t.size/50 && !f.starvedWithin(calmTime): // it was at rest, and is kept so
	case gone.Len() > t.size/50 && pos.Dist(onward) < pos.Dist(b.blend())/4:
	default:
		return 0
	}
	return b.tick - last.Tick
}

// blameDry is for an entity that is held at its last snapshot.
func (f *frameStep) blameDry(s *stride, then, now *basis) reason {
	dry, newest := now, f.frame.newest.Value
	if !now.isDry() {
		dry, newest = then, f.last.newest.Value
	}
	switch {
	case newest > dry.tick+f.SameTick:
		return f.whyLeftOut()
	case f.starvedWithin(0) || f.starvedWithin(calmTime) && s.episode != nil:
		return f.starved
	}
	return reason{sign: ranAhead, amount: dry.tick - dry.before.Value.Tick, meant: f.mode() != ""}
}

// blameSnapshots is for a step that follows the snapshots, and not the truth.
func (f *frameStep) blameSnapshots(s *stride, then, now *basis) reason {
	wrong, span := 0.0, 0.0
	for _, b := range []*basis{then, now} {
		for _, sample := range []record.Opt[match.Sample]{b.before, b.after} {
			pos := f.truthOf(s.id, sample.Value.Tick)
			if off := pos.Value.Dist(sample.Value.Pos); sample.Set && pos.Set && off > wrong && !f.isOfANearTick(s, sample.Value, pos.Value) {
				wrong = off
			}
		}
		if b.after.Set {
			span = max(span, b.after.Value.Tick-b.before.Value.Tick)
		}
	}
	isBetween := func(snapshot match.Snapshot) bool {
		return snapshot.T <= f.frame.t && snapshot.Tick > now.before.Value.Tick && snapshot.Tick < now.after.Value.Tick
	}
	switch {
	case wrong > max(s.size/10, f.Tolerance.Value):
		return reason{sign: wrongPose, amount: wrong}
	case slices.ContainsFunc(f.client.Snapshots, isBetween):
		return f.whyLeftOut()
	case span > float64(1.5*f.delivery().step) || then.after.Set && now.after.Set && now.after.Value.Tick < then.after.Value.Tick:
		return reason{sign: snapshotsLost, amount: span, late: true}
	}
	return reason{} // any client cuts the corners between two snapshots
}

// isOfANearTick reports whether a snapshot has just the pose of a tick beside its own, as when the two are numbered otherwise.
func (f *frameStep) isOfANearTick(s *stride, sample match.Sample, truly geom.Vec) bool {
	reach := 2 * max(f.UsualTick, f.server.usualStep)
	for tick := range f.Truth.Recorded(sample.Tick-reach, sample.Tick+reach) {
		if f.truthOf(s.id, tick).Value.Dist(sample.Pos) <= sample.Pos.Dist(truly)/20 {
			return true
		}
	}
	return false
}
