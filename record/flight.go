package record

import (
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Waypoint is a point that a game tested on a projectile's way. A step is swept from one point to the
// next, against the targets at the later point's tick. Points several ticks apart stand for even steps, one a tick.
type Waypoint struct {
	// Tick is where the targets stood: on a client the render tick, on a server the tick rewound to, or the present.
	Tick float64
	Pos  geom.Vec
}

// Impact is how a client's predicted projectile ended. It is stored as a [Custom] event named "impact".
type Impact struct {
	T            time.Duration
	Client, Shot ID
	Pellet       Opt[int64]
	Outcome      Outcome
	Target       ID
	Part         string
	Hits         []Struck   // everyone hurt but the shooter, the one struck first; nil means not recorded
	Path         []Waypoint // from the launch to the end
	Blast        float64    // the radius of the burst at the last point
	Effect       Extra      // what it did on screen, as in ShotDetails
}

func (e *Impact) schema() schema {
	return schema{fields: []field{
		{"shot", &e.Shot, required}, {"pellet", &e.Pellet, loose}, {"verdict", &e.Outcome, required},
		{"target", &e.Target, loose}, {"part", &e.Part, loose}, {"hits", &e.Hits, loose},
		{"path", &e.Path, loose | expected}, {"blast", &e.Blast, loose}, {"effect", &e.Effect, loose},
	}}
}

// Impact reads an "impact" event. It reports false for one of another type or form.
func (e Custom) Impact() (Impact, bool) {
	if !e.is("impact") {
		return Impact{}, false
	}
	impact := Impact{T: e.T, Client: e.Client}
	complete := e.Extra.read(impact.schema())
	impact.Blast = distance(Some(impact.Blast)).Value
	return impact, complete
}

// Event returns the impact as an event to write.
func (e Impact) Event() Custom {
	return Custom{T: e.T, Name: "impact", Client: e.Client, Extra: Extra("").with(e.schema())}
}

// path reads a list of [tick, x, y] or [tick, x, y, z]. It returns nil only with an error.
func (p *parser) path(v loosejson.Value) ([]Waypoint, error) {
	if !v.IsArray() {
		return nil, mustBe("a list of points", v)
	}
	path := []Waypoint{}
	for item := range v.Items() {
		xs, n := p.numbers(item)
		if n < 3 || !item.IsArray() {
			return nil, mustBe("a tick and a position", item)
		}
		path = append(path, Waypoint{xs[0], geom.Vec{X: xs[1], Y: xs[2], Z: xs[3]}})
	}
	return path, nil
}

func appendPath(b []byte, path []Waypoint) []byte {
	b = append(b, '[')
	for _, p := range path {
		b = appendFloats(comma(b), p.Tick, p.Pos.X, p.Pos.Y, p.Pos.Z)
	}
	return append(b, ']')
}
