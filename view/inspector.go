package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// entityIDs lists what can be inspected at the cursor.
func (v *Viewer) entityIDs() (ids []record.ID) {
	now := v.scene()
	for _, e := range slices.Concat(now.drawn(), now.present(), v.session.Scenery) {
		ids = append(ids, e.ID)
	}
	slices.SortFunc(ids, record.ID.Compare)
	return slices.Compact(ids)
}

// entityAt returns the entity nearest to a point of the screen, among those that reach it.
func (v *Viewer) entityAt(p ui.Point) (id record.ID) {
	now, s, nearest := v.scene(), stage{lens: &v.camera.lens}, math.Inf(1)
	for _, e := range slices.Concat(now.drawn(), now.present(), v.session.Scenery) {
		if d := s.at(e.Pos).Sub(p).Len(); d <= s.reach(&e)+4 && d < nearest {
			id, nearest = e.ID, d
		}
	}
	return id
}

// side is the inspected entity as one party has it.
type side struct {
	name   string
	entity *record.Entity
	rows   []record.Entity // the list that it is in
}

func (v *Viewer) sides(now *scene) (all []side) {
	add := func(name string, list []record.Entity) {
		if e := record.Find(list, v.inspected); e != nil {
			all = append(all, side{name, e, list})
		}
	}
	add("drawn", now.drawn())
	add("server now", now.present())
	if v.shotOnShow() {
		add("rewound", v.evidence().rewound)
	}
	add("scenery", v.session.Scenery)
	return all
}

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

func (v *Viewer) inspectorRect(world ui.Rect, now *scene) ui.Rect {
	if v.inspected.IsZero() {
		return ui.Rect{}
	}
	sides, column := v.sides(now), 112.0
	if v.is3D() {
		column = 160
	}
	height := min(52+float64(len(table(sides)))*lineHeight(small), world.H-36)
	return ui.Rect{X: world.X + 8, Y: world.Y + 8, W: min(max(240, fieldWidth+24+column*float64(len(sides))), world.W-16), H: height}
}

func (v *Viewer) drawInspector(r ui.Rect, now *scene) {
	if r.Empty() {
		return
	}
	sides, title := v.sides(now), "entity "+v.inspected.String()
	if len(sides) > 0 {
		title = explain.Name(sides[0].entity)
	}
	v.card(r)
	r = r.Inset(8, 5)
	head := r.CutTop(20)
	v.button(head.CutRight(22), "×", "close  [Escape]", false, func() { v.inspected = record.ID{} })
	v.keyButton(head.CutRight, "Follow", "t", "keep it in the middle", v.camera.follow)
	v.label(head, title, bold, ink)
	if r.CutTop(3); len(sides) == 0 {
		v.label(r, "Not present at this moment.", small, dim)
		return
	}

	column := (r.W - 8 - fieldWidth) / float64(len(sides))
	names := r.CutTop(lineHeight(small))
	names.CutLeft(fieldWidth)
	for _, side := range sides {
		v.label(names.CutLeft(column), side.name, small, accent)
	}
	v.scrolled(r, &v.inspectorScroll, func(r *ui.Rect) {
		for _, row := range table(sides) {
			line := r.CutTop(lineHeight(small))
			v.onClick(line, strings.Join(row, "\n"), func() {})
			v.label(line.CutLeft(fieldWidth), row[0], small, dim)
			for _, cell := range row[1:] {
				v.label(line.CutLeft(column), small.Elide(cell, column-6), small, ink)
			}
		}
	})
}
