package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// Reach returns about how far an entity extends on the screen.
func (s *Stage) Reach(e *record.Entity) float64 {
	shape, _ := e.Shape()
	return max(3, s.scaleAt(e.Pos)*(e.Radius+s.of(shape.Rot.Rotate(e.Capsule)).Len()+s.of(shape.Rot.Rotate(e.Box)).Len()))
}

// silhouette returns the points of a hitbox that make its closed outline on the screen.
// It is nil if a dot must stand for it, or if it reaches behind the eye.
func (s *Stage) silhouette(e *record.Entity) []geom.Vec {
	shape, solid := e.Shape()
	if !solid || s.Reach(e) <= 3 {
		return nil
	}
	var points []geom.Vec
	if shape.Box != (geom.Vec{}) {
		points = boxCorners(shape)
	} else {
		half := shape.Rot.Rotate(shape.Capsule)
		points = append(s.rim(Ball{e.Pos.Add(half), e.Radius}), s.rim(Ball{e.Pos.Sub(half), e.Radius})...)
	}
	return s.hull(points)
}

// boxCorners returns them so that two share an edge if their indices differ in one bit.
func boxCorners(shape geom.Shape) (points []geom.Vec) {
	for _, corner := range Corners(shape.Box.Scale(-1), shape.Box) {
		points = append(points, shape.Center.Add(shape.Rot.Rotate(corner.center)))
	}
	return points
}

// rim returns the circle along which the lines of sight graze a ball. It is not finite if the eye is inside.
func (s *Stage) rim(b Ball) (points []geom.Vec) {
	right, down := s.right, s.down
	if s.perspective() {
		sight := b.center.Sub(s.eye)
		sunk := b.Radius * b.Radius / sight.Dot(sight)
		b = Ball{b.center.Sub(sight.Scale(sunk)), b.Radius * math.Sqrt(1-sunk)}
		right = s.down.Cross(sight).Unit()
		down = sight.Cross(right).Unit()
	}
	count := int(min(12+5*math.Sqrt(max(0, cmp.Or(finite(b.Radius*s.scaleAt(b.center)), 1))), 96))
	for i := range count {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
		points = append(points, b.center.Add(right.Scale(b.Radius*cos)).Add(down.Scale(b.Radius*sin)))
	}
	return points
}

func finite(x float64) float64 {
	if !geom.Finite(x) {
		return 0
	}
	return x
}

// hull returns the closed, convex outline of some points on the screen (Andrew's monotone chain), or nil if one is not on it.
func (s *Stage) hull(points []geom.Vec) (outline []geom.Vec) {
	type corner struct {
		ui.Point
		world geom.Vec
	}
	corners := make([]corner, len(points))
	for i, p := range points {
		corners[i] = corner{s.At(p), p}
		if !geom.Finite(corners[i].X + corners[i].Y) {
			return nil
		}
	}
	slices.SortFunc(corners, func(a, b corner) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	var chain []corner
	for range 2 {
		start := len(chain)
		for _, p := range corners {
			for n := len(chain); n >= start+2; n-- {
				if a, b := chain[n-1].Sub(chain[n-2].Point), p.Sub(chain[n-2].Point); a.X*b.Y > a.Y*b.X {
					break
				}
				chain = chain[:n-1]
			}
			chain = append(chain, p)
		}
		chain = chain[:len(chain)-1]
		slices.Reverse(corners)
	}
	for _, c := range chain {
		outline = append(outline, c.world)
	}
	return append(outline, outline[0])
}

func (s *Stage) onScreen(points []geom.Vec) []ui.Point {
	places := make([]ui.Point, len(points))
	for i, p := range points {
		places[i] = s.At(p)
	}
	return places
}

// boxEdges draws those edges of a box that the eye would see if it were solid.
func (s *Stage) boxEdges(shape geom.Shape, p Pen) {
	corners := boxCorners(shape)
	faces := func(corner, bit int) bool {
		sight := s.forward
		if s.perspective() {
			sight = corners[corner].Sub(s.eye)
		}
		return corners[corner].Sub(corners[corner^bit]).Dot(sight) < 0
	}
	for from := range corners {
		for _, bits := range [][3]int{{1, 2, 4}, {2, 1, 4}, {4, 1, 2}} {
			if from&bits[0] == 0 && (faces(from, bits[1]) || faces(from, bits[2])) {
				s.line(p, corners[from], corners[from|bits[0]])
			}
		}
	}
}
