package scene

import (
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// flatLevel is the level of a 2D game, whose plane is z = 0.
type flatLevel struct {
	areas []level.Triangle // those that lie in the plane
	rims  []edge           // the edges of areas that have no area on their other side
	walls []edge           // where the other triangles meet the plane
}

type edge [2]geom.Vec

var levelFill = widget.RGB(0x2a303c)

func newFlatLevel(triangles []level.Triangle) flatLevel {
	var l flatLevel
	isEdge := map[edge]bool{}
	for _, t := range triangles {
		inPlane := t[0].Z == 0 && t[1].Z == 0 && t[2].Z == 0
		if !inPlane || t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Z == 0 {
			l.addWalls(t)
			continue
		}
		l.areas = append(l.areas, t)
		for _, e := range edgesOf(t) {
			isEdge[e] = true
		}
	}
	for _, t := range l.areas {
		for _, e := range edgesOf(t) {
			if !isEdge[edge{e[1], e[0]}] {
				l.rims = append(l.rims, e)
			}
		}
	}
	return l
}

// edgesOf returns them anticlockwise, so that triangles on either side of an edge run along it in opposite directions.
func edgesOf(t level.Triangle) [3]edge {
	if t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Z < 0 {
		t[1], t[2] = t[2], t[1]
	}
	return [3]edge{{t[0], t[1]}, {t[1], t[2]}, {t[2], t[0]}}
}

func (l *flatLevel) addWalls(t level.Triangle) {
	var crossings []geom.Vec
	for _, e := range edgesOf(t) {
		from, to := e[0], e[1]
		if from.Z == 0 && to.Z == 0 {
			l.walls = append(l.walls, e)
		} else if (from.Z < 0) != (to.Z < 0) {
			crossings = append(crossings, from.Lerp(to, from.Z/(from.Z-to.Z)))
		}
	}
	if len(crossings) == 2 {
		l.walls = append(l.walls, edge(crossings))
	}
}

// draw fills the areas over their rims. That leaves an outline only around the whole, even where areas overlap,
// or meet along edges of different lengths.
func (l *flatLevel) draw(s *Stage) {
	for _, rim := range l.rims {
		s.line(Pen{Color: widget.LevelInk, Width: 4}, rim[:]...)
	}
	for _, t := range l.areas {
		corners := [4]ui.Point{s.At(t[0]), s.At(t[1]), s.At(t[2]), s.At(t[0])}
		s.List.Polygon(levelFill, corners[:3]...)
		s.List.Line(1.5, levelFill, corners[:]...) // smoothing would leave a seam between two fills
	}
	for _, wall := range l.walls {
		s.line(Pen{Color: widget.LevelInk, Width: 2}, wall[:]...)
	}
}
