package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// values returns an entity's recorded fields, the game's own last.
func values(m *model.Model, e *record.Entity) (fields [][2]string) {
	add := func(has bool, name string, numbers ...float64) {
		var texts []string
		for _, x := range numbers {
			texts = append(texts, strconv.FormatFloat(x, 'g', 6, 64))
		}
		if has {
			fields = append(fields, [2]string{name, cmp.Or(strings.Join(texts, ", "), "true")})
		}
	}
	vec := func(name string, v geom.Vec) {
		if has := v != (geom.Vec{}) || name == "pos"; v.Z == 0 && e.Pos.Z == 0 {
			add(has, name, v.X, v.Y)
		} else {
			add(has, name, v.X, v.Y, v.Z)
		}
	}
	vec("pos", e.Pos)
	vec("vel", e.Vel)
	add(e.Angle != 0, "rot", e.Angle)
	add(e.Quat != geom.Quat{}, "rot", e.Quat.X, e.Quat.Y, e.Quat.Z, e.Quat.W)
	add(e.Scale != 0, "scale", e.Scale)
	add(e.Radius != 0, "radius", e.Radius)
	vec("capsule", e.Capsule)
	vec("box", e.Box)
	if e.Tick.Set && m.Index.Tickless() {
		fields = append(fields, [2]string{"time", m.TickName(e.Tick.Value, 0)})
	} else {
		add(e.Tick.Set, "tick", e.Tick.Value)
	}
	add(e.Blocks, "blocks")
	add(e.Ignored, "ignored")
	add(e.Predicted, "predicted")
	if e.Life.Set {
		fields = append(fields, [2]string{"life", fmt.Sprint(e.Life.Value)})
	}
	for name, value := range e.Extra.Fields {
		if len(fields) < 200 {
			fields = append(fields, [2]string{explain.Printable(name), explain.Printable(value)})
		}
	}
	return fields
}

// valueRows returns a row for each field and for the position of each part, with its name and its value on each side.
func valueRows(m *model.Model, sides []model.Side) (rows [][]string) {
	for column, s := range sides {
		fields := values(m, s.Entity)
		for _, hitbox := range model.BodyOf(s.Rows, s.Entity.ID) {
			if hitbox != s.Entity {
				fields = append(fields, [2]string{explain.Printable(hitbox.Part()), values(m, hitbox)[0][1]})
			}
		}
		for _, field := range fields {
			i := slices.IndexFunc(rows, func(row []string) bool { return row[0] == field[0] })
			if i < 0 {
				i, rows = len(rows), append(rows, append([]string{field[0]}, slices.Repeat([]string{"-"}, len(sides))...))
			}
			rows[i][column+1] = field[1]
		}
	}
	return rows
}

// Inspector returns the inspected entity's values on each side, or nil if none is inspected.
func Inspector(m *model.Model, now *model.Moment, following bool) *viewmodel.Inspector {
	if m.Inspected.IsZero() {
		return nil
	}
	card := &viewmodel.Inspector{Controls: []viewmodel.Control{
		widget.KeyToggle("Follow", "t", "keep it in the middle", following),
		{Label: "Close", Sign: "×", Tip: "close  [Escape]", Command: viewmodel.Command{Name: viewmodel.Uninspect}},
	}}
	sides := m.Sides(now)
	if len(sides) == 0 {
		card.Table.Name, card.Empty = explain.Name(&record.Entity{ID: m.Inspected}), "Not present at this moment."
		return card
	}
	card.Table = viewmodel.Table{Name: explain.Name(sides[0].Entity), Columns: []viewmodel.Column{{Heading: "field"}}}
	for _, side := range sides {
		card.Table.Columns = append(card.Table.Columns, viewmodel.Column{Heading: side.Name})
	}
	for _, cells := range valueRows(m, sides) {
		row := rowOf(cells, false)
		row.Cells[0].Tone, row.Tip = viewmodel.Quiet, strings.Join(cells, "\n")
		card.Table.Rows = append(card.Table.Rows, row)
	}
	return card
}
