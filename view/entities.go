package view

import (
	"slices"

	"github.com/hindsight/hindsight/record"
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

// entityIDs lists what can be inspected at the cursor.
func (m *state) entityIDs() (ids []record.ID) {
	now := m.scene()
	for _, e := range slices.Concat(now.drawn(), now.present(), m.session.Scenery) {
		ids = append(ids, e.ID)
	}
	slices.SortFunc(ids, record.ID.Compare)
	return slices.Compact(ids)
}

// side is the inspected entity as one party has it.
type side struct {
	name   string
	entity *record.Entity
	rows   []record.Entity // the list that it is in
}

func (m *state) sides(now *scene) (all []side) {
	add := func(name string, list []record.Entity) {
		if e := record.Find(list, m.inspected); e != nil {
			all = append(all, side{name, e, list})
		}
	}
	add("drawn", now.drawn())
	add("server now", now.present())
	if m.shotOnShow() {
		add("rewound", m.evidence().rewound)
	}
	add("scenery", m.session.Scenery)
	return all
}
