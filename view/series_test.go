package view

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestShortcutsAgreeWithLookingAtEveryValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var s series
	var ts times
	for i := range 300 {
		ts = append(ts, time.Duration(i/3))
		if s.add(rng.NormFloat64()); i%7 == 0 {
			s.add(math.NaN())
		}
	}
	for range 2000 {
		i, j, want := rng.IntN(360), rng.IntN(360), noExtremes
		for k := i; k < min(j, len(s.values)); k++ {
			if x := s.values[k]; !math.IsNaN(float64(x)) {
				want = extremes{min(want.lo, x), max(want.hi, x)}
			}
		}
		if got := s.over(i, j); got != want {
			t.Fatalf("over(%d, %d) = %v, want %v", i, j, got, want)
		}
		if at := time.Duration(i/3 - 5); ts.upToNear(at) != ts.upTo(at) {
			t.Fatalf("upToNear(%d) = %d, want %d", at, ts.upToNear(at), ts.upTo(at))
		}
	}
}
