package simtest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/recordtest"
	"github.com/hindsight/hindsight/sim/simtest"
	"github.com/hindsight/hindsight/view/report"
)

func TestAReportDroppedInAFolderIsATest(t *testing.T) {
	const match = "../../recordings/lossy-arena.hsr"
	shots := recordtest.Open(t, match).Shots()
	shot := shots[len(shots)-5] // late enough for the clip to start at a checkpoint in mid-game
	r, err := record.Open(match)
	if err != nil {
		t.Fatal(err)
	}
	zip, err := os.Create(filepath.Join(t.TempDir(), "bug.zip"))
	if err != nil || report.Write(zip, r, shot, report.Options{Anonymize: true}) != nil || zip.Close() != nil || r.Close() != nil {
		t.Fatal("cannot write the report: ", err)
	}

	simtest.Run(t, filepath.Dir(zip.Name()))
	simtest.Replayed(t, recordtest.Open(t, zip.Name())).Verdict(shot.Client, shot.ID, shot.Verdict).Cause(shot.Client, shot.ID, shot.Cause)
}
