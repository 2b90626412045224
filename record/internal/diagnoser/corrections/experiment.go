package corrections

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// experiment finds out which keys matter. A key is a cause only if the sides' steps are further apart where it differs more.
type experiment struct {
	// The inputs at which nothing differs are kept apart, so that they do not crowd out the rare ones at which something does.
	plain, differing samples
}

// sample is one input of a player who was moving.
type sample struct {
	apart float64 // the two steps
	fresh float64 // the part of that which the step before did not have already
	keys  []sized
}

// sized is a key that differs, and by how much.
type sized struct {
	key
	size float64
	// spell is the same for inputs in a row at which one value is rounded alike. Together they are one trial, not many.
	spell int
}

type key struct {
	group group
	name  string
}

// group is where a key is from.
type group int

const (
	inControls group = iota
	inLateControls
	inState
)

// samples keeps one in every so many, evenly over the recording, so that there are never more than maxSamples.
type samples struct {
	kept       []sample
	seen, skip int
}

const maxSamples = 512

func (s *samples) add(one sample) {
	s.seen++
	if (s.seen-1)%(s.skip+1) != 0 {
		return
	}
	s.kept = append(s.kept, one)
	if len(s.kept) == maxSamples {
		s.kept, s.skip = everySecond(s.kept), 2*s.skip+1
	}
}

// everySecond thins a list in place.
func everySecond[T any](list []T) []T {
	for i := range len(list) / 2 {
		list[i] = list[2*i]
	}
	return slices.Delete(list, len(list)/2, len(list))
}

func (x *experiment) add(s sample) {
	if len(s.keys) == 0 {
		x.plain.add(s)
	} else {
		x.differing.add(s)
	}
}

// The results that are no contrast.
const (
	bystander = 0.0  // the steps are no further apart where it differs
	constant  = -1.0 // it always differs by as much, so there is nothing to compare
	altered   = -2.0 // a control that seems late has other values on the server at other times too
	byChance  = -3.0 // they are further apart, but there are too few inputs to rely on that
	// fromNothing stands for any contrast between steps that agree and steps that do not.
	fromNothing = 1000.0
)

const (
	leastContrast = 2.0 // between the median gaps, for a key that matters
	enoughSamples = 8   // to say that a key does not
)

// dose is how much a key differs at one input, with how far apart the steps are there.
type dose struct {
	size, apart float64
	spell       int // or 0 where it does not differ
}

// result returns how many times further apart the steps are in the third of the inputs where a key differs most than where
// it differs least, or bystander, or constant. It is absent if there is too little to go by. Steps within slack agree.
func (x *experiment) result(k key, slack float64, gap func(sample) float64) record.Opt[float64] {
	var same, doses []dose
	for _, s := range slices.Concat(x.plain.kept, x.differing.kept) {
		if i := slices.IndexFunc(s.keys, func(d sized) bool { return d.key == k }); i >= 0 {
			doses = append(doses, dose{s.keys[i].size, gap(s), s.keys[i].spell})
		} else if !slices.ContainsFunc(s.keys, func(d sized) bool { return d.key == key{inLateControls, k.name} }) { // nor was it late
			same = append(same, dose{apart: gap(s)})
		}
	}
	if len(doses) < diagnoser.LeastRecurring {
		return record.Opt[float64]{}
	}
	slices.SortStableFunc(doses, func(a, b dose) int { return cmp.Compare(a.size, b.size) })
	third := (len(doses) + 2) / 3
	least, most := doses[:third], doses[len(doses)-third:]
	graded := third >= enoughSamples && most[0].size > float64(1.5*least[third-1].size)

	var times float64
	switch {
	case graded && len(same) < len(doses)/2:
		times = contrast(least, most, slack)
	case graded && median(most) < float64(1.2*median(least)) && k.group == inControls:
		// It differs just when the player does something at which the steps part for another reason, such as running.
	case len(same) >= enoughSamples && len(same) >= len(doses)/20:
		times = contrast(same, doses[max(0, len(doses)-max(enoughSamples, (len(same)+len(doses))/3)):], slack)
	case len(doses) >= enoughSamples:
		return record.Some(constant)
	}
	if times == byChance && k.group == inLateControls && third < enoughSamples { // each late input is also tested by its own effect
		return record.Opt[float64]{}
	}
	return record.Opt[float64]{Value: max(times, bystander), Set: times > 0 || len(doses) >= enoughSamples}
}

// contrast returns the ratio of two groups' median gaps, or else bystander or byChance.
func contrast(low, high []dose, slack float64) float64 {
	lowGap, highGap := median(low), median(high)
	if highGap <= slack || highGap < float64(leastContrast*lowGap) {
		return bystander
	}
	// If the key did not matter, both groups would have the same share of gaps above any one value.
	between := max(slack, (lowGap+highGap)/2)
	lowShare, highShare := shareAbove(low, between), shareAbove(high, between)
	nLow, nHigh := trials(low), trials(high)
	share := (float64(lowShare*nLow) + float64(highShare*nHigh)) / (nLow + nHigh)
	spread := math.Sqrt(float64(share*(1-share)) * (1/nLow + 1/nHigh))
	switch {
	case highShare-lowShare < float64(3.5*spread):
		return byChance
	case lowGap <= slack:
		return fromNothing
	}
	return min(math.Round(highGap/lowGap), fromNothing)
}

func shareAbove(group []dose, gap float64) float64 {
	count := 0.0
	for _, d := range group {
		if d.apart > gap {
			count++
		}
	}
	return count / float64(len(group))
}

// trials counts the doses of a group, taking those of one spell as one.
func trials(group []dose) (count float64) {
	seen := map[int]bool{}
	for _, d := range group {
		if d.spell == 0 || !seen[d.spell] {
			count++
		}
		seen[d.spell] = true
	}
	return count
}

func median(group []dose) float64 {
	gaps := make([]float64, len(group))
	for i, d := range group {
		gaps[i] = d.apart
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}
