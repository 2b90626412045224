package shots_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

var matches = flag.Uint64("matches", 8, "how many random matches to play with each fault, and eight times as many without")

func analyze(s record.Session, events []record.Event) *explain.Analyzer {
	a := explain.NewAnalyzer(s, func(explain.FrameStats) {})
	for _, e := range events {
		a.Add(e)
	}
	return a
}

func play(m testmatch.Match) *explain.Analyzer { return analyze(m.Session(), m.Events()) }

func TestHealthyMatchesGetNoFinding(t *testing.T) {
	t.Parallel()
	for seed := range 8 * *matches {
		m := testmatch.Random(seed)
		a := play(m)
		stats := a.Stats()
		for _, f := range stats.Findings {
			t.Errorf("%+v\n\tis blamed: %s", m, f.Text)
		}
		if total := stats.Total; total.Compared != total.Shots || total.Verdicts[record.Hit] < total.Shots/5 || total.Buffer.P1 < 0 {
			t.Errorf("%+v\n\tproves nothing: %+v, buffer %+v", m, total, total.Buffer)
		}
		for _, s := range a.Shots() {
			if !s.Consistent.Value || s.Cause == explain.Unexplained || s.Cause == explain.NoEvidence {
				t.Errorf("%+v\n\t%s", m, s.Account())
			}
			checkSums(t, s)
		}
	}
}

var planted = map[testmatch.Fault]struct {
	kind       explain.Cause
	detail     explain.Detail
	weapon     string
	needsParts bool
}{
	testmatch.TrailingView:       {kind: explain.ClientView},
	testmatch.CoarseSnapshots:    {kind: explain.ClientView, detail: explain.InSnapshot},
	testmatch.ViewAnimation:      {kind: explain.ClientView, detail: explain.InAnimation, needsParts: true},
	testmatch.NewestTickClaimed:  {kind: explain.ShotStamp},
	testmatch.RewindShort:        {kind: explain.RewindTime},
	testmatch.RailNotRewound:     {kind: explain.RewindTime, weapon: "rail"},
	testmatch.ShortHistory:       {kind: explain.Clamped},
	testmatch.ShortHistoryHidden: {kind: explain.Clamped},
	testmatch.HistoryAhead:       {kind: explain.History},
	testmatch.AnimationNow:       {kind: explain.History, detail: explain.InAnimation, needsParts: true},
	testmatch.SmallParts:         {kind: explain.Hitbox},
	testmatch.OtherSpread:        {kind: explain.Ray, weapon: "shotgun"},
	testmatch.ShooterElsewhere:   {kind: explain.Ray, detail: explain.ShooterMoved},
	testmatch.TightBounds:        {kind: explain.HitTest, detail: explain.OutOfBounds, needsParts: true},
	testmatch.LostShots:          {kind: explain.Unanswered},
}

func TestAPlantedFaultComesFirst(t *testing.T) {
	t.Parallel()
	for fault, want := range planted {
		for seed := range *matches {
			m := testmatch.Random(seed)
			m.Fault = fault
			if want.needsParts {
				m.Parts = max(m.Parts, 5)
			}
			// Wrong snapshots also make others move unevenly, which is the same fault.
			found := slices.DeleteFunc(play(m).Stats().Findings, func(f explain.Finding) bool {
				return fault == testmatch.CoarseSnapshots && f.Kind == "glitch" && f.Detail == "snapshot"
			})
			if len(found) == 0 {
				t.Errorf("%+v\n\thas no finding", m)
				continue
			}
			if f := found[0]; f.Kind != string(want.kind) || f.Detail != want.detail || f.Weapon != want.weapon {
				t.Errorf("%+v\n\tgot %s, %q, %q: %s", m, f.Kind, f.Detail, f.Weapon, f.Text)
			}
			for _, f := range found[1:] {
				if fault != testmatch.CoarseSnapshots || f.Kind != "snapshot" {
					t.Errorf("%+v\n\talso got %s", m, f.Text)
				}
			}
		}
	}
}

func TestAFaultThatGrowsWithLatency(t *testing.T) {
	for fault, grows := range map[testmatch.Fault]bool{
		testmatch.HalfRewound: true, testmatch.RewindShort: false, testmatch.HistoryAhead: false, testmatch.SmallParts: false,
	} {
		for seed := range uint64(3) {
			m := testmatch.Random(seed)
			m.Fault, m.Delay, m.Surge = fault, 0.02, 0.15
			if f := play(m).Stats().Findings[0]; f.GrowsWithLatency != grows {
				t.Errorf("%s, seed %d: %s", fault, seed, f.Summary)
			}
		}
	}
}

func TestAsClaimedUndoesAFaultOfTheRewind(t *testing.T) {
	for fault, mended := range map[testmatch.Fault]bool{
		testmatch.RewindShort: true, testmatch.ShortHistoryHidden: true, testmatch.AnimationNow: true, testmatch.HistoryAhead: true,
		testmatch.Healthy: false, testmatch.OtherSpread: false, testmatch.NewestTickClaimed: false,
	} {
		m := testmatch.Random(2)
		m.Fault, m.Parts, m.SnapshotEvery, m.ExactAnimation = fault, 5, 1, false
		got := must(explain.WhatIf(testmatch.Read(m.Session(), m.Events()), explain.Policy{AsClaimed: true}))
		want := 0
		if mended {
			want = *play(m).Stats().Findings[0].Disputes
		}
		if got.Settled < want || mended && want < 10 || !mended && len(got.Flips) > 0 || got.Raised > 0 || got.Unknown > 0 {
			t.Errorf("%q: %d flips, %d settled and %d raised of %d judged; the fault cost %d", fault, len(got.Flips), got.Settled, got.Raised, got.Judged, want)
		}
	}
}
