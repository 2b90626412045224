package shots

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file words how two hitboxes, or two rays, differ.

// describeReshaping words the largest difference between the hitboxes of two poses.
func (s *Shot) describeReshaping(change swap) string {
	var drawn, tested world.Hitbox
	most := -1.0
	for _, h := range change.from.Hitboxes {
		twin := change.to.Hitbox(h.Part)
		if twin != nil && world.Reshaped(&h.Shape, &twin.Shape) > most {
			drawn, tested, most = h, *twin, world.Reshaped(&h.Shape, &twin.Shape)
		}
	}
	if !change.from.SameParts(change.to) {
		return fmt.Sprintf("was drawn with other parts than it was tested with (%d against %d)", len(change.from.Hitboxes), len(change.to.Hitboxes))
	}
	var of string
	if drawn.Part != "" {
		of = "of the " + words.Short(drawn.Part) + " "
	}
	if a, b := s.shapeText(drawn.Shape), s.shapeText(tested.Shape); a != b {
		return of + "was drawn as " + a + " but tested as " + b
	}
	turn := degreesBetween(drawn.Capsule, tested.Capsule)
	for _, axis := range []geom.Vec{{X: drawn.Box.X}, {Y: drawn.Box.Y}, {Z: drawn.Box.Z}} {
		turn = max(turn, degreesBetween(drawn.Rot.Rotate(axis), tested.Rot.Rotate(axis)))
	}
	return fmt.Sprintf("%swas tested turned by %.1f° from how it was drawn", of, turn)
}

func (s *Shot) shapeText(shape geom.Shape) string {
	switch box := shape.Box.Scale(2); {
	case box.Z != 0:
		return fmt.Sprintf("a box of %s x %s x %s", words.Distance(box.X, ""), words.Distance(box.Y, ""), s.dist(box.Z))
	case box != geom.Vec{}:
		return fmt.Sprintf("a box of %s x %s", words.Distance(box.X, ""), s.dist(box.Y))
	case shape.Capsule != geom.Vec{}:
		return fmt.Sprintf("a capsule of radius %s and axis %s", s.dist(shape.Radius), s.dist(2*shape.Capsule.Len()))
	}
	return "radius " + s.dist(shape.Radius)
}

func (s *Shot) rayDifference() string {
	var parts []string
	if moved := s.Seen.Ray.Origin.Dist(s.Tested.Ray.Origin); moved > 0 {
		parts = append(parts, "it starts "+s.dist(moved)+" away")
	}
	if turn := degreesBetween(s.Seen.Ray.Dir, s.Tested.Ray.Dir); turn >= 0.01 || parts == nil {
		parts = append(parts, "it points "+words.Degrees(turn)+" off")
	}
	return words.List(parts)
}

func degreesBetween(u, v geom.Vec) float64 {
	return math.Atan2(u.Cross(v).Len(), u.Dot(v)) * 180 / math.Pi
}
