package shots

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// spare leaves room around an error that a sound game would show, since its blending is not quite ours.
const spare = 1.25

// examineView compares what the client drew with the snapshots that it drew from.
func (d *ray) examineView(s *Step, change swap) {
	if s.moved <= world.Rounding*d.size {
		return
	}
	before, after := d.client().SamplesAround(d.Target, d.drawnAt, d.fired.Screen.T)
	s.excused = d.cornerCut(before, after)

	rootOff, receivedOff := change.from.Root.Dist(change.to.Root), 0.0
	for _, received := range []record.Opt[match.Sample]{before, after} {
		m := d.truthAt(received.Value.Tick)
		if pos, _, ok := m.Pos(d.Target); ok && received.Set {
			receivedOff = max(receivedOff, pos.Dist(received.Value.Pos))
		}
	}
	switch {
	case s.moved <= s.excused:
	case d.onlyPartsOff(s, change):
		s.Detail = InAnimation
	case receivedOff > d.slack(world.Rounding) && receivedOff >= rootOff/2:
		s.Detail = InSnapshot
	}
}

// cornerCut returns how far from the truth a faultless blend between two snapshots is, with some room to spare.
func (d *ray) cornerCut(before, after record.Opt[match.Sample]) float64 {
	truly := d.trueBody(d.drawnAt)
	if !before.Set || !after.Set { // they are not recorded, so suppose the least that a game would send
		if len(truly.Parts) == 0 {
			return 0
		}
		half := float64(d.setup.TickRate / 40)
		before.Value.Tick, after.Value.Tick = d.drawnAt-half, d.drawnAt+half
	}
	from, to := d.trueBody(before.Value.Tick), d.trueBody(after.Value.Tick)
	if from == nil || to == nil {
		return 0
	}
	blend := from.Blend(to, (d.drawnAt-before.Value.Tick)/(after.Value.Tick-before.Value.Tick))
	return float64(spare * blend.Pose().Distance(truly.Pose()))
}

// examineHistory allows for a server that animates to the fraction of a tick, where the truth can only blend.
func (d *ray) examineHistory(s *Step, change swap) {
	m := d.truthAt(d.usedAt)
	if before, after := m.Around(d.Target); before != after && s.moved > world.Rounding*d.size {
		s.excused = world.PostureGap(before, after, math.Inf(1)) / 4
	}
	if d.onlyPartsOff(s, change) {
		s.Detail = InAnimation
		return
	}
	s.excused = 0
	if s.moved > d.slack(noticeable) && d.leavesAnAxis(change) {
		s.Detail = OneAxis
	}
}

// leavesAnAxis reports whether the pose tested is the rewound one on an axis along which the target has moved since,
// and the present one on every axis on which it is wrong.
func (d *ray) leavesAnAxis(change swap) bool {
	now := d.trueBody(min(d.judgedAt, d.match.Truth.Newest()))
	if now == nil {
		return false
	}
	off, since := change.to.Root.Sub(change.from.Root), now.Pos.Sub(change.from.Root)
	rewound, least := false, d.slack(10*world.Rounding)
	for _, axis := range [][2]float64{{off.X, since.X}, {off.Y, since.Y}, {off.Z, since.Z}} {
		switch wrongBy, movedBy := axis[0], axis[1]; {
		case math.Abs(wrongBy) <= least:
			rewound = rewound || math.Abs(movedBy) > 2*least
		case math.Abs(wrongBy-movedBy) > max(least, math.Abs(movedBy)/2):
			return false
		}
	}
	return rewound
}

// isDrawnAtAnOffset reports whether the target has been drawn about as far from the truth for the last second,
// at a place that it never came near. A target that is drawn late or smoothed is on or beside its own path.
func (d *ray) isDrawnAtAnOffset(s *Step) bool {
	drawn := d.screen.target.Body
	off := drawn.Pos.Dist(d.trueBody(d.drawnAt).Pos)
	if off <= s.excused+d.slack(2*noticeable) || len(d.match.Truth.Visits(d.Target, drawn.Pos, d.drawnAt, off/2)) > 0 {
		return false
	}
	const half = 600 * time.Millisecond
	alike := 0
	for _, frame := range d.client().FramesNear(d.fired.T-half, half) {
		i := slices.IndexFunc(frame.Others, func(r match.Root) bool { return r.ID == d.Target })
		then := d.truthAt(d.match.Clock.Place(frame.RenderTick, d.fired.Now))
		if pos, _, known := then.Pos(d.Target); known && i >= 0 {
			if math.Abs(pos.Dist(frame.Others[i].Pos)-off) > off/20 {
				return false
			}
			alike++
		}
	}
	return alike >= minShots
}

// wasNotSent reports whether the target was in play for a while before the shot, and in none of the snapshots of that time.
func (d *ray) wasNotSent() bool {
	const while = 500 * time.Millisecond
	received := 0
	for _, snapshot := range d.client().Snapshots {
		if snapshot.T > d.fired.T || snapshot.T < d.fired.T-while {
			continue
		}
		then := d.truthAt(snapshot.Tick)
		if _, sent := snapshot.Pos(d.Target); sent || stateOf(then.Body(d.Target)) != aTarget {
			return false
		}
		received++
	}
	return received >= minShots
}

// wentOutOfReach reports whether a target that was hit on screen is beyond the weapon's reach in the present.
func (d *ray) wentOutOfReach() bool {
	now, sweep := d.present.target.Body, &d.present.sweep
	return d.OnScreen == record.Hit && now != nil && d.present.tested && !isInside(sweep.Origin, now, d.weapon.reach+sweep.Radius)
}

func (d *ray) onlyPartsOff(s *Step, change swap) bool {
	rootOff := change.from.Root.Dist(change.to.Root)
	return change.from.Jointed && s.moved > world.Rounding*d.size && rootOff <= s.moved/10
}

func (d *ray) rayDetail(s *Step) incident.Detail {
	if s.moved <= d.slack(world.Rounding) {
		return ""
	}
	shift := d.server.sweep.Origin.Sub(d.screen.sweep.Origin)
	turn := d.raysApart(d.Seen.Along) - shift.Len()
	if shift.Len() > d.slack(world.Rounding) {
		if detail := d.originDetail(shift); detail != "" {
			return detail
		}
	}
	if turn > 0 && !d.Pellet.Set && d.aimedAtAnotherTime() {
		return AimTime
	}
	return ""
}

// originDetail says why the two origins are some way apart, by where each side had the shooter.
func (d *ray) originDetail(shift geom.Vec) incident.Detail {
	own := d.screen.scene.Find(d.Shooter)
	if own == nil || !own.Predicted {
		return ""
	}
	within := max(d.slack(world.Rounding), shift.Len()/4)
	if off := d.misprediction(); off.Set && off.Value.Dist(shift) <= within {
		return ShooterMoved
	}
	// The shot is fired between two frames, so the client's copy may be anywhere from the one to the other.
	next := own.Pos
	for _, frame := range d.client().FramesNear(d.fired.T, datedFrame) {
		if frame.T > d.fired.Screen.T && frame.Own.ID == d.Shooter {
			next = frame.Own.Pos
			break
		}
	}
	onServer := cmp.Or(d.server.scene.Find(d.Shooter), d.present.scene.Find(d.Shooter))
	switch {
	case onServer == nil:
		return ""
	case distanceToSegment(onServer.Pos.Sub(shift), own.Pos, next) <= within:
	case onServer.Pos.Dist(own.Pos) <= within && next.Dist(own.Pos) <= within:
		return Offset
	case len(d.match.Truth.Visits(d.Shooter, own.Pos.Add(shift), d.judgedAt, within)) == 0 || !d.predictionError().Set:
		return ""
	}
	switch off := d.predictionError(); {
	case !off.Set:
		d.found.predictionUnknown = true
		return ShooterMoved
	case off.Value <= within:
		return ShooterTime
	case off.Value >= shift.Len()/2:
		return ShooterMoved
	}
	return ""
}

// misprediction returns the way from the client's move to the server's, for the input that fired the shot.
func (d *ray) misprediction() record.Opt[geom.Vec] {
	input := d.fired.Input
	predicted, applied := d.client().Predicted.Find(input.Value), d.client().Applied.Find(input.Value)
	if !input.Set || predicted == nil || applied == nil {
		return record.Opt[geom.Vec]{}
	}
	return record.Some(applied.Pos.Sub(predicted.Pos))
}

// predictionError returns how far the client had its player from where the server put them for the same input, or at the same tick.
func (d *ray) predictionError() record.Opt[float64] {
	if off := d.misprediction(); off.Set {
		return match.Finite(off.Value.Len())
	}
	own := d.screen.scene.Find(d.Shooter)
	then := d.truthAt(d.match.Clock.Place(own.Tick.Value, d.fired.Now))
	if pos, _, known := then.Pos(d.Shooter); known && own.Tick.Set {
		return match.Finite(pos.Dist(own.Pos))
	}
	return record.Opt[float64]{}
}

func distanceToSegment(p, from, to geom.Vec) float64 {
	return geom.Shape{Center: from.Lerp(to, 0.5), Capsule: to.Sub(from).Scale(0.5)}.Distance(p)
}

// aimedAtAnotherTime reports whether both rays point where the camera did, a moment apart.
func (d *ray) aimedAtAnotherTime() bool {
	const moment = 250 * time.Millisecond
	seen, tested := d.screen.sweep.Dir, d.server.sweep.Dir
	seenOff, testedOff := math.Inf(1), math.Inf(1)
	var last record.Opt[geom.Vec]
	var lastAt time.Duration
	for _, g := range d.client().FramesNear(d.fired.T, moment) {
		if g.Extra == "" {
			continue
		}
		camera := record.Frame{Extra: g.Extra}.Camera()
		if !camera.Set {
			continue
		}
		dir := camera.Value.Aim.Sub(camera.Value.Pos).Unit()
		if g.T >= d.fired.Screen.T && (!last.Set || lastAt <= d.fired.T) { // the shot's own must be the camera's as it fired
			seenOff = min(seenOff, distanceToSegment(seen, last.Or(dir), dir))
		}
		testedOff = min(testedOff, distanceToSegment(tested, last.Or(dir), dir))
		last, lastAt = record.Some(dir), g.T
	}
	return max(seenOff, testedOff) <= seen.Dist(tested)/10
}

// hitTestDetail names the two usual ways in which an engine misses what its ray meets.
func (d *ray) hitTestDetail() incident.Detail {
	for _, hit := range d.server.result.Hits {
		struck := d.claim.Names(hit.Body.ID)
		bounds, bounded := hit.Body.Shape()
		switch sweep := &d.server.sweep; {
		case struck != nil || d.claim.Hit && len(d.claim.Struck) == 0:
		case hit.Entry == 0 && !sweep.IsOverlap():
			return FromInside
		case bounded && len(hit.Body.Parts) > 0 && !sweep.Ray.Sweep(bounds, sweep.Radius).Hit():
			return OutOfBounds
		}
	}
	if d.claim.Hit && d.fitsPresent.Value && !d.onRim { // a miss would fit the present by chance
		return InThePresent
	}
	return ""
}

// hitsOnlyARim reports whether the verdict is a hit that misses the target's capsule, and meets the cylinder around it.
// A recording has no cylinders, so a game that tests them must write capsules.
func (d *ray) hitsOnlyARim() bool {
	if len(d.claim.Struck) != 1 {
		return false
	}
	body := d.server.scene.Find(d.claim.Struck[0].Target)
	if body == nil || stateOf(body) != aTarget || body.Count() != 1 {
		return false
	}
	contact := d.server.sweep.Body(body)
	return !contact.Hit() && d.server.sweep.MeetsCylinderAround(body.Hitbox(0).Shape)
}

// lookForCover says whether the victim of a hit was already hidden on their own screen.
func (d *ray) lookForCover() {
	if d.judged == nil || d.judged.Victim == nil || !d.server.sweep.Valid() {
		return
	}
	struck, origin := d.claim.Struck[0], d.server.sweep.Origin
	victim := d.judged.Victim.Find(struck.Target)
	if len(victim.Parts) == 0 {
		victim, _ = d.withBorrowedParts(victim)
	}
	own := victim.Pose()
	point := own.Center(struck.Part)
	if own.Jointed && own.Hitbox(struck.Part) == nil { // a root may be on the floor
		point = geom.Vec{}
		for _, h := range own.Hitboxes {
			point = point.Add(h.Center.Scale(1 / float64(len(own.Hitboxes))))
		}
	}
	sight := geom.Aim(origin, point, origin.Dist(point))
	scene := probe.Scene{World: &d.judged.Victim.World, Scenery: d.setup.Fixed, Spared: []record.ID{d.Shooter, struck.Target}}
	if blocker := scene.Cover(sight); blocker != nil {
		d.cover = words.Name(&blocker.Entity)
	} else if d.match.Level().Cast(sight).Set {
		d.cover = "a wall of the level's mesh"
	}
	d.BehindCover = record.Some(d.cover != "")
}
