package model

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestShortcutsAgreeWithLookingAtEveryValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var s Series
	var ts Times
	for i := range 300 {
		ts = append(ts, time.Duration(i/3))
		if s.add(rng.NormFloat64()); i%7 == 0 {
			s.add(math.NaN())
		}
	}
	for range 2000 {
		i, j, want := rng.IntN(360), rng.IntN(360), noExtremes
		for k := i; k < min(j, len(s.Values)); k++ {
			if x := s.Values[k]; !math.IsNaN(float64(x)) {
				want = Extremes{min(want.Lo, x), max(want.Hi, x)}
			}
		}
		if got := s.Over(i, j); got != want {
			t.Fatalf("over(%d, %d) = %v, want %v", i, j, got, want)
		}
		if at := time.Duration(i/3 - 5); ts.UpToNear(at) != ts.UpTo(at) {
			t.Fatalf("upToNear(%d) = %d, want %d", at, ts.UpToNear(at), ts.UpTo(at))
		}
	}
}
