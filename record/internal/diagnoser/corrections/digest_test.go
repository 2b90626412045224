package corrections_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/digest"
)

func TestDigest(t *testing.T) {
	t.Parallel()
	d := digest.Digest{Kind: explain.CorrectionKind}
	d.AddFiles(t, "../../../testdata/games/prediction-*.gz", "../../../testdata/games/teeworlds-*.gz", "../../../../recordings/rubber-band.hsr")
	for _, first := range append(slices.Clone(faults), wind) {
		for _, g := range []game{{traits: []trait{first}}, withHarmless(0, first, knockback, otherState), {traits: []trait{first, bumps, noControls}}} {
			d.Add(fmt.Sprint(g.traits), g.analyze())
		}
	}
	d.Add("deaf", game{traits: []trait{deaf, knockback}}.analyze())
	d.Check(t, "testdata/digest.md")
}
