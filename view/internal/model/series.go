package model

import (
	"math"
	"sort"
	"time"
)

// Times is a sorted list of moments.
type Times []time.Duration

// UpTo returns how many are at or before t.
func (ts Times) UpTo(t time.Duration) int {
	return sort.Search(len(ts), func(i int) bool { return ts[i] > t })
}

// UpToNear is UpTo for an answer that is likely small. It stays in memory that the last one touched.
func (ts Times) UpToNear(t time.Duration) int {
	from, reach := 0, 8
	for ; from+reach < len(ts) && ts[from+reach] <= t; reach *= 2 {
		from += reach
	}
	return from + ts[from:min(from+reach, len(ts))].UpTo(t)
}

// Series is the values of a graph, NaN where there is none. It keeps the extremes
// of each block, so that a stretch of an hour costs little more than one of a second.
type Series struct {
	Values []float32
	blocks []Extremes
}

const blockLen = 16

// Extremes is the least and the greatest of some values.
type Extremes struct{ Lo, Hi float32 }

var noExtremes = Extremes{float32(math.Inf(1)), float32(math.Inf(-1))}

// Known reports whether there was any value.
func (e Extremes) Known() bool { return e.Lo <= e.Hi }

// With returns the extremes of both.
func (e Extremes) With(other Extremes) Extremes {
	if other.Lo < e.Lo { // not min and max, which would spread NaN
		e.Lo = other.Lo
	}
	if other.Hi > e.Hi {
		e.Hi = other.Hi
	}
	return e
}

func (s *Series) add(x float64) {
	if len(s.Values)%blockLen == 0 {
		s.blocks = append(s.blocks, noExtremes)
	}
	v, last := float32(max(-1e30, min(x, 1e30))), &s.blocks[len(s.blocks)-1]
	s.Values, *last = append(s.Values, v), last.With(Extremes{v, v})
}

// Over returns the extremes of the values from i up to j.
func (s *Series) Over(i, j int) Extremes {
	j = min(j, len(s.Values))
	e, i := noExtremes, min(i, j)
	first, end := (i+blockLen-1)/blockLen, j/blockLen
	loose := [2][]float32{s.Values[i:j]}
	if first < end {
		loose = [2][]float32{s.Values[i : first*blockLen], s.Values[end*blockLen : j]}
		for _, block := range s.blocks[first:end] {
			e = e.With(block)
		}
	}
	for _, values := range loose {
		for _, x := range values {
			e = e.With(Extremes{x, x})
		}
	}
	return e
}
