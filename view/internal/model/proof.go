package model

import (
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// LikelyMark follows a cause that is only likely, where there is no room for words.
const LikelyMark = "?"

// ByDesign reports whether an incident comes from something that the game chose to do.
func (m *Model) ByDesign(in *incident.Incident) bool {
	return slices.ContainsFunc(m.Index.Findings, func(f explain.Finding) bool {
		sameCause := f.Kind == string(in.Cause) && (f.Detail == "" || string(f.Detail) == string(in.Detail))
		return f.ByDesign && sameCause && f.Covers(in)
	})
}
