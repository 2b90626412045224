package explain

import (
	"maps"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// Percentiles summarises many values. Each but Max is right to within 0.4%.
type Percentiles struct {
	Count int     `json:"count"`
	P1    float64 `json:"p1"`
	P50   float64 `json:"p50"`
	P90   float64 `json:"p90"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

// histogram counts values by their first 7 bits, so its size does not depend on how many there are.
type histogram struct {
	buckets      map[float32]int
	zeros, count int
	max          float64
}

func (h *histogram) add(x float64) {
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
	if h.buckets == nil {
		h.buckets = map[float32]int{}
	}
	h.buckets[math.Float32frombits((math.Float32bits(float32(x))+1<<15)&^(1<<16-1))]++
}

func (h *histogram) merge(other *histogram) {
	if h.count == 0 || other.count > 0 && other.max > h.max {
		h.max = other.max
	}
	if h.buckets == nil {
		h.buckets = map[float32]int{}
	}
	for value, n := range other.buckets {
		h.buckets[value] += n
	}
	h.zeros, h.count = h.zeros+other.zeros, h.count+other.count
}

// percentiles returns nil if there are no values.
func (h *histogram) percentiles() *Percentiles {
	if h.count == 0 {
		return nil
	}
	counts := map[float32]int{0: h.zeros}
	maps.Copy(counts, h.buckets)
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

// midmean returns the mean of the middle half of the values, of which there must be some.
// Unlike a median, it does not jump when they are all whole ticks.
func (h *histogram) midmean() float64 {
	counts := map[float32]int{0: h.zeros}
	maps.Copy(counts, h.buckets)
	from, to := h.count/4, h.count-h.count/4
	sum, rank := 0.0, 0
	for _, v := range slices.Sorted(maps.Keys(counts)) {
		inside := max(0, min(rank+counts[v], to)-max(rank, from))
		sum += float64(float64(v) * float64(inside))
		rank += counts[v]
	}
	return sum / float64(to-from)
}
