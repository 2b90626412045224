package check_test

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func TestMistakesInRecordingPeersAreNamed(t *testing.T) {
	onLoads := func(change func(record.Load) record.Event) func(record.Event) record.Event {
		return func(e record.Event) record.Event {
			custom, _ := e.(record.Custom)
			if load, ok := custom.Load(); ok {
				return change(load)
			}
			return e
		}
	}
	for want, plant := range map[string]func(record.Event) record.Event{
		"": func(e record.Event) record.Event { return e },
		"loads are numbered otherwise than steps": onLoads(func(load record.Load) record.Event {
			load.Tick++
			return load.Event()
		}),
		"a peer steps again without a load": onLoads(func(load record.Load) record.Event { return record.Mark{T: load.T} }),
		"steps or loads lack their state": onLoads(func(load record.Load) record.Event {
			e := load.Event()
			e.Extra = record.Extra(strings.Replace(string(e.Extra), "state", "saved", 1))
			return e
		}),
		"a peer's ticks are not confirmed": func(e record.Event) record.Event {
			if frame, ok := e.(record.Frame); ok && frame.Client == record.Text("p2") {
				frame.Extra = ""
				return frame
			}
			return e
		},
	} {
		// The game's own faults, and a sync test, are no mistake of recording.
		for _, game := range []testmatch.Melee{{Peers: 2, Ticks: 200}, {Peers: 3, Ticks: 200, Fault: "unsaved", SyncTest: true}} {
			checker := check.New(testmatch.MeleeSession)
			game.Play(func(e record.Event) { checker.Add(plant(e)) })
			got := ""
			if problems := checker.Problems(); problems != nil {
				got = problems[0].Title
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestAGamesOwnStepsAndLoadsAreLeftAlone(t *testing.T) {
	checker := check.New(record.Session{TickRate: 60})
	for _, name := range []string{"step", "load", "stop", "animation"} {
		checker.Add(record.Custom{Name: name, Client: record.Int(1), Extra: `{"tick":3,"state":"running"}`})
	}
	if problems := checker.Problems(); problems != nil {
		t.Errorf("got %+v", problems)
	}
}
