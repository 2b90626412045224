package main

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/recordtest"
)

const recording = "../../../recordings/duel-3d.hsr"

func TestTheOldServerStillDoesWhatWasRecorded(t *testing.T) {
	recordtest.Open(t, recording).Cause(1, 2, explain.Blocked).Rejudged(&Server{}).SameVerdicts()
}

func TestRewindingTheDoorFixesIt(t *testing.T) {
	recordtest.Open(t, recording).Rejudged(&Server{RewindDoors: true}).Verdict(1, 2, record.Hit).NoDisputes()
}
