package web

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

func TestTheFirstFindingIsWordedByItsProof(t *testing.T) {
	for want, f := range map[string]explain.Finding{
		"For client 1, it drifts.":                    {Proof: incident.Shown},
		"For client 1, it may be that it drifts.":     {Proof: incident.Likely},
		"For client 1, it drifts. That is by design.": {Proof: incident.Shown, ByDesign: true},
	} {
		f.Client, f.Text = record.Int(1), "it drifts"
		if got := sentenceOf(&f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
