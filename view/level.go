package view

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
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
func (w *worldView) focus(drawn []record.Entity) geom.Vec {
	if w.selected != nil && (w.split || w.shotOnShow()) {
		for _, t := range []*explain.Test{&w.selected.Seen, &w.selected.Tested} {
			if t.Known() {
				return t.Ray.At(t.Along)
			}
		}
		if ray := shotRay(w.selected); ray.Valid() {
			return ray.Origin
		}
	}
	if own := bodyOf(drawn, w.lanes().ship); len(own) > 0 {
		return own[0].Pos
	}
	return w.index.extent.lo.Lerp(w.index.extent.hi, 0.5)
}

// drawSetting draws what never moves: the level, the bounds and the scenery.
func (w *worldView) drawSetting(s *stage, drawn []record.Entity) {
	normal := s.right.Cross(s.down)
	w.section.cut(w.index.analyzer.Level(), normal, w.focus(drawn).Dot(normal))
	for _, line := range w.section.lines {
		s.list.Line(2, levelInk, s.at(line[0]), s.at(line[1]))
	}
	s.setting(&w.session)
}

// levelCaption says what the grey lines are, or is empty if there is no level.
func (w *worldView) levelCaption() string {
	l, normal := w.index.analyzer.Level(), w.section.normal
	if len(l.Triangles()) == 0 {
		return ""
	}
	text := "grey: the level"
	if l.ExcerptOf() > 0 {
		text += " near the shot only"
	}
	for axis, part := range []float64{normal.X, normal.Y, normal.Z} {
		if math.Abs(part) == 1 && w.is3D() {
			return fmt.Sprintf("%s, cut at %c = %s", text, "xyz"[axis], w.dist(w.section.depth*part))
		}
	}
	if w.is3D() {
		text += ", cut at the target"
	}
	return text
}
