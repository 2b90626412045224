package shots

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/world"
)

// swap is what one step does to the target. A step that swaps the ray or the path leaves it as it is.
type swap struct{ from, to world.Pose }

// gauge measures one side's attack, a ray or a whole flight, against a pose of the target.
type gauge interface {
	Pose(world.Pose) probe.Contact
}

// walker goes from the client's test to the server's. After each step, pose and margin
// are those of a test with the server's values so far and the client's for the rest.
type walker struct {
	shot   *Shot
	gauge  gauge // the client's at first, and the server's for the last steps
	pose   world.Pose
	margin float64
	swaps  []swap // one for each step
}

// move adds a step to another pose, and returns it for the caller to complete.
func (w *walker) move(cause incident.Cause, value string, next world.Pose) *Step {
	s := Step{Cause: cause, Value: value, Margin: w.margin}
	s.moved = w.pose.Distance(next)
	if c := w.gauge.Pose(next); c.Known() {
		s.Margin, s.Part = c.Margin, c.Part
	}
	s.Change = s.Margin - w.margin
	return w.add(s, next)
}

// moveToTested adds the two steps that end at the pose which the server recorded: first its place, and then its shape.
func (w *walker) moveToTested(tested world.Pose) {
	w.move(History, "pose tested", w.pose.PlacedAs(tested))
	w.move(Hitbox, "shape tested", tested)
}

// regauge adds a step that swaps the attack itself.
func (w *walker) regauge(cause incident.Cause, value string, g gauge) *Step {
	w.gauge = g
	return w.move(cause, value, w.pose)
}

// stay adds a step that changes nothing. It must follow another.
func (w *walker) stay(cause incident.Cause, value string) *Step {
	last := &w.shot.Steps[len(w.shot.Steps)-1]
	return w.add(Step{Cause: cause, Value: value, Margin: w.margin, Part: last.Part}, w.pose)
}

func (w *walker) add(s Step, next world.Pose) *Step {
	s.Value, s.inMillis = w.shot.setup.Say(s.Value), w.shot.setup.InMillis
	w.shot.Steps = append(w.shot.Steps, s)
	w.swaps = append(w.swaps, swap{w.pose, next})
	w.pose, w.margin = next, s.Margin
	return &w.shot.Steps[len(w.shot.Steps)-1]
}

// significant reports whether a difference in ticks is more than rounding. NaN is not.
func (s *Shot) significant(offset float64) bool { return math.Abs(offset) > s.setup.SameTick }

// offsetsOf returns the offsets of a step that is exactly so many ticks ahead.
func (s *Shot) offsetsOf(offset float64) []float64 {
	if !s.significant(offset) {
		return nil
	}
	return []float64{offset}
}

func (e *Shift) setOffsets(offsets []float64) {
	e.offsets = offsets
	if len(offsets) > 0 {
		e.ahead = record.Some(offsets[0])
	}
}
