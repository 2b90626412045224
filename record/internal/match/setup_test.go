package match_test

import (
	"math"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
)

func TestWhatATickRateMeans(t *testing.T) {
	for rate, want := range map[float64]struct {
		sameTick  float64
		saysTicks bool
	}{
		60:    {0.01, true},
		1000:  {1.01, false},
		10000: {10.01, true},
	} {
		setup := match.NewFeed(record.Session{TickRate: rate}).Setup
		equal(t, "the same tick", setup.SameTick, want.sameTick)
		equal(t, "it talks of ticks", strings.Contains(setup.Say("the tick drawn"), "tick"), want.saysTicks)
	}
	var none *match.Setup
	equal(t, "with no session", none.Say("the tick drawn"), "the tick drawn")
}

func TestOnlyALimitOfZeroMeansNoRewind(t *testing.T) {
	for limit, want := range map[record.Opt[float64]]bool{{}: true, record.Some(12.0): true, record.Some(0.0): false} {
		equal(t, "it rewinds", match.NewFeed(record.Session{TickRate: 60, MaxRewindTicks: limit}).Rewinds(), want)
	}
}

func TestLivesDifferOnlyIfBothAreKnown(t *testing.T) {
	first, second, unknown := record.Some[int64](1), record.Some[int64](2), record.Opt[int64]{}
	equal(t, "two lives", match.LivesDiffer(first, second), true)
	equal(t, "one life", match.LivesDiffer(first, first), false)
	equal(t, "the second is unknown", match.LivesDiffer(first, unknown), false)
	equal(t, "the first is unknown", match.LivesDiffer(unknown, second), false)
}

func TestFiniteDropsWhatIsNoNumber(t *testing.T) {
	equal(t, "a number", match.Finite(-2), record.Some(-2.0))
	equal(t, "NaN", match.Finite(math.NaN()).Set, false)
	equal(t, "infinity", match.Finite(math.Inf(1)).Set, false)
}
