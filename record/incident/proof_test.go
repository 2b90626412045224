package incident_test

import (
	"encoding/json"
	"testing"

	"github.com/hindsight/hindsight/record/incident"
)

func TestTheWordsMatchTheProof(t *testing.T) {
	likely := incident.Certainty{Proof: incident.Likely, Also: "pushed", Rivals: incident.CausesOf("ray", "history", "ray"), Next: "Record more."}
	const caveat = "It also took pushed. The cause may instead be ray or history. Record more."
	for certainty, want := range map[incident.Certainty][3]string{
		{}:                      {"cause: blast", "The blast is small.", "It missed."},
		{Proof: incident.Shown}: {"cause: blast, shown", "The blast is small.", "It missed."},
		likely:                  {"cause: may be blast", "It may be that the blast is small.", "It missed. " + caveat},
	} {
		twice := certainty.Qualify(certainty.Qualify("It missed."))
		if got := [3]string{certainty.Label("blast"), certainty.Hedge("The blast is small."), twice}; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestCausesAreAListInJSON(t *testing.T) {
	causes := incident.CausesOf("ray", "", "history")
	text, err := json.Marshal(causes)
	if err != nil || string(text) != `["ray","history"]` {
		t.Fatal(string(text), err)
	}
	var read incident.Causes
	if err := json.Unmarshal(text, &read); err != nil || read != causes {
		t.Error(read, err)
	}
}
