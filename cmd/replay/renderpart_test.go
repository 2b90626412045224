package main

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func TestOneShotIsDrawnFromTheSecondsAroundIt(t *testing.T) {
	file, err := record.Open("../../recordings/yard.hsr")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	shots, err := explain.Shots(file)
	if err != nil {
		t.Fatal(err)
	}
	alone := 0
	for _, want := range shots {
		r := renderer{selection: selection{kind: explain.ShotKind, number: want.ID.String(), client: want.Client.String()}}
		v, err := r.loadShot("match.hsr", file)
		if err != nil {
			t.Fatal(err)
		}
		if v == nil || want.Pellet.Set {
			continue
		}
		start, end := v.Span()
		if got := v.Shots(); len(got) != 1 || got[0].Account() != want.Account() || end-start > shownBefore+shownAfter {
			t.Fatalf("shot %v: the viewer has %d shots from %v to %v", want.ID, len(got), start, end)
		}
		if alone++; alone == 5 {
			return
		}
	}
	t.Errorf("only %d shots were drawn alone", alone)
}
