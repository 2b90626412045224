package histogram

import (
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// Percentiles summarises many values. Each but Max is right to within 0.4%.
type Percentiles struct {
	Count int
	P1    float64
	P50   float64
	P90   float64
	P99   float64
	Max   float64
}

// Histogram counts values by their first 7 bits. The zero Histogram is empty. A copy shares its counts.
type Histogram struct {
	buckets      map[uint32]int // by the bits of a float32, which are quicker to look up than the number
	zeros, count int
	// many takes the place of buckets for positive values once there have been so many that a table is worth its memory.
	many *[1 << 15]int
	max  float64
}

// Count returns how many values there are.
func (h *Histogram) Count() int { return h.count }

// Max returns the greatest value, exactly.
func (h *Histogram) Max() float64 { return h.max }

// Add takes a value. It leaves out one that is not finite.
func (h *Histogram) Add(x float64) {
	if !geom.Finite(x) || math.Abs(x) > 1e38 {
		return
	}
	if math.Abs(x) < 1e-9 {
		x = 0
	}
	if h.count++; h.count == 1 || x > h.max {
		h.max = x
	}
	if x == 0 {
		h.zeros++
		return
	}
	bits := (math.Float32bits(float32(x)) + 1<<15) &^ (1<<16 - 1)
	if h.many != nil && x > 0 {
		h.many[bits>>16%(1<<15)]++
		return
	}
	if h.buckets == nil {
		h.buckets = map[uint32]int{}
	}
	h.buckets[bits]++
	if h.count > 1<<18 && h.many == nil {
		h.many = new([1 << 15]int)
	}
}

// all lists the buckets that have a count. One may come twice.
func (h *Histogram) all(yield func(bits uint32, n int) bool) {
	for bits, n := range h.buckets {
		if !yield(bits, n) {
			return
		}
	}
	for i := 0; h.many != nil && i < len(h.many); i++ {
		if h.many[i] > 0 && !yield(uint32(i)<<16, h.many[i]) {
			return
		}
	}
}

// Merge adds all values of another.
func (h *Histogram) Merge(other *Histogram) {
	if h.count == 0 || other.count > 0 && other.max > h.max {
		h.max = other.max
	}
	if h.buckets == nil {
		h.buckets = map[uint32]int{}
	}
	for value, n := range other.all {
		h.buckets[value] += n
	}
	h.zeros, h.count = h.zeros+other.zeros, h.count+other.count
}

func (h *Histogram) counts() map[float32]int {
	counts := map[float32]int{0: h.zeros}
	for bits, n := range h.all {
		counts[math.Float32frombits(bits)] += n
	}
	return counts
}

// Percentiles returns nil if there are no values.
func (h *Histogram) Percentiles() *Percentiles {
	if h.count == 0 {
		return nil
	}
	counts := h.counts()
	values := slices.Sorted(maps.Keys(counts))
	at := func(percent int) float64 {
		rank := int((int64(h.count)*int64(percent) + 99) / 100)
		for _, v := range values {
			if rank -= counts[v]; rank <= 0 {
				return min(float64(v), h.max)
			}
		}
		return h.max
	}
	return &Percentiles{h.count, at(1), at(50), at(90), at(99), h.max}
}

// Midmean returns the mean of the middle half of the values, of which there must be some.
// Unlike a median, it does not jump when they are all whole ticks.
func (h *Histogram) Midmean() float64 {
	counts := h.counts()
	from, to := h.count/4, h.count-h.count/4
	sum, rank := 0.0, 0
	for _, v := range slices.Sorted(maps.Keys(counts)) {
		inside := max(0, min(rank+counts[v], to)-max(rank, from))
		sum += float64(float64(v) * float64(inside))
		rank += counts[v]
	}
	return sum / float64(to-from)
}
