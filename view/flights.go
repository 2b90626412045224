package view

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// maxDots is the most points of a track that get a dot of their own.
const maxDots = 200

// track draws a line through some points, with a dot at each.
func (s *stage) track(points []geom.Vec, p pen) {
	var line []ui.Point
	for _, point := range points {
		if point.Finite() {
			line = append(line, s.at(point))
		}
	}
	s.list.Line(p.width, p.color, line...)
	for i, at := range line {
		if len(line) <= maxDots {
			s.list.Circle(at, p.width/2+1.2, 0, p.color)
		}
		if i > 0 && len(line) <= maxDots {
			s.lines = append(s.lines, [2]ui.Point{line[i-1], at})
		}
	}
}

// mark names a point, unless it is not finite.
func (s *stage) mark(at geom.Vec, text string, c color.NRGBA) {
	if at.Finite() {
		s.callout(s.at(at), nil, text, c)
	}
}

func positions(path []record.Waypoint) (points []geom.Vec) {
	for _, w := range path {
		points = append(points, w.Pos)
	}
	return points
}

var (
	seenFlightPen   = pen{color: rayYellow, width: 1}
	testedFlightPen = pen{color: violet, width: 3}
)

// flight draws a projectile's path and its burst.
func (s *stage) flight(path []record.Waypoint, blast float64, p pen) {
	s.track(positions(path), p)
	if end := last(path); end != nil && blast > 0 {
		s.entity(&record.Entity{Pos: end.Pos, Radius: blast}, pen{color: p.color, width: 1, dashed: true})
	}
}

func (s *stage) flights(f *explain.Flights) {
	s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	s.flight(f.Seen, f.SeenBlast, seenFlightPen)
}

func (w *worldView) nameFlights(s *stage, shot *explain.Shot) {
	f := shot.Flights
	name := func(side string, path []record.Waypoint, blast float64, p pen) {
		end := last(path)
		if end == nil {
			return
		}
		text := fmt.Sprintf("%s flight ends, tick %.1f", side, end.Tick)
		if blast > 0 {
			text += ", blast " + w.dist(blast)
		}
		s.mark(end.Pos, text, p.color)
	}
	name("screen's", f.Seen, f.SeenBlast, seenFlightPen)
	name("server's", f.Tested, f.TestedBlast, testedFlightPen)
	if f.Parted.Set {
		s.mark(f.Parted.Value.Pos, "the flights part", warning)
	}
	if both := slices.Concat(f.Seen, f.Tested); len(both) > 0 {
		s.mark(both[0].Pos, "shot "+shot.Number(), rayYellow)
	}
}

func flightBalls(f *explain.Flights) (balls []ball) {
	for i, path := range [][]record.Waypoint{f.Seen, f.Tested} {
		for _, w := range path {
			balls = append(balls, ball{center: w.Pos})
		}
		if end := last(path); end != nil {
			balls = append(balls, ball{end.Pos, []float64{f.SeenBlast, f.TestedBlast}[i]})
		}
	}
	return balls
}
