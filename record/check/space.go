package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
)

// space looks for frames that are in other units or axes than the ticks. However
// late or early a client draws an entity that it does not predict, it draws it near to the way that it went.
type space struct {
	trails []trail
	latest float64 // the time of the last tick
	frames int

	astray     share // of the entities drawn
	drawn, had geom.Vec
}

// trail is where the server had one entity in its latest ticks.
type trail struct {
	id     record.ID
	length float64 // of the entity
	points []geom.Vec
}

const (
	maxTrails = 8
	// trailTicks outlasts any delay at which a game can be played.
	trailTicks = 256
	// Every so many frames are compared, until there are enough comparisons.
	compareEvery   = 13
	maxComparisons = 400
	// farOff is how many of its own lengths an entity must be from its trail.
	farOff = 3
)

func (s *space) add(e *event) {
	if s.astray.of >= maxComparisons {
		return
	}
	switch v := e.Event.(type) {
	case record.Tick:
		s.addTick(v.Entities, e.at)
	case record.Frame:
		s.addFrame(v.Entities, e.at)
	}
}

func (s *space) addTick(rows []record.Entity, at Place) {
	s.latest = at.T
	s.trails = slices.DeleteFunc(s.trails, func(t trail) bool { return record.Find(rows, t.id) == nil })
	for i := 0; i < len(rows) && len(s.trails) < maxTrails; i++ {
		if !slices.ContainsFunc(s.trails, func(t trail) bool { return t.id == rows[i].ID }) {
			s.trails = append(s.trails, trail{id: rows[i].ID, length: lengthOf(rows[i:])})
		}
	}
	for i := range s.trails {
		t := &s.trails[i]
		t.points = append(t.points[max(0, len(t.points)+1-trailTicks):], record.Find(rows, t.id).Pos)
	}
}

func (s *space) addFrame(rows []record.Entity, at Place) {
	s.frames++
	if s.frames%compareEvery != 0 || math.Abs(at.T-s.latest) > freshFrame {
		return
	}
	for _, t := range s.trails {
		row := record.Find(rows, t.id)
		if row == nil || row.Predicted || !(t.length > 0) || len(t.points) < trailTicks/8 {
			continue
		}
		astray := t.isFarFrom(row.Pos)
		if astray && s.astray.n == 0 {
			s.drawn, s.had = row.Pos, t.points[len(t.points)-1]
		}
		s.astray.count(astray, at.of(t.id))
	}
}

// isFarFrom allows for the way between two points, and for a client that draws some ticks ahead.
func (t *trail) isFarFrom(p geom.Vec) bool {
	const ticksAhead = 16
	for i := 1; i < len(t.points); i++ {
		step := t.points[i].Dist(t.points[i-1])
		if i == len(t.points)-1 {
			step *= ticksAhead
		}
		if !(t.points[i].Dist(p) > float64(farOff*t.length)+float64(step)) {
			return false
		}
	}
	return true
}

func (s *space) problems(*contents) []Problem {
	if !s.astray.atLeast(10, 50) {
		return nil
	}
	point := func(p geom.Vec) string {
		return fmt.Sprintf("(%s, %s, %s)", explain.Distance(p.X, ""), explain.Distance(p.Y, ""), explain.Distance(p.Z, ""))
	}
	return []Problem{{
		Kind: Space, Title: "frames have other units, axes or another origin than ticks", Place: s.astray.first,
		Text: fmt.Sprintf("In %v samples an entity is drawn far from anywhere that the server has lately had it. The first is drawn at %s, and the server has it at %s.",
			s.astray, point(s.drawn), point(s.had)),
		Fix: "Write every position in the server's world space, and not in that of the screen or the camera.",
		Or:  "The client may really draw entities far from where they are, or give them each other's IDs.",
	}}
}
