package solid

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// Mesh is what never moves, made ready for painting. Triangles that lie near each
// other form a cluster, which is passed over whole when it is out of view or hidden.
type Mesh struct {
	// Lo and Hi are the corners of a box around it.
	Lo, Hi   geom.Vec
	clusters []cluster
}

const clusterSize = 64

type cluster struct {
	lo, hi geom.Vec
	faces  []face
}

// face is a triangle. Its corners count from the lo of its cluster, so a float32 is exact enough anywhere in a large world.
type face struct {
	corners [3][3]float32
	ink     ink
}

// NewMesh takes a level, and the shapes of the scenery. Floors are lightest, by the direction up.
func NewMesh(triangles []level.Triangle, scenery []geom.Shape, up geom.Vec) *Mesh {
	ofLevel := len(triangles)
	triangles = slices.Clip(triangles)
	for _, shape := range scenery {
		facets(shape, 12, func(t level.Triangle, _ geom.Vec) { triangles = append(triangles, t) })
	}
	m := new(Mesh)
	m.Lo, m.Hi = bounds(len(triangles), func(i int) *level.Triangle { return &triangles[i] })

	order := m.byPlace(triangles)
	faces := make([]face, 0, len(order))
	for members := range slices.Chunk(order, clusterSize) {
		var c cluster
		c.lo, c.hi = bounds(len(members), func(i int) *level.Triangle { return &triangles[uint32(members[i])] })
		for _, key := range members {
			t, material := &triangles[uint32(key)], levelMaterial
			if int(uint32(key)) >= ofLevel {
				material = sceneryMaterial
			}
			f := face{ink: inkOf(material, daylight(t, up))}
			for i, corner := range t {
				p := corner.Sub(c.lo)
				f.corners[i] = [3]float32{float32(p.X), float32(p.Y), float32(p.Z)}
			}
			faces = append(faces, f)
		}
		c.faces = faces[len(faces)-len(members):]
		m.clusters = append(m.clusters, c)
	}
	return m
}

// Empty reports whether there is nothing to paint.
func (m *Mesh) Empty() bool { return m == nil || len(m.clusters) == 0 }

func bounds(count int, triangle func(i int) *level.Triangle) (lo, hi geom.Vec) {
	for i := range count {
		for n, p := range triangle(i) {
			if i+n == 0 {
				lo, hi = p, p
			}
			lo = geom.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y), Z: min(lo.Z, p.Z)}
			hi = geom.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y), Z: max(hi.Z, p.Z)}
		}
	}
	return lo, hi
}

// byPlace sorts the triangles along a Z-order curve, and returns keys whose low half is an index.
// The large ones come last, so that they do not widen the clusters of the small.
func (m *Mesh) byPlace(triangles []level.Triangle) []uint64 {
	const bits = 10
	span := m.Hi.Dist(m.Lo)
	keys := make([]uint64, len(triangles))
	for i := range triangles {
		t := &triangles[i]
		middle := t[0].Add(t[1]).Add(t[2]).Scale(1.0 / 3).Sub(m.Lo).Scale((1<<bits - 1) / span)
		var place uint64
		for axis, along := range [3]float64{middle.X, middle.Y, middle.Z} {
			cell := uint64(clamp(along, 0, 1<<bits-1))
			for bit := range bits {
				place |= (cell >> bit & 1) << (3*bit + axis)
			}
		}
		if t[0].Dist(t[1])+t[0].Dist(t[2]) > span/8 {
			place |= 1 << (3 * bits)
		}
		keys[i] = place<<32 | uint64(i)
	}
	slices.Sort(keys)
	return keys
}

// daylight is the light on either side of a triangle, from 0 to 1. Walls that meet at a corner get different amounts.
func daylight(t *level.Triangle, up geom.Vec) float64 {
	normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit()
	sideways := geom.Vec{X: 0.95, Y: 0.3 * up.Z, Z: 0.3 * up.Y}
	return 0.1 + 0.5*math.Abs(normal.Dot(up)) + 0.85*math.Abs(normal.Dot(sideways))
}
