package explain_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

func TestClocks(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0:08.312": 8312e6, "1:02:03.004": 3723004e6, "-0:00.500": -500e6, "8.3": 8300e6, "0": 0, "1m30s": 90e9,
	} {
		got, err := explain.ParseClock(text)
		if again, _ := explain.ParseClock(explain.Clock(got)); got != want || again != want || err != nil {
			t.Errorf("%s: got %v, printed as %s, %v", text, got, explain.Clock(got), err)
		}
	}
	for _, text := range []string{"", "soon", "1:2:3:4", "1m:5", "8,3", "1e99"} {
		if got, err := explain.ParseClock(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestNumbersAreRoundedAsAPersonWould(t *testing.T) {
	for _, c := range []struct {
		x                float64
		distance, number string
	}{
		{2.5e-6, "0.0", "0"}, {-6.25e-5, "-0.000063", "-0.0000625"}, {1.0 / 60, "0.017", "0.0167"},
		{0.9999, "1.0", "1"}, {19.200000000000003, "19.2", "19.2"}, {59.94, "59.9", "59.94"}, {1e6, "1000000.0", "1000000"},
	} {
		if distance, number := explain.Distance(c.x, ""), explain.Number(c.x); distance != c.distance || number != c.number {
			t.Errorf("%v is %s and %s, want %s and %s", c.x, distance, number, c.distance, c.number)
		}
	}
}
