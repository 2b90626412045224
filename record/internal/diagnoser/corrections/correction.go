package corrections

import (
	"strconv"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Correction is the diagnosis of one time that reconciling moved a player. It never changes once its
// Incident has been made. The exported fields are those of explain.Correction, where they are described.
type Correction struct {
	record.Correction
	Cause                           incident.Cause
	Explanation                     string
	Began                           record.Opt[int64]
	Field, ClientValue, ServerValue string
	Where                           geom.Vec
	Inputs                          []Input
	Later                           int
	incident.Certainty
	Basis
}

// Basis is what is known of a correction beyond the fields that explain.Correction shows.
type Basis struct {
	setup    *match.Setup
	incident *incident.Incident
	apart    float64 // the steps at Began
	size     float64 // of the player, or 0
	// unavoidable is set if it is a price of latency that no code could avoid.
	unavoidable bool
}

// Origin returns the incident that was made of the correction with this basis.
func (b *Basis) Origin() *incident.Incident { return b.incident }

// OrBlank returns the basis or, for a correction that comes from no recording, that of a session with no settings.
func (b *Basis) OrBlank() Basis {
	if b.setup == nil {
		return Basis{setup: new(match.Setup)}
	}
	return *b
}

// Input is one input as each side had it.
type Input struct {
	Number             int64
	Predicted, Applied *record.Move
	Apart              float64
	Repeat             bool
	Parted             bool
	Again              bool
}

// Distance returns how far the player was moved.
func (c *Correction) Distance() float64 { return c.From.Dist(c.To) }

// Fault reports whether the game could have avoided it.
func (c *Correction) Fault() bool { return c.Avoidable(c.Distance()) }

// Avoidable is Fault, given the distance.
func (b *Basis) Avoidable(distance float64) bool {
	tolerated := b.setup != nil && b.setup.Tolerance.Set && distance <= b.setup.Tolerance.Value
	return !b.unavoidable && !tolerated
}

// Incident returns the correction as an incident, the same one each time.
func (c *Correction) Incident() *incident.Incident {
	if c.incident == nil {
		c.incident = &incident.Incident{
			Client: c.Client, T: c.T, Number: strconv.FormatInt(c.Input, 10), Cause: c.Cause, Certainty: c.Certainty, Fault: c.Fault(), Size: match.Finite(c.Distance()),
			Explanation: c.Explanation, From: c.T - 600*time.Millisecond, To: c.T + 300*time.Millisecond, Facts: c,
		}
	}
	return c.incident
}
