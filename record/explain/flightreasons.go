package explain

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/record"
)

// This file words what became of a projectile.

// conclude gives the projectile a cause, and an explanation of how it ended on each side followed by why.
func (p *projectile) conclude(cause Cause, why string) {
	p.Cause = cause
	switch {
	case p.landed != nil && p.judged != nil:
		p.Explanation = fmt.Sprintf("On screen it %s, but on the server it %s. %s", p.ending(&p.seen, &p.Seen), p.ending(&p.tested, &p.Tested), why)
	case p.landed != nil:
		p.Explanation = fmt.Sprintf("On screen it %s. %s", p.ending(&p.seen, &p.Seen), why)
	case p.judged != nil:
		p.Explanation = fmt.Sprintf("On the server it %s. %s", p.ending(&p.tested, &p.Tested), why)
	default:
		p.Explanation = why
	}
}

func (p *projectile) ending(c *course, t *Test) string {
	switch {
	case len(c.claim.Struck) > 0:
		named := side{scene: c.scene}
		return "hit " + named.namesOf(c.claim.Struck)
	case c.claim.Hit:
		return "hit"
	case t.Known() && !t.Hit() && p.differs:
		return "missed " + Name(t.Entity) + " by " + p.dist(t.Margin)
	}
	return "missed"
}

func (p *projectile) whyUnpredicted() string {
	why := "This client does not predict its projectiles, so there is no screen to compare with."
	if lag := p.Flights.Lag; lag.Set {
		why += fmt.Sprintf(" It flew %s %s the tick drawn, which is how far the player must lead.", p.span(lag.Value), laterOrEarlier(lag.Value))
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
		return fmt.Sprintf("The server's own path goes through %s%s at tick %s, between two points that both miss.", c.name, where(c.part), ticks(c.tick))
	}
	return fmt.Sprintf("That contradicts the server's own path, which goes %s into %s%s at tick %s.", p.dist(c.margin), c.name, where(c.part), ticks(c.tick))
}

func (p *projectile) whyCatchUp(seenAt, testedAt float64, timing *Step) string {
	line := p.analyzer.line
	why := fmt.Sprintf("The flight is the same, but at %s the server's targets stood at tick %s, %s %s the client's %s",
		place(cmp.Or(p.hitFirst(), &p.seen).End().Pos), ticks(line.Number(testedAt)), p.span(testedAt-seenAt), laterOrEarlier(testedAt-seenAt), ticks(line.Number(seenAt)))
	if timing != nil {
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
	return fmt.Sprintf("the flights parted after %s, at %s, and came to be %s apart", s.span(f.partedAfter), place(f.Parted.Value.Pos), s.dist(f.apart))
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
		text := fmt.Sprintf("from tick %s to %s, ending at %s", ticks(path[0].Tick), ticks(end.Tick), place(end.Pos))
		if blast := []float64{f.SeenBlast, f.TestedBlast}[i]; blast > 0 {
			text += " with a blast of " + s.dist(blast)
		}
		facts = append(facts, Fact{[]string{"On screen", "On server"}[i], text})
	}
	switch {
	case !f.compared:
	case f.Parted.Set || f.otherSpeed:
		facts = append(facts, Fact{"Flights", s.pathDifference()})
	case significant(f.Lag.Value) != nil:
		facts = append(facts, Fact{"Flights", fmt.Sprintf("one line, with the server's targets %s %s the client's", s.span(f.Lag.Value), laterOrEarlier(f.Lag.Value))})
	default:
		facts = append(facts, Fact{"Flights", "one line, at the same ticks"})
	}
	return facts
}
