package shots

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
)

// This file words what became of a projectile.

const (
	noImpact         = `It has no "impact": on screen it was still in the air when the recording ended, or its end was not written.`
	unansweredFlight = "The server never judged it, although its ticks go on for a second after the impact."
	noPoseNearFlight = "The flights are the same, and the recording has no pose of the target from when they came by."
	flightTooClose   = "The flights and the poses are the same, and so close that rounding or the rule for touching decided it."
	diedDuringFlight = "It died or respawned while the projectile flew."
)

func (p *projectile) endings() (onScreen, onServer string) {
	if p.landed != nil {
		onScreen = p.ending(&p.seen, &p.Seen)
	}
	if p.judged != nil {
		onServer = p.ending(&p.tested, &p.Tested)
	}
	return onScreen, onServer
}

func (p *projectile) agreement() string {
	return "On screen it " + p.ending(&p.seen, &p.Seen) + ", and the server agreed."
}

func (p *projectile) despiteRefusal() string {
	switch {
	case p.landed != nil:
		return "On screen it was a " + p.SeenRuling().String() + "."
	case p.fired == nil:
		return noShotRecorded
	}
	return noImpact
}

func (p *projectile) whyNoEnd() string {
	if p.landed == nil && !p.inGap && !p.match.Truth.Empty() {
		return "It has neither an impact nor a verdict, so it may still have been in the air when the recording ended."
	}
	return p.whyNoVerdict()
}

func (p *projectile) whyNoPath() string {
	if p.seen.problem != nil {
		return fmt.Sprintf(`The impact's "path" %v.`, p.seen.problem)
	}
	return fmt.Sprintf(`The verdict's "path" %v.`, p.tested.problem)
}

func (p *projectile) whyOtherState() string {
	drawn, drawnLife := p.stateOn(&p.seen)
	tested, testedLife := p.stateOn(&p.tested)
	switch {
	case drawn == tested:
		return whyLives(drawnLife.Value, testedLife.Value)
	case p.Detail == SameShot:
		return whyStates(drawn, tested) + ": this projectile had killed it there before the screen's flight ended."
	case p.unavoidable:
		return whyStates(drawn, tested) + ", which had changed while it flew."
	}
	return whyStates(drawn, tested) + "."
}

func (p *projectile) whyStopped() string {
	here, end := sideName(p.found.side == &p.tested), p.found.side.End()
	if obstacle := p.found.obstacle; obstacle != nil {
		return fmt.Sprintf("Only %s was %s in the way.", here, words.Name(&obstacle.Entity))
	}
	return fmt.Sprintf("The line is the same, but %s it ended after %s, at %s, where it touched no entity: the level or a fuse differs.",
		here, p.dist(end.Along), words.Place(end.Pos))
}

func (p *projectile) whyLaunch() string {
	return "The server launched it otherwise: " + p.rayDifference() + "."
}

func (p *projectile) whyPath() string {
	return "It had the same launch, but " + p.pathDifference() + "."
}

func (p *projectile) whyPose() string {
	who := "The server tested it"
	if p.Cause == ClientView {
		who = "The client drew it"
	}
	return p.sayf("%s %s from where it really was at that tick.", who, p.dist(p.largestStep().moved))
}

func (p *projectile) whyRounding() string {
	return fmt.Sprintf("The flights and the poses are the same, to within the %s that this engine loses to rounding.", p.dist(p.slack(0)))
}

func (p *projectile) whyNoPose() string {
	who := "client"
	if p.found.side == &p.tested {
		who = "server"
	}
	return "The flights and their ticks are the same, and the pose that the " + who + " tested as it flew past is not in the recording."
}

func (p *projectile) ending(c *course, t *Test) string {
	switch {
	case len(c.claim.Struck) > 0:
		return "hit " + namesOf(c.scene, c.claim.Struck)
	case c.claim.Hit:
		return "hit"
	case p.claimsDiffer && p.isShielded(c, t):
		return "did not hurt " + words.Name(t.Entity) + ", although its blast reached " + p.dist(t.Margin) + " in, so cover may have stopped that"
	case t.Known() && !t.Hit() && p.claimsDiffer:
		return "missed " + words.Name(t.Entity) + " by " + p.dist(t.Margin)
	}
	return "missed"
}

func (p *projectile) whyUnpredicted() string {
	why := "This client does not predict its projectiles, so there is no screen to compare with."
	if lag := p.Flights.Lag; lag.Set {
		why += p.sayf(" It flew %s %s the tick drawn, which is how far the player must lead.", p.span(lag.Value), laterOrEarlier(lag.Value))
	}
	return why
}

func laterOrEarlier(lag float64) string {
	if lag < 0 {
		return "earlier than"
	}
	return "later than"
}

func (p *projectile) whyCrossed() string {
	c := p.crossed
	switch {
	case c.margin >= 0:
		return fmt.Sprintf("That contradicts the server's own path and poses, which do not reach %s%s.", c.name, where(c.part))
	case c.tunnelled:
		return p.sayf("The server's own path goes through %s%s at tick %s, between two points that both miss.", c.name, where(c.part), words.Ticks(c.tick))
	}
	return p.sayf("That contradicts the server's own path, which goes %s into %s%s at tick %s.", p.dist(c.margin), c.name, where(c.part), words.Ticks(c.tick))
}

func (p *projectile) whyCatchUp() string {
	line, seenAt, testedAt := p.match.Clock, p.seen.tick(), p.tested.tick()
	same := "the same"
	if p.Flights.Parted.Set {
		same = "nearly the same"
	}
	why := p.sayf("The flight is "+same+", but at %s the server's targets stood at tick %s, %s %s the client's %s",
		words.Place(cmp.Or(p.hitFirst(), &p.seen).End().Pos), words.Ticks(line.Number(testedAt)), p.span(testedAt-seenAt), laterOrEarlier(testedAt-seenAt), words.Ticks(line.Number(seenAt)))
	if timing := p.step(CatchUp); timing != nil {
		why += ", which puts it " + p.dist(timing.moved) + " away"
	}
	return why + "."
}

// hitFirst returns the course that ended first on the target, or nil.
func (p *projectile) hitFirst() *course {
	first, second := p.inOrder()
	for _, c := range []*course{first, second} {
		if c.claim.Names(p.Target) != nil {
			return c
		}
	}
	return nil
}

func (p *projectile) whyBlast() string {
	if p.Flights.otherBlast() {
		return "The " + p.blastDifference() + "."
	}
	return "The burst and its radius are the same, so the sides differ on what shields a target from it."
}

func (s *Shot) blastDifference() string {
	return fmt.Sprintf("blast has a radius of %s on screen but %s on the server", s.dist(s.Flights.SeenBlast), s.dist(s.Flights.TestedBlast))
}

func (s *Shot) pathDifference() string {
	f := s.Flights
	if !f.Parted.Set {
		return fmt.Sprintf("the server's flew at %.0f%% of the client's speed", 100*f.speed)
	}
	return fmt.Sprintf("the flights parted after %s, at %s, and came to be %s apart", s.span(f.partedAfter), words.Place(f.Parted.Value.Pos), s.dist(f.apart))
}

// flightFacts are the lines of Facts that only a projectile has.
func (s *Shot) flightFacts() (facts []Fact) {
	f := s.Flights
	if f == nil {
		return nil
	}
	for i, path := range [][]record.Waypoint{f.Seen, f.Tested} {
		if len(path) == 0 {
			continue
		}
		end := path[len(path)-1]
		text := s.sayf("from tick %s to %s, ending at %s", words.Ticks(path[0].Tick), words.Ticks(end.Tick), words.Place(end.Pos))
		if blast := []float64{f.SeenBlast, f.TestedBlast}[i]; blast > 0 {
			text += " with a blast of " + s.dist(blast)
		}
		facts = append(facts, Fact{[]string{"On screen", "On server"}[i], text})
	}
	switch {
	case !f.compared:
	case f.Parted.Set || f.otherSpeed:
		facts = append(facts, Fact{"Flights", s.pathDifference()})
	case s.significant(f.Lag.Value):
		facts = append(facts, Fact{"Flights", fmt.Sprintf("one line, with the server's targets %s %s the client's", s.span(f.Lag.Value), laterOrEarlier(f.Lag.Value))})
	default:
		facts = append(facts, Fact{"Flights", s.setup.Say("one line, at the same ticks")})
	}
	return facts
}
