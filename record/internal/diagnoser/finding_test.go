package diagnoser_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

type advised struct{ incident.Facts }

func (advised) Advice() string { return "Load less." }

func TestTheCounterFindsAFaultThatRecursForOneClient(t *testing.T) {
	kind := &incident.Kind{Name: "stall", Causes: []incident.Entry{{Cause: "disk", Fault: true}, {Cause: "network"}}}
	counter := diagnoser.NewCounter()
	add := func(client int, cause incident.Cause, fault bool, sizes ...float64) {
		for i, size := range sizes {
			counter.Add(&incident.Incident{
				Kind: kind, Client: record.Int(client), T: time.Duration(1+i) * time.Second, Number: fmt.Sprint(10 + i),
				Cause: cause, Fault: fault, Size: record.Some(size), Facts: advised{},
			})
		}
	}
	add(1, "disk", true, 1, 1)
	add(2, "disk", true, 1, 5, 5)
	add(3, "disk", false, 1, 1, 1)
	add(4, "network", true, 1, 1, 1)

	var got []string
	for _, f := range counter.Findings() {
		got = append(got, fmt.Sprint(f.Client, f.From, f.To, f.Cost.Value, " ", f.Text, f.Sequel))
	}
	want := []string{"2 1s 3s 3 3 stalls have the cause disk[Open stall 11, at 0:02.000, to see it. Load less.]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
