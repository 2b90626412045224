package scene

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// section is the level cut by a plane that faces the viewer, as a floor plan cuts a house.
type section struct {
	normal    geom.Vec
	depth     float64
	triangles int // in the level when it was cut
	lines     [][2]geom.Vec
}

func (c *section) cut(l *level.Level, normal geom.Vec, depth float64) {
	triangles := l.Triangles()
	if c.normal == normal && c.depth == depth && c.triangles == len(triangles) {
		return
	}
	*c = section{normal, depth, len(triangles), c.lines[:0]}
	for _, t := range triangles {
		var ends []geom.Vec
		for i, from := range t {
			to := t[(i+1)%3]
			a, b := from.Dot(normal)-depth, to.Dot(normal)-depth
			if a == 0 && b == 0 { // as in a 2D game
				c.lines = append(c.lines, [2]geom.Vec{from, to})
			} else if (a < 0) != (b < 0) {
				ends = append(ends, from.Lerp(to, a/(a-b)))
			}
		}
		if len(ends) == 2 {
			c.lines = append(c.lines, [2]geom.Vec(ends))
		}
	}
}

// focus returns the point that the level is cut through: where the shot passes its target, or else the player.
func (w *World) focus(drawn []record.Entity) geom.Vec {
	if w.Selected != nil && (w.Split || w.ShotOnShow()) {
		for _, t := range []*explain.Test{&w.Selected.Seen, &w.Selected.Tested} {
			if t.Known() {
				return t.Ray.At(t.Along)
			}
		}
		if ray := shotRay(w.Selected); ray.Valid() {
			return ray.Origin
		}
	}
	if own := model.BodyOf(drawn, w.Lanes().Ship); len(own) > 0 {
		return own[0].Pos
	}
	return w.Index.Extent.Lo.Lerp(w.Index.Extent.Hi, 0.5)
}

// drawSetting draws what never moves: the level, the bounds and the scenery.
func (w *World) drawSetting(s *Stage, drawn []record.Entity) {
	normal := s.right.Cross(s.down)
	w.section.cut(w.Index.Analyzer.Level(), normal, w.focus(drawn).Dot(normal))
	for _, line := range w.section.lines {
		s.List.Line(2, widget.LevelInk, s.At(line[0]), s.At(line[1]))
	}
	s.Setting(&w.Session)
}

// levelCaption says what the grey lines are, or is empty if there is no level.
func (w *World) levelCaption() string {
	l, normal := w.Index.Analyzer.Level(), w.section.normal
	if len(l.Triangles()) == 0 {
		return ""
	}
	text := "grey: the level"
	if l.ExcerptOf() > 0 {
		text += " near the shot only"
	}
	for axis, part := range []float64{normal.X, normal.Y, normal.Z} {
		if math.Abs(part) == 1 && w.Is3D() {
			return fmt.Sprintf("%s, cut at %c = %s", text, "xyz"[axis], w.Dist(w.section.depth*part))
		}
	}
	if w.Is3D() {
		text += ", cut at the target"
	}
	return text
}
