package testmatch

import (
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Lean returns the events of one client as a lean recording has them. Only verdicts have parts, and a frame is written again with them before
// a shot or an impact. Without bounds, the roots of characters lose their shapes too.
func Lean(events []record.Event, bounds bool) (lean []record.Event) {
	roots := func(rows []record.Entity) (kept []record.Entity) {
		for _, row := range rows {
			hasParts := slices.ContainsFunc(rows, func(other record.Entity) bool { return other.ID == row.ID && other.Part() != "" })
			if hasParts && !bounds {
				row = record.Entity{ID: row.ID, Pos: row.Pos, Quat: row.Quat, Life: row.Life, Predicted: row.Predicted, Extra: row.Extra}
			}
			if row.Part() == "" {
				kept = append(kept, row)
			}
		}
		return kept
	}
	var unwritten record.Event // the last frame with its parts
	for _, event := range events {
		switch e := event.(type) {
		case record.Tick:
			e.Entities = roots(e.Entities)
			event = e
		case record.Snapshot:
			e.Entities = roots(e.Entities)
			event = e
		case record.Frame:
			unwritten, e.Entities = event, roots(e.Entities)
			event = e
		}
		if needsParts := event.Type() == "shot" || event.Type() == "impact"; needsParts && unwritten != nil {
			lean, unwritten = append(lean, unwritten), nil
		}
		lean = append(lean, event)
	}
	return lean
}
