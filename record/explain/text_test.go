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
