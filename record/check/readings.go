package check

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// reading is another way to read the numbers of a recording: the right one, if a certain mistake was made.
type reading struct {
	kind       Kind
	title, fix string
	as         string // completes "With …,"
	// or is the fault of a game that looks the same where only one side's hitboxes are known, or only one side has it.
	or string

	row func(*record.Entity)
	aim bool // "aim" is a direction
	// fitted is set if it was made to suit the evidence, so that it may also suit a ray that is off.
	fitted bool
	// gap measures what this reading changes between the two sides' rows of one hitbox, as a share of the mistake's size.
	gap func(a, b *record.Entity) float64
}

func (r *reading) problem(at Place) Problem {
	return Problem{Kind: r.kind, Title: r.title, Fix: r.fix, Place: at}
}

// rows returns a copy of some rows as this reading has them.
func (r *reading) rows(rows []record.Entity) []record.Entity {
	if r.row == nil {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		r.row(&rows[i])
	}
	return rows
}

var (
	asRecorded = reading{}

	directionReading = reading{
		kind: AimDirection, title: `"aim" is a direction, not a point`, as: `"aim" taken for a direction`, aim: true,
		fix: `Write origin + direction as "aim".`,
	}
	degreesReading = reading{
		kind: Degrees, title: `"rot" is in degrees, not radians`, as: `"rot" taken for degrees`,
		fix: "Multiply the angle by pi / 180.",
		row: func(e *record.Entity) { e.Angle *= math.Pi / 180 }, gap: turnGap,
	}
	wFirstReading = reading{
		kind: QuaternionOrder, title: `the quaternion in "rot" has w first`, as: "the first number of a quaternion taken for w",
		fix: `Write it as [x, y, z, w], or as an object with those four keys.`,
		row: func(e *record.Entity) { e.Quat = wLast(e.Quat) }, gap: turnGap,
	}
)

// readings returns all that are worth a try. Of two that explain as much, the earlier wins.
func readings(s record.Session) []*reading {
	all := []*reading{&degreesReading, &wFirstReading}
	for _, size := range []struct {
		what                 string
		box, radius, capsule float64
	}{
		{`"box"`, 0.5, 1, 1}, {`"radius"`, 1, 0.5, 1}, {`"capsule"`, 1, 1, 0.5},
		{`"box" and "capsule"`, 0.5, 1, 0.5}, {"every size", 0.5, 0.5, 0.5},
	} {
		all = append(all, fullSizes(size.what+" halved", func(e *record.Entity) {
			e.Box, e.Capsule = e.Box.Scale(size.box), e.Capsule.Scale(size.capsule)
			e.Radius *= size.radius
		}))
	}
	all = append(all, fullSizes(`"capsule" taken for the whole height, caps and all`, func(e *record.Entity) {
		e.Capsule = e.Capsule.Unit().Scale(max(0, float64(e.Capsule.Len()/2)-e.Radius))
	}))

	all = append(all, &directionReading)
	for _, up := range ups(s) {
		all = append(all,
			offCenter("at the feet", "raised by half of its height", func(e *record.Entity) geom.Vec { return up.Scale(halfExtent(e, up)) }),
			offCenter("at the feet", "raised by half of its size", func(e *record.Entity) geom.Vec {
				return up.Scale(halfExtent(&record.Entity{Radius: e.Radius, Capsule: e.Capsule, Box: e.Box}, up))
			}),
		)
	}
	return append(all, offCenter("a corner", "moved by its half extents", func(e *record.Entity) geom.Vec { return e.Box }))
}

// ups returns the directions that may be up.
func ups(s record.Session) []geom.Vec {
	switch s.Details().Up {
	case "y":
		return []geom.Vec{{Y: 1}}
	case "z":
		return []geom.Vec{{Z: 1}}
	}
	return []geom.Vec{{Y: 1}, {Z: 1}, {Y: -1}} // the last is that of a screen
}

// lifted is the reading in which every hitbox is recorded too low by one distance, as when it is placed from the feet.
func lifted(up geom.Vec, by float64) *reading {
	r := offCenter("at the feet", "raised by "+explain.Distance(by, ""), func(*record.Entity) geom.Vec { return up.Scale(by) })
	r.fitted = true
	return r
}

func fullSizes(as string, change func(*record.Entity)) *reading {
	return &reading{
		kind: FullSizes, title: "hitboxes have their full sizes, not half extents", as: as, row: change,
		fix: `Halve them. "box" is half of each side, "radius" half of the width, and "capsule" half of the segment between the centres of its caps.`,
		or:  "The game may really test hitboxes of another size than it draws.",
		gap: func(a, b *record.Entity) float64 {
			apart := a.Box.Dist(b.Box) + a.Capsule.Dist(b.Capsule) + math.Abs(a.Radius-b.Radius)
			return 20 * apart / (a.Box.Len() + a.Capsule.Len() + a.Radius) // a size is the same at any tick, so it must match closely
		},
	}
}

func offCenter(where, how string, offset func(*record.Entity) geom.Vec) *reading {
	return &reading{
		kind: Feet, title: `"pos" is ` + where + ", not the centre of the hitbox", as: "each hitbox " + how,
		fix: `Write the centre of the collider as "pos", which is seldom the position of the object that owns it.`,
		or:  "The game may really test its hitboxes elsewhere than it draws them.",
		row: func(e *record.Entity) { e.Pos = e.Pos.Add(offset(e)) },
		gap: func(a, b *record.Entity) float64 {
			by := offset(a)
			return 2 * math.Abs(a.Pos.Sub(b.Pos).Dot(by)) / by.Dot(by)
		},
	}
}

// halfExtent returns how far a hitbox reaches from its centre in a direction.
func halfExtent(e *record.Entity, direction geom.Vec) float64 {
	shape, _ := e.Shape()
	local := shape.Rot.Inverse().Rotate(direction)
	if shape.Box == (geom.Vec{}) {
		return math.Abs(shape.Capsule.Dot(local)) + shape.Radius
	}
	return geom.Vec{X: math.Abs(local.X), Y: math.Abs(local.Y), Z: math.Abs(local.Z)}.Dot(shape.Box)
}

// turnGap is about the angle between two rotations, in radians.
func turnGap(a, b *record.Entity) (gap float64) {
	turn := func(e *record.Entity, v geom.Vec) geom.Vec {
		if e.Quat == (geom.Quat{}) {
			return geom.AboutZ(e.Angle).Rotate(v)
		}
		return e.Quat.Rotate(v)
	}
	for _, axis := range []geom.Vec{{X: 1}, {Y: 1}} {
		gap = max(gap, turn(a, axis).Dist(turn(b, axis)))
	}
	return 2 * gap
}
