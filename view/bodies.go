package view

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// hitboxes calls visit with each row that can be hit, and with the root that speaks for it.
// An entity without parts is its own root. The root of one with parts is passed over.
func hitboxes(rows []record.Entity, visit func(row, root *record.Entity)) {
	var roots map[record.ID]*record.Entity // of those with parts
	for i := range rows {
		row := &rows[i]
		if row.Extra == "" || roots[row.ID] != nil || row.Part() == "" {
			continue
		}
		if roots == nil {
			roots = map[record.ID]*record.Entity{}
		}
		roots[row.ID] = record.Find(rows, row.ID)
	}
	for i := range rows {
		row := &rows[i]
		if root := roots[row.ID]; root == nil {
			visit(row, row)
		} else if row.Part() != "" {
			visit(row, root)
		}
	}
}

// bodyOf returns the hitboxes of one entity.
func bodyOf(rows []record.Entity, id record.ID) (body []*record.Entity) {
	hitboxes(rows, func(row, _ *record.Entity) {
		if row.ID == id {
			body = append(body, row)
		}
	})
	return body
}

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
