package view

import (
	"math"
	"sort"
	"time"
)

// times is a sorted list of moments.
type times []time.Duration

// upTo returns how many are at or before t.
func (ts times) upTo(t time.Duration) int {
	return sort.Search(len(ts), func(i int) bool { return ts[i] > t })
}

// upToNear is upTo for an answer that is likely small. It stays in memory that the last one touched.
func (ts times) upToNear(t time.Duration) int {
	from, reach := 0, 8
	for ; from+reach < len(ts) && ts[from+reach] <= t; reach *= 2 {
		from += reach
	}
	return from + ts[from:min(from+reach, len(ts))].upTo(t)
}

// series is the values of a graph, NaN where there is none. It keeps the extremes
// of each block, so that a stretch of an hour costs little more than one of a second.
type series struct {
	values []float32
	blocks []extremes
}

const blockLen = 16

type extremes struct{ lo, hi float32 }

var noExtremes = extremes{float32(math.Inf(1)), float32(math.Inf(-1))}

func (e extremes) known() bool { return e.lo <= e.hi }

func (e extremes) with(other extremes) extremes {
	if other.lo < e.lo { // not min and max, which would spread NaN
		e.lo = other.lo
	}
	if other.hi > e.hi {
		e.hi = other.hi
	}
	return e
}

func (s *series) add(x float64) {
	if len(s.values)%blockLen == 0 {
		s.blocks = append(s.blocks, noExtremes)
	}
	v, last := float32(max(-1e30, min(x, 1e30))), &s.blocks[len(s.blocks)-1]
	s.values, *last = append(s.values, v), last.with(extremes{v, v})
}

// over returns the extremes of the values from i up to j.
func (s *series) over(i, j int) extremes {
	j = min(j, len(s.values))
	e, i := noExtremes, min(i, j)
	first, end := (i+blockLen-1)/blockLen, j/blockLen
	loose := [2][]float32{s.values[i:j]}
	if first < end {
		loose = [2][]float32{s.values[i : first*blockLen], s.values[end*blockLen : j]}
		for _, block := range s.blocks[first:end] {
			e = e.with(block)
		}
	}
	for _, values := range loose {
		for _, x := range values {
			e = e.with(extremes{x, x})
		}
	}
	return e
}
