package level

import (
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// triangulate appends a face as triangles, and uses up corners. It cuts off ears, because
// a fan from one corner would close the doorway of a wall that is one concave face.
func triangulate(triangles [][3]int, vertices []geom.Vec, corners []int) [][3]int {
	var normal geom.Vec
	origin := vertices[corners[0]]
	for i := 2; i < len(corners); i++ {
		normal = normal.Add(vertices[corners[i-1]].Sub(origin).Cross(vertices[corners[i]].Sub(origin)))
	}
	// turn is above zero if c is on the inner side of the edge from a to b.
	turn := func(a, b, c int) float64 {
		return vertices[b].Sub(vertices[a]).Cross(vertices[c].Sub(vertices[a])).Dot(normal)
	}
	around := func(i int) (a, b, c int) {
		return corners[(i+len(corners)-1)%len(corners)], corners[i], corners[(i+1)%len(corners)]
	}
	isEar := func(i int) bool {
		a, b, c := around(i)
		inside := func(p int) bool {
			at := vertices[p]
			isCorner := at == vertices[a] || at == vertices[b] || at == vertices[c]
			return !isCorner && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
		}
		return turn(a, b, c) > 0 && !slices.ContainsFunc(corners, inside)
	}

	for len(corners) > 3 {
		ear := 0 // a face that is twisted, or has no area, may have none
		for i := range corners {
			if isEar(i) {
				ear = i
				break
			}
		}
		a, b, c := around(ear)
		triangles = append(triangles, [3]int{a, b, c})
		corners = slices.Delete(corners, ear, ear+1)
	}
	return append(triangles, [3]int(corners))
}
