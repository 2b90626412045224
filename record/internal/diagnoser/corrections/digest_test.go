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

	matches := []digest.Match{digest.Load(t, "../../../testdata/games/teeworlds-late.jsonl.gz"), digest.Load(t, "../../../../recordings/rubber-band.hsr")}
	for _, fault := range faults {
		g := game{seed: 3, traits: []trait{fault, knockback, bumps, replays}}
		matches = append(matches, digest.Match{Name: string(fault), Session: g.session(), Events: g.events()})
	}
	omissions := []string{"tick", "snapshot", "frame", "move vel", "move controls", "move state", "move outside", "move life tied"}
	d.AddOmissions(t, matches, omissions, nil)
	d.Check(t, "testdata/digest.md")
}
