package shots

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// flightRules is the order in which the causes of a projectile are tried.
var flightRules = []rule[*projectile]{
	{NoEvidence, (*projectile).mayYetBeJudged, (*projectile).whyNoEnd},
	{Unanswered, (*projectile).wasNeverJudged, says[*projectile](unansweredFlight)},
	{Bot, (*projectile).isBots, says[*projectile](firedForABot)},
	{TooOld, (*projectile).isTooOld, (*projectile).whyTooOld},
	{Future, (*projectile).isFromTheFuture, (*projectile).whyFuture},
	{Rule, (*projectile).isRefused, (*projectile).whyRefused},
	{Unpredicted, (*projectile).isOnlyJudged, (*projectile).whyOnlyJudged},
	{NoEvidence, func(p *projectile) bool { return p.fired == nil }, says[*projectile](noShotRecorded)},
	{Unpredicted, func(p *projectile) bool { return p.landed == nil }, (*projectile).whyUnpredicted},
	{Effect, (*projectile).hasOtherEffect, (*projectile).whyEffect},
	{Agreed, (*projectile).isAgreed, (*projectile).agreement},

	// From here on the shot is disputed.
	{HitTest, (*projectile).contradictsItself, (*projectile).whyCrossed},
	{TargetState, (*projectile).hasOtherState, (*projectile).whyOtherState},
	{Blast, func(p *projectile) bool { return !p.Flights.compared && p.radiusMayDecide() }, (*projectile).whyBlast},
	{NoEvidence, func(p *projectile) bool { return !p.Flights.compared }, (*projectile).whyNoPath},
	{Blocked, (*projectile).stoppedEarly, (*projectile).whyStopped},
	{Blast, (*projectile).radiusDecides, (*projectile).whyBlast},
	{Ray, (*projectile).hasOtherLaunch, (*projectile).whyLaunch},
	{Flight, func(p *projectile) bool { return p.Flights.otherPath() && p.pathLeads() }, (*projectile).whyPath},

	// From here on both flights follow one line, or differ by less than their timing does.
	{CatchUp, (*projectile).meetsOtherTicks, (*projectile).whyCatchUp},
	{Hitbox, largestIs(Hitbox), (*projectile).whyHitbox},
	{ClientView, largestIs(ClientView), (*projectile).whyPose},
	{History, largestIs(History), (*projectile).whyPose},
	{NoEvidence, func(p *projectile) bool { return p.Steps == nil }, says[*projectile](noPoseNearFlight)},
	{Rounding, (*projectile).isWithinTolerance, (*projectile).whyRounding},
	{HitTest, (*projectile).isTooCloseToCall, says[*projectile](flightTooClose)},
	{TargetState, (*projectile).diedMeanwhile, says[*projectile](diedDuringFlight)},
	{Blast, (*projectile).burstsAlike, (*projectile).whyBlast},
	{NoEvidence, (*projectile).lacksPose, (*projectile).whyNoPose},
	{Unexplained, always[*projectile], says[*projectile](nothingAccounts)},
}

// flightFacts is what the rule that applied has found, for its wording.
type flightFacts struct {
	// side is the flight that ended early, or whose pose of the target is missing.
	side *course
	// obstacle ended that flight. It is nil if no entity did.
	obstacle *world.Body
}

func (p *projectile) contradictsItself() bool {
	if p.crossed != nil && p.crossed.tunnelled {
		p.Detail = Tunnelled
	}
	return p.crossed != nil
}

// hasOtherState reports whether the target could be hit on one side only, or was in another life.
func (p *projectile) hasOtherState() bool {
	drawn, drawnLife := p.stateOn(&p.seen)
	tested, testedLife := p.stateOn(&p.tested)
	if drawn == unknownState || tested == unknownState || drawn == tested && !match.LivesDiffer(drawnLife, testedLife) {
		return false
	}
	aliveAtLaunch := p.fired.Screen != nil && stateOf(p.fired.Screen.Find(p.Target)) == aTarget
	if drawn != tested && p.tested.claim.Names(p.Target) != nil && p.landed.T > p.judged.T && aliveAtLaunch {
		p.Detail = SameShot
	}
	p.unavoidable = drawn == tested || p.Detail == SameShot || p.changedMeanwhile()
	p.stepsMislead = true
	return true
}

// stateOn returns the target's state and life on one side.
func (p *projectile) stateOn(c *course) (state, record.Opt[int64]) {
	b := c.scene.Find(p.Target)
	if c == &p.tested && c.Path != nil && c.step < len(c.Path)-1 {
		// What became of it after the flight had passed is no reason for a miss.
		passing, atEnd := p.truthAt(c.tick()), p.truthAt(p.judgedAt)
		then, _ := passing.Around(p.Target)
		now, _ := atEnd.Around(p.Target)
		if then != nil && (stateOf(now) != stateOf(then) || match.LivesDiffer(now.Life, then.Life)) {
			return stateOf(then), then.Life
		}
	}
	var life record.Opt[int64]
	if b != nil {
		life = b.Life
	}
	if c == &p.seen && b != nil && p.landed.Screen != nil {
		life = p.lifeOf(b, p.match.Clock.Place(p.landed.Screen.RenderTick, p.landed.Now))
	}
	switch {
	case c.claim.Names(p.Target) != nil:
		return aTarget, life
	case c.scene.World == nil || p.Target.IsZero():
		return unknownState, life
	}
	return stateOf(b), life
}

// stoppedEarly reports whether one flight ended on the way that the other went on along, and no target ended it.
func (p *projectile) stoppedEarly() bool {
	first, second := p.inOrder()
	f := p.Flights
	if f.otherLaunch || f.otherPath() || second.End().Along-first.End().Along <= p.same()+second.Stride() || first.scene.World == nil {
		return false
	}
	slack := p.same() + float64(noticeable*p.size)
	touch := probe.Sweep{Ray: first.Sweep(len(first.Path)-1, 0).Ray, Radius: p.weapon.radius + slack}
	// The frame of an impact may be a little later than the last step, so whoever was struck may have moved on.
	struck := slices.ContainsFunc(first.claim.Struck, func(s record.Struck) bool {
		b := first.scene.Find(s.Target)
		return first.blast == 0 || s.Part != "" || b == nil || touch.Body(b).Least <= b.Size()
	})
	stop := touch.Against(first.scene).Stop
	if stop.Body == nil && struck || stop.Body != nil && !stop.Blocks {
		return false
	}
	p.found = flightFacts{first, stop.Body}
	if stop.Body != nil {
		p.Obstacle = stop.Body.ID
	}
	return true
}

// radiusDecides reports whether the server's burst, with the client's radius, gives the screen's outcome.
func (p *projectile) radiusDecides() bool {
	b := p.tested.scene.Find(p.Target)
	hitOnScreen := p.seen.claim.Names(p.Target) != nil
	if b == nil || !p.Flights.otherBlast() || hitOnScreen == (p.tested.claim.Names(p.Target) != nil) {
		return false
	}
	burst := probe.Overlap(p.tested.End().Pos, max(p.seen.blast, p.weapon.radius))
	contact := burst.Body(b)
	return contact.Known() && (contact.Least <= 0) == hitOnScreen && hitOnScreen == (p.seen.blast > p.tested.blast)
}

// radiusMayDecide is for a server that records no path. It reports whether the client's burst, with the server's radius, gives the verdict.
func (p *projectile) radiusMayDecide() bool {
	b, hit := p.seen.scene.Find(p.Target), p.tested.claim.Names(p.Target) != nil
	if b == nil || p.seen.Path == nil || p.tested.blast == 0 || !p.Flights.otherBlast() || hit == (p.seen.claim.Names(p.Target) != nil) {
		return false
	}
	burst := probe.Overlap(p.seen.End().Pos, p.tested.blast)
	// A game may measure to the target's centre, and not to its surface.
	reaches, reachesCentre := burst.Body(b).Least <= 0, b.Pos.Dist(burst.Origin) <= burst.Radius
	return (reaches == hit || reachesCentre == hit) && hit == (p.tested.blast > p.seen.blast)
}

// hasOtherLaunch also makes the launches the rays of the two tests, since they are what there is to see.
func (p *projectile) hasOtherLaunch() bool {
	if !p.Flights.otherLaunch || !p.pathLeads() {
		return false
	}
	p.Seen.Ray, p.Tested.Ray = p.launches()
	return true
}

// pathLeads reports whether the two paths are further apart than any step moves the target. Another speed shows as another timing.
func (p *projectile) pathLeads() bool {
	return p.Flights.otherSpeed || p.endedShort() || !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.moved > p.Flights.apart })
}

// endedShort reports whether one flight ended, on something else, well before the place where the other hit the target.
// The two ends then say nothing of the timing.
func (p *projectile) endedShort() bool {
	first, second := p.inOrder()
	return first.claim.Names(p.Target) == nil && second.End().Along-first.End().Along > p.same()+second.Stride()+p.size
}

func (p *projectile) meetsOtherTicks() bool {
	timing := p.step(CatchUp)
	if largest := p.largestStep(); !p.significant(p.lag()) || timing != nil && (!(timing.moved > p.same()) || largest != nil && largest.moved > timing.moved) {
		return false
	}
	p.unavoidable = !p.Flights.late
	return true
}

func largestIs(cause incident.Cause) func(*projectile) bool {
	return func(p *projectile) bool {
		largest := p.largestStep()
		return largest != nil && largest.Cause == cause
	}
}

// largestStep returns the one that moves the target most, timing aside. It is nil if a side's
// outcome does not follow from its test, since the poses are then not what that side tested.
func (p *projectile) largestStep() (largest *Step) {
	follows := func(c *course, t *Test) bool { return c.claim.Names(p.Target) != nil || t.Margin > -p.same() }
	if !follows(&p.seen, &p.Seen) || !follows(&p.tested, &p.Tested) {
		return nil
	}
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Cause != CatchUp && s.moved > p.same() && (largest == nil || s.moved > largest.moved) {
			largest = s
		}
	}
	return largest
}

// closeness is the margin on the side that missed. A hit ends a flight at the surface, so its margin says nothing.
func (p *projectile) closeness() float64 {
	if p.seen.claim.Names(p.Target) == nil {
		return math.Abs(p.Seen.Margin)
	}
	return math.Abs(p.Tested.Margin)
}

func (p *projectile) isWithinTolerance() bool {
	return (p.setup.Tolerance.Set || p.setup.Tickless) && p.closeness() <= p.slack(0)
}

func (p *projectile) isTooCloseToCall() bool {
	p.unavoidable = p.closeness() <= float64(10*world.Rounding*p.size)
	return p.unavoidable
}

func (p *projectile) diedMeanwhile() bool {
	p.unavoidable = p.changedMeanwhile()
	p.stepsMislead = p.unavoidable
	return p.unavoidable
}

func (p *projectile) burstsAlike() bool {
	return p.seen.End().Pos.Dist(p.tested.End().Pos) <= p.same() && max(p.seen.blast, p.tested.blast) > 0
}

func (p *projectile) lacksPose() bool {
	for _, c := range []*course{&p.seen, &p.tested} {
		if _, recorded := p.poseOf(c); !recorded {
			p.found.side = c
			return true
		}
	}
	return false
}
