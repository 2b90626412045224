package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/geom"
)

// Mesh is triangles of the level, which never move. It is stored as [Custom] events named "mesh".
type Mesh struct {
	Vertices  []geom.Vec
	Triangles [][3]int // indices into Vertices
	// ExcerptOf, unless 0, is the number of triangles in the level that these were cut from.
	ExcerptOf int64
	// PictureOnly keeps the mesh from stopping shots in a file that has no "wall".
	PictureOnly bool
}

// meshEventTriangles keeps an event far below the limit of 16 MiB, however its numbers print.
const meshEventTriangles = 20_000

// flatMesh is a Mesh as a trace has it.
type flatMesh struct {
	vertices, triangles []float64
	excerptOf           int64
	pictureOnly         bool
}

func (m *flatMesh) schema() schema {
	return schema{fields: []field{
		{"excerpt_of", &m.excerptOf, loose}, {"picture_only", &m.pictureOnly, loose},
		{"vertices", &m.vertices, required}, {"triangles", &m.triangles, required},
	}}
}

// Mesh returns the triangles of a "mesh" event, or nil if the event has another type or form.
// An event that has the form, but cannot be drawn, is an error.
func (e Custom) Mesh() (*Mesh, error) {
	if !e.is("mesh") {
		return nil, nil
	}
	var flat flatMesh
	e.Extra.read(flat.schema())
	if flat.vertices == nil || flat.triangles == nil {
		return nil, nil
	}
	if len(flat.vertices)%3 != 0 || len(flat.triangles)%3 != 0 {
		return nil, fmt.Errorf(`"vertices" has %d numbers and "triangles" %d, but both must come in threes`, len(flat.vertices), len(flat.triangles))
	}

	m := &Mesh{ExcerptOf: flat.excerptOf, PictureOnly: flat.pictureOnly}
	for xyz := range slices.Chunk(flat.vertices, 3) {
		vertex := geom.Vec{X: xyz[0], Y: xyz[1], Z: xyz[2]}
		if !vertex.Finite() {
			return nil, fmt.Errorf("vertex %d is not finite", len(m.Vertices))
		}
		m.Vertices = append(m.Vertices, vertex)
	}
	for corners := range slices.Chunk(flat.triangles, 3) {
		var triangle [3]int
		for i, index := range corners {
			if !(index >= 0 && index < float64(len(m.Vertices))) || float64(int(index)) != index {
				return nil, fmt.Errorf("triangle %d names vertex %v, but there are %d, counted from 0", len(m.Triangles), index, len(m.Vertices))
			}
			triangle[i] = int(index)
		}
		m.Triangles = append(m.Triangles, triangle)
	}
	return m, nil
}

// meshForm is Mesh for the table of types. It reports whether the event is a mesh that
// can be drawn. The fields stay empty, since a level is never rewritten.
func (e Custom) meshForm() (flatMesh, bool) {
	mesh, _ := e.Mesh()
	return flatMesh{}, mesh != nil
}

// Events returns the mesh as events to write: one, or several if it is large.
func (m *Mesh) Events(t time.Duration) []Event {
	var events []Event
	for triangles := range slices.Chunk(m.Triangles, meshEventTriangles) {
		flat := flatMesh{excerptOf: m.ExcerptOf, pictureOnly: m.PictureOnly}
		renumbered := map[int]int{}
		for _, triangle := range triangles {
			for _, index := range triangle {
				if _, seen := renumbered[index]; !seen {
					v := m.Vertices[index]
					renumbered[index] = len(renumbered)
					flat.vertices = append(flat.vertices, v.X, v.Y, v.Z)
				}
				flat.triangles = append(flat.triangles, float64(renumbered[index]))
			}
		}
		events = append(events, Custom{T: t, Name: "mesh", Extra: Extra("").with(flat.schema())})
	}
	return events
}

// AddLevel makes the reader give a mesh before the first event, as if it had been recorded.
// Call it before reading.
func (r *Reader) AddLevel(m *Mesh) {
	r.level = addedLevel{mesh: m, due: true}
}

// addedLevel is the mesh of AddLevel, on its way out of a Reader.
type addedLevel struct {
	mesh *Mesh
	// earlier has the mesh events that a recording has before the part that is being read.
	earlier []Custom
	due     bool    // the reader is at the start
	events  []Event // the mesh, made when the time of the first event is known
	queue   []Event
}

// before queues the mesh and then the first event, and returns the head of that queue.
func (l *addedLevel) before(first Event) Event {
	if l.events == nil {
		if l.mesh != nil {
			l.events = l.mesh.Events(first.Time())
		}
		for _, e := range l.earlier {
			e.T = first.Time()
			l.events = append(l.events, e)
		}
	}
	l.queue = append(slices.Clip(l.events), first)
	l.due = false
	return l.next()
}

func (l *addedLevel) next() Event {
	if len(l.queue) == 0 {
		return nil
	}
	head := l.queue[0]
	l.queue = l.queue[1:]
	return head
}

func (l *addedLevel) seek(toStart bool) {
	l.queue = nil
	l.due = toStart && (l.mesh != nil || l.earlier != nil)
}
