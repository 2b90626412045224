package shots

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// rayWalker adds the steps through the server's own ticks, any of which the recording may lack.
type rayWalker struct {
	walker
	ray *ray
	// lastTruth is the pose in the truth at the tick of the step before, or nil if that is not known.
	lastTruth *world.Pose
	// blind lists the steps that follow a tick which is not known. Each takes in the missing step, and so names no one cause.
	blind []int
}

// walk starts from the client's test and swaps in one of the server's values at a time.
func (d *ray) walk() {
	if !d.Seen.Known() || d.judged == nil || d.isRefused() || d.server.tested && !d.Tested.Known() {
		return
	}
	d.Steps = make([]Step, 0, 6)
	w := rayWalker{walker: walker{d.Shot, &d.screen.sweep, d.screen.target.Body.Pose(), d.Seen.Margin, d.swaps}, ray: d}
	w.toTruth(ClientView, "truth at the tick drawn", d.DrawnTick, d.drawnAt, 0)
	rewind, claim, claimed := RewindTime, "truth at the tick claimed", d.ClaimedTick
	d.askedAt = d.claimedAt
	switch received := d.judged.RenderTick; {
	case d.neverRewinds(): // then the claim plays no part
		rewind, d.askedAt = NoRewind, d.drawnAt
	case d.clamped():
		rewind = Clamped
	case d.obeyedAnotherClaim():
		claim, claimed, d.askedAt = "truth at the tick received", received, d.usedAt
	}
	if rewind != NoRewind {
		w.toTruth(ShotStamp, claim, claimed, d.askedAt, d.askedAt-d.drawnAt)
	}
	if used := d.truthAt(d.usedAt); rewind == NoRewind && !used.IsRecorded() && d.server.target.Body != nil {
		// Such a server has no history to get wrong, and between two recorded states only the verdict has its present.
		w.move(NoRewind, "the present, as tested", w.pose.PlacedAs(d.server.target.Body.Pose())).Tick = d.UsedTick
	} else {
		w.toTruth(rewind, "truth at the tick used", d.UsedTick, d.usedAt, d.usedAt-d.askedAt)
	}
	if body := d.server.target.Body; body != nil {
		w.moveToTested(body.Pose())
	}
	for i, change := range w.swaps {
		if !change.from.SameParts(change.to) {
			d.Steps[i].moved = max(d.Steps[i].moved, d.size)
		}
		if slices.Contains(w.blind, i) {
			d.Steps[i].Cause = NoEvidence
		}
	}
	w.regauge(Ray, "ray tested", &d.server.sweep).moved = d.raysApart(d.Seen.Along)

	d.swaps = w.swaps
	for i := range d.Steps {
		d.annotate(&d.Steps[i], d.swaps[i])
	}
	d.cancel()
	if d.differs().Value {
		d.found.decisive, d.found.effect = d.decisiveStep()
	}
}

// obeyedAnotherClaim reports whether the server rewound to the claim that it received, and that is not the shot's own.
func (d *ray) obeyedAnotherClaim() bool {
	received := d.judged.RenderTick
	_, receivedAt := d.readTick(received.Value, d.judged.Now)
	return received.Set && d.significant(receivedAt-d.claimedAt) && geom.Finite(d.usedAt) && !d.significant(d.usedAt-receivedAt)
}

// toTruth steps to the truth at a tick, which is offset ticks after that of the step before.
func (w *rayWalker) toTruth(cause incident.Cause, value string, number record.Opt[float64], tick, offset float64) {
	d := w.ray
	if w.lastTruth != nil && offset == 0 {
		w.stay(cause, value).Tick = number
		return
	}
	body := d.trueBody(tick)
	if body == nil {
		w.blind, w.lastTruth = append(w.blind, len(d.Steps)), nil
		return
	}
	truePose := body.Pose()
	var next world.Pose
	if w.lastTruth == nil {
		next = w.pose.PlacedAs(truePose)
	} else {
		// Another tick brings the truth's change of rotation, shape and parts. What differs at one and the same tick stays for a later step.
		next = w.pose.Carried(*w.lastTruth, truePose)
	}
	// Where the ticks have only roots, a wrong tick is taken to account for the parts, and so is a root that was drawn astray.
	tested := d.server.target.Body
	wrongTick := d.significant(offset) && d.significant(d.usedAt-d.drawnAt)
	drawnAstray := cause == ClientView && w.pose.Root.Dist(truePose.Root) > d.slack(noticeable)
	if next.Jointed && !truePose.Jointed && tested != nil && (wrongTick || drawnAstray) {
		next = next.PlacedAs(tested.Pose().PlacedAs(world.Pose{Root: next.Root}))
	}
	w.lastTruth = &truePose
	w.move(cause, value, next).Tick = number
}

// annotate finds the difference in time that a step amounts to, and its detail.
func (d *ray) annotate(s *Step, change swap) {
	base := d.askedAt // the tick that the offsets count from
	switch s.Cause {
	case ClientView:
		d.examineView(s, change)
		s.setOffsets(d.matchingTicks(s, d.screen.target.Body, d.drawnAt))
		if s.Detail == "" && s.offsets == nil && d.isDrawnAtAnOffset(s) {
			s.Detail = Offset
		}
		return
	case ShotStamp:
		s.setOffsets(d.offsetsOf(d.askedAt - d.drawnAt))
		if d.significant(d.askedAt - d.claimedAt) {
			s.Detail = AsSent
		}
		return
	case RewindTime, Clamped, NoRewind:
		s.setOffsets(d.offsetsOf(d.usedAt - base))
	case History:
		base = d.usedAt
		d.examineHistory(s, change)
		s.setOffsets(d.matchingTicks(s, d.server.target.Body, base))
	case Hitbox:
		if s.moved > 1e-9*d.size {
			d.reshaping = d.describeReshaping(change)
			s.excused = d.reshapedByTime(ClientView, d.drawnAt) + d.reshapedByTime(History, d.usedAt)
		}
	case Ray:
		s.Detail = d.rayDetail(s)
	case NoEvidence:
		s.setOffsets(d.matchingTicks(s, d.server.target.Body, base))
	}
	within := 5 * d.setup.SameTick
	if s.Cause == RewindTime && s.ahead.Value >= d.setup.UsualTick { // a server may run commands between its ticks
		within = d.setup.UsualTick - truth.SameTick
	}
	s.isPresent = slices.ContainsFunc(s.offsets, func(offset float64) bool { return math.Abs(base+offset-d.judgedAt) <= within })
}

// reshapedByTime returns how much of a difference in shape comes along with a step whose pose is
// blended, or is that of another tick. A target that turns or crouches then has one fault and not two.
func (d *ray) reshapedByTime(cause incident.Cause, tick float64) float64 {
	s, right := d.step(cause), d.trueBody(tick)
	if s == nil {
		return 0
	}
	most := 0.0
	for _, offset := range s.offsets {
		if then := d.trueBody(tick + offset); then != nil {
			pose := then.Pose()
			most = max(most, right.Pose().PlacedAs(pose).Distance(pose))
		}
	}
	return s.excused + float64(spare*most)
}

// matchingTicks looks in the truth for the ticks at which a wrong pose would have been right.
func (d *ray) matchingTicks(s *Step, body *world.Body, near float64) []float64 {
	if body == nil || !geom.Finite(near) || s.moved <= max(d.slack(world.Rounding), s.excused) || s.Detail == OneAxis {
		return nil
	}
	if s.Detail == InAnimation {
		return d.match.Truth.Postures(body, near, d.judgedAt-near+float64(d.setup.TickRate/4), s.moved/4)
	}
	return d.match.Truth.Visits(d.Target, body.Pos, near, min(d.slack(noticeable), s.moved/4))
}
