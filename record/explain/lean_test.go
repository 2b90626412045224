package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func TestALeanRecordingGivesTheSameDisputesAndClaimsNoMore(t *testing.T) {
	for fault, finding := range map[testmatch.Fault]string{
		testmatch.Healthy: "", testmatch.HistoryAhead: "history/ shown", testmatch.RewindShort: "rewind_time/ shown",
		testmatch.TrailingView: "client_view/ shown", testmatch.SmallParts: "hitbox/ shown",
		// Without the truth's parts, these two look alike.
		testmatch.AnimationNow: "history/animation likely", testmatch.ViewAnimation: "history/animation likely",
	} {
		m := testmatch.Match{
			Fault: fault, Length: 8 * time.Second, Characters: 4, Parts: 5, Scale: 1, TickRate: 64, FrameRate: 60, SnapshotEvery: 2, ShotRate: 8, Delay: 0.05,
		}
		events := m.Events()
		full := must(explain.Shots(testmatch.Read(m.Session(), events)))
		for _, bounds := range []bool{false, true} {
			name := fmt.Sprintf("%q, bounds %v", fault, bounds)
			read := func() *record.Reader { return testmatch.Read(m.Session(), testmatch.Lean(events, bounds)) }
			for i, lean := range must(explain.Shots(read())) {
				isRival := lean.Proof == incident.Likely && slices.Contains(lean.Rivals.All(), incident.Cause(full[i].Cause))
				if lean.Disputed != full[i].Disputed || lean.Cause != full[i].Cause && !isRival || lean.WithoutRewind != "" {
					t.Errorf("%s: in full\n%s\nand lean\n%s", name, full[i].Account(), lean.Account())
					break
				}
			}
			stats := must(explain.Summarize(read()))
			var found []string
			for _, f := range stats.Findings {
				found = append(found, fmt.Sprintf("%s/%s %s", f.Kind, f.Detail, f.Proof))
			}
			if got := strings.Join(found, ", "); got != finding {
				t.Errorf("%s: the findings are %q, want %q", name, got, finding)
			}
			if smooth := stats.Total.Smoothness; smooth == nil || smooth.Watched < 6 {
				t.Errorf("%s: the smoothness is %+v", name, smooth)
			}
			if checked := must(check.Read(read())); len(checked.Mistakes) > 0 {
				t.Errorf("%s: %+v", name, checked.Mistakes)
			}
		}
	}
}

func TestTicksWithoutHitboxesAreAMistakeIfVerdictsHaveNoneEither(t *testing.T) {
	m := testmatch.Match{Length: 3 * time.Second, Characters: 3, Parts: 5, Scale: 1, TickRate: 64, FrameRate: 60, SnapshotEvery: 2, ShotRate: 8, Delay: 0.05}
	events := testmatch.Lean(m.Events(), false)
	for i, event := range events {
		if verdict, ok := event.(record.Verdict); ok {
			verdict.Rewound = nil
			events[i] = verdict
		}
	}
	mistakes := must(check.Read(testmatch.Read(m.Session(), events))).Mistakes
	if len(mistakes) != 1 || mistakes[0].Kind != check.NoHitboxes {
		t.Errorf("the mistakes are %+v", mistakes)
	}
}
