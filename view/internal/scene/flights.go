package scene

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// maxDots is the most points of a track that get a dot of their own.
const maxDots = 200

// track draws a line through some points, with a dot at each.
func (s *Stage) track(points []geom.Vec, p Pen) {
	var line []ui.Point
	for _, point := range points {
		if point.Finite() {
			line = append(line, s.At(point))
		}
	}
	s.List.Line(p.Width, p.Color, line...)
	for i, at := range line {
		if len(line) <= maxDots {
			s.List.Circle(at, p.Width/2+1.2, 0, p.Color)
		}
		if i > 0 && len(line) <= maxDots {
			s.lines = append(s.lines, [2]ui.Point{line[i-1], at})
		}
	}
}

// mark names a point, unless it is not finite.
func (s *Stage) mark(at geom.Vec, text string, c color.NRGBA) {
	if at.Finite() {
		s.callout(s.At(at), nil, text, c)
	}
}

func positions(path []record.Waypoint) (points []geom.Vec) {
	for _, w := range path {
		points = append(points, w.Pos)
	}
	return points
}

var (
	seenFlightPen   = Pen{Color: widget.RayYellow, Width: 1}
	testedFlightPen = Pen{Color: widget.Violet, Width: 3}
)

// flight draws a projectile's path and its burst.
func (s *Stage) flight(path []record.Waypoint, blast float64, p Pen) {
	s.track(positions(path), p)
	if end := model.Last(path); end != nil && blast > 0 {
		s.Entity(&record.Entity{Pos: end.Pos, Radius: blast}, Pen{Color: p.Color, Width: 1, dashed: true})
	}
}

func (s *Stage) flights(f *explain.Flights) {
	s.flight(f.Tested, f.TestedBlast, testedFlightPen)
	s.flight(f.Seen, f.SeenBlast, seenFlightPen)
}

func (w *World) nameFlights(s *Stage, shot *explain.Shot) {
	f := shot.Flights
	name := func(side string, path []record.Waypoint, blast float64, p Pen) {
		end := model.Last(path)
		if end == nil {
			return
		}
		text := fmt.Sprintf("%s flight ends, tick %.1f", side, end.Tick)
		if blast > 0 {
			text += ", blast " + w.Dist(blast)
		}
		s.mark(end.Pos, text, p.Color)
	}
	name("screen's", f.Seen, f.SeenBlast, seenFlightPen)
	name("server's", f.Tested, f.TestedBlast, testedFlightPen)
	if f.Parted.Set {
		s.mark(f.Parted.Value.Pos, "the flights part", widget.Warning)
	}
	if both := slices.Concat(f.Seen, f.Tested); len(both) > 0 {
		s.mark(both[0].Pos, "shot "+shot.Number(), widget.RayYellow)
	}
}

func flightBalls(f *explain.Flights) (balls []Ball) {
	for i, path := range [][]record.Waypoint{f.Seen, f.Tested} {
		for _, w := range path {
			balls = append(balls, Ball{center: w.Pos})
		}
		if end := model.Last(path); end != nil {
			balls = append(balls, Ball{end.Pos, []float64{f.SeenBlast, f.TestedBlast}[i]})
		}
	}
	return balls
}
