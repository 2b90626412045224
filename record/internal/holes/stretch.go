package holes

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Stretch is a span of a recording's time.
type Stretch struct{ From, To time.Duration }

// Length is 0 for a stretch that ends before it starts.
func (s Stretch) Length() time.Duration { return max(0, s.To-s.From) }

func (s Stretch) within(limits Stretch) Stretch {
	return Stretch{max(s.From, limits.From), min(s.To, limits.To)}
}

func (s Stretch) with(other Stretch) Stretch {
	return Stretch{min(s.From, other.From), max(s.To, other.To)}
}

// Set is stretches that are in order and do not overlap.
type Set []Stretch

func union(lists ...[]Stretch) (set Set) {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b Stretch) int { return cmp.Compare(a.From, b.From) })
	for _, s := range all {
		if last := len(set) - 1; last >= 0 && s.From <= set[last].To {
			set[last] = set[last].with(s)
		} else {
			set = append(set, s)
		}
	}
	return set
}

// Touches reports whether any of the set lies between two times.
func (set Set) Touches(from, to time.Duration) bool {
	i := sort.Search(len(set), func(i int) bool { return set[i].To >= from })
	return i < len(set) && set[i].From <= to
}

// Loss is how much of some time is in holes.
type Loss struct {
	Lost, Of time.Duration
	Longest  Stretch
}

// Share returns the part that is lost, from 0 to 1.
func (l Loss) Share() float64 {
	if l.Of <= 0 {
		return 0
	}
	return min(1, float64(l.Lost)/float64(l.Of))
}

func (set Set) lossWithin(limits Stretch) Loss {
	loss := Loss{Of: limits.Length()}
	for _, s := range set {
		s = s.within(limits)
		loss.Lost += s.Length()
		if s.Length() > loss.Longest.Length() {
			loss.Longest = s
		}
	}
	return loss
}
