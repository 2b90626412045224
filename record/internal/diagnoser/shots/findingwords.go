package shots

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/words"
)

// describe words a fault as exactly as most of the shots allow, and says of how many that is true.
func (p *pattern) describe(f *diagnoser.Finding, c *cases) string {
	text, count, after := p.text, c.count, ""
	if p.isStep() {
		text, count = p.describeStep(f.Detail, c)
	}
	aged := filter(c.withFault.shots, func(s *Shot) bool { return s.Age.Set })
	switch {
	case p.cause == TooOld && aged != nil:
		after = ", typically " + middle(aged, p.amount).ageText()
	case p.cause == Rule:
		reason, _ := commonest(c.withFault.shots, func(s *Shot) string { return s.Reason })
		after = `, most often for the reason "` + words.Short(reason) + `"`
	case p.cause == Effect:
		after = ", most often in " + words.Short(f.Field)
	case f.Detail == InThePresent:
		after = ", and the verdicts fit the present poses"
	case f.Detail == Tunnelled:
		text = "a projectile passes through its target between two points of the server's path"
	case f.Detail == FromInside:
		after = ", where the ray starts inside the target"
	case f.Detail == OutOfBounds:
		after = ", where a part sticks out of the coarse bounds"
	}
	unit := "shots"
	if c.pellets > 0 {
		unit = "shots and pellets"
	}
	if c.pellets == c.measured {
		unit = "pellets"
	}
	if f.Weapon != "" {
		unit += " of the " + words.Short(f.Weapon)
	}
	return fmt.Sprintf("%s in %d of %d %s%s", text, count, c.measured, unit, after)
}

func (p *pattern) describeStep(detail incident.Detail, c *cases) (text string, count int) {
	measured := filter(c.withFault.shots, func(s *Shot) bool { return s.Detail != OtherWeapon })
	if detail == OtherWeapon || measured == nil {
		return "the server fired another weapon than the client", c.count
	}
	typical := middle(measured, p.amount)
	if fault := p.faultOf(typical); fault != nil {
		return fault.describe(typical), c.count
	}
	step := typical.step(p.cause)
	switch p.cause {
	case Hitbox:
		subject := "it "
		if typical.Seen.Part != "" {
			subject = "that "
		}
		return "the hitbox differs (typically " + subject + typical.reshaping + ")", c.count
	case Ray:
		return "the server tested another ray (typically " + typical.rayDifference() + rayReasons[detail] + ")", c.count
	case Clamped:
		ticks := typical.setup.MaxRewindTicks.Value
		limit := only(!typical.setup.Tickless, fmt.Sprintf("%g ticks (%s)", ticks, typical.millis(ticks)))
		return typical.sayf("the rewind stopped at its limit of %s, typically %s short of the tick claimed,",
			cmp.Or(limit, typical.millis(ticks)), typical.span(step.offsets[0])), c.count
	case NoRewind:
		lead := middle(measured, func(s *Shot) float64 { return s.step(NoRewind).moved })
		return fmt.Sprintf("the server does not rewind, so a player must lead the target by typically %s, or %s,",
			typical.span(step.offsets[0]), lead.dist(lead.step(NoRewind).moved)), c.count
	}

	subject := typical.setup.Say(p.text)
	switch detail {
	case InAnimation:
		subject = strings.Replace(subject, "pose", "animation", 1)
	case AsSent:
		subject = "the claim that the server receives"
	case OneAxis:
		return "the history is rewound on some axes only, which is typically " + typical.dist(step.moved) + " off,", c.count
	case Offset:
		return "the client and the server keep the target a constant " + typical.dist(step.moved) + " apart", c.count
	case InSnapshot:
		return "the snapshots that it draws from are off the truth, typically by " + typical.dist(step.moved) + ",", c.count
	}
	return p.describeOffset(subject, c)
}

func (p *pattern) describeOffset(subject string, c *cases) (text string, count int) {
	faulty := c.withFault.shots
	if present := filter(faulty, func(s *Shot) bool { return s.step(p.cause).isPresent }); most(c.present, c.count) && present != nil {
		late := func(s *Shot) float64 { return s.DrawnAge.Value }
		typical := middle(present, late)
		return subject + " is the present, typically " + typical.span(late(typical)) + typical.setup.Say(" after the tick drawn,"), c.present
	}
	timed := filter(faulty, func(s *Shot) bool { return s.step(p.cause).offsets != nil })
	if !most(c.timed, c.count) || timed == nil {
		typical := middle(faulty, p.amount)
		return fmt.Sprintf("%s is off the truth, typically by %s,", subject, typical.dist(p.amount(typical))), c.count
	}
	first := func(s *Shot) float64 { return s.step(p.cause).offsets[0] }
	typical := middle(timed, first)
	offset := first(typical)
	alike := c.near(p.cause, offset)
	amount := typical.span(offset) + " ahead"
	if offset < 0 {
		amount = typical.span(offset) + " behind"
	}
	if most(alike, c.count) {
		return subject + " is " + amount, alike
	}
	return subject + " is off, typically " + amount + ",", c.count
}

// sequel words the rest of a finding as a colleague would. clients counts all that have this fault, and costOfAll their disputes.
func sequel(f *diagnoser.Finding, example *Shot, clients, costOfAll int) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if f.Cost.Value == 0 {
		say("That has cost no dispute yet.")
	} else {
		say("That cost %s.", words.Counted(f.Cost.Value, "dispute"))
	}
	if clients > 1 {
		say("It also shows for %s, at a cost of %d more.", words.Counted(clients-1, "other client"), costOfAll-f.Cost.Value)
	}
	if f.Weapon != "" {
		say("No other weapon has this fault.")
	}
	if f.GrowsWithLatency {
		say("It grows with a client's latency.")
	}
	what := "shot " + words.Short(example.ID.String())
	if example.Pellet.Set {
		what = fmt.Sprintf("pellet %d of %s", example.Pellet.Value, what)
	}
	return append(sentences, diagnoser.Open(what, example.Time()), example.setup.Say(entryOf(incident.Cause(f.Kind), f.Detail).Advice))
}
