package explain

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// decide gives a projectile the first cause that applies.
func (p *projectile) decide() {
	switch {
	case p.judged == nil && p.analyzer.unanswered(p.evidence):
		p.Disputed = record.Some(p.OnScreen == record.Hit)
		p.ordinary = p.fired.shooterDead
		if p.ordinary {
			p.Detail = ShooterDead
		}
		p.conclude(Unanswered, "The server never judged it, although its ticks go on for a second after the impact.")
	case p.judged == nil && p.landed == nil && !p.gap && !p.analyzer.truth.Empty():
		p.conclude(NoEvidence, "It has neither an impact nor a verdict, so it may still have been in the air when the recording ended.")
	case p.judged == nil:
		p.conclude(NoEvidence, p.whyNoVerdict())
	case p.judged.details.Bot:
		p.Disputed = record.Some(false)
		p.conclude(Bot, firedForABot)
	case p.Verdict == record.Refused:
		p.refusal()
		if p.landed != nil {
			p.Disputed = record.Some(p.OnScreen == record.Hit)
		}
	case p.fired == nil:
		p.conclude(NoEvidence, p.whyNoScreen())
	case p.landed == nil:
		p.Disputed = record.Some(false)
		p.conclude(Unpredicted, p.whyUnpredicted())
	case p.differs:
		p.Disputed = record.Some(true)
		p.conclude(p.dispute())
	default:
		p.Disputed = record.Some(false)
		p.Cause, p.Explanation = Agreed, "On screen it "+p.ending(&p.seen, &p.Seen)+", and the server agreed."
	}
}

func (p *projectile) dispute() (Cause, string) {
	f := p.Flights
	if p.crossed != nil {
		if p.crossed.tunnelled {
			p.Detail = Tunnelled
		}
		return HitTest, p.whyCrossed()
	}
	if why := p.otherState(); why != "" {
		p.unfair = true
		return TargetState, why
	}
	switch {
	case p.seen.problem != nil:
		return NoEvidence, fmt.Sprintf(`The impact's "path" %v.`, p.seen.problem)
	case p.tested.problem != nil:
		return NoEvidence, fmt.Sprintf(`The verdict's "path" %v.`, p.tested.problem)
	}
	if why := p.stoppedEarly(); why != "" {
		return Blocked, why
	}
	switch {
	case p.radiusDecides():
		return Blast, p.whyBlast()
	case f.otherLaunch:
		p.Seen.Ray, p.Tested.Ray = p.launches()
		return Ray, "The server launched it otherwise: " + p.rayDifference() + "."
	case f.otherPath():
		return Flight, "It had the same launch, but " + p.pathDifference() + "."
	}
	return p.blamePose()
}

// blamePose is for two flights along one line.
func (p *projectile) blamePose() (Cause, string) {
	seenAt, testedAt := p.seen.Path[p.seen.step].Tick, p.tested.Path[p.tested.step].Tick
	otherTicks, timing := significant(testedAt-seenAt) != nil, p.step(CatchUp)
	var largest *Step
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Cause != CatchUp && s.moved > p.same() && (largest == nil || s.moved > largest.moved) {
			largest = s
		}
	}
	// A hit ends a flight at the surface, so only the margin of a miss says how close the call was.
	margin := math.Abs(p.Tested.Margin)
	if p.seen.claim.Names(p.Target) == nil {
		margin = math.Abs(p.Seen.Margin)
	}
	if !p.followsFrom(&p.seen, &p.Seen) || !p.followsFrom(&p.tested, &p.Tested) {
		largest = nil
	}
	sameBurst := p.seen.End().Pos.Dist(p.tested.End().Pos) <= p.same() && max(p.seen.blast, p.tested.blast) > 0
	switch {
	case otherTicks && (timing == nil || timing.moved > p.same()):
		p.ordinary = math.Abs(p.Flights.Lag.Value) < leastLag
		return CatchUp, p.whyCatchUp(seenAt, testedAt, timing)
	case largest != nil && largest.Cause == Hitbox:
		return Hitbox, "The hitbox " + p.reshaping + "."
	case largest != nil:
		who := map[Cause]string{ClientView: "The client drew it", History: "The server tested it"}[largest.Cause]
		return largest.Cause, fmt.Sprintf("%s %s from where it really was at that tick.", who, p.dist(largest.moved))
	case p.Steps == nil:
		return NoEvidence, "The flights are the same, and the recording has no pose of the target from when they came by."
	case p.setup.tolerance.Set && margin <= p.setup.tolerance.Value:
		return Rounding, fmt.Sprintf("The flights and the poses are the same, to within the %s that this engine loses to rounding.", p.dist(p.setup.tolerance.Value))
	case margin <= float64(10*world.Rounding*p.size):
		p.ordinary = true
		return HitTest, "The flights and the poses are the same, and so close that rounding or the rule for touching decided it."
	case p.changedMeanwhile():
		p.ordinary, p.unfair = true, true
		return TargetState, "It died or respawned while the projectile flew."
	case sameBurst:
		return Blast, p.whyBlast()
	}
	for i, c := range []*course{&p.seen, &p.tested} {
		if _, recorded := p.poseOf(c); !recorded {
			return NoEvidence, "The flights and their ticks are the same, and the pose that the " + []string{"client", "server"}[i] + " tested as it flew past is not in the recording."
		}
	}
	return Unexplained, nothingAccounts
}

// followsFrom reports whether a side's outcome is what its test gives. If not, the poses are not what it tested.
func (p *projectile) followsFrom(c *course, t *Test) bool {
	return c.claim.Names(p.Target) != nil || t.Margin > -p.same()
}

// otherState returns why the target could be hit on one side only, or "".
func (p *projectile) otherState() string {
	drawn, drawnLife := p.stateOn(&p.seen)
	tested, testedLife := p.stateOn(&p.tested)
	if drawn == "" || tested == "" || drawn == tested && !livesDiffer(drawnLife, testedLife) {
		return ""
	}
	why := "It was " + string(drawn) + " on screen but " + string(tested) + " on the server"
	if drawn == tested {
		p.ordinary = true
		return whyLives(drawnLife.Value, testedLife.Value)
	}
	if p.tested.claim.Names(p.Target) != nil && p.landed.T > p.judged.T && p.wasDrawnAlive() {
		p.Detail, p.ordinary = SameShot, true
		return why + ": this projectile had killed it there before the screen's flight ended."
	}
	p.ordinary = p.changedMeanwhile()
	if p.ordinary {
		why += ", which had changed while it flew"
	}
	return why + "."
}

// wasDrawnAlive reports whether the target was one on screen at the launch.
func (p *projectile) wasDrawnAlive() bool {
	return p.fired.screen != nil && stateOf(p.fired.screen.Find(p.Target)) == aTarget
}

// stateOn returns the target's state on one side, or "" if that is not known.
func (p *projectile) stateOn(c *course) (state, record.Opt[int64]) {
	b := c.scene.Find(p.Target)
	if c == &p.tested && c.Path != nil && c.step < len(c.Path)-1 {
		// What became of it after the flight had passed is no reason for a miss.
		moment := p.truthAt(c.Path[c.step].Tick)
		then, _ := moment.Around(p.Target)
		atEnd := p.truthAt(p.judgedAt)
		if now, _ := atEnd.Around(p.Target); then != nil && (stateOf(now) != stateOf(then) || livesDiffer(now.Life, then.Life)) {
			return stateOf(then), then.Life
		}
	}
	var life record.Opt[int64]
	if b != nil {
		life = b.Life
	}
	switch {
	case c.claim.Names(p.Target) != nil:
		return aTarget, life
	case c.scene.World == nil || p.Target.IsZero():
		return "", life
	}
	return stateOf(b), life
}

// stoppedEarly returns why one flight ended on the way that the other went on along, if no target ended it.
func (p *projectile) stoppedEarly() string {
	first, second := p.inOrder()
	f, end := p.Flights, first.End()
	if f.otherLaunch || f.otherPath() || second.End().Along-end.Along <= p.same()+second.Stride() || first.scene.World == nil {
		return ""
	}
	here := "on screen"
	if first == &p.tested {
		here = "on the server"
	}
	slack := p.same() + float64(noticeable*p.size)
	touch := probe.Sweep{Ray: first.Sweep(len(first.Path)-1, 0).Ray, Radius: p.radius + slack}
	// The frame of an impact may be a little later than the last step, so whoever was struck may have moved on.
	struck := slices.ContainsFunc(first.claim.Struck, func(s record.Struck) bool {
		b := first.scene.Find(s.Target)
		return first.blast == 0 || s.Part != "" || b == nil || touch.Body(b).Least <= b.Size()
	})
	switch stop := touch.Against(first.scene).Stop; {
	case stop.Body == nil && struck, stop.Body != nil && !stop.Blocks:
		return ""
	case stop.Body != nil:
		p.Obstacle = stop.Body.ID
		return fmt.Sprintf("Only %s was %s in the way.", here, Name(&stop.Body.Entity))
	}
	return fmt.Sprintf("The line is the same, but %s it ended after %s, at %s, where it touched no entity: the level or a fuse differs.", here, p.dist(end.Along), place(end.Pos))
}

func (f *Flights) otherBlast() bool {
	return math.Abs(f.SeenBlast-f.TestedBlast) > world.Rounding*max(f.SeenBlast, f.TestedBlast)
}

// radiusDecides reports whether the server's burst, with the client's radius, gives the screen's outcome.
func (p *projectile) radiusDecides() bool {
	b := p.tested.scene.Find(p.Target)
	hitOnScreen := p.seen.claim.Names(p.Target) != nil
	if b == nil || !p.Flights.otherBlast() || hitOnScreen == (p.tested.claim.Names(p.Target) != nil) {
		return false
	}
	burst := probe.Overlap(p.tested.End().Pos, max(p.seen.blast, p.radius))
	contact := burst.Body(b)
	return contact.Known() && (contact.Least <= 0) == hitOnScreen && hitOnScreen == (p.seen.blast > p.tested.blast)
}
