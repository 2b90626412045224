package world

import (
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Load replaces the world with some rows, and reuses its memory. It keeps none of theirs.
func (w *World) Load(rows []record.Entity) { new(Loader).Load(w, rows) }

// Loader loads one list after another. Every tick and frame goes through it, so it
// remembers which part each row was: lists mostly keep their order.
type Loader struct{ last []naming }

type naming struct {
	extra record.Extra
	part  string
}

// part returns the name of the part that row i is, or "".
func (l *Loader) part(i int, row *record.Entity) string {
	if row.Extra == "" {
		return ""
	}
	known := &l.last[i]
	if known.extra != row.Extra {
		known.part = row.Part()
	}
	known.extra = row.Extra // also when equal, since strings at one address compare at once
	return known.part
}

// Load is World.Load.
func (l *Loader) Load(w *World, rows []record.Entity) {
	if len(l.last) < len(rows) {
		l.last = make([]naming, len(rows))
	}
	if cap(w.Bodies) == 0 {
		w.reserve(rows)
	}
	w.Bodies, w.parts = w.Bodies[:0], w.parts[:0]
	var rootless []record.ID // bodies whose parts have come before their root
	for i := 0; i < len(rows); {
		row := &rows[i]
		if l.part(i, row) == "" {
			if waiting := slices.Index(rootless, row.ID); waiting >= 0 {
				w.last(row.ID).Entity = *row
				rootless = slices.Delete(rootless, waiting, waiting+1)
			} else {
				w.add(row)
			}
			i++
			continue
		}
		body := w.last(row.ID)
		if body == nil {
			body = w.add(rootFor(row))
			rootless = append(rootless, row.ID)
		}
		i = l.addParts(w, body, rows, i)
	}
}

// reserve takes memory once, in place of growing.
func (w *World) reserve(rows []record.Entity) {
	bodies := 0
	for i := range rows {
		if i == 0 || rows[i].ID != rows[i-1].ID {
			bodies++
		}
	}
	w.Bodies, w.parts = make([]Body, 0, bodies), make([]Hitbox, 0, len(rows)-bodies)
}

// extend lengthens a list by one item, which it returns without clearing it.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

func (w *World) add(root *record.Entity) *Body {
	b := extend(&w.Bodies)
	b.Entity = *root
	b.Parts = nil
	return b
}

// rootFor stands in for the root of a character that has only parts.
func rootFor(part *record.Entity) *record.Entity {
	return &record.Entity{
		ID: part.ID, Kind: part.Kind, Name: part.Name, Pos: part.Pos,
		Life: part.Life, Tick: part.Tick, Predicted: part.Predicted,
	}
}

// addParts gives a body the run of its parts that starts at row i, and returns the row after that run.
func (l *Loader) addParts(w *World, body *Body, rows []record.Entity, i int) int {
	start := len(w.parts)
	for ; i < len(rows) && rows[i].ID == body.ID; i++ {
		row := &rows[i]
		name := l.part(i, row)
		if name == "" {
			break
		}
		if row.Ignored || !solid(row) {
			continue
		}
		// Field by field, which takes a third of the time of Entity.Shape.
		h := extend(&w.parts)
		h.Center = row.Pos
		h.Rot = row.Quat
		h.Radius = row.Radius
		h.Capsule = row.Capsule
		h.Box = row.Box
		h.Part = name
		h.Blocks = row.Blocks
		if row.Angle != 0 {
			h.Shape, _ = row.Shape()
		}
	}
	run := w.parts[start:]
	if len(body.Parts) > 0 {
		run = slices.Concat(body.Parts, run)
	}
	body.Parts = slices.Clip(run)
	return i
}
