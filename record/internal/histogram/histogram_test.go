package histogram_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/hindsight/hindsight/record/internal/histogram"
)

func of(values ...float64) *histogram.Histogram {
	h := new(histogram.Histogram)
	for _, x := range values {
		h.Add(x)
	}
	return h
}

func TestPercentilesAreRightToAFractionOfAPercent(t *testing.T) {
	halves := [2]histogram.Histogram{}
	for i := 1; i <= 10_000; i++ {
		halves[i%2].Add(float64(i) + 0.3)
	}
	all := of()
	all.Merge(&halves[0])
	all.Merge(&halves[1])
	got := all.Percentiles()
	for want, p := range map[float64]float64{100.3: got.P1, 5000.3: got.P50, 9000.3: got.P90, 9900.3: got.P99} {
		if math.Abs(p-want) > 0.004*want {
			t.Errorf("got %v, want %v", p, want)
		}
	}
	if got.Count != 10_000 || got.Max != 10_000.3 {
		t.Errorf("got %+v", got)
	}
}

func TestSmallSamples(t *testing.T) {
	merged := func(a, b *histogram.Histogram) *histogram.Histogram {
		a.Merge(b)
		return a
	}
	for name, c := range map[string]struct {
		h    *histogram.Histogram
		want string
	}{
		"none":                   {of(math.NaN(), math.Inf(1), 1e39), "<nil>"},
		"negative":               {of(-4, -2), "&{2 -4 -4 -2 -2 -2}"},
		"noise is zero":          {of(1e-12, 0, 8), "&{3 0 0 8 8 8}"},
		"never above the max":    {of(0.9999), "&{1 0.9999 0.9999 0.9999 0.9999 0.9999}"},
		"merged with none":       {merged(of(-2), of()), "&{1 -2 -2 -2 -2 -2}"},
		"merged into none":       {merged(of(), of(-2)), "&{1 -2 -2 -2 -2 -2}"},
		"merged with some zeros": {merged(of(0, 4), of(0, 8)), "&{4 0 0 8 8 8}"},
	} {
		if got := fmt.Sprint(c.h.Percentiles()); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheMidmeanIgnoresTheOuterQuarters(t *testing.T) {
	if got := of(-100, 0, 0, 2, 2, 3, 3, 100).Midmean(); got != 1.75 {
		t.Errorf("got %v", got)
	}
}
