package shots_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/digest"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func TestDigest(t *testing.T) {
	t.Parallel()
	d := digest.Digest{Kind: explain.ShotKind}
	d.AddFiles(t, "../../../testdata/games/*.gz", "../../../explain/testdata/*.gz", "../../../../recordings/rocket.hsr", "../../../../recordings/openarena-short-history.hsr")
	for _, fault := range slices.Sorted(maps.Keys(planted)) {
		m := testmatch.Random(1)
		m.Fault = fault
		d.Add(string(fault), play(m))
	}

	plants := map[string]func(*stage){}
	for name, c := range faults {
		plants[name] = c.plant
	}
	for name, c := range rayFaults {
		plants[name] = c.plant
	}
	for name, c := range proofCases {
		plants[name] = c.plant
	}
	for _, name := range slices.Sorted(maps.Keys(plants)) {
		s := newStage(1)
		plants[name](s)
		got := s.diagnose()
		d.Note(name, fmt.Sprintf("%s. %s %s", summary(got), got.Headline(), got.Explanation))
	}
	d.Check(t, "testdata/digest.md")
}
