package model

import (
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Hitboxes calls visit with each row that can be hit, and with the root that speaks for it.
// An entity without parts is its own root. The root of one with parts is passed over.
func Hitboxes(rows []record.Entity, visit func(row, root *record.Entity)) {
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

// BodyOf returns the hitboxes of one entity.
func BodyOf(rows []record.Entity, id record.ID) (body []*record.Entity) {
	Hitboxes(rows, func(row, _ *record.Entity) {
		if row.ID == id {
			body = append(body, row)
		}
	})
	return body
}

// EntityIDs lists what can be inspected at the cursor.
func (m *Model) EntityIDs() (ids []record.ID) {
	now := m.Moment()
	for _, e := range slices.Concat(now.Drawn(), now.Present(), m.Session.Scenery) {
		ids = append(ids, e.ID)
	}
	for _, screen := range m.Screens(&now) {
		for i := range screen.Entities {
			ids = append(ids, screen.Entities[i].ID)
		}
	}
	slices.SortFunc(ids, record.ID.Compare)
	return slices.Compact(ids)
}

// Side is the inspected entity as one party has it.
type Side struct {
	Name   string
	Entity *record.Entity
	Rows   []record.Entity // the list that it is in
}

// Sides returns the inspected entity from each party that has it.
func (m *Model) Sides(now *Moment) (all []Side) {
	add := func(name string, list []record.Entity) {
		if e := record.Find(list, m.Inspected); e != nil {
			all = append(all, Side{name, e, list})
		}
	}
	if m.ShowsPeers() {
		for _, screen := range m.Screens(now) {
			add(screen.Name, screen.Entities)
		}
	} else {
		add("drawn", now.Drawn())
		add("server now", now.Present())
	}
	if m.ShotOnShow() {
		name := "rewound"
		if m.NeverRewinds() {
			name = "tested"
		}
		add(name, m.Evidence().Rewound)
	}
	add("scenery", m.Session.Scenery)
	return all
}
