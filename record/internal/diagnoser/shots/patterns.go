package shots

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/world"
)

// A fault is systematic if it shows in minShots trigger pulls, and in a share of the shots that could show it.
const (
	minShots   = diagnoser.LeastRecurring
	usualShare = 0.25
	rareShare  = 0.1 // for what few shots can show: a refusal, or a target that has just respawned
)

// pattern is the rule by which a cause makes a finding.
type pattern struct {
	cause incident.Cause // it is filled in from the table
	// rank orders the findings that cost as much as each other, the lowest first.
	rank         int
	measure      measure
	share        float64
	onceIsEnough bool // one shot makes a finding
	byDesign     bool // it is always the game's choice
	pastLimit    bool // only a shot that is older than the rewind limit can have the fault
	// text is the finding's clause. For a fault that a step measures it is only the subject, such as "the drawn pose".
	text string
	// flights, unless nil, takes the place of the step for a projectile.
	flights *flightFault
}

// measure is how a pattern tells whether a shot has its fault.
type measure int

const (
	byCause       measure = iota // the shot has that cause, and it could have been avoided
	byConsistency                // the verdict does not follow from the server's own test, whatever the screen showed
	byDistance                   // its step moves the target, even if the shot was agreed
	byTicks                      // its step goes to another tick, even if the target stood still
)

// patterns has those of the table, by rank.
var patterns = func() (all []pattern) {
	for _, c := range causes {
		if c.finding != nil {
			all = append(all, *c.finding)
			all[len(all)-1].cause = c.name
		}
	}
	slices.SortFunc(all, func(a, b pattern) int { return cmp.Compare(a.rank, b.rank) })
	return all
}()

func (p *pattern) isStep() bool { return p.measure == byDistance || p.measure == byTicks }

// Shows reports whether a shot has the fault of a finding, whatever came of it. known is false if shots make no such finding.
func (s *Shot) Shows(fault incident.Cause) (shows, known bool) {
	for i := range patterns {
		if p := &patterns[i]; p.cause == fault {
			return p.couldShow(s) && p.shows(s) || p.cost(s), true
		}
	}
	return false, false
}

// cost reports whether the fault is why a shot is disputed.
func (p *pattern) cost(s *Shot) bool {
	return s.Disputed.Value && s.Cause == p.cause && !s.unavoidable && !s.onRim
}

// couldShow reports whether a shot is evidence for or against the fault.
func (p *pattern) couldShow(s *Shot) bool {
	if !p.isStep() {
		return s.Cause != Bot || p.measure == byConsistency && s.Consistent.Set
	}
	if s.Detail == OtherWeapon {
		return p.cause == Ray
	}
	if p.faultOf(s) != nil {
		f := s.Flights
		if p.cause == Blast { // two radii can be compared without the paths
			return f.compared && max(f.SeenBlast, f.TestedBlast) > 0 || min(f.SeenBlast, f.TestedBlast) > 0
		}
		return f.compared
	}
	step := s.step(p.cause)
	if p.cause == Clamped || p.cause == RewindTime {
		step = s.step(Clamped, RewindTime)
	}
	if step == nil || s.stepsMislead {
		return false
	}
	// A wrong tick that moves the target by less than the tolerance is neither.
	return step.offsets == nil || !s.setup.Tolerance.Set || step.moved > s.setup.Tolerance.Value
}

// shows reports whether a shot has the fault, whatever came of it.
func (p *pattern) shows(s *Shot) bool {
	if p.measure == byConsistency {
		return !s.Consistent.Or(true) && !s.onRim
	}
	if !p.isStep() {
		return s.Cause == p.cause && !s.unavoidable
	}
	if s.Detail == OtherWeapon {
		return p.cause == Ray
	}
	if fault := p.faultOf(s); fault != nil {
		return fault.shows(s.Flights) || s.Cause == p.cause && !s.unavoidable
	}
	step := s.step(p.cause)
	switch {
	case step == nil || step.Undone:
		return false
	case p.measure == byTicks:
		return step.offsets != nil
	case s.Cause == p.cause:
		return step.moved > s.setup.Tolerance.Value
	case p.cause == ClientView || step.Detail == InAnimation:
		return step.moved > step.excused+s.slack(noticeable)
	}
	return step.moved > step.excused+s.slack(10*world.Rounding)
}

func (p *pattern) systematic(c *cases) bool {
	return (p.onceIsEnough || len(c.faultyPulls) >= minShots) && p.common(c)
}

func (p *pattern) common(c *cases) bool {
	return c.count > 0 && float64(c.count) >= p.share*float64(c.measured)
}

// find looks for the fault in all of a client's shots, and in those of each weapon. It returns the
// cases that the fault runs through, with the disputes of every weapon, and the weapon if only one has it.
func (p *pattern) find(byWeapon map[string]*cases) (found *cases, weapon string) {
	var faulty []string
	var ofAll, ofSound, ofSystematic []*cases
	for _, name := range slices.Sorted(maps.Keys(byWeapon)) {
		c := byWeapon[name]
		ofAll = append(ofAll, c)
		if !p.common(c) {
			ofSound = append(ofSound, c)
			continue
		}
		faulty = append(faulty, name)
		if p.systematic(c) {
			ofSystematic = append(ofSystematic, c)
		}
	}
	all := sumOf(ofAll...)
	found = sumOf(ofSystematic...)
	found.disputes = all.disputes
	if len(faulty) == 1 && found.count > 0 && sumOf(ofSound...).areFreeOf(found) {
		return found, faulty[0]
	}
	if p.systematic(all) {
		return all, ""
	}
	return found, ""
}

// areFreeOf reports whether these cases had as many chances to show a fault as those that have it, and hardly did.
func (c *cases) areFreeOf(faulty *cases) bool {
	const rarer = 4
	rate := float64(faulty.count) / float64(faulty.measured)
	return c.pulls >= minShots && float64(c.pulls)*rate >= 1 && rarer*float64(c.count) <= rate*float64(c.measured)
}

func (p *pattern) detailOf(s *Shot) incident.Detail {
	if p.isStep() && p.faultOf(s) == nil && s.Detail != OtherWeapon {
		return s.step(p.cause).Detail
	}
	return s.Detail
}

// detail returns the one that most of the faulty shots have, of those that have a say.
func (c *cases) detail() incident.Detail {
	votes := 0
	for _, n := range c.details {
		votes += n
	}
	for detail, n := range c.details {
		if 2*n > votes {
			return detail
		}
	}
	return ""
}

// example picks a typical shot among the most telling: one that hit on screen and missed, or else any that the fault decided.
func (p *pattern) example(c *cases) *Shot {
	for _, telling := range [][]*Shot{c.deniedHits.shots, c.causedByFault.shots} {
		if len(telling) > 0 {
			return middle(telling, p.amount)
		}
	}
	return middle(c.withFault.shots, p.amount)
}

// amount is the size of the fault in one shot: in ticks where it is one of time, and otherwise a distance.
func (p *pattern) amount(s *Shot) float64 {
	if fault := p.faultOf(s); fault != nil {
		return fault.amount(s.Flights)
	}
	step := s.step(p.cause)
	switch {
	case step == nil:
		return s.Age.Value
	case p.measure == byTicks:
		return math.Abs(step.offsets[0])
	}
	return step.moved
}

// growsWithLatency reports whether older shots, of any client, have more of the fault.
func (p *pattern) growsWithLatency(faulty []*Shot) bool {
	if p.pastLimit || p.cause == NoRewind {
		return true
	}
	faulty = filter(faulty, func(s *Shot) bool { return s.DrawnAge.Set && s.Flights == nil && s.step(p.cause) != nil })
	if !p.isStep() || len(faulty) < minShots {
		return false
	}
	if most(len(filter(faulty, func(s *Shot) bool { return s.step(p.cause).isPresent })), len(faulty)) {
		return true
	}
	slices.SortStableFunc(faulty, func(a, b *Shot) int { return cmp.Compare(a.DrawnAge.Value, b.DrawnAge.Value) })
	third := len(faulty) / 3
	if third < minShots {
		return false
	}
	age := func(s *Shot) float64 { return s.DrawnAge.Value }
	young, old := faulty[:third], faulty[len(faulty)-third:]
	youngAge, oldAge := age(middle(young, age)), age(middle(old, age))
	// Most of the old shots must have more of it than most of the young, which chance does not bring about.
	return oldAge >= float64(1.25*youngAge)+young[0].setup.UsualTick && p.amount(quantile(old, p.amount, 0.2)) > 1.1*p.amount(quantile(young, p.amount, 0.8))
}
