package fleet

import (
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// TallyOf returns the counts of one kind of incident, or nil if there are none. Shots have counts of their own, and get nil.
func TallyOf(t *explain.Tally, kind *incident.Kind) *explain.CorrectionTally {
	if kind == explain.CorrectionKind {
		return t.Corrections
	}
	return t.Incidents[kind.Names()]
}

// KindOf returns the kind of incident that a finding's cost counts. One with no example counts disputed shots, if anything.
func KindOf(f *explain.Finding) *incident.Kind {
	if f.Incident == nil {
		return explain.ShotKind
	}
	return f.Incident.Kind
}
