package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file words why a shot was disputed.

func (d *diagnosis) whyHitTest() string {
	own := "miss"
	switch result := &d.server.result; {
	case len(result.Hits) > 1:
		own = "hit " + d.server.namesOf(result.Struck())
	case len(result.Hits) == 1:
		own = fmt.Sprintf("hit %s by %s", d.server.namesOf(result.Struck()), d.dist(result.Hits[0].Margin))
	case result.Stop.Body != nil:
		own = "stop at " + Name(&result.Stop.Body.Entity)
	case d.Tested.Known() && !d.Tested.Hit():
		own += strings.TrimPrefix(d.outcomeText(record.Miss, &d.Tested, ""), "missed")
	}
	if d.Consistent.Or(true) {
		return "The server's own ray and poses " + own + ", so close that rounding or the rule for touching decided it."
	}
	switch d.Detail {
	case FromInside:
		own += ": the ray starts inside it"
	case OutOfBounds:
		own += ": that part sticks out of the coarse bounds, which the ray misses"
	}
	return "That contradicts the server's own ray and poses, which " + own + "."
}

func (d *diagnosis) whyRounding(apart float64) string {
	return fmt.Sprintf("The two tests are %s apart, which is within the %s that this engine loses to rounding.", d.dist(apart), d.dist(d.setup.tolerance.Value))
}

func (d *diagnosis) whyWall() string {
	here, wall := "on the server", d.server.sweep.Range
	if d.screen.sweep.Range < wall {
		here, wall = "on screen", d.screen.sweep.Range
	}
	return fmt.Sprintf("The ray is the same, but only %s did it meet the level, after %s.", here, d.dist(wall))
}

func (d *diagnosis) whyBlocked(obstacle *world.Body, other *side, here, there string) string {
	why := fmt.Sprintf("Only %s was %s in the way", here, Name(&obstacle.Entity))
	least := world.Rounding * obstacle.Size()
	switch twin := other.scene.Find(obstacle.ID); {
	case !other.tested:
	case twin == nil:
		why += "; " + there + " it was absent"
	case twin.Ignored:
		why += "; " + there + " it was ignored"
	case twin.Pos.Dist(obstacle.Pos) > least:
		why += fmt.Sprintf("; %s it was %s from there", there, d.dist(twin.Pos.Dist(obstacle.Pos)))
	case twin.Pose().Distance(obstacle.Pose()) > least:
		why += "; " + there + " it had another shape or rotation"
	case d.Seen.Ray != d.Tested.Ray:
		why += ", because the two rays differ"
	}
	return why + "."
}

func (d *diagnosis) whyBlended(who string, m *truth.Moment, off float64) string {
	before, after := m.Between()
	line := d.analyzer.line
	return fmt.Sprintf("It respawned or teleported between ticks %.0f and %.0f, and the %s did not hold the earlier pose but put it %s away.",
		line.Number(before), line.Number(after), who, d.dist(off))
}

func whyLives(drawn, tested int64) string {
	return fmt.Sprintf("It respawned or teleported in between: the poses compared are from its lives %d and %d.", drawn, tested)
}

func (d *diagnosis) whyStep(s *Step) string {
	drawn, claimed, used := ticks(d.DrawnTick.Value), ticks(d.ClaimedTick.Value), ticks(d.UsedTick.Value)
	apart, matching := d.dist(s.moved), ""
	if s.Note == thePresent {
		matching = " (it matches the present)"
	} else if s.Note != "" {
		matching = " (it matches the truth " + s.Note + ")"
	}
	switch s.Cause {
	case ClientView:
		why := fmt.Sprintf("The client drew it %s from where it really was at tick %s%s", apart, drawn, matching)
		switch s.Detail {
		case InAnimation:
			return fmt.Sprintf("The client drew it in the right place, but with its parts up to %s from their pose at tick %s%s.", apart, drawn, matching)
		case InSnapshot:
			return why + ", and the snapshots that it received were already that far off."
		}
		return why + "."
	case ShotStamp:
		return fmt.Sprintf("The shot claimed tick %s, %s of the tick drawn, %s, which puts it %s away.", claimed, relative(s), drawn, apart)
	case RewindTime:
		if v := d.judged.RenderTick; v.Set && math.Abs(v.Value-d.ClaimedTick.Value) > truth.SameTick {
			claimed += " (received as " + ticks(v.Value) + ")"
		}
		return fmt.Sprintf("The server tested tick %s (%s), not the claimed %s, which puts it %s away.", used, cmp.Or(s.Note, "rounded"), claimed, apart)
	case Clamped:
		return fmt.Sprintf("The shot was %s, so the server rewound only to tick %s, not %s, which puts it %s away.", d.ageText(), used, claimed, apart)
	case History:
		if s.Detail == InAnimation {
			return fmt.Sprintf("The root was rewound to tick %s, but its parts are up to %s from the server's own record of that tick%s.", used, apart, matching)
		}
		return fmt.Sprintf("The rewound pose is %s from the server's own record of tick %s%s.", apart, used, matching)
	case Hitbox:
		return "The hitbox " + d.reshaping + "."
	case Ray:
		return "The server tested another ray: " + d.rayDifference() + rayReasons[s.Detail] + "."
	}
	why := fmt.Sprintf("The pose tested is %s from the one expected%s, but ", apart, matching)
	if !d.UsedTick.Set {
		return why + `the verdict has no "rewind_tick" to tell a wrong tick from a wrong history.`
	}
	if d.analyzer.truth.Oldest() > d.judgedAt {
		return why + "the shot was written long after its verdict: join separate files with replay merge."
	}
	return why + fmt.Sprintf("the server's own record of it at ticks %s (drawn) to %s (used) is missing from the %d ticks written before the verdict.", drawn, used, truth.Ticks)
}

var rayReasons = map[Detail]string{
	ShooterMoved: ", because the server had the shooter elsewhere than the client had predicted",
	AimTime:      ", which is where the camera pointed at another moment",
}

func relative(s *Step) string {
	if s.Note == "" {
		return "a rounding"
	}
	if last := len(s.Note) - len("behind"); s.Note[last:] == "behind" {
		return s.Note[:last] + "short"
	}
	return s.Note
}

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
		of = "of the " + short(drawn.Part) + " "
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
		return fmt.Sprintf("a box of %s x %s x %s", Distance(box.X, ""), Distance(box.Y, ""), s.dist(box.Z))
	case box != geom.Vec{}:
		return fmt.Sprintf("a box of %s x %s", Distance(box.X, ""), s.dist(box.Y))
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
		parts = append(parts, "it points "+degrees(turn)+" off")
	}
	return list(parts)
}

func degreesBetween(u, v geom.Vec) float64 {
	return math.Atan2(u.Cross(v).Len(), u.Dot(v)) * 180 / math.Pi
}
