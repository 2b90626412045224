package shots_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/digest"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

var thinnedGames = []string{"projectile-other-gravity", "projectile-between-steps", "colyseus-max-rewind", "cube2-radius", "cube2-present", "teeworlds-laser", "hitscan-aim-read-at-end-of-tick"}

// omissions are what a game may leave out without saying anything untrue.
var omissions = []string{
	"tick", "snapshot", "frame", "shot", "impact", "move", "frame camera", "shot shooter", "shot weapon", "session tolerance",
	"verdict rewound", "verdict rewind_tick", "verdict rewound rewind_tick", "verdict origin aim", "verdict render_tick received", "verdict path", "verdict reason",
	"verdict target part hits",
}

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
	var matches []digest.Match
	for _, name := range slices.Sorted(maps.Keys(plants)) {
		s := newStage(1)
		plants[name](s)
		got := s.diagnose()
		d.Note(name, fmt.Sprintf("%s. %s %s", summary(got), got.Headline(), got.Explanation))
		matches = append(matches, digest.Match{Name: name, Session: s.session, Events: s.events()})
	}
	for _, name := range thinnedGames {
		matches = append(matches, digest.Load(t, "../../../testdata/games/"+name+".jsonl.gz"))
	}
	matches = append(matches, digest.Load(t, "../../../../recordings/rocket.hsr"))
	d.AddOmissions(t, matches, omissions, isTrueOfWhatIsLeft)
	d.Check(t, "testdata/digest.md")
}

// isTrueOfWhatIsLeft reports whether another cause is right for a recording that says less.
func isTrueOfWhatIsLeft(whole, thinned *incident.Incident) bool {
	before, after := whole.Facts.(*explain.Shot), thinned.Facts.(*explain.Shot)
	switch {
	case after.Cause == explain.Unpredicted, after.Cause == explain.Agreed && after.Verdict == record.Hit && len(after.Hits) == 0:
		return true
	case before.Cause == explain.Rounding: // with no tolerance, any difference counts
		return true
	}
	return before.Detail == explain.AsSent && after.Cause == explain.RewindTime
}
