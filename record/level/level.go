// Package level reads a game's level from a Wavefront OBJ file, and casts rays against it.
package level

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/bvh"
)

// Triangle is three corners. It has two sides.
type Triangle [3]geom.Vec

// Level is the triangles of a recording's meshes. The zero Level is empty.
// It is not safe for concurrent use.
type Level struct {
	triangles []Triangle
	excerptOf int64
	problem   error
	tree      *bvh.Tree // nil until it is worth building
	rays      int       // that have been cast without it
}

// Add takes in a mesh. One that would take the level past its limit of triangles is left out, and Problem says so.
func (l *Level) Add(m *record.Mesh) {
	if len(l.triangles)+len(m.Triangles) > maxTriangles {
		l.LeaveOut(errTooManyTriangles)
		return
	}
	l.triangles = slices.Grow(l.triangles, len(m.Triangles))
	for _, t := range m.Triangles {
		l.triangles = append(l.triangles, Triangle{m.Vertices[t[0]], m.Vertices[t[1]], m.Vertices[t[2]]})
	}
	l.excerptOf = max(l.excerptOf, m.ExcerptOf)
	l.tree = nil
}

// LeaveOut notes why a mesh could not be taken in.
func (l *Level) LeaveOut(why error) { l.problem = cmp.Or(l.problem, why) }

// Problem returns why the first mesh that was left out was, or nil if none was.
func (l *Level) Problem() error { return l.problem }

// Triangles returns them all. The caller must not change them.
func (l *Level) Triangles() []Triangle { return l.triangles }

// ExcerptOf returns the number of triangles in the level that this one was cut from, or 0 if it is whole.
func (l *Level) ExcerptOf() int64 { return l.excerptOf }

// raysWithoutTree is how many are tested against every triangle. Building the tree takes as long as some hundred of those.
const raysWithoutTree = 16

func (l *Level) along(ray *geom.Ray, pad float64, visit func(index int)) {
	if len(l.triangles) == 0 || !ray.Valid() {
		return
	}
	if l.tree == nil && l.rays < raysWithoutTree {
		l.rays++
		bvh.Among(len(l.triangles), l.box, ray, pad, visit)
		return
	}
	if l.tree == nil {
		boxes := make([]bvh.Box, len(l.triangles))
		for i := range boxes {
			boxes[i] = l.box(i)
		}
		l.tree = bvh.New(boxes)
	}
	l.tree.Along(ray, pad, visit)
}

func (l *Level) box(i int) bvh.Box {
	t := &l.triangles[i]
	return bvh.Around(t[0], t[1], t[2])
}

// Cast returns how far a ray goes before it meets the level. It is absent if the ray meets none.
func (l *Level) Cast(ray geom.Ray) record.Opt[float64] {
	var wall record.Opt[float64]
	l.along(&ray, 0, func(i int) {
		if at, ok := l.triangles[i].crossing(ray); ok {
			ray.Range = at
			wall = record.Some(at)
		}
	})
	return wall
}

// Near returns the triangles that come within reach of any of some rays, as an excerpt of the level.
func (l *Level) Near(rays []geom.Ray, reach float64) *record.Mesh {
	near := map[int]bool{}
	for _, ray := range rays {
		l.along(&ray, reach, func(i int) {
			if !near[i] && l.triangles[i].within(ray, reach) {
				near[i] = true
			}
		})
	}
	m := &record.Mesh{ExcerptOf: max(l.excerptOf, int64(len(l.triangles)))}
	indexOf := map[geom.Vec]int{}
	for _, i := range slices.Sorted(maps.Keys(near)) {
		var corners [3]int
		for n, vertex := range l.triangles[i] {
			if _, seen := indexOf[vertex]; !seen {
				indexOf[vertex] = len(m.Vertices)
				m.Vertices = append(m.Vertices, vertex)
			}
			corners[n] = indexOf[vertex]
		}
		m.Triangles = append(m.Triangles, corners)
	}
	return m
}

// seam is how far past its edges a triangle reaches, as a share of its size, so that no ray slips between two.
const seam = 1e-9

// crossing returns the distance at which a ray passes through the triangle (Möller and Trumbore).
func (t *Triangle) crossing(ray geom.Ray) (along float64, ok bool) {
	first, second := t[1].Sub(t[0]), t[2].Sub(t[0])
	across := ray.Dir.Cross(second)
	volume := first.Dot(across)
	from := ray.Origin.Sub(t[0])
	normal := from.Cross(first)
	u, v := from.Dot(across)/volume, ray.Dir.Dot(normal)/volume
	along = second.Dot(normal) / volume
	return along, u >= -seam && v >= -seam && u+v <= 1+seam && along >= 0 && along <= ray.Range
}

// within reports whether a ray comes within reach. If it does, it crosses the
// triangle, or passes near an edge, or has an end over the face.
func (t *Triangle) within(ray geom.Ray, reach float64) bool {
	if _, crosses := t.crossing(ray); crosses {
		return true
	}
	for i, from := range t {
		half := t[(i+1)%3].Sub(from).Scale(0.5)
		if ray.Test(geom.Shape{Center: from.Add(half), Capsule: half, Radius: reach}).Hit() {
			return true
		}
	}
	normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit()
	for _, end := range []geom.Vec{ray.Origin, ray.At(ray.Range)} {
		plumb := geom.Ray{Origin: end.Sub(normal.Scale(reach)), Dir: normal, Range: 2 * reach}
		if _, over := t.crossing(plumb); over {
			return true
		}
	}
	return false
}
