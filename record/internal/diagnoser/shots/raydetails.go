package shots

import (
	"cmp"
	"math"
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
	} else {
		s.excused = 0
	}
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
	switch {
	case shift.Len() > d.slack(world.Rounding) && d.shooterShifted(shift):
		return ShooterMoved
	case turn > 0 && !d.Pellet.Set && d.aimedAtAnotherTime():
		return AimTime
	}
	return ""
}

// shooterShifted reports whether the origins differ as the client's and the server's copies of the shooter do.
// The shot is fired between two frames, so the client's copy may be anywhere from the one to the other.
func (d *ray) shooterShifted(shift geom.Vec) bool {
	own := d.screen.scene.Find(d.Shooter)
	onServer := cmp.Or(d.server.scene.Find(d.Shooter), d.present.scene.Find(d.Shooter))
	if own == nil || !own.Predicted || onServer == nil {
		return false
	}
	next := own.Pos
	for _, g := range d.client().FramesNear(d.fired.T, datedFrame) {
		if g.T > d.fired.Screen.T && g.Own.ID == d.Shooter {
			next = g.Own.Pos
			break
		}
	}
	off := distanceToSegment(onServer.Pos.Sub(shift), own.Pos, next)
	return off <= max(d.slack(world.Rounding), shift.Len()/4)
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
	return ""
}

// lookForCover says whether the victim of a hit was already hidden on their own screen.
func (d *ray) lookForCover() {
	if d.judged == nil || d.judged.Victim == nil || !d.server.sweep.Valid() {
		return
	}
	struck, origin := d.claim.Struck[0], d.server.sweep.Origin
	own := d.judged.Victim.Find(struck.Target).Pose()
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
	} else if d.match.Level.Cast(sight).Set {
		d.cover = "a wall of the level's mesh"
	}
	d.BehindCover = record.Some(d.cover != "")
}
