package diagnoser

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Pass is one diagnoser's run over one recording.
type Pass struct {
	*match.Match
	// Report hands on an incident that nothing can change any more. A diagnoser reports them in order of time.
	// The driver fills in the incident's Kind and may replace its Facts, so a diagnoser keeps its own pointer to those.
	Report func(*incident.Incident)

	// A diagnoser that waits for more evidence before it reports sets the next two.

	// Held returns those that it has not reported yet, in order, as if the recording ended here.
	Held func() []*incident.Incident
	// Finish reports them. It is called after the last event, once the match has retired its shots.
	Finish func()

	// Watched, unless nil, returns for how long the evidence allowed it to look for a client's incidents.
	// It is for a kind that has no events of its own, so that to find none is not mistaken for there being none.
	Watched func(client record.ID) time.Duration

	// Scope, unless nil, says how much of the whole recording it could check. That is absent if the recording has none of its events.
	Scope func() record.Opt[incident.Scope]

	// NewFinder starts a search for faults that recur. Unless the diagnoser sets its own, that is [NewCounter].
	NewFinder func() Finder
}
