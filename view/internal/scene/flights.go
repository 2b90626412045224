package scene

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// maxDots is the most points of a track that get a dot of their own.
const maxDots = 200

// track draws a line through some points, with a dot at each.
func (s *Stage) track(points []geom.Vec, p Pen) {
	points = slices.DeleteFunc(slices.Clone(points), func(v geom.Vec) bool { return !v.Finite() })
	if s.canvas != nil { // so that it shows on a floor of any shade
		s.line(Pen{Color: widget.Faded(widget.Backdrop, 0x90), Width: p.Width + 2.5, behind: vanishes}, points...)
	}
	s.line(p, points...)
	if len(points) > maxDots {
		return
	}
	for i, point := range points {
		s.dot(point, min(p.Width/2+1.2, 2.5), Pen{Color: p.Color})
		if i > 0 {
			s.avoid(points[i-1], point)
		}
	}
}

// flight is one side's projectile.
type flight struct {
	side  string
	path  []record.Waypoint
	blast float64
	ended time.Duration
	pen   Pen
}

// flightsOf returns the server's and then the screen's, which is thinner and goes on top.
func flightsOf(shot *explain.Shot) (tested, seen flight) {
	f := shot.Flights
	tested = flight{"on the server", f.Tested, f.TestedBlast, shot.Judged.Value, Pen{Color: widget.Violet, Width: 3, means: "flight on the server"}}
	seen = flight{"on screen", f.Seen, f.SeenBlast, f.Landed.Value, Pen{Color: widget.RayYellow, Width: 1.25, means: "flight on screen"}}
	return tested, seen
}

func (f *flight) points() (points []geom.Vec) {
	for _, w := range f.path {
		points = append(points, w.Pos)
	}
	return points
}

// flown returns the part of a path that is behind the projectile at a time. Only its end has a recorded
// time, so the rest is counted back from there by the ticks between its points.
func (w *World) flown(f *flight, at time.Duration) []geom.Vec {
	points := f.points()
	left := (f.ended - at).Seconds() * w.Session.TickRate
	for i := len(points) - 1; i > 0 && left > 0; i-- {
		step := f.path[i].Tick - f.path[i-1].Tick
		if step < 0 {
			step = max(0, step+float64(w.Index.Details.TickWrap.Value))
		}
		if left <= step {
			return append(points[:i], points[i].Lerp(points[i-1], left/step))
		}
		left -= step
	}
	if left > 0 {
		return nil
	}
	return points
}

// drawFlight draws a projectile as it is at a time: the way that it has come, faintly the way ahead, and its burst.
func (w *World) drawFlight(s *Stage, f flight, at time.Duration) {
	if len(f.path) == 0 {
		return
	}
	flown := w.flown(&f, at)
	if at < f.ended {
		s.line(Pen{Color: f.pen.Color, Width: 1, dashed: true}, f.points()...)
	}
	s.track(flown, f.pen)
	if head := model.Last(flown); head != nil {
		s.dot(*head, 3+f.pen.Width/2, Pen{Color: f.pen.Color})
	}
	if f.blast > 0 {
		s.Entity(&record.Entity{Pos: model.Last(f.path).Pos, Radius: f.blast}, Pen{Color: f.pen.Color, Width: 1, dashed: at < f.ended, glassy: at >= f.ended})
	}
}

func (w *World) drawFlights(s *Stage) {
	tested, seen := flightsOf(w.Shot())
	w.drawFlight(s, tested, w.Cursor.T)
	w.drawFlight(s, seen, w.Cursor.T)
}

func (w *World) nameFlights(s *Stage) {
	shot := w.Shot()
	tested, seen := flightsOf(shot)
	label := func(f flight) string {
		if f.blast > 0 {
			return f.side + " it bursts here, reaching " + w.Dist(f.blast)
		}
		return f.side + " it ends here"
	}
	seenEnd, testedEnd := model.Last(seen.path), model.Last(tested.path)
	sameBurst := !(seen.blast > 0 || tested.blast > 0) || w.Dist(seen.blast) == w.Dist(tested.blast) // to the digits that a label has
	if seenEnd != nil && testedEnd != nil && seenEnd.Pos.Dist(testedEnd.Pos) <= w.slack() && sameBurst {
		seen.side, testedEnd = "on both sides", nil
	}
	if seenEnd != nil {
		s.mark(seenEnd.Pos, label(seen), seen.pen.Color)
	}
	if testedEnd != nil {
		s.mark(testedEnd.Pos, label(tested), tested.pen.Color)
	}
	if parted := shot.Flights.Parted; parted.Set {
		s.mark(parted.Value.Pos, "the flights part", widget.Warning)
	}
	if launch := launchOf(shot); launch.Valid() {
		s.mark(launch.Origin, "shot "+shot.Number(), widget.RayYellow)
	}
}

func flightBalls(shot *explain.Shot) (balls []Ball) {
	tested, seen := flightsOf(shot)
	for _, f := range []flight{seen, tested} {
		for _, p := range f.points() {
			balls = append(balls, Ball{center: p})
		}
		if end := model.Last(f.path); end != nil {
			balls = append(balls, Ball{end.Pos, f.blast})
		}
	}
	return balls
}
