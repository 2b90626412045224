package shots_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// deniedHits returns shots that all hit on screen and miss on the server, each by the client and weapon that name gives.
func deniedHits(count int, name func(i int) (client int, weapon string)) *explain.Analyzer {
	target := []record.Entity{{ID: record.Int(0), Pos: geom.Vec{X: 5}, Radius: 1}}
	var events []record.Event
	for i := range count {
		client, weapon := name(i)
		shot := record.Shot{T: time.Duration(i) * time.Second / 20, Client: record.Int(client), Shot: record.Int(i), Aim: target[0].Pos, RenderTick: float64(i)}
		events = append(events,
			record.Tick{T: shot.T, Tick: int64(i), Entities: target},
			record.Frame{T: shot.T, Client: shot.Client, RenderTick: shot.RenderTick, Entities: target},
			shot.With(record.ShotDetails{Weapon: weapon}),
			record.Verdict{T: shot.T, Client: shot.Client, Shot: shot.Shot, Tick: int64(i), Outcome: record.Miss, RewindTick: record.Some(shot.RenderTick), Rewound: target})
	}
	return analyze(record.Session{TickRate: 20}, events)
}

// The bytes allocated stand for the work, since what was quadratic copied all earlier names or shots at each step.
func TestWorkGrowsOnlyAsFastAsTheNames(t *testing.T) {
	for what, name := range map[string]func(int) (int, string){
		"weapons":             func(i int) (int, string) { return 1, fmt.Sprint("Grenade_C_", i) },
		"clients":             func(i int) (int, string) { return i, "rifle" },
		"clients and weapons": func(i int) (int, string) { return i / 3, fmt.Sprint("Grenade_C_", i) },
	} {
		work := func(shots int) uint64 {
			a := deniedHits(shots, name)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			var total explain.Total
			total.Add(a.Stats(), func(explain.Share) {})
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := work(300), work(1500); many > 7*few {
			t.Errorf("five times the %s take %d bytes, against %d", what, many, few)
		}
	}
}

func TestANameForEachGrenadeChangesNoFinding(t *testing.T) {
	for _, kinds := range []int{1, 600} {
		found := deniedHits(600, func(i int) (int, string) { return 1, fmt.Sprint("Grenade_C_", i%kinds) }).Stats().Findings
		if len(found) != 1 || *found[0].Disputes != 600 || found[0].Weapon != "" {
			t.Errorf("with %d names, got %+v", kinds, found)
		}
	}
}
