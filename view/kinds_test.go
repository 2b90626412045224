package view_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

var stallKind = &incident.Kind{Name: "stall"}

type stallFacts struct{}

func (stallFacts) Headline() string { return "The picture froze." }
func (stallFacts) Advice() string   { return "Load earlier." }
func (stallFacts) Account() string  { return "All about the stall.\n" }

func stall(client int64, number string, t time.Duration, cause incident.Cause) *incident.Incident {
	return &incident.Incident{
		Kind: stallKind, Client: record.Int(client), T: t, Number: number, Cause: cause, Fault: cause == "disk",
		Explanation: "No frame came.", From: t, To: t + time.Second, Facts: stallFacts{},
	}
}

// withStalls adds a kind of incident that the viewer has no code for. Client 1 has the number 7 twice.
func withStalls(t *testing.T) *user {
	u := look(t, gallery("yard")).in("best")
	u.AddKind(stall(1, "7", time.Second, "disk"), stall(2, "8", 2*time.Second, "shader"), stall(1, "9", 3*time.Second, "disk"), stall(1, "7", 4*time.Second, "gc"))
	return u
}

func TestANewKindIsListedAndExplained(t *testing.T) {
	u := withStalls(t).sees("Stalls 3", "stalls", "stall avoidable").press("Home", "Tab", "Down")
	u.sees("Stall 7", "The picture froze.", "What to check: Load earlier.", "Evidence: No frame came.", "#9 0:03.000 disk", "no: shader")
	u.press("Down").sees("Stall 9").press("Down", "Down").sees("No later stall in the list.")
	for _, key := range []string{"f", "z", "s", "t", "p", "p", "p", "p", "p"} {
		u.press(key).sees("Stall 7", "no: Shooter: client")
	}
	u.press("y", "b")
	if u.effects[0] != (view.Copy{Text: "All about the stall.\n"}) || u.effects[1].(view.WriteReport).Incident != u.Incidents(stallKind)[3] {
		t.Errorf("got %v", u.effects)
	}
	u.press("D").sees("Stall 9").press("g").write("shot 3").press("Enter").sees("Shot 3:", "Screen Server", "no: 0:03.000 disk")
	u.press("g").write("stall 8").press("Enter").sees("Stall 8", "client 2: runner")
}

func TestANewKindIsSearchedAndMarked(t *testing.T) {
	u := withStalls(t).press("/").write("shader").sees("Shots 0", "Stalls 1", "#8 2 0:02.000").press("Enter").sees("Stall 8", "client 2: runner")
	lane := u.find("stalls").Y
	for x := 0.0; x < u.size.X; x += 8 {
		u.send(ui.Event{Action: ui.Move, Pos: ui.Pt(x, lane)})
		for _, op := range u.Draw(u.size).Ops {
			if op.Text == "#8: The picture froze." {
				return
			}
		}
	}
	t.Error("its lane has no mark with a tip")
}

func TestANewKindHasAPlace(t *testing.T) {
	u := withStalls(t)
	for i, want := range map[int]view.Place{
		2: {Client: "1", Kind: "stall", Number: "9"},
		3: {Client: "1", Kind: "stall", Number: "7", At: record.Some(4 * time.Second)},
	} {
		u.SelectIncident(u.Incidents(stallKind)[i])
		other := withStalls(t)
		must(0, other.Show(want))
		if u.Place() != want || other.press("b").effects[0].(view.WriteReport).Incident.T != u.Incidents(stallKind)[i].T {
			t.Errorf("it is at %+v, and the other at %+v", u.Place(), other.Place())
		}
	}
	for kind, want := range map[string]string{"stall": "client 1 has no stall 8", "leak": "client 1 has no leak 8"} {
		if err := u.Show(view.Place{Client: "1", Kind: kind, Number: "8"}); err == nil || err.Error() != want {
			t.Errorf("got %v", err)
		}
	}
}
