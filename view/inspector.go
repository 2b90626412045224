package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// values returns an entity's recorded fields, the game's own last.
func values(e *record.Entity) (fields [][2]string) {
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
	add(e.Tick.Set, "tick", e.Tick.Value)
	add(e.Blocks, "blocks")
	add(e.Ignored, "ignored")
	add(e.Predicted, "predicted")
	if e.Life.Set {
		fields = append(fields, [2]string{"life", fmt.Sprint(e.Life.Value)})
	}
	for name, value := range e.Extra.Fields {
		if len(fields) < 200 {
			fields = append(fields, [2]string{name, value})
		}
	}
	return fields
}

// table returns a row for each field and for the position of each part, with its name and its value on each side.
func table(sides []side) (rows [][]string) {
	for column, s := range sides {
		fields := values(s.entity)
		for _, hitbox := range bodyOf(s.rows, s.entity.ID) {
			if hitbox != s.entity {
				fields = append(fields, [2]string{hitbox.Part(), values(hitbox)[0][1]})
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

const fieldWidth = 64

// inspector is the card with the inspected entity's values on each side.
type inspector struct {
	*state
	*widgets
	scroll float64
}

// newInspector returns one that shows nothing until an entity is inspected.
func newInspector(m *state, w *widgets) *inspector { return &inspector{state: m, widgets: w} }

// place returns where the card goes within the world's part of the screen. It is empty if nothing is inspected.
func (in *inspector) place(world ui.Rect, now *scene) ui.Rect {
	if in.inspected.IsZero() {
		return ui.Rect{}
	}
	sides, column := in.sides(now), 112.0
	if in.is3D() {
		column = 160
	}
	height := min(52+float64(len(table(sides)))*lineHeight(small), world.H-36)
	return ui.Rect{X: world.X + 8, Y: world.Y + 8, W: min(max(240, fieldWidth+24+column*float64(len(sides))), world.W-16), H: height}
}

// draw draws the card. following says whether the camera follows the entity.
func (in *inspector) draw(r ui.Rect, now *scene, following bool) {
	if r.Empty() {
		return
	}
	sides, title := in.sides(now), "entity "+in.inspected.String()
	if len(sides) > 0 {
		title = explain.Name(sides[0].entity)
	}
	in.card(r)
	r = r.Inset(8, 5)
	head := r.CutTop(20)
	in.button(head.CutRight(22), "×", "close  [Escape]", false, func() { in.inspected = record.ID{} })
	in.keyButton(head.CutRight, "Follow", "t", "keep it in the middle", following)
	in.label(head, title, bold, ink)
	if r.CutTop(3); len(sides) == 0 {
		in.label(r, "Not present at this moment.", small, dim)
		return
	}

	column := (r.W - 8 - fieldWidth) / float64(len(sides))
	names := r.CutTop(lineHeight(small))
	names.CutLeft(fieldWidth)
	for _, side := range sides {
		in.label(names.CutLeft(column), side.name, small, accent)
	}
	in.scrolled(r, &in.scroll, func(r *ui.Rect) {
		for _, row := range table(sides) {
			line := r.CutTop(lineHeight(small))
			in.onClick(line, strings.Join(row, "\n"), func() {})
			in.label(line.CutLeft(fieldWidth), row[0], small, dim)
			for _, cell := range row[1:] {
				in.label(line.CutLeft(column), small.Elide(cell, column-6), small, ink)
			}
		}
	})
}
