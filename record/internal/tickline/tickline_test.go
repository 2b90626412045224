package tickline

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

func count(from, to int64) (numbers []int64) {
	for n := from; n <= to; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

func TestPlaces(t *testing.T) {
	for name, c := range map[string]struct {
		wrap     int64
		numbers  []int64
		now      float64
		restarts int
		places   map[float64]float64
	}{
		"plain":               {0, count(1, 99), 99, 0, map[float64]float64{5: 5, 1e6: 1e6}},
		"a declared wrap":     {1000, slices.Concat(count(990, 999), count(0, 5)), 1005, 0, map[float64]float64{995.5: 995.5, 3: 1003, 9: 1009}},
		"ahead of that wrap":  {1000, count(990, 999), 999, 0, map[float64]float64{2: 1002}},
		"a full counter":      {0, slices.Concat(count(65530, 65535), count(0, 5)), 65541, 0, map[float64]float64{65535.5: 65535.5, 2: 65538}},
		"with a tick skipped": {0, slices.Concat(count(65530, 65535), count(1, 5)), 65541, 0, nil},
		"a new round":         {0, slices.Concat(count(0, 299), count(0, 5)), 305, 1, map[float64]float64{295: 295, 2: 302}},
		"three rounds":        {0, slices.Concat(count(0, 299), count(0, 199), count(10, 15)), 505, 2, map[float64]float64{195: 495, 12: 502}},
		"a rollback":          {0, slices.Concat(count(0, 99), count(80, 105)), 105, 0, map[float64]float64{90: 90}},
		"one very late line":  {0, slices.Concat(count(0, 99), count(50, 50), count(100, 105)), 105, 1, map[float64]float64{60: 60}},
	} {
		l, restarts := New(record.Session{TickRate: 60}.With(record.SessionDetails{TickWrap: record.Opt[int64]{Value: c.wrap, Set: c.wrap > 0}})), 0
		for i, n := range c.numbers {
			if l.Add(record.Tick{T: time.Duration(i) * time.Second / 60, Tick: n}) {
				restarts++
			}
			l.Add(record.Frame{RenderTick: 1e9}) // only the best source moves the line
		}
		if l.Now() != c.now || restarts != c.restarts {
			t.Errorf("%s: now is %v after %d restarts, want %v after %d", name, l.Now(), restarts, c.now, c.restarts)
		}
		for number, want := range c.places {
			if got := l.Place(number, l.Now()); got != want || l.Number(got) != number {
				t.Errorf("%s: %v is at %v, want %v; and back, %v", name, number, got, want, l.Number(got))
			}
		}
	}
}

func TestAClientAloneFollowsItsSnapshots(t *testing.T) {
	l := New(record.Session{TickRate: 60})
	l.Add(record.Frame{RenderTick: math.NaN()})
	for i, n := range slices.Concat(count(250, 255), count(0, 3)) {
		l.Add(record.Snapshot{T: time.Duration(i) * time.Second / 60, Tick: n})
		l.Add(record.Snapshot{Tick: 100, Dropped: "stale"})
	}
	if buffer := l.Now() - l.Place(253.5, l.Now()); buffer != 5.5 {
		t.Errorf("the buffer is %v", buffer)
	}
}
