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

// series is the values of a graph, NaN where there is none. It keeps the extremes
// of each block, so that a stretch of an hour costs little more than one of a second.
type series struct {
	values []float32
	blocks []extremes
}

const blockLen = 32

type extremes struct{ lo, hi float32 }

var noExtremes = extremes{float32(math.Inf(1)), float32(math.Inf(-1))}

func (e extremes) known() bool { return e.lo <= e.hi }

func (e extremes) with(other extremes) extremes {
	if other.lo < e.lo {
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
	e := noExtremes
	for j = min(j, len(s.values)); i < j; {
		if i%blockLen == 0 && i+blockLen <= j {
			e, i = e.with(s.blocks[i/blockLen]), i+blockLen
		} else {
			e, i = e.with(extremes{s.values[i], s.values[i]}), i+1
		}
	}
	return e
}
