package shots

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/world"
)

// rayRules is the order in which the causes of a ray are tried.
var rayRules = []rule[*ray]{
	{NoEvidence, (*ray).mayYetBeJudged, (*ray).whyNoVerdict},
	{Unanswered, (*ray).wasNeverJudged, (*ray).whyUnanswered},
	{Bot, (*ray).isBots, says[*ray](firedForABot)},
	{TooOld, (*ray).isTooOld, (*ray).whyTooOld},
	{Future, (*ray).isFromTheFuture, (*ray).whyFuture},
	{Rule, (*ray).breaksARule, (*ray).whyRefused},
	{Unpredicted, (*ray).isOnlyJudged, (*ray).whyUnpredicted},
	{NoEvidence, func(d *ray) bool { return !d.screen.tested }, (*ray).whyNoScreen},
	{Effect, (*ray).hasOtherEffect, (*ray).whyEffect},
	{Agreed, (*ray).isAgreed, (*ray).agreement},

	// From here on the shot is disputed.
	{HitTest, (*ray).contradictsItself, (*ray).whyContradiction},
	{NoEvidence, func(d *ray) bool { return d.server.target.Body != nil && !d.server.tested }, says[*ray](noHitboxTested)},
	{TargetState, (*ray).hasOtherState, (*ray).whyOtherState},
	{Rounding, (*ray).isWithinTolerance, (*ray).whyRounding},
	{Blocked, (*ray).wallsDiffer, (*ray).whyWall},
	{Blocked, (*ray).isBlocked, (*ray).whyBlocked},
	{Teleport, (*ray).blendsAcrossLives, (*ray).whyBlended},
	{Teleport, (*ray).comparesTwoLives, (*ray).whyTwoLives},
	{HitTest, (*ray).isTooCloseToCall, (*ray).whyTooClose},
	{NoEvidence, (*ray).lacksPosesTested, says[*ray](noPosesTested)},
	{ClientView, decidedBy(ClientView), (*ray).whyClientView},
	{ShotStamp, decidedBy(ShotStamp), (*ray).whyShotStamp},
	{RewindTime, decidedBy(RewindTime), (*ray).whyRewindTime},
	{Clamped, decidedBy(Clamped), (*ray).whyClamped},
	{NoRewind, decidedBy(NoRewind), (*ray).whyNoRewind},
	{History, decidedBy(History), (*ray).whyHistory},
	{Hitbox, decidedBy(Hitbox), (*ray).whyHitbox},
	{Ray, decidedBy(Ray), (*ray).whyRay},
	{NoEvidence, decidedBy(NoEvidence), (*ray).whyNoTruth},

	// No step can decide it if a value is so broken that one side has no margin.
	{Ray, broken(func(d *ray) bool { return !d.Seen.Ray.Valid() || !d.Tested.Ray.Valid() }), says[*ray](brokenRay)},
	{ClientView, broken(func(d *ray) bool { return !d.Seen.Entity.Pos.Finite() }), says[*ray](brokenView)},
	{History, broken(func(d *ray) bool { return !d.Tested.Entity.Pos.Finite() }), says[*ray](brokenHistory)},
	{Hitbox, broken(always), says[*ray](brokenHitbox)},
	{Unexplained, always[*ray], says[*ray](nothingAccounts)},
}

// rayFacts is what the rule that applied has found, for its wording.
type rayFacts struct {
	// distance is how far apart the tests are for Rounding, and how far off the pose is for Teleport.
	distance float64
	// onServer says which side has the obstacle, or blended across a respawn.
	onServer bool
	obstacle *world.Body
	between  [2]float64 // the ticks on both sides of that respawn
	// decisive is the step that decided the dispute, or nil. It moved the margin by effect.
	decisive *Step
	effect   float64
	// predictionUnknown says that the shooter is elsewhere on the server, and nothing shows whether the prediction was wrong.
	predictionUnknown bool
}

func decidedBy(cause incident.Cause) func(*ray) bool {
	return func(d *ray) bool {
		step := d.found.decisive
		if step == nil || step.Cause != cause {
			return false
		}
		d.Detail = step.Detail
		return true
	}
}

func broken(here func(*ray) bool) func(*ray) bool {
	return func(d *ray) bool {
		return d.Seen.Entity != nil && d.Tested.Entity != nil && (!d.Seen.Known() || !d.Tested.Known()) && here(d)
	}
}

func (d *ray) breaksARule() bool {
	if d.isRefused() && d.fired != nil && d.wentOutOfReach() {
		d.Detail = InThePresent
	}
	return d.isRefused()
}

func (d *ray) contradictsItself() bool {
	if d.Consistent.Or(true) {
		return false
	}
	d.Detail = d.hitTestDetail()
	return true
}

// isTooCloseToCall reports whether the server's own test gives another verdict by a hair, and no step matters.
func (d *ray) isTooCloseToCall() bool {
	_, differs := d.server.result.Differs(d.claim)
	step := d.found.decisive
	d.unavoidable = d.server.tested && differs && (step == nil || step.Undone || d.found.effect <= world.Rounding*d.size)
	return d.unavoidable
}

func (d *ray) lacksPosesTested() bool {
	return !d.server.tested && (d.found.decisive == nil || !d.stepsReachVerdict())
}

// states returns the target's on screen and on the server.
func (d *ray) states() (drawn, rewound state) {
	drawn = stateOf(d.screen.target.Body)
	switch {
	case d.server.tested:
		return drawn, stateOf(d.server.target.Body)
	case d.claim.Names(d.Target) != nil: // a hit still proves that it was a target there
		return drawn, aTarget
	}
	return drawn, drawn
}

func (d *ray) statesDiffer() bool {
	drawn, rewound := d.states()
	return d.screen.tested && !d.Target.IsZero() && drawn != rewound
}

func (d *ray) hasOtherState() bool {
	if !d.statesDiffer() {
		return false
	}
	hitBefore := slices.ContainsFunc(d.judged.EarlierHits, func(s record.Struck) bool { return s.Target == d.Target })
	if hitBefore && stateOf(d.screen.target.Body) == aTarget {
		d.Detail = SameShot
	} else if d.screen.target.Body == nil && d.wasNotSent() {
		d.Detail = NotSent
	}
	d.unavoidable = d.Detail == SameShot || d.changedMeanwhile()
	return true
}

// isWithinTolerance reports whether rounding alone separates the two tests.
func (d *ray) isWithinTolerance() bool {
	if !d.setup.Tolerance.Set && !d.setup.Tickless || !d.server.tested || !d.Seen.Known() || !d.Tested.Known() || d.wallsDiffer() {
		return false
	}
	furthest := 0.0
	for _, b := range []*world.Body{d.screen.target.Body, d.screen.obstacle(), d.server.obstacle()} {
		if b == nil {
			continue
		}
		drawn, tested := d.screen.scene.Find(b.ID), d.server.scene.Find(b.ID)
		if stateOf(drawn) != stateOf(tested) {
			return false
		}
		furthest = max(furthest, d.apartAt(drawn, tested))
	}
	d.found.distance = furthest
	return furthest <= d.slack(0)
}

// apartAt returns how differently the ray passes a body on the two sides.
func (d *ray) apartAt(drawn, tested *world.Body) float64 {
	seen, rewound := drawn.Pose(), tested.Pose()
	if !seen.SameParts(rewound) {
		return math.Inf(1)
	}
	along := d.screen.sweep.Body(drawn).Along
	rayShift := d.server.sweep.At(along).Sub(d.screen.sweep.At(along))
	return seen.PlacedAs(world.Pose{Root: seen.Root.Add(rayShift)}).Distance(rewound)
}

// wallsDiffer reports whether one and the same ray met the level before the target on one side only.
func (d *ray) wallsDiffer() bool {
	near, far := &d.screen, &d.server
	if far.sweep.Range < near.sweep.Range {
		near, far = far, near
	}
	if !near.atWall || far.sweep.Range-near.sweep.Range <= d.slack(world.Rounding) || d.raysApart(near.sweep.Range) > world.Rounding*d.size {
		return false
	}
	// If the pose is missed on this side anyway, the wall still counts where the walk would put its effect down to the ray.
	blamesRay := d.found.decisive != nil && d.found.decisive.Cause == Ray
	stopsTheHit := blamesRay && far.target.Hit() && far.target.Along > near.sweep.Range
	return near.target.Known() && !near.target.Hit() && (stopsTheHit || far.sweep.Body(near.target.Body).Hit())
}

func (d *ray) isBlocked() bool {
	here, there := &d.screen, &d.server
	if here.obstacle() == nil {
		here, there = there, here
	}
	obstacle := here.obstacle()
	if obstacle == nil || there.obstacle() != nil || !inTheWay(obstacle, here, there) {
		return false
	}
	d.Obstacle, d.found.obstacle, d.found.onServer = obstacle.ID, obstacle, here == &d.server
	return true
}

// inTheWay reports whether an obstacle on one side made the difference. It did if the ray would have
// gone on to hit the target. Otherwise only a blocker counts, and only one that the other ray does not meet.
func inTheWay(obstacle *world.Body, here, there *side) bool {
	if here.target.Hit() || !obstacle.Blocks {
		return here.target.Hit()
	}
	twin := there.sweep.Body(there.scene.Find(obstacle.ID))
	return !twin.Hit() || twin.Body.Ignored
}

// blendsAcrossLives reports whether either side put the target somewhere between its old life and its new one.
func (d *ray) blendsAcrossLives() bool {
	blends := func(s *side, tick float64) bool {
		m := d.truthAt(tick)
		before, after := m.Around(d.Target)
		if s.target.Body == nil || before == nil || before.Life == after.Life {
			return false
		}
		d.found.distance, d.found.onServer = s.target.Body.Pos.Dist(before.Pos), s == &d.server
		d.found.between[0], d.found.between[1] = m.Between()
		return d.found.distance > d.slack(noticeable)
	}
	return d.screen.target.Body != nil && (blends(&d.screen, d.drawnAt) || blends(&d.server, d.rewoundAt()))
}

func (d *ray) comparesTwoLives() bool {
	if d.screen.target.Body == nil || d.otherLife() == nil {
		return false
	}
	d.unavoidable = !d.drewAGhost()
	return true
}

// drewAGhost reports whether the client drew a life long after its snapshots had told it of the next.
func (d *ray) drewAGhost() bool {
	longBefore := d.drawnAt - float64(d.setup.TickRate/2)
	drawn, earlier := d.screen.target.Body, d.truthAt(longBefore)
	was, _ := earlier.Around(d.Target)
	if was == nil || !match.LivesDiffer(drawn.Life, was.Life) || drawn.Life.Value > was.Life.Value {
		return false
	}
	before, _ := d.client().SamplesAround(d.Target, d.drawnAt, d.fired.T)
	return before.Set && before.Value.Tick >= longBefore
}

// rewoundAt returns the tick used or, if that is not recorded, the one claimed.
func (d *ray) rewoundAt() float64 {
	if geom.Finite(d.usedAt) {
		return d.usedAt
	}
	return d.claimedAt
}

// otherLife returns the first two lives of the target that the poses compared are from, or nil if they share one.
func (d *ray) otherLife() []int64 {
	atDrawn, atUsed := d.truthAt(d.drawnAt), d.truthAt(d.rewoundAt())
	whenDrawn, _ := atDrawn.Around(d.Target)
	whenUsed, _ := atUsed.Around(d.Target)
	var first record.Opt[int64]
	if drawn := d.screen.target.Body; drawn != nil {
		first = d.lifeOf(drawn, d.drawnAt)
	}
	for _, b := range [...]*world.Body{whenDrawn, whenUsed, d.server.target.Body} {
		if b == nil {
			continue
		}
		if match.LivesDiffer(first, b.Life) {
			return []int64{first.Value, b.Life.Value}
		}
		first = cmp.Or(first, b.Life)
	}
	return nil
}
