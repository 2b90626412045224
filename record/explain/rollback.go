package explain

import (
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

// Rollback is one peer's going back to an earlier state, and stepping again through ticks that it had guessed.
type Rollback = rollback.Rollback

// Desyncs is Incidents for desyncs.
func (a *Analyzer) Desyncs() []*Desync { return convert(a.Incidents(DesyncKind), factsOf[*Desync]) }

// Rollbacks is Incidents for rollbacks.
func (a *Analyzer) Rollbacks() []*Rollback {
	return convert(a.Incidents(RollbackKind), factsOf[*Rollback])
}

// DifferingFields returns the paths, such as "pucks.1.vel.0", in which two states of a rollback game differ.
func DifferingFields(a, b record.Extra) (paths []string) {
	for d := range steps.Differences(a, b) {
		paths = append(paths, d.Path.String())
	}
	return paths
}
