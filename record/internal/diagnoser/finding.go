package diagnoser

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Finding is a fault that runs through one client's part of a recording.
type Finding struct {
	Client record.ID
	// Kind is a cause, or the name of a fault that no single incident shows.
	Kind   string
	Detail incident.Detail
	incident.Certainty
	// Field is the key of the controls, the state or the effect that it is about, if any.
	Field string
	// Text says what is wrong and by how much, as a clause.
	Text     string
	From, To time.Duration
	// Cost counts the disputes or other incidents that it caused. It is absent if such a fault causes none.
	Cost record.Opt[int]
	// Harm is what it did to the players, counted in disputed shots. Findings rank by it.
	Harm float64
	// ByDesign says that it is a choice of the game's, whatever the session says.
	ByDesign bool
	// Weapon is set when only one weapon has the fault.
	Weapon           string
	GrowsWithLatency bool
	// Example shows it well, or is nil.
	Example *incident.Incident
	// Sequel is the sentences that follow Text in a summary: what it cost, what to open, and what to check.
	Sequel []string
	// Settings names those that the session ties to it. The driver fills it in.
	Settings string
}

// Finder takes all incidents of one kind, in order, and finds the faults that recur in them.
type Finder interface {
	Add(*incident.Incident)
	// Findings returns those so far, of every client. More incidents may be added afterwards.
	Findings() []Finding
}

// LeastRecurring is how many incidents it takes to make a finding.
const LeastRecurring = 3

// Open is the sentence that points at an example.
func Open(what string, t time.Duration) string {
	return fmt.Sprintf("Open %s, at %s, to see it.", what, words.Clock(t))
}

// NewCounter returns the plainest Finder: it makes a finding of each cause that is a client's Fault often enough.
func NewCounter() Finder { return &counter{index: map[counted]int{}} }

type counter struct {
	all   []Finding
	index map[counted]int
}

type counted struct {
	client record.ID
	cause  incident.Cause
}

func (c *counter) Add(in *incident.Incident) {
	if !in.Fault || !in.Kind.Entry(in.Cause, "").Fault {
		return
	}
	i, known := c.index[counted{in.Client, in.Cause}]
	if !known {
		i = len(c.all)
		c.index[counted{in.Client, in.Cause}] = i
		c.all = append(c.all, Finding{Client: in.Client, Kind: string(in.Cause), From: in.T, Example: in})
	}
	f := &c.all[i]
	f.To, f.Cost = in.T, record.Some(f.Cost.Value+1)
	f.Harm++
	if in.Size.Value > f.Example.Size.Value {
		f.Example = in
	}
}

func (c *counter) Findings() (found []Finding) {
	for _, f := range c.all {
		if f.Cost.Value < LeastRecurring {
			continue
		}
		largest := f.Example
		f.Certainty = largest.Certainty
		f.Text = fmt.Sprintf("%d %s have the cause %s", f.Cost.Value, largest.Kind.Names(), f.Kind)
		f.Sequel = []string{Open(largest.Kind.Name+" "+words.Short(largest.Number), largest.T), largest.Facts.Advice()}
		found = append(found, f)
	}
	return found
}
