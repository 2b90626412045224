package explain

import (
	"fmt"
	"math"
	"strings"
)

// describe words a fault as exactly as most of the shots allow, and says of how many that is true.
func (p *pattern) describe(f *Finding, c *cases) string {
	text, count, after := p.text, c.count, ""
	if p.isStep() {
		text, count = p.describeStep(f.Detail, c)
	}
	aged := filter(c.faulty.shots, func(s *Shot) bool { return s.Age.Set })
	switch {
	case p.cause == TooOld && aged != nil:
		after = ", typically " + middle(aged, p.amount).ageText()
	case p.cause == Rule:
		reason, _ := commonest(c.faulty.shots, func(s *Shot) string { return s.Reason })
		after = `, most often for the reason "` + short(reason) + `"`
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
		unit += " of the " + short(f.Weapon)
	}
	return fmt.Sprintf("%s in %d of %d %s%s", text, count, c.measured, unit, after)
}

func (p *pattern) describeStep(detail Detail, c *cases) (text string, count int) {
	typical := middle(c.faulty.shots, p.amount)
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
		limit := typical.setup.MaxRewindTicks.Value
		return fmt.Sprintf("the rewind stopped at its limit of %g ticks (%s), typically %s short of the tick claimed,",
			limit, typical.millis(limit), typical.span(step.offsets[0])), c.count
	}

	subject := map[Cause]string{
		ClientView: "the drawn pose", ShotStamp: "the tick claimed", RewindTime: "the tick rewound to", History: "the rewound pose",
	}[p.cause]
	switch detail {
	case InAnimation:
		subject = strings.Replace(subject, "pose", "animation", 1)
	case InSnapshot:
		return "the snapshots that it draws from are off the truth, typically by " + typical.dist(step.moved) + ",", c.count
	}
	return p.describeOffset(subject, c)
}

func (p *pattern) describeOffset(subject string, c *cases) (text string, count int) {
	faulty := c.faulty.shots
	if present := filter(faulty, func(s *Shot) bool { return s.step(p.cause).Note == thePresent }); most(c.present, c.count) && present != nil {
		late := func(s *Shot) float64 { return s.DrawnAge.Value }
		typical := middle(present, late)
		return subject + " is the present, typically " + typical.span(late(typical)) + " after the tick drawn,", c.present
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

// span is like "2.0 ticks (33 ms)".
func (s *Shot) span(n float64) string {
	return ticks(math.Abs(n)) + " ticks (" + s.millis(math.Abs(n)) + ")"
}

func (s *Shot) millis(ticks float64) string {
	return fmt.Sprintf("%.0f ms", 1000*ticks/s.setup.TickRate)
}

const bufferAdvice = "Look at the client's interpolation delay: it must cover the time between snapshots and their jitter, and follow a change of latency."

// summary words a finding as a colleague would. all is the recording's findings.
func (f *Finding) summary(all []Finding) string {
	sentences := []string{fmt.Sprintf("For client %s, %s.", short(f.Client.String()), f.Text)}
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case f.Kind == driftKind:
		return strings.Join(append(sentences, driftAdvice), " ")
	case f.Disputes == nil:
		return strings.Join(append(sentences, bufferAdvice), " ")
	case f.Correction != nil:
		say("Open correction %d, at %s, to see it.", f.Correction.Input, Clock(f.Correction.T))
		return strings.Join(append(sentences, Cause(f.Kind).Advice()), " ")
	}
	if *f.Disputes == 0 {
		say("That has cost no dispute yet.")
	} else {
		say("That cost %s.", counted(*f.Disputes, "dispute"))
	}
	others, disputes := 0, 0
	for _, other := range all {
		if other.Kind == f.Kind && other.Client != f.Client {
			others++
			disputes += *other.Disputes
		}
	}
	if others > 0 {
		say("It also shows for %s, at a cost of %d more.", counted(others, "other client"), disputes)
	}
	if f.Weapon != "" {
		say("No other weapon has this fault.")
	}
	if f.GrowsWithLatency {
		say("It grows with a client's latency.")
	}
	if s := f.Example; s.Pellet.Set {
		say("Open pellet %d of shot %s, at %s, to see it.", s.Pellet.Value, short(s.ID.String()), Clock(s.Time()))
	} else {
		say("Open shot %s, at %s, to see it.", short(s.ID.String()), Clock(s.Time()))
	}
	return strings.Join(append(sentences, adviceFor(Cause(f.Kind), f.Detail)), " ")
}

func counted(n int, what string) string {
	if n == 1 {
		return "1 " + what
	}
	return fmt.Sprintf("%d %ss", n, what)
}
