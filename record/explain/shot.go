// Package explain says why each shot of a recording was judged as it was, and
// finds the faults that run through a whole recording. It works from the
// recorded facts alone, for any game. docs/causes.md describes the method.
package explain

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// None is the Verdict of a shot that has none.
const None record.Outcome = "none"

// Shot is the diagnosis of one shot, or of one of its pellets. What the evidence cannot give is left
// absent, empty or nil, and never guessed.
type Shot struct {
	Client, ID record.ID
	Verdict    record.Outcome
	Reason     string
	Weapon     string
	Pellet     record.Opt[int64]
	// Hits is whom the verdict names, and SeenHits whom the shot hit on screen.
	Hits, SeenHits []record.Struck

	// OnScreen is the client's ray against the frame that it was shown.
	OnScreen record.Outcome
	// WithoutRewind is the server's ray against the verdict's own tick.
	WithoutRewind record.Outcome
	// Disputed is whether screen and server disagree on whether, whom or where it hit.
	Disputed record.Opt[bool]
	// Consistent is whether the verdict follows from the server's own ray and poses, but for rounding.
	Consistent record.Opt[bool]

	// BehindCover, for a hit, is whether the victim's own screen already had them behind a blocker. It is no dispute.
	BehindCover record.Opt[bool]

	Cause  Cause
	Detail Detail
	// Explanation is one or two plain sentences, safe to print.
	Explanation string
	// Steps lead from what was drawn to what was tested. Their changes add up to the whole difference.
	Steps []Step

	Fired, Judged                                record.Opt[time.Duration]
	DrawnTick, ClaimedTick, UsedTick, JudgedTick record.Opt[float64]
	// Age, DrawnAge and UsedAge are how long before JudgedTick the other three lie, even
	// across a wrap or a new round. AgeParts is where the time of Age went.
	Age, DrawnAge, UsedAge record.Opt[float64]
	AgeParts               []AgePart

	// Target is the entity hit on screen, else the verdict's, else the nearest miss.
	// Of several that were hit, it is the first on which the sides differ.
	Target record.ID
	// Shooter is the entity that fired, and Obstacle, for Blocked, the one in the way.
	Shooter, Obstacle record.ID
	// Seen, Tested and Present are the target as drawn, as rewound, and at the verdict's tick.
	Seen, Tested, Present Test
	// Flights is nil unless it is a projectile. The Ray of its tests is then the step, or the burst, that came nearest.
	Flights *Flights

	setup     *setup
	order     int
	pull      int                 // the order of the first pellet of its trigger pull
	size      float64             // of the target, as the scale for tolerances
	detour    string              // without rewind, what became of it if it never got to the target
	inGap     bool                // events were lost soon after it
	testedAt  geom.Vec            // where the verdict has its first entity, by which a copy of the verdict is known
	cover     string              // what the victim was behind
	reshaping string              // how the hitbox differs, if it does
	askedTick record.Opt[float64] // the verdict's rewind_tick, where the pose tested shows that it was not used
	wayUp     record.Opt[float64] // the ticks that a projectile's shot took to get to the server
	primed    bool                // when it was fired, the analyzer knew its client's snapshots and player
	// unfair is set if the steps say nothing of the game's code: the target
	// was in another state or life on the two sides, or the frame was dated.
	unfair bool
	// ordinary is set if the cause is a price of latency that no code could avoid.
	ordinary bool
	whatIf   *rejudgement
}

// Test is one ray against one pose of the target.
type Test struct {
	Ray geom.Ray // it ends at the wall, if there is one
	// Entity is nil if that pose is not known. Of a character with parts it has
	// the shape of Part: the one that the ray touches first, or passes nearest.
	Entity *record.Entity
	geom.Approach
	Part   string
	Radius float64 // of a thick ray
	// AtWall says that the level ended the ray, and WallDerived that this comes from the mesh and not from the game.
	AtWall, WallDerived bool
}

// Known reports whether there is a margin.
func (t *Test) Known() bool { return t.Entity != nil && geom.Finite(t.Margin) }

// Walled reports whether a wall is why it missed, or why it missed by so much. A ray
// that would have passed the target by about as much with no wall there is a plain miss.
func (t *Test) Walled() bool {
	if !t.AtWall || !t.Known() || t.Hit() || t.Along != t.Ray.Range {
		return false
	}
	shape, _ := t.Entity.Shape()
	onward := geom.Ray{Origin: t.Ray.Origin, Dir: t.Ray.Dir, Range: math.Inf(1)}
	return onward.Sweep(shape, t.Radius).Margin < t.Margin/2
}

// Step swaps one of the client's values for the server's.
type Step struct {
	Cause  Cause   // what it would mean if this step decided the shot
	To     string  // the value swapped in, such as "truth at tick 100.5, as claimed"
	Margin float64 // after the step
	Change float64 // of the margin; above zero is toward a miss
	Undone bool    // another step reverses it, so it is no cause
	Note   string  // such as "2.0 ticks ahead"

	Part   string // that Margin is measured to
	Detail Detail

	moved   float64   // how far the swap moves the target, its surface or the ray
	excused float64   // as much of that as a sound game would show, from blending between samples
	offsets []float64 // the tick differences that would account for it, likeliest first
}

// AgePart is one stretch of a shot's age.
type AgePart struct {
	Name  string
	Ticks float64
}

// Time returns when the shot was fired or, failing that, judged.
func (s *Shot) Time() time.Duration { return s.Fired.Or(s.Judged.Value) }

// Number is the shot's ID, and its pellet if it is one: "12", or "12.3".
func (s *Shot) Number() string {
	if s.Pellet.Set {
		return fmt.Sprint(s.ID, ".", s.Pellet.Value)
	}
	return s.ID.String()
}

// Compared reports whether the shot has both a frame and a verdict.
func (s *Shot) Compared() bool { return s.OnScreen != "" && s.Judged.Set }

// Advice says what to look at in the game's code, as exactly as the Detail allows.
func (s *Shot) Advice() string { return adviceFor(s.Cause, s.Detail) }

// Part returns the part that the verdict names, or "".
func (s *Shot) Part() string { return firstPart(s.Hits) }

// SeenPart returns the part that was hit on screen, or "".
func (s *Shot) SeenPart() string { return firstPart(s.SeenHits) }

func firstPart(hits []record.Struck) string {
	if len(hits) == 0 {
		return ""
	}
	return hits[0].Part
}

// Judgement is how a shot ends.
type Judgement struct {
	Outcome record.Outcome `json:"verdict"`
	Target  record.ID      `json:"target,omitzero"` // of a hit, if known
}

// Same reports whether two judgements agree on the outcome and, where both name one, on the target.
func (j Judgement) Same(k Judgement) bool {
	return j.Outcome == k.Outcome && (j.Target == k.Target || j.Target.IsZero() || k.Target.IsZero())
}

func (j Judgement) String() string {
	if j.Target.IsZero() {
		return string(j.Outcome)
	}
	return string(j.Outcome) + " on " + short(j.Target.String())
}

// Judgement returns the recorded verdict.
func (s *Shot) Judgement() Judgement { return s.Ruling().Judgement() }

// Ruling is a Judgement with the parts, and with everyone that was hit.
type Ruling struct {
	Outcome record.Outcome  `json:"verdict"`
	Hits    []record.Struck `json:"hits,omitempty"`
}

// Ruling returns the recorded verdict.
func (s *Shot) Ruling() Ruling { return Ruling{s.Verdict, s.Hits} }

// Judgement returns the outcome and the first target.
func (r Ruling) Judgement() Judgement {
	if len(r.Hits) == 0 {
		return Judgement{Outcome: r.Outcome}
	}
	return Judgement{r.Outcome, r.Hits[0].Target}
}

// Same reports whether two rulings agree on the outcome and, where both name them, on the targets and the parts.
func (r Ruling) Same(other Ruling) bool {
	if len(r.Hits) == 0 || len(other.Hits) == 0 || r.Outcome != other.Outcome {
		return r.Outcome == other.Outcome
	}
	for _, a := range r.Hits {
		alike := func(b record.Struck) bool {
			return a.Target == b.Target && (a.Part == b.Part || a.Part == "" || b.Part == "")
		}
		if !slices.ContainsFunc(other.Hits, alike) {
			return false
		}
	}
	return len(r.Hits) == len(other.Hits)
}

func (r Ruling) String() string {
	var names []string
	for _, struck := range r.Hits {
		name := short(struck.Target.String())
		if struck.Part != "" {
			name += " (" + short(struck.Part) + ")"
		}
		names = append(names, name)
	}
	if names == nil {
		return string(r.Outcome)
	}
	return string(r.Outcome) + " on " + list(names)
}

func finite(x float64) record.Opt[float64] {
	if !geom.Finite(x) {
		return record.Opt[float64]{}
	}
	return record.Some(x)
}
