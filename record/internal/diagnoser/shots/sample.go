package shots

import (
	"cmp"
	"math/bits"
	"slices"
)

// A finding's counts are always of every shot. Its example and its typical values come from the
// faulty shots that are kept: all of them until a recording has had maxSampled, and then a fair share.
const (
	maxSampled   = 4096
	leastSampled = 64 // what one sample may always keep
)

// budget is shared by the samples of one recording.
type budget struct{ kept, samples int }

// shotSample is one in 2^thinned of some shots.
type shotSample struct {
	shots   []*Shot
	thinned int
}

// luck returns how many thinnings a shot survives. It is a hash, since every second shot may be the same pellet or weapon.
func luck(s *Shot) int {
	h := uint64(s.Order) * 0x9E3779B97F4A7C15
	return bits.LeadingZeros64((h ^ h>>29) * 0xBF58476D1CE4E5B9)
}

func (s *shotSample) add(shot *Shot, b *budget) {
	if luck(shot) < s.thinned {
		return
	}
	b.samples += oneIf(s.shots == nil)
	s.shots = append(s.shots, shot)
	b.kept++
	if before := len(s.shots); b.kept > maxSampled && before > max(leastSampled, maxSampled/b.samples) {
		s.thin(s.thinned + 1)
		b.kept -= before - len(s.shots)
	}
}

// thin never leaves a sample empty.
func (s *shotSample) thin(to int) {
	s.thinned = to
	if unlucky := func(shot *Shot) bool { return luck(shot) < to }; slices.ContainsFunc(s.shots, func(shot *Shot) bool { return !unlucky(shot) }) {
		s.shots = slices.DeleteFunc(s.shots, unlucky)
	}
}

// gather adds another sample's shots. Call level after the last.
func (s *shotSample) gather(other *shotSample) {
	s.shots = append(s.shots, other.shots...)
	s.thinned = max(s.thinned, other.thinned)
}

// level thins the gathered shots as much as the thinnest of their samples, and puts them in firing order.
func (s *shotSample) level() {
	s.thin(s.thinned)
	slices.SortFunc(s.shots, byOrder)
}

// most reports whether some is at least four fifths of all.
func most(some, all int) bool { return 5*some >= 4*all }

func commonest[T comparable](shots []*Shot, of func(*Shot) T) (value T, count int) {
	counts := map[T]int{}
	for _, s := range shots {
		v := of(s)
		counts[v]++
		if counts[v] > count {
			value, count = v, counts[v]
		}
	}
	return value, count
}

func filter(shots []*Shot, wanted func(*Shot) bool) (kept []*Shot) {
	for _, s := range shots {
		if wanted(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// middle returns the shot with the median value.
func middle(shots []*Shot, value func(*Shot) float64) *Shot { return quantile(shots, value, 0.5) }

func quantile(shots []*Shot, value func(*Shot) float64, share float64) *Shot {
	sorted := slices.SortedStableFunc(slices.Values(shots), func(a, b *Shot) int { return cmp.Compare(value(a), value(b)) })
	return sorted[int(share*float64(len(sorted)))]
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
