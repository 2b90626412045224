package testmatch

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// The match is laid out in metres with y up, and then scaled and turned.

func (m Match) point(v geom.Vec) geom.Vec { return m.rounded(m.Axes.Rotate(v).Scale(m.Scale)) }

func (m Match) rounded(v geom.Vec) geom.Vec {
	if !m.Float32 {
		return v
	}
	return geom.Vec{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
}

func sin(x float64) float64 {
	s, _ := geom.SinCos(x)
	return s
}

func about(axis geom.Vec, angle float64) geom.Quat {
	s, c := geom.SinCos(angle / 2)
	return geom.Quat{X: axis.X * s, Y: axis.Y * s, Z: axis.Z * s, W: c}
}

func (m Match) place(n int, t float64) geom.Vec {
	if n == 0 {
		return geom.Vec{X: 2 * sin(t), Z: 0}
	}
	phase := float64(1.7*float64(n)) + float64(m.Seed%7)
	return geom.Vec{X: 3 * sin(float64(1.3*t)+phase), Z: 3 + float64(1.2*float64(n)) + float64(0.5*sin(float64(2*t)+phase))}
}

var partRows = func() (rows [16]record.Entity) {
	for i := range rows {
		rows[i] = record.Entity{}.WithPart(fmt.Sprint("limb", i))
	}
	rows[0], rows[1] = record.Entity{}.WithPart("head"), record.Entity{}.WithPart("torso")
	return rows
}()

// character returns the rows of one, with its root at a tick and its animation at another.
func (m Match) character(n int, tick, animation float64) []record.Entity {
	t := tick / m.TickRate
	feet, facing := m.place(n, t), about(geom.Vec{Y: 1}, float64(1.5*t)+float64(n))
	root := record.Entity{ID: record.Int(n), Pos: m.point(feet), Quat: facing.Then(m.Axes)}
	if n > 0 { // each lies dead for a moment every few seconds
		age := math.Floor(tick)/m.TickRate + float64(1.9*float64(n))
		root.Life, root.Ignored = record.Some(int64(age/6)), math.Mod(age, 6) > 5.6
	}
	if m.Parts == 0 {
		height := 0.9
		if sin(math.Floor(tick)/m.TickRate+float64(n)) > 0.7 {
			height = 0.6
		}
		root.Pos, root.Box = m.point(feet.Add(geom.Vec{Y: 0.9})), geom.Vec{X: 0.45, Y: height, Z: 0.2}.Scale(m.Scale)
		return []record.Entity{root}
	}

	if m.Fault == TightBounds {
		root.Box = geom.Vec{X: 0.15, Y: 2, Z: 0.15}.Scale(m.Scale)
	}
	rows := []record.Entity{root}
	for i := range m.Parts {
		swing := sin(float64(7*animation/m.TickRate) + float64(2*float64(i)))
		var local geom.Vec
		row, turn := partRows[i], about(geom.Vec{X: 1}, 0.6*swing)
		switch side := float64(2*(i%2) - 1); i {
		case 0:
			local, row.Radius = geom.Vec{X: 0.15 * swing, Y: 1.7}, 0.14*m.Scale
		case 1:
			local, row.Box = geom.Vec{X: 0.1 * swing, Y: 1.2}, geom.Vec{X: 0.24, Y: 0.3, Z: 0.13}.Scale(m.Scale)
		default:
			local = geom.Vec{X: 0.3 * side, Y: 0.4 + float64(0.9*float64(i/2-1)/float64(m.Parts/2)), Z: 0.25 * swing}
			row.Radius, row.Capsule = 0.09*m.Scale, geom.Vec{Y: 0.25 * m.Scale}
		}
		row.ID, row.Pos, row.Quat = root.ID, m.point(feet.Add(facing.Rotate(local))), turn.Then(facing).Then(m.Axes)
		rows = append(rows, row)
	}
	return rows
}

func (m Match) world(tick, animation float64) (rows []record.Entity) {
	for n := range m.Characters {
		rows = append(rows, m.character(n, tick, animation)...)
	}
	return rows
}

func (m Match) truth(tick float64) []record.Entity { return m.world(tick, tick) }

func (m Match) rowsEach() int { return 1 + m.Parts }

// between blends the worlds on both sides of a tick, which are some ticks apart.
func (m Match) between(tick, every float64, at func(tick float64) []record.Entity) []record.Entity {
	first := float64(math.Floor(tick/every) * every)
	rows, next := at(first), at(first+every)
	for start := 0; start < len(rows); start += m.rowsEach() {
		if rows[start].Life != next[start].Life {
			continue
		}
		for i := start; i < start+m.rowsEach(); i++ {
			rows[i] = rows[i].Blend(&next[i], (tick-first)/every)
			rows[i].Pos = m.rounded(rows[i].Pos)
		}
	}
	return rows
}

func (m Match) snapshot(tick float64) []record.Entity {
	rows := m.truth(tick)
	if m.Fault != CoarseSnapshots {
		return rows
	}
	grid := func(x float64) float64 { return math.Round(x/m.Scale/0.5) * m.Scale * 0.5 }
	for character := range slices.Chunk(rows, m.rowsEach()) {
		p := character[0].Pos
		shift(character, geom.Vec{X: grid(p.X), Y: grid(p.Y), Z: grid(p.Z)}.Sub(p))
	}
	return rows
}

func shift(rows []record.Entity, by geom.Vec) {
	for i := range rows {
		rows[i].Pos = rows[i].Pos.Add(by)
	}
}

// misprediction is how far the client has the player from where the server has.
func (m Match) misprediction() geom.Vec {
	if m.Fault == ShooterElsewhere {
		return m.point(geom.Vec{X: 0.25})
	}
	return geom.Vec{}
}

func (m Match) frame(now, drawn float64) []record.Entity {
	source := m.snapshot
	switch m.Fault {
	case TrailingView:
		drawn -= m.lag()
	case ViewAnimation:
		source = func(tick float64) []record.Entity { return m.world(tick, tick-float64(3*m.lag())) }
	}
	rows := m.between(drawn, float64(m.SnapshotEvery), source)
	own := m.character(0, now, now)
	own[0].Predicted = true
	shift(own, m.misprediction())
	copy(rows, own)
	return rows
}

// wall is a pillar that hides the targets now and then.
func (m Match) wall() geom.Shape {
	return geom.Shape{Center: m.Axes.Rotate(geom.Vec{X: 1, Y: 1, Z: 2}).Scale(m.Scale), Rot: m.Axes, Box: geom.Vec{X: 0.2, Y: 2, Z: 0.1}.Scale(m.Scale)}
}

func (m Match) wallMesh() *record.Mesh {
	wall, mesh := m.wall(), new(record.Mesh)
	for corner := range 8 {
		sign := func(bit int) float64 { return float64(2*(corner>>bit&1) - 1) }
		local := geom.Vec{X: sign(0) * wall.Box.X, Y: sign(1) * wall.Box.Y, Z: sign(2) * wall.Box.Z}
		mesh.Vertices = append(mesh.Vertices, wall.Center.Add(wall.Rot.Rotate(local)))
	}
	for _, q := range [][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		mesh.Triangles = append(mesh.Triangles, [3]int{q[0], q[1], q[2]}, [3]int{q[0], q[2], q[3]})
	}
	return mesh
}
