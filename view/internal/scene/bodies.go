package scene

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// body draws an entity's parts thinly, and its coarse bounds in dashes. It draws nothing of one without parts.
func (s *Stage) body(rows []record.Entity, id record.ID, p Pen) {
	p.Width = 1
	model.Hitboxes(rows, func(row, root *record.Entity) {
		if row.ID == id && row != root {
			s.Entity(row, p)
		}
	})
	root := record.Find(rows, id)
	if parts := model.BodyOf(rows, id); len(parts) > 0 && parts[0] != root {
		if _, bounded := root.Shape(); bounded {
			s.Entity(root, Pen{Color: widget.Faded(p.Color, 0x70), Width: 1, dashed: true})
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
