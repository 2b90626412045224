package shots

import (
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
)

// cases sums up the shots that could show one fault, and those among them that do.
type cases struct {
	// measured counts the shots that could show it, and the other two how many pellets and trigger pulls that is.
	measured, pellets, pulls int
	disputes                 int // that it caused
	// unlikePresent counts those whose verdict the present poses would not give, and presentHits the hits that they would.
	unlikePresent, presentHits int

	count       int   // of the shots that show it
	faultyPulls []int // the first few trigger pulls of those
	first, last *Shot
	details     map[incident.Detail]int // of those whose detail is about this fault

	withFault     shotSample // of all that show it
	causedByFault shotSample // of those whose cause it is
	deniedHits    shotSample // of those that also hit on screen, and not on the server

	// For a step: how many took the present, how many some other tick, and which.
	present, timed int
	offsets        offsetCounts
}

// addFaulty takes a shot that shows the pattern's fault.
func (c *cases) addFaulty(p *pattern, s *Shot, b *budget) {
	c.count++
	c.notePull(s.Pull)
	c.span(s)
	c.withFault.add(s, b)
	if s.Cause == p.cause {
		c.causedByFault.add(s, b)
	}
	if s.Cause == p.cause && s.OnScreen == record.Hit && s.Verdict != record.Hit {
		c.deniedHits.add(s, b)
	}
	if c.details == nil {
		c.details, c.offsets = map[incident.Detail]int{}, offsetCounts{}
	}
	if p.isStep() || s.Cause == p.cause {
		c.details[p.detailOf(s)]++
	}
	if step := s.step(p.cause); step != nil {
		c.present += oneIf(step.isPresent)
		c.timed += oneIf(step.offsets != nil)
		c.offsets.add(step.offsets, s.setup.UsualTick)
	}
}

// notePull counts trigger pulls, so that the pellets of one unlucky shot make no finding.
func (c *cases) notePull(pull int) {
	if len(c.faultyPulls) < minShots && !slices.Contains(c.faultyPulls, pull) {
		c.faultyPulls = append(c.faultyPulls, pull)
	}
}

func (c *cases) span(s *Shot) {
	if c.first == nil || s.Order < c.first.Order {
		c.first = s
	}
	if c.last == nil || s.Order > c.last.Order {
		c.last = s
	}
}

// sumOf adds up cases, which it leaves as they are. It sorts the samples only once, as there may be thousands of parts.
func sumOf(parts ...*cases) *cases {
	sum := new(cases)
	for _, part := range parts {
		sum.gather(part)
	}
	sum.withFault.level()
	sum.causedByFault.level()
	sum.deniedHits.level()
	return sum
}

func (c *cases) gather(other *cases) {
	c.measured += other.measured
	c.pellets += other.pellets
	c.pulls += other.pulls
	c.disputes += other.disputes
	c.unlikePresent += other.unlikePresent
	c.presentHits += other.presentHits
	if other.count == 0 {
		return
	}
	c.count += other.count
	c.present += other.present
	c.timed += other.timed
	for _, pull := range other.faultyPulls {
		c.notePull(pull)
	}
	c.span(other.first)
	c.span(other.last)
	c.withFault.gather(&other.withFault)
	c.causedByFault.gather(&other.causedByFault)
	c.deniedHits.gather(&other.deniedHits)
	c.details, c.offsets = added(c.details, other.details), added(c.offsets, other.offsets)
}

func added[K comparable, M ~map[K]int](sum, more M) M {
	if sum == nil {
		return maps.Clone(more)
	}
	for key, n := range more {
		sum[key] += n
	}
	return sum
}

// sameOffset is how far apart two offsets may be, in ticks, and still be called the same.
const sameOffset = 0.05

// offsetCounts says for each hundredth of a tick how many more shots have an offset about there than at the one before.
type offsetCounts map[float64]int

func hundredths(ticks float64) float64 { return math.Round(100 * ticks) }

func (o offsetCounts) add(offsets []float64, usualTick float64) {
	if len(offsets) > 1 {
		offsets = slices.Sorted(slices.Values(offsets))
	}
	counted := math.Inf(-1) // so that a shot counts once where two of its offsets are close
	for _, offset := range offsets {
		offset /= usualTick
		from, to := max(counted, hundredths(offset-sameOffset)), hundredths(offset+sameOffset)+1
		if from < to {
			o[from]++
			o[to]--
			counted = to
		}
	}
}

// near counts the faulty shots that have an offset. Once those are only a sample, it goes by the nearest hundredth of a tick.
func (c *cases) near(cause incident.Cause, offset float64) (count int) {
	usualTick := c.first.setup.UsualTick
	if c.withFault.thinned == 0 {
		return len(filter(c.withFault.shots, func(s *Shot) bool {
			return slices.ContainsFunc(s.step(cause).offsets, func(o float64) bool { return math.Abs(o-offset) <= sameOffset*usualTick })
		}))
	}
	for from, change := range c.offsets {
		count += change * oneIf(from <= hundredths(offset/usualTick))
	}
	return count
}
