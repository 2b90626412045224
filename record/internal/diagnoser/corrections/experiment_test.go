package corrections

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record"
)

// batch is some inputs alike: a key differs by a size, or by nothing, and the steps are so far apart.
type batch struct {
	count       int
	size, apart float64
}

func experimentOf(k key, batches ...batch) (x experiment) {
	spell := 0
	for _, b := range batches {
		for range b.count {
			spell++
			s := sample{apart: b.apart, fresh: b.apart}
			if b.size > 0 {
				s.keys = []sized{{k, b.size, spell}}
			}
			x.add(s)
		}
	}
	return x
}

func TestWhetherAKeyMatters(t *testing.T) {
	unknown, is := record.Opt[float64]{}, record.Some[float64]
	for name, c := range map[string]struct {
		group   group
		batches []batch
		want    record.Opt[float64]
	}{
		"the steps part only where it differs":  {inControls, []batch{{20, 0, 0}, {10, 1, 5}}, is(fromNothing)},
		"they are further apart there":          {inControls, []batch{{20, 0, 2}, {10, 1, 10}}, is(5)},
		"they are a little further apart":       {inControls, []batch{{20, 0, 2}, {10, 1, 3}}, is(bystander)},
		"they agree there too":                  {inControls, []batch{{20, 0, 0}, {10, 1, 0.05}}, is(bystander)},
		"it differs only twice":                 {inControls, []batch{{20, 0, 0}, {2, 1, 5}}, unknown},
		"three times are enough to blame it":    {inControls, []batch{{20, 0, 0}, {3, 1, 5}}, is(fromNothing)},
		"but not to clear it":                   {inControls, []batch{{20, 0, 0}, {3, 1, 0}}, unknown},
		"it always differs by as much":          {inControls, []batch{{30, 1, 5}}, is(constant)},
		"it always does, in a few inputs":       {inControls, []batch{{5, 1, 5}}, unknown},
		"it is hardly ever the same":            {inControls, []batch{{10, 0, 0}, {400, 1, 5}}, is(constant)},
		"it is the same often enough":           {inControls, []batch{{20, 0, 0}, {400, 1, 5}}, is(fromNothing)},
		"the more it differs, the more they do": {inControls, []batch{{8, 1, 1}, {8, 2, 2}, {8, 3, 4}}, is(4)},
		"too few to grade":                      {inControls, []batch{{7, 1, 1}, {7, 2, 2}, {7, 3, 4}}, is(constant)},
		"just enough to grade":                  {inControls, []batch{{8, 1, 1}, {6, 2, 2}, {8, 3, 4}}, is(4)},
		"sizes too alike to grade":              {inControls, []batch{{8, 10, 1}, {8, 12, 2}, {8, 14, 4}}, is(constant)},
		"graded, and seldom the same":           {inControls, []batch{{10, 0, 0}, {8, 1, 1}, {8, 2, 2}, {8, 3, 4}}, is(4)},
		"graded, and often the same":            {inControls, []batch{{20, 0, 0}, {8, 1, 1}, {8, 2, 2}, {8, 3, 4}}, is(fromNothing)},
		"its size makes no difference":          {inControls, []batch{{20, 0, 0}, {12, 1, 5}, {12, 3, 5}}, is(bystander)},
		"which a state's need not":              {inState, []batch{{20, 0, 0}, {12, 1, 5}, {12, 3, 5}}, is(fromNothing)},
		"only its largest differences count":    {inState, []batch{{30, 0, 0}, {45, 1, 0}, {15, 1.2, 5}}, is(fromNothing)},
		"chance could give it":                  {inControls, []batch{{6, 0, 0}, {4, 0, 5}, {4, 1, 0}, {6, 1, 5}}, is(bystander)},
		"the same of a late key is left open":   {inLateControls, []batch{{6, 0, 0}, {4, 0, 5}, {4, 1, 0}, {6, 1, 5}}, unknown},
		"a late key that matters":               {inLateControls, []batch{{20, 0, 0}, {10, 1, 5}}, is(fromNothing)},
	} {
		k := key{c.group, "x"}
		x := experimentOf(k, c.batches...)
		if got := x.result(k, 0.1, func(s sample) float64 { return s.apart }); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAContrastMustBeBeyondChance(t *testing.T) {
	// group has some inputs whose steps agree, and some whose steps are 5 apart.
	group := func(agree, part, spell int) []dose {
		return slices.Concat(slices.Repeat([]dose{{spell: spell}}, agree), slices.Repeat([]dose{{apart: 5, spell: spell}}, part))
	}
	for name, c := range map[string]struct {
		low, high []dose
		want      float64
	}{
		"6 against 6":                 {group(6, 0, 0), group(0, 6, 0), byChance},
		"7 against 7":                 {group(7, 0, 0), group(0, 7, 0), fromNothing},
		"7 of one spell count as one": {group(7, 0, 0), group(0, 7, 1), byChance},
		"a quarter and three, of 24":  {group(18, 6, 0), group(6, 18, 0), byChance},
		"a quarter and three, of 28":  {group(21, 7, 0), group(7, 21, 0), fromNothing},
	} {
		if got := contrast(c.low, c.high, 0.1); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSamplesStayEvenOverALongRecording(t *testing.T) {
	var s samples
	for i := range 3 * maxSamples {
		s.add(sample{apart: float64(i)})
	}
	if len(s.kept) != 3*maxSamples/4 {
		t.Fatalf("%d are kept", len(s.kept))
	}
	for i, one := range s.kept {
		if one.apart != float64(4*i) {
			t.Fatalf("sample %d is of input %v, want every fourth", i, one.apart)
		}
	}
}
