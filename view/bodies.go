package view

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// body draws an entity's parts thinly, and its coarse bounds in dashes. It draws nothing of one without parts.
func (s *stage) body(rows []record.Entity, id record.ID, p pen) {
	p.width = 1
	hitboxes(rows, func(row, root *record.Entity) {
		if row.ID == id && row != root {
			s.entity(row, p)
		}
	})
	root := record.Find(rows, id)
	if parts := bodyOf(rows, id); len(parts) > 0 && parts[0] != root {
		if _, bounded := root.Shape(); bounded {
			s.entity(root, pen{color: faded(p.color, 0x70), width: 1, dashed: true})
		}
	}
}

// partNote is what a label adds for the part that a ray hit: ": head", or nothing.
func partNote(t *explain.Test) string {
	if t.Part == "" || !t.Hit() {
		return ""
	}
	return ": " + t.Part
}
