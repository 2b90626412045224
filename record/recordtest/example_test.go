package recordtest_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/recordtest"
)

// printer stands in for the *testing.T of a real test, and prints the failures.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

var t printer

func ExampleOpen() {
	recordtest.Open(t, "testdata/miss.jsonl").Verdict("al", 1, record.Miss).NoDisputes()
	// Output:
	// testdata/miss.jsonl: client al, shot 1: disputed, by history
	// 	On screen it hit entity 7 by 1.0, but on the server it missed by 2.0. The rewound pose is 3.0 from the server's own record of tick 60.0.
}

// server stands in for a game's own hit test.
type server struct{ world []record.Entity }

func (s *server) Tick(tick record.Tick) { s.world = append(s.world[:0], tick.Entities...) }

func (s *server) Judge(shot record.Shot) record.Verdict {
	for _, e := range s.world {
		if shape, _ := e.Shape(); geom.Aim(shot.Origin, shot.Aim, 100).Test(shape).Hit() {
			return record.Verdict{Outcome: record.Hit, Target: e.ID}
		}
	}
	return record.Verdict{Outcome: record.Miss}
}

// The recording of a bug tests its fix: the shot that missed must now hit.
func ExampleRecording_Rejudged() {
	bug := recordtest.Open(t, "testdata/miss.jsonl")
	fixed := bug.Rejudged(new(server)).Verdict("al", 1, record.Hit).NoDisputes()
	fmt.Println(bug.Shot("al", 1).Ruling(), "is now", fixed.Shot("al", 1).Ruling())
	// Output: miss is now hit on 7
}
