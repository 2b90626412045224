// Package simtest turns recordings and report zips of the bundled games into tests:
//
//	func TestReplays(t *testing.T) { simtest.Run(t, "testdata") }
//
// Run and Same say "the code still does what was recorded". Replayed says
// "this shot must now be a hit", so that the recording of a bug tests its fix.
package simtest

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/recordtest"
	"github.com/hindsight/hindsight/sim"
)

// Run calls Same, as a subtest, on every recording in a folder.
func Run(t *testing.T, dir string) {
	t.Helper()
	recordtest.Each(t, dir, func(t *testing.T, r *recordtest.Recording) { Same(t, r) })
}

// Same re-simulates a recording, and fails at the first event that differs, with its tick, field and diff.
func Same(t testing.TB, r *recordtest.Recording) {
	t.Helper()
	switch _, result := replay(r); {
	case result.Skipped != "":
		t.Errorf("the recording cannot be re-simulated: %s", result.Skipped)
	case result.Divergence != nil:
		t.Errorf("the simulation diverges (-recorded +now) %v", result.Divergence)
	}
}

// Replayed returns the game that the recording's inputs give today, however it differs, to make assertions on.
func Replayed(t testing.TB, r *recordtest.Recording) *recordtest.Recording {
	t.Helper()
	now, result := replay(r)
	if result.Frames == 0 {
		t.Fatalf("the recording cannot be re-simulated: %s%v", result.Skipped, result.Divergence)
	}
	return now
}

func replay(r *recordtest.Recording) (*recordtest.Recording, sim.Replay) {
	var replayer *sim.Replayer
	now := r.Through(func(s record.Session, emit func(record.Event)) func(record.Event) {
		replayer = sim.NewReplayer(s, emit)
		return replayer.Add
	})
	return now, replayer.Result()
}
