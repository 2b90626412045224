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
		"only a mesh": {func(m *testmatch.Match) { m.MeshOnly = true }, true},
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

// These shots depend on something that was written well before them.
func TestOneShotIsDiagnosedWithWhatCameLongBefore(t *testing.T) {
	const number = 1
	at := func(id int, x float64, predicted bool) record.Entity {
		return record.Entity{ID: record.Int(id), Pos: geom.Vec{X: x}, Radius: 1, Predicted: predicted}
	}
	wall := record.Mesh{Vertices: []geom.Vec{{X: 15, Y: -9, Z: -9}, {X: 15, Y: 9, Z: -9}, {X: 15, Z: 9}}, Triangles: [][3]int{{0, 1, 2}}}
	for name, c := range map[string]struct {
		rewound        float64 // ticks ago
		victimAt       float64 // on its own screen
		fired, judged  string
		says           string
		mayBeReadAlone bool
	}{
		"the level hides the victim":         {2, 20, "", "", "a wall of the level's mesh", true},
		"it does not":                        {2, 10, "", "", "hit", true},
		"a rewind of seven seconds":          {420, 10, "", "", "truth at the tick used", true},
		"only the mesh says where walls are": {2, 10, "", "", "hit", false},
		"a weapon has two names":             {2, 10, "rifle", "ak", "hit", false},
	} {
		events := wall.Events(0)
		for tick := range int64(1800) {
			now, world := time.Duration(tick)*time.Second/60, []record.Entity{at(1, -5, false), at(2, 10, false)}
			events = append(events, record.Tick{T: now, Tick: tick, Entities: world},
				record.Snapshot{T: now, Client: record.Int(1), Tick: tick, Entities: world},
				record.Frame{T: now, Client: record.Int(1), RenderTick: float64(tick - 2), Entities: world},
				record.Frame{T: now, Client: record.Int(2), RenderTick: float64(tick - 2), Entities: []record.Entity{at(2, c.victimAt, true)}})
			if tick == 1600 {
				shot := record.Shot{T: now, Client: record.Int(1), Shot: record.Int(number), Aim: geom.Vec{X: 1}, RenderTick: 1598, Shooter: record.Int(1)}
				verdict := record.Verdict{
					T: now, Client: shot.Client, Shot: shot.Shot, Tick: tick, Outcome: record.Hit, Target: record.Int(2),
					RewindTick: record.Some(1600 - c.rewound), Rewound: world[1:],
				}
				if c.rewound > 2 {
					verdict.Outcome, verdict.Target, verdict.Rewound = record.Miss, record.ID{}, []record.Entity{at(2, -10, false)}
				}
				hasWall := name != "only the mesh says where walls are"
				events = append(events, shot.With(record.ShotDetails{Wall: record.Opt[float64]{Value: 15, Set: hasWall}, Weapon: c.fired}), verdict.With(record.VerdictDetails{Weapon: c.judged}))
			}
		}
		r := testmatch.Read(record.Session{TickRate: 60}, events)
		want, got := accounts(must(explain.Shots(r))), must(explain.Numbered(r, number))
		if !strings.Contains(want, c.says) || (got != nil) != c.mayBeReadAlone || got != nil && accounts(got) != want {
			t.Errorf("%s: the whole gives\n%s\nand a part\n%s", name, want, accounts(got))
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
