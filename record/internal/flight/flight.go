// Package flight measures the paths of projectiles, and compares two of them.
package flight

import (
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// Point is the end of one step. Its tick is a place on a tickline.Line.
type Point struct {
	record.Waypoint
	Along float64 // the length of the path so far
}

// Path is every step of a flight. It has at least one point, and step i ends at point i.
type Path []Point

const (
	// longest is the most usual ticks that a path may take: over a quarter of an hour at 60 ticks a second.
	longest = 1 << 16
	// mostSpelt is about the most steps that are added to a path. In a flight of more ticks, each takes several.
	mostSpelt = 1 << 12
)

// New spells out the steps of a recorded path. place puts a tick on the line, given the place of the one after it.
// A tick may be less than the one before by setback, as when a client corrects its estimate of the time.
// usualTick is as truth.UsualTick gives it. An error completes the sentence "The path ...".
func New(recorded []record.Waypoint, last, setback, usualTick float64, place func(tick, near float64) float64) (Path, error) {
	switch {
	case recorded == nil:
		return nil, errors.New("is missing, or is no list of [tick, x, y, z]")
	case len(recorded) == 0:
		return nil, errors.New("is empty")
	}
	points, setBack := slices.Clone(recorded), false
	for i := range slices.Backward(points) {
		p := &points[i]
		p.Tick = place(p.Tick, last)
		switch {
		case !p.Pos.Finite() || !geom.Finite(p.Tick):
			return nil, errors.New("has a number that is not finite")
		case i+1 < len(points) && p.Tick > last+truth.SameTick+setback:
			return nil, errors.New("has ticks that go back")
		case i+1 < len(points) && p.Tick > last+truth.SameTick:
			p.Tick, setBack = last, true
		}
		last = p.Tick
	}
	if setBack && points[len(points)-1].Tick == points[0].Tick {
		return nil, errors.New("has ticks that go back")
	}
	span := points[len(points)-1].Tick - points[0].Tick
	if span > longest*usualTick {
		return nil, errors.New("has ticks that are too far apart")
	}

	ticksPerStep := max(1, span/mostSpelt)
	path := append(make(Path, 0, len(points)), Point{Waypoint: points[0]})
	for i, to := range points[1:] {
		from := points[i]
		steps := max(1, math.Round((to.Tick-from.Tick)/ticksPerStep))
		for n := 1.0; n < steps; n++ {
			path = path.add(record.Waypoint{Tick: from.Tick + float64((to.Tick-from.Tick)*n)/steps, Pos: from.Pos.Lerp(to.Pos, n/steps)})
		}
		path = path.add(to)
	}
	if !geom.Finite(path.End().Along) {
		return nil, errors.New("has a number that is not finite")
	}
	return path, nil
}

func (p Path) add(w record.Waypoint) Path {
	return append(p, Point{w, p.End().Along + w.Pos.Dist(p.End().Pos)})
}

// End returns the last point.
func (p Path) End() Point { return p[len(p)-1] }

// Sweep returns step i of a projectile with a radius. Step 0 stays at the launch.
func (p Path) Sweep(i int, radius float64) probe.Sweep {
	from, to := p[max(0, i-1)].Pos, p[i].Pos
	if from == to {
		return probe.Overlap(to, radius)
	}
	return probe.Sweep{Ray: geom.Aim(from, to, from.Dist(to)), Radius: radius}
}

// StepAt returns the step that reaches a length of the path, or the last.
func (p Path) StepAt(along float64) int {
	return sort.Search(len(p)-1, func(i int) bool { return p[i].Along >= along })
}

// Spot is the place on a path that is nearest to a position.
type Spot struct {
	Step            int
	Along, Distance float64
	Tick            float64 // blended along the step
	Past            bool    // the position lies beyond the end
}

// Nearest looks only around a length of the path, since a flight that bounces may pass one place twice.
func (p Path) Nearest(pos geom.Vec, along, within float64) Spot {
	best := Spot{Distance: pos.Dist(p[0].Pos), Tick: p[0].Tick, Past: len(p) == 1}
	first := max(1, p.StepAt(along-within))
	for i := first; i < len(p) && (i == first || p[i-1].Along <= along+within); i++ {
		from, to := p[i-1], p[i]
		length, share := to.Along-from.Along, 1.0
		if length > 0 {
			share = pos.Sub(from.Pos).Dot(to.Pos.Sub(from.Pos)) / float64(length*length)
		}
		past := share > 1 && i == len(p)-1
		share = max(0, min(1, share))
		if distance := pos.Dist(from.Pos.Lerp(to.Pos, share)); distance < best.Distance || i == first {
			best = Spot{i, from.Along + float64(share*length), distance, from.Tick + float64(share*(to.Tick-from.Tick)), past}
		}
	}
	return best
}

// Stride returns the length of the longest step.
func (p Path) Stride() (length float64) {
	for i := 1; i < len(p); i++ {
		length = max(length, p[i].Along-p[i-1].Along)
	}
	return length
}
