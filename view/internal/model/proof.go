package model

import (
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// LikelyMark follows a cause that is only likely, where there is no room for words.
const LikelyMark = "?"

// ProofOf says in a sentence or two how sure an incident's cause is. It is empty if there is no cause to prove.
func (m *Model) ProofOf(in *incident.Incident) string {
	cause := in.Standing()
	for _, other := range in.Also.All() {
		cause += " together with " + string(other)
	}
	var text string
	switch {
	case in.Proof == "" || explain.Cause(in.Cause) == explain.Agreed:
		return ""
	case in.Proof == incident.Likely:
		text = "Likely (" + LikelyMark + "): the cause may be " + cause + "."
	default:
		text = "Shown: the cause is " + cause + "."
	}
	if m.ByDesign(in) {
		text += " That cause is by design."
	}
	return text
}

// ByDesign reports whether an incident comes from something that the game chose to do.
func (m *Model) ByDesign(in *incident.Incident) bool {
	return slices.ContainsFunc(m.Index.Findings, func(f explain.Finding) bool {
		sameCause := f.Kind == string(in.Cause) && (f.Detail == "" || string(f.Detail) == string(in.Detail))
		return f.ByDesign && sameCause && f.Covers(in)
	})
}
