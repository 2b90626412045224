package explain_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// barrage is a match of 50 ticks and 200 shots a second at one target, which the server rewinds to 2 ticks too late.
// answer says for each shot how many ticks its verdicts take.
func barrage(shots int, answer func(shot int) []int, emit func(record.Event)) {
	const perTick = 4
	client, origin := record.Int(1), geom.Vec{Y: -10}
	world := func(tick int) []record.Entity {
		return []record.Entity{{ID: record.Int(2), Pos: geom.Vec{X: float64(tick) / 10}, Radius: 1}}
	}
	due := map[int][]record.Verdict{}
	for tick := 0; tick < shots/perTick+100 || len(due) > 0; tick++ {
		now, drawn := time.Duration(tick)*20*time.Millisecond, tick-5
		emit(record.Tick{T: now, Tick: int64(tick), Entities: world(tick)})
		emit(record.Snapshot{T: now, Client: client, Tick: int64(tick - 2), Entities: world(tick - 2)})
		emit(record.Frame{T: now, Client: client, RenderTick: float64(drawn), Entities: world(drawn)})
		for n := max(0, perTick*(tick-20)); n < min(shots, perTick*(tick-19)); n++ {
			aim := world(drawn)[0].Pos
			origin.X = aim.X
			emit(record.Shot{T: now, Client: client, Shot: record.Int(n), Origin: origin, Aim: aim, RenderTick: float64(drawn)})
			for _, ticks := range answer(n) {
				due[tick+ticks] = append(due[tick+ticks], record.Verdict{
					Client: client, Shot: record.Int(n), Outcome: record.Hit, Target: record.Int(2),
					RewindTick: record.Some(float64(drawn)), Rewound: world(drawn + 2),
				})
			}
		}
		for _, v := range due[tick] {
			v.T, v.Tick = now, int64(tick)
			emit(v)
		}
		delete(due, tick)
	}
}

var barrageSession = record.Session{TickRate: 50}

func promptly(int) []int { return []int{2} }

func readBarrage(shots int, answer func(int) []int) *record.Reader {
	var events []record.Event
	barrage(shots, answer, func(e record.Event) { events = append(events, e) })
	return testmatch.Read(barrageSession, events)
}

func TestStreamGivesEveryShotInOrderAndWaitsForLateVerdicts(t *testing.T) {
	const shots, lost, late, twice = 7000, 100, 200, 300
	r := readBarrage(shots, func(n int) []int {
		switch n {
		case lost:
			return nil
		case late:
			return []int{400}
		case twice:
			return []int{2, 200}
		}
		return promptly(n)
	})
	a, count := explain.NewAnalyzer(r.Session(), nil), 0
	a.Stream(func(s *explain.Shot) {
		if s.ID != record.Int(count) || s.Judged.Set == (count == lost) || (s.Cause == explain.Duplicate) != (count == twice) {
			t.Fatalf("shot %d is %+v", count, s.Row())
		}
		count++
	}, nil)
	for e := range r.Events() {
		a.Add(e)
	}
	if count < shots/2 {
		t.Errorf("only %d shots were handed on before the end", count)
	}
	a.Finish()
	if c := a.Coverage(); count != shots || c.Judged != shots-1 {
		t.Errorf("%d shots, with %+v", count, c)
	}
}

func TestFindingsOfALongMatchCountEveryShot(t *testing.T) {
	const shots = 9000
	r := readBarrage(shots, promptly)
	stats := must(explain.SummarizeAlone(r))
	want := fmt.Sprintf("the rewound pose is 2.0 ticks (40 ms) ahead in %d of %d shots", shots, shots)
	if len(stats.Findings) != 1 || stats.Findings[0].Text != want || stats.Total.Shots != shots {
		t.Fatalf("want %q, got %+v", want, stats.Findings)
	}

	a := explain.NewAnalyzer(r.Session(), func(explain.FrameStats) {})
	barrage(shots, promptly, a.Add)
	if diff := cmp.Diff(string(must(json.Marshal(a.Stats()))), string(must(json.Marshal(stats)))); diff != "" || len(a.Shots()) != shots {
		t.Errorf("of %d shots (-kept +streamed):\n%s", len(a.Shots()), diff)
	}
}

func TestStreamingHoldsNoMoreForMoreShots(t *testing.T) {
	heapAfter := func(shots int) int64 {
		a := explain.NewAnalyzer(barrageSession, func(explain.FrameStats) {})
		a.Stream(nil, nil)
		barrage(shots, promptly, a.Add)
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		runtime.KeepAlive(a)
		return int64(m.HeapAlloc)
	}
	if few, many := heapAfter(7000), heapAfter(21000); many-few > 3<<20 {
		t.Errorf("the heap is %d bytes after 7,000 shots and %d after 21,000", few, many)
	}
}

func TestStreamGivesEveryCorrectionInOrder(t *testing.T) {
	const corrections = 5000
	a, count := explain.NewAnalyzer(barrageSession, nil), int64(0)
	a.Stream(nil, func(c *explain.Correction) {
		if c.Input != count || c.Cause != explain.NoEvidence {
			t.Fatalf("correction %d is %+v", count, c.Row())
		}
		count++
	})
	for n := range int64(corrections) {
		client := record.Int(min(n, 1)) // the first leaves after one
		a.Add(record.Correction{T: time.Duration(n) * time.Second, Client: client, Input: n, To: geom.Vec{X: 1}}.Event())
	}
	early := count
	a.Finish()
	if early < corrections/2 || count != corrections {
		t.Errorf("%d corrections before the end, and %d in all", early, count)
	}
}

// Whenever Numbered gives a shot, it is the whole recording's. It must give those of a plain match.
func TestOneShotIsDiagnosedAsInTheWholeRecording(t *testing.T) {
	plain := testmatch.Match{
		Length: 18 * time.Second, Characters: 3, Parts: 5, Scale: 1, TickRate: 128, FrameRate: 30, SnapshotEvery: 4, ShotRate: 4, Delay: 0.05,
	}
	for name, c := range map[string]struct {
		change func(*testmatch.Match)
		quick  bool
	}{
		"healthy":     {func(*testmatch.Match) {}, true},
		"history":     {func(m *testmatch.Match) { m.Fault = testmatch.HistoryAhead }, true},
		"own place":   {func(m *testmatch.Match) { m.Fault = testmatch.ShooterElsewhere }, true},
		"lost shots":  {func(m *testmatch.Match) { m.Fault = testmatch.LostShots }, true},
		"only a mesh": {func(m *testmatch.Match) { m.MeshOnly = true }, false},
		"wrapping":    {func(m *testmatch.Match) { m.Wrap = 256 }, false},
	} {
		m := plain
		c.change(&m)
		r := testmatch.Read(m.Session(), m.Events())
		whole, quick := must(explain.Shots(r)), 0
		for n := int64(50); n < 60; n += 2 {
			want := slices.DeleteFunc(slices.Clone(whole), func(s *explain.Shot) bool { return s.ID != record.Int(n) })
			got := must(explain.Numbered(r, n))
			if got == nil {
				continue
			}
			quick++
			if diff := cmp.Diff(accounts(want), accounts(got)); diff != "" {
				t.Errorf("%s, shot %d (-whole +alone):\n%s", name, n, diff)
			}
		}
		if c.quick != (quick > 0) {
			t.Errorf("%s: %d shots were diagnosed alone", name, quick)
		}
	}
}

func accounts(shots []*explain.Shot) string {
	var text strings.Builder
	for _, s := range shots {
		fmt.Fprintf(&text, "%s\n%s\n", must(json.Marshal(s)), s.Account())
	}
	return text.String()
}
