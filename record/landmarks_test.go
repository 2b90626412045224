package record

import (
	"testing"
	"time"
)

func TestFindShotBracketsEveryEventOfThatNumber(t *testing.T) {
	const shots = 10000 // one a chunk, so that the index is thinned
	var events []Event
	for n := range shots {
		at := time.Duration(n) * chunkSpan
		events = append(events, Verdict{T: at, Shot: Int(n - 1), Outcome: Miss}, Shot{T: at, Shot: Int(n)})
	}
	r := open(t, encode(t, events))
	for _, n := range []int64{0, 1, 4095, 4096, 7777, shots - 2} {
		fired := time.Duration(n) * chunkSpan
		place, ok := r.FindShot(n)
		if !ok || place.From > fired || place.To < fired+chunkSpan || place.To-place.From > 10*chunkSpan || place.HasMesh {
			t.Errorf("shot %d, fired at %v, is at %+v (%v)", n, fired, place, ok)
		}
	}
	if place, ok := r.FindShot(shots); ok {
		t.Errorf("a shot that was never fired is at %+v", place)
	}
}

func TestFindShotSaysWhatElseMatters(t *testing.T) {
	shot, later := Shot{Shot: Int(7)}, 5*chunkSpan
	find := func(events ...Event) (ShotPlace, bool) { return open(t, encode(t, events)).FindShot(7) }
	if place, _ := find(shot, Custom{T: later, Name: "Mesh"}); !place.HasMesh || place.To >= later {
		t.Errorf("with a mesh: %+v", place)
	}
	if place, _ := find(shot, Shot{T: later, Shot: Text("7")}); place.To < later {
		t.Errorf("with a text that spells the number: %+v", place)
	}
	if _, ok := find(shot, Tick{Tick: 9}, Tick{T: later, Tick: 0}); ok {
		t.Error("a shot was placed although the ticks start again")
	}
	whole := encode(t, []Event{shot})
	if _, ok := open(t, whole[:len(whole)-1]).FindShot(7); ok {
		t.Error("a shot was placed in a file that has no ending")
	}
}
