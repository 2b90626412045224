package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// values returns an entity's recorded fields, the game's own last.
func (in *Inspector) values(e *record.Entity) (fields [][2]string) {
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
	if e.Tick.Set && in.Index.Tickless() {
		fields = append(fields, [2]string{"time", in.TickName(e.Tick.Value, 0)})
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
			fields = append(fields, [2]string{name, value})
		}
	}
	return fields
}

// table returns a row for each field and for the position of each part, with its name and its value on each side.
func (in *Inspector) table(sides []model.Side) (rows [][]string) {
	for column, s := range sides {
		fields := in.values(s.Entity)
		for _, hitbox := range model.BodyOf(s.Rows, s.Entity.ID) {
			if hitbox != s.Entity {
				fields = append(fields, [2]string{hitbox.Part(), in.values(hitbox)[0][1]})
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

// Inspector is the card with the inspected entity's values on each side.
type Inspector struct {
	*model.Model
	*widget.Screen
	scroll float64
}

// NewInspector returns one that shows nothing until an entity is inspected.
func NewInspector(m *model.Model, w *widget.Screen) *Inspector {
	return &Inspector{Model: m, Screen: w}
}

// Place returns where the card goes within the world's part of the screen. It is empty if nothing is inspected.
func (in *Inspector) Place(world ui.Rect, now *model.Moment) ui.Rect {
	if in.Inspected.IsZero() {
		return ui.Rect{}
	}
	sides, column := in.Sides(now), 112.0
	if in.Is3D() {
		column = 160
	}
	height := min(52+float64(len(in.table(sides)))*widget.LineHeight(widget.Small), world.H-36)
	return ui.Rect{X: world.X + 8, Y: world.Y + 8, W: min(max(240, fieldWidth+24+column*float64(len(sides))), world.W-16), H: height}
}

// Draw draws the card. following says whether the camera follows the entity.
func (in *Inspector) Draw(r ui.Rect, now *model.Moment, following bool) {
	if r.Empty() {
		return
	}
	sides, title := in.Sides(now), "entity "+in.Inspected.String()
	if len(sides) > 0 {
		title = explain.Name(sides[0].Entity)
	}
	in.Card(r)
	r = r.Inset(8, 5)
	head := r.CutTop(20)
	in.Button(head.CutRight(22), "×", "close  [Escape]", false, func() { in.Inspected = record.ID{} })
	in.KeyButton(head.CutRight, "Follow", "t", "keep it in the middle", following)
	in.Label(head, title, widget.Bold, widget.Ink)
	if r.CutTop(3); len(sides) == 0 {
		in.Label(r, "Not present at this moment.", widget.Small, widget.Dim)
		return
	}

	column := (r.W - 8 - fieldWidth) / float64(len(sides))
	names := r.CutTop(widget.LineHeight(widget.Small))
	names.CutLeft(fieldWidth)
	for _, side := range sides {
		in.Label(names.CutLeft(column), side.Name, widget.Small, widget.Accent)
	}
	in.Scrolled(r, &in.scroll, func(r *ui.Rect) {
		for _, row := range in.table(sides) {
			line := r.CutTop(widget.LineHeight(widget.Small))
			in.OnClick(line, strings.Join(row, "\n"), func() {})
			in.Label(line.CutLeft(fieldWidth), row[0], widget.Small, widget.Dim)
			for _, cell := range row[1:] {
				in.Label(line.CutLeft(column), widget.Small.Elide(cell, column-6), widget.Small, widget.Ink)
			}
		}
	})
}
