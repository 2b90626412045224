package explain

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
)

// cases sums up the shots that could show one fault, and those among them that do.
type cases struct {
	measured, pellets, pulls int // that could show it
	disputes                 int // that it caused

	count       int   // that show it
	faultyPulls []int // the first few trigger pulls of those
	first, last *Shot
	details     map[Detail]int // of those that have a say
	// faulty is a sample of all that show it, decided of those whose cause it is, and robbed of those that also hit only on screen.
	faulty, decided, robbed shotSample

	// For a step: how many took the present, how many some other tick, and which.
	present, timed int
	offsets        offsetCounts
}

// addFaulty takes a shot that shows the pattern's fault.
func (c *cases) addFaulty(p *pattern, s *Shot, b *budget) {
	c.count++
	c.notePull(s.pull)
	c.span(s)
	c.faulty.add(s, b)
	if s.Cause == p.cause {
		c.decided.add(s, b)
	}
	if s.Cause == p.cause && s.OnScreen == record.Hit && s.Verdict != record.Hit {
		c.robbed.add(s, b)
	}
	if c.details == nil {
		c.details, c.offsets = map[Detail]int{}, offsetCounts{}
	}
	if p.isStep() || s.Cause == p.cause {
		c.details[p.detailOf(s)]++
	}
	if step := s.step(p.cause); step != nil {
		c.present += oneIf(step.Note == thePresent)
		c.timed += oneIf(step.offsets != nil)
		c.offsets.add(step.offsets)
	}
}

// notePull counts trigger pulls, so that the pellets of one unlucky shot make no finding.
func (c *cases) notePull(pull int) {
	if len(c.faultyPulls) < minShots && !slices.Contains(c.faultyPulls, pull) {
		c.faultyPulls = append(c.faultyPulls, pull)
	}
}

func (c *cases) span(s *Shot) {
	if c.first == nil || s.order < c.first.order {
		c.first = s
	}
	if c.last == nil || s.order > c.last.order {
		c.last = s
	}
}

func (c *cases) merge(other *cases) {
	c.measured += other.measured
	c.pellets += other.pellets
	c.pulls += other.pulls
	c.disputes += other.disputes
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
	c.faulty.merge(&other.faulty)
	c.decided.merge(&other.decided)
	c.robbed.merge(&other.robbed)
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

func (o offsetCounts) add(offsets []float64) {
	if len(offsets) > 1 {
		offsets = slices.Sorted(slices.Values(offsets))
	}
	counted := math.Inf(-1) // so that a shot counts once where two of its offsets are close
	for _, offset := range offsets {
		from, to := max(counted, hundredths(offset-sameOffset)), hundredths(offset+sameOffset)+1
		if from < to {
			o[from]++
			o[to]--
			counted = to
		}
	}
}

// near counts the faulty shots that have an offset. Once those are only a sample, it goes by the nearest hundredth of a tick.
func (c *cases) near(cause Cause, offset float64) (count int) {
	if c.faulty.thinned == 0 {
		return len(filter(c.faulty.shots, func(s *Shot) bool {
			return slices.ContainsFunc(s.step(cause).offsets, func(o float64) bool { return math.Abs(o-offset) <= sameOffset })
		}))
	}
	for from, change := range c.offsets {
		count += change * oneIf(from <= hundredths(offset))
	}
	return count
}

// dossier holds the cases of one client, for each weapon and pattern.
type dossier struct {
	budget   *budget
	byWeapon map[string]*weaponCases
	shots    int

	// An unanswered shot is a misfire if the server fired it under another number at about the same time.
	// That happens now and then when a client mispredicts its weapon, and then no shot was lost.
	unanswered        []*Shot         // not yet told apart
	orphanTimes       []time.Duration // of the latest verdicts that have no shot
	orphans, misfires int
}

type weaponCases struct {
	sure, misfired [len(patterns)]cases
	measuredPulls  map[int]uint32 // of the latest pellets: the patterns that have counted their pull, as bits
}

func (d *dossier) add(s *Shot) {
	d.shots++
	if !s.Fired.Set && s.Cause != Bot {
		d.orphans++
		if len(d.orphanTimes) == 8*leastHeld {
			d.orphanTimes = slices.Delete(d.orphanTimes, 0, 4*leastHeld)
		}
		d.orphanTimes = append(d.orphanTimes, s.Time())
	}
	if s.Cause != Unanswered {
		d.file(s, false)
		return
	}
	d.unanswered = append(d.unanswered, s)
	if len(d.unanswered) == leastHeld {
		d.tellMisfires(leastHeld / 2)
	}
}

// tellMisfires files the first n unanswered shots. The misfires go last, so that a pull counts without them if it can.
func (d *dossier) tellMisfires(n int) {
	slices.Sort(d.orphanTimes)
	var misfires []*Shot
	for _, s := range d.unanswered[:n] {
		i, _ := slices.BinarySearch(d.orphanTimes, s.Time()-answerTime/2)
		if i < len(d.orphanTimes) && d.orphanTimes[i] <= s.Time()+answerTime {
			misfires = append(misfires, s)
		} else {
			d.file(s, false)
		}
	}
	for _, s := range misfires {
		d.file(s, true)
	}
	d.misfires += len(misfires)
	d.unanswered = slices.Delete(d.unanswered, 0, n)
}

func (d *dossier) file(s *Shot, misfire bool) {
	w := d.byWeapon[s.Weapon]
	if w == nil {
		w = &weaponCases{measuredPulls: map[int]uint32{}}
		d.byWeapon[s.Weapon] = w
	}
	all, counted := &w.sure, w.measuredPulls[s.pull]
	if misfire {
		all = &w.misfired
	}
	for i := range patterns {
		p, c := &patterns[i], &all[i]
		c.disputes += oneIf(s.Disputed.Value && s.Cause == p.cause && !s.ordinary)
		if !p.couldShow(s) {
			continue
		}
		c.measured++
		c.pellets += oneIf(s.Pellet.Set)
		c.pulls += oneIf(counted>>i&1 == 0)
		counted |= 1 << i
		if p.shows(s) {
			c.addFaulty(p, s, d.budget)
		}
	}
	if s.Pellet.Set {
		if len(w.measuredPulls) == leastHeld && w.measuredPulls[s.pull] == 0 {
			clear(w.measuredPulls)
		}
		w.measuredPulls[s.pull] = counted
	}
}

// of returns the cases of pattern i for each weapon. Misfires are left out, unless they are too many to be chance.
func (d *dossier) of(i int) map[string]*cases {
	d.tellMisfires(len(d.unanswered))
	byWeapon := map[string]*cases{}
	for name, w := range d.byWeapon {
		c := new(cases)
		c.merge(&w.sure[i])
		if float64(d.misfires) >= minShare*float64(d.shots-d.orphans) {
			c.merge(&w.misfired[i])
		}
		byWeapon[name] = c
	}
	return byWeapon
}
