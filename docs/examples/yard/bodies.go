package main

import (
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

var (
	sniper, runner = record.Int(1), record.Int(2)
	sniperEye      = geom.Vec{Y: 1.65}
)

// runnerFeet returns where the runner is at a tick, which may be fractional. It runs to and fro across the yard.
func runnerFeet(tick float64) geom.Vec {
	sin, _ := geom.SinCos(tick / 70)
	return geom.Vec{X: 4.5 * sin, Z: -8.5}
}

// body returns the rows of a character: its root, and a row for each part. Its limbs swing by the stride.
func body(id record.ID, name string, feet geom.Vec, stride float64) []record.Entity {
	rows := []record.Entity{
		{ID: id, Name: name, Pos: feet},
		record.Entity{ID: id, Pos: feet.Add(geom.Vec{Y: 1.66}), Radius: 0.14}.WithPart("head"),
		record.Entity{ID: id, Pos: feet.Add(geom.Vec{Y: 1.2}), Radius: 0.19, Capsule: geom.Vec{Y: 0.14}}.WithPart("torso"),
	}
	limb := func(part string, joint geom.Vec, swing, half, radius float64) {
		sin, cos := geom.SinCos(swing)
		along := geom.Vec{X: sin, Y: -cos}.Scale(half)
		rows = append(rows, record.Entity{ID: id, Pos: feet.Add(joint).Add(along), Radius: radius, Capsule: along}.WithPart(part))
	}
	limb("left arm", geom.Vec{Y: 1.4, Z: -0.25}, -1.3*stride, 0.27, 0.06)
	limb("right arm", geom.Vec{Y: 1.4, Z: 0.25}, 1.3*stride, 0.27, 0.06)
	limb("left leg", geom.Vec{Y: 0.86, Z: -0.1}, stride, 0.39, 0.085)
	limb("right leg", geom.Vec{Y: 0.86, Z: 0.1}, -stride, 0.39, 0.085)
	return rows
}

func runnerAt(tick float64) []record.Entity {
	sin, _ := geom.SinCos(tick / 7)
	return body(runner, "runner", runnerFeet(tick), 0.55*sin)
}

func sniperAt() []record.Entity { return body(sniper, "sniper", geom.Vec{}, 0.1) }

// own marks a character as the one that a client predicts.
func own(rows []record.Entity) []record.Entity {
	rows[0].Predicted = true
	return rows
}
