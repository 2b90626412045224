// Package stalls is a diagnoser that exists only for a test. It makes an incident of each custom event "stall".
package stalls

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// Kind has one cause that is a fault, and one that is not.
var Kind = &incident.Kind{
	Name:    "stall",
	Summary: "List every time that a client stood still",
	Causes: []incident.Entry{
		{Cause: "loading", Headline: "The game stopped to load.", Advice: "Load it earlier.", Fault: true},
		{Cause: "paused", Headline: "You paused the game."},
	},
}

// Start reports each stall as it comes.
func Start(pass *diagnoser.Pass) {
	pass.On.Event.Add(func(event record.Event) {
		e, ok := event.(record.Custom)
		if !ok || e.Name != "stall" {
			return
		}
		cause := Kind.Entry(incident.Cause(e.Extra.Get("why")), "")
		pass.Report(&incident.Incident{
			Client: e.Client, T: e.T, Number: fmt.Sprint(int(e.T.Seconds())), Cause: cause.Cause, Fault: cause.Fault,
			Size: record.Some(e.T.Seconds() / 10), Explanation: "No frame came in time.",
			From: e.T - 100*time.Millisecond, To: e.T + 100*time.Millisecond, Facts: facts{cause, e.T},
		})
	})
}

type facts struct {
	cause incident.Entry
	t     time.Duration
}

func (f facts) Headline() string { return f.cause.Headline }
func (f facts) Advice() string   { return f.cause.Advice }
func (f facts) Account() string  { return fmt.Sprintf("A stall after %v.\n\n%s\n", f.t, f.Headline()) }
