package shots_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openTrace(name string) *record.Reader {
	return must(record.NewReader(bytes.NewReader(must(os.ReadFile("../../../explain/testdata/"+name+".jsonl.gz"))), name))
}

func TestTracesGiveTheirKnownRows(t *testing.T) {
	files := must(filepath.Glob("../../../explain/testdata/*.expected.jsonl"))
	if len(files) < 22 {
		t.Fatalf("found only %d traces", len(files))
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".expected.jsonl")
		t.Run(name, func(t *testing.T) {
			shots := must(explain.Shots(openTrace(name)))
			rows := slices.Collect(bytes.Lines(must(os.ReadFile(file))))
			if len(shots) != len(rows) {
				t.Fatalf("%d shots, want %d", len(shots), len(rows))
			}
			for i, s := range shots {
				var want, got map[string]any
				if json.Unmarshal(rows[i], &want) != nil || json.Unmarshal(must(json.Marshal(s)), &got) != nil {
					t.Fatal("bad JSON")
				}
				unlisted := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return want[key] == nil })
				if diff := cmp.Diff(want, got, unlisted, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
					t.Errorf("shot %v: %s\n%s", s.ID, s.Explanation, diff)
				}
				checkSums(t, s)
			}
		})
	}
}

// checkSums checks that the steps add up to the whole difference, and the parts to the age.
func checkSums(t *testing.T, s *explain.Shot) {
	t.Helper()
	margin, age := s.Seen.Margin, 0.0
	for _, step := range s.Steps {
		margin += step.Change
	}
	for _, part := range s.AgeParts {
		age += part.Ticks
	}
	near := cmpopts.EquateApprox(0, 1e-9)
	if s.Steps != nil && s.Tested.Known() && !cmp.Equal(margin, s.Tested.Margin, near) {
		t.Errorf("shot %v: the steps end at %v, but the margin is %v", s.ID, margin, s.Tested.Margin)
	}
	if s.AgeParts != nil && !cmp.Equal(age, s.Age.Value, near) {
		t.Errorf("shot %v: the parts add up to %v, but the age is %v", s.ID, age, s.Age.Value)
	}
}

func TestFindings(t *testing.T) {
	for name, want := range map[string][]string{
		"clean":                 nil, // its client adapts its delay, and sits at half a tick
		"history-two-ahead":     {"the rewound pose is 2.0 ticks (33 ms) ahead in 82 of 82 shots"},
		"no-rewind":             {"the tick rewound to is the present, typically 13.0 ticks (217 ms) after the tick drawn, in 84 of 84 shots"},
		"small-hitbox":          {"the hitbox differs (typically it was drawn as radius 20.0 px but tested as radius 14.0 px) in 79 of 79 shots"},
		"moved-muzzle":          {"the server tested another ray (typically it starts 9.0 px away) in 83 of 83 shots"},
		"lost-shots":            {"the server gave no verdict in 15 of 86 shots"},
		"endless-line":          {"the verdict contradicts the server's own ray and poses in 12 of 79 shots"},
		"clean-120ms":           {"the claim was too old in 30 of 30 shots, typically 22.3 ticks (372 ms) old, against a limit of 18"},
		"trailing-view":         {"the drawn pose is off, typically 2.3 ticks (39 ms) behind, in 78 of 79 shots"},
		"newest-tick-claimed":   {"the tick claimed is off, typically 5.9 ticks (99 ms) ahead, in 84 of 84 shots"},
		"clamped-at-the-limit":  {"the rewind stopped at its limit of 18 ticks (300 ms), typically 4.6 ticks (76 ms) short of the tick claimed, in 44 of 44 shots"},
		"clean-clock-jumps":     {"the claim was too old in 36 of 83 shots, typically 21.9 ticks (365 ms) old, against a limit of 18"},
		"cooldown-mispredicted": nil,
	} {
		var got []string
		for _, f := range must(explain.Summarize(openTrace(name))).Findings {
			got = append(got, f.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestStatsCountAndMeasure(t *testing.T) {
	got := must(explain.Summarize(openTrace("trailing-view"))).Total
	if got.Shots != 79 || got.Disputes[explain.ClientView] != 18 || got.ViewError.P50 < 5 {
		t.Errorf("trailing view: %+v, view error %+v", got, got.ViewError)
	}
	got = must(explain.Summarize(openTrace("clean-120ms"))).Total
	if got.Verdicts[record.Refused] != 30 || got.ViewError.Max != 0 || got.Age.P50 < 21 || got.Age.P50 > 23 || got.Buffer.P50 < 4 {
		t.Errorf("clean: %+v, age %+v, view error %+v, buffer %+v", got, got.Age, got.ViewError, got.Buffer)
	}
	if twice := explain.Sum(got, got); twice.Shots != 60 || twice.Age.P90 != got.Age.P90 || twice.Age.Count != 60 {
		t.Errorf("the sum of two: %+v", twice)
	}
}

func TestWhatIf(t *testing.T) {
	whatIf := func(name string, p explain.Policy) *explain.Rejudged { return must(explain.WhatIf(openTrace(name), p)) }
	for _, name := range []string{"clean", "clean-120ms", "clean-clock-jumps", "clamped-at-the-limit", "endless-line"} {
		for _, same := range []explain.Policy{{}, {MaxRewindTicks: record.Some(18.0), HitboxScale: record.Some(1.0)}} {
			if got := whatIf(name, same); len(got.Flips) > 0 || got.Unknown > 0 {
				t.Errorf("%s under %+v: %d flips, %d unknown", name, same, len(got.Flips), got.Unknown)
			}
		}
	}

	// Each of these mends a trace's fault, or has a result that its rows already give.
	onScreen := func(s *explain.Shot) record.Outcome { return s.OnScreen }
	for name, c := range map[string]struct {
		policy explain.Policy
		want   func(*explain.Shot) record.Outcome
	}{
		"clean-120ms":          {explain.Policy{MaxRewindTicks: record.Some(30.0)}, onScreen},
		"small-hitbox":         {explain.Policy{HitboxScale: record.Some(20.0 / 14)}, onScreen},
		"clamped-at-the-limit": {explain.Policy{MaxRewindTicks: record.Some(30.0)}, onScreen},
		"clean":                {explain.Policy{NoRewind: true}, func(s *explain.Shot) record.Outcome { return s.WithoutRewind }},
		"clean-clock-jumps":    {explain.Policy{MaxRewindTicks: record.Some(1.0)}, func(*explain.Shot) record.Outcome { return record.Refused }},
	} {
		now := map[record.ID]record.Outcome{}
		for _, flip := range whatIf(name, c.policy).Flips {
			now[flip.Shot.ID] = flip.Now.Outcome
		}
		for _, s := range must(explain.Shots(openTrace(name))) {
			got, flipped := now[s.ID]
			if !flipped {
				got = s.Verdict
			}
			if got != c.want(s) {
				t.Errorf("%s: shot %v is now %s, want %s", name, s.ID, got, c.want(s))
			}
		}
	}

	if got := whatIf("endless-line", explain.Policy{HitboxScale: record.Some(1.001)}); len(got.Flips) > 0 || got.Unknown != 12 {
		t.Errorf("a faulty ray test was put down to the hitbox: %d flips, %d unknown", len(got.Flips), got.Unknown)
	}
	if got := whatIf("clean-120ms", explain.Policy{Clamp: record.Some(true)}); len(got.Flips) != 30 {
		t.Errorf("clamping changed %d of 30 refusals", len(got.Flips))
	}
	if got := whatIf("clamped-at-the-limit", explain.Policy{Clamp: record.Some(false)}); len(got.Flips) < 16 || got.Flips[0].Now.Outcome != record.Refused {
		t.Errorf("refusing in place of clamping changed %d verdicts", len(got.Flips))
	}
	if got := whatIf("clean", explain.Policy{WholeTicks: true}); len(got.Flips) == 0 || len(got.Flips) > 15 {
		t.Errorf("whole ticks changed %d verdicts, want a few", len(got.Flips))
	}

	limit := whatIf("clean-120ms", explain.Policy{}).Limit(1).Value
	accepted := func(limit float64) int {
		return len(whatIf("clean-120ms", explain.Policy{MaxRewindTicks: record.Some(limit)}).Flips)
	}
	if accepted(limit) != 30 || accepted(limit-1) == 30 {
		t.Errorf("%v is not the least limit that accepts every shot", limit)
	}
}
