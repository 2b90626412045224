package explain

import (
	"iter"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/rollback"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// DesyncKind is that of the incidents whose Facts are a *Desync.
var DesyncKind = rollback.DesyncKind

// RollbackKind is that of the incidents whose Facts are a *Rollback.
var RollbackKind = rollback.RollbackKind

// Desync is the start of a stretch in which the final results of a rollback game's peers differ.
type Desync = rollback.Desync

// Spread is how far a desync had got at one tick.
type Spread = rollback.Spread

// Rollback is one peer's going back to an earlier state, and stepping again through ticks that it had guessed.
type Rollback = rollback.Rollback

// The causes of a desync. DesyncKind.Causes says what each means.
const (
	DifferentStart  = Cause(rollback.Start)
	DifferentInputs = Cause(rollback.Inputs)
	Unsaved         = Cause(rollback.Unsaved)
	Unrepeatable    = Cause(rollback.Unrepeatable)
	Peers           = Cause(rollback.Peers)
	Earlier         = Cause(rollback.Earlier)
)

// Desyncs is Incidents for desyncs.
func (a *Analyzer) Desyncs() []*Desync { return convert(a.Incidents(DesyncKind), factsOf[*Desync]) }

// Rollbacks is Incidents for rollbacks.
func (a *Analyzer) Rollbacks() []*Rollback {
	return convert(a.Incidents(RollbackKind), factsOf[*Rollback])
}

// Members ranges over the keys and the JSON of an object in a state, or of a list, whose keys are its indexes. Any other value has none.
func Members(json string) iter.Seq2[string, string] { return steps.Members(json) }

// DifferingFields returns the paths, such as "pucks.1.vel.0", in which two states of a rollback game differ.
func DifferingFields(a, b record.Extra) (paths []string) {
	for d := range steps.Differences(a, b) {
		paths = append(paths, d.Path.String())
	}
	return paths
}
