package match

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/level"
)

// meshes is the level. A large one takes seconds to parse, and most diagnoses never look at it, so its events wait until one does.
type meshes struct {
	level   level.Level
	waiting []record.Custom
	used    bool
}

// Level returns the triangles of the mesh events so far.
func (m *Match) Level() *level.Level {
	m.meshes.used = true
	m.parseMeshes()
	return &m.meshes.level
}

// UsedLevel reports whether Level has been called.
func (m *Match) UsedLevel() bool { return m.meshes.used }

func (m *Match) addMesh(e record.Custom) {
	m.meshes.waiting = append(m.meshes.waiting, e)
	// Walls must hear of "picture_only" at once. However that is spelt it has a p, which a plain mesh has not.
	if m.meshes.used || strings.Contains(string(e.Extra), "p") || strings.Contains(string(e.Extra), "P") {
		m.parseMeshes()
	}
}

func (m *Match) parseMeshes() {
	for i, e := range m.meshes.waiting {
		m.meshes.waiting[i] = record.Custom{}
		if mesh, err := e.Mesh(); err != nil {
			m.meshes.level.LeaveOut(fmt.Errorf("the mesh at %s: %w", words.Clock(e.T), err))
		} else if mesh != nil {
			m.meshes.level.Add(mesh)
			m.Walls.AddMesh(mesh)
		}
	}
	m.meshes.waiting = nil
}
