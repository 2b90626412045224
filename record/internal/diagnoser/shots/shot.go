package shots

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
)

// None is the Verdict of a shot that has none.
const None record.Outcome = "none"

// Shot is the diagnosis of one shot, or of one pellet. It never changes once its Incident has been made.
// The exported fields are those of explain.Shot, where they are described.
type Shot struct {
	Client, ID     record.ID
	Verdict        record.Outcome
	Reason, Weapon string
	Pellet         record.Opt[int64]
	Hits, SeenHits []record.Struck

	OnScreen, WithoutRewind           record.Outcome
	Disputed, Consistent, BehindCover record.Opt[bool]

	Cause       incident.Cause
	Detail      incident.Detail
	Explanation string
	Steps       []Step

	Fired, Judged                                record.Opt[time.Duration]
	DrawnTick, ClaimedTick, UsedTick, JudgedTick record.Opt[float64]
	Age, DrawnAge, UsedAge                       record.Opt[float64]
	AgeParts                                     []AgePart

	Target, Shooter, Obstacle record.ID
	Seen, Tested, Present     Test
	Flights                   *Flights

	incident.Certainty
	Field string
	Leg   record.Opt[int64]
	Legs  []Leg

	Basis
}

// Basis is what is known of a shot beyond the fields that explain.Shot shows.
type Basis struct {
	// Order rises with the time of firing. Pull is the same for all pellets of one trigger pull.
	Order, Pull int
	// WayUp is the ticks that the shot took to reach the server.
	WayUp record.Opt[float64]
	// WhatIf is what the policy of the Options makes of it, or nil if that cannot be told.
	WhatIf *Rejudgement
	// CountsFromTick says that the server has been seen to count its limit from its newest tick event, which was
	// PastNewestTick before this verdict. Both are known only under a Policy.
	CountsFromTick bool
	PastNewestTick float64

	setup    *match.Setup
	incident *incident.Incident
	size     float64             // of the target, as the scale for tolerances
	testedAt geom.Vec            // where the verdict has its first entity, by which a copy of the verdict is known
	asked    record.Opt[float64] // the verdict's rewind_tick, where the pose tested shows that it was not used

	// These phrases need the scene, which is gone by the time that they are printed.
	detour    string // what would have become of it without rewind, if it would never have reached the target
	cover     string // what the victim was behind
	reshaping string // how the hitbox differs, if it does

	effect values.Difference // the first in the two sides' effects
	// fitsPresent says whether the verdict follows from the server's ray and the present poses.
	fitsPresent record.Opt[bool]
	// onRim says that the verdict contradicts the recorded shape only as that of a cylinder would.
	onRim bool
	// rounding is how far the target moves in the least time that the game can tell apart. It is 0 unless the game is tickless.
	rounding float64

	inGap             bool // events were lost soon after it
	clientKnown       bool // as match.Firing has it
	overran, twoNames bool
	lean              bool // the ticks lack the parts that the shot has
	// stepsMislead is set if the steps say nothing of the game's code: the target
	// was in another state or life on the two sides, or the frame was dated.
	stepsMislead bool
	// unavoidable is set if the cause is a price of latency that no code could avoid.
	unavoidable bool
}

// Origin returns the incident that was made of the shot with this basis.
func (b *Basis) Origin() *incident.Incident { return b.incident }

// Leg is one stretch of a beam.
type Leg struct {
	Number            int64
	Seen, Tested      record.Opt[geom.Ray]
	OnScreen, Verdict record.Outcome
	Time              time.Duration
}

// OrBlank returns the basis or, for a shot that comes from no recording, that of a session with no settings.
func (b *Basis) OrBlank() Basis {
	if b.setup == nil {
		return Basis{setup: new(match.Setup)}
	}
	return *b
}

// Test is one ray against one pose of the target.
type Test struct {
	Ray    geom.Ray
	Entity *record.Entity
	geom.Approach
	Part                string
	Radius              float64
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
	Cause  incident.Cause // what it would mean if this step decided the shot
	Detail incident.Detail
	// Value names what is swapped in, and Tick is the game's number of the tick that it is from.
	Value string
	Tick  record.Opt[float64]
	// Margin is that after the step, measured to Part. A Change above zero is toward a miss.
	Margin, Change float64
	Part           string
	// Undone says that another step reverses it, so it is no cause.
	Undone bool
	// Remark, unless empty, is the step's Note.
	Remark string
	Shift

	inMillis bool // its ticks are worded as ms
}

// Shift is what a step does to the target. It is zero for a step that changes nothing, as most do.
type Shift struct {
	moved   float64 // how far the swap moves the target, its surface or the ray
	excused float64 // as much of that as a sound game would show, from blending between samples
	// ahead is how many ticks later the value swapped in is from, or looks as if it were.
	ahead record.Opt[float64]
	// offsets is every such difference that would account for it, the likeliest first, less what other steps undo.
	offsets []float64
	// isPresent says that one of them leads to the verdict's own tick.
	isPresent bool
}

// IsZero reports whether nothing is shifted.
func (e *Shift) IsZero() bool { return e.moved == 0 && e.excused == 0 && !e.ahead.Set }

// AgePart is one stretch of a shot's age.
type AgePart struct {
	Name  string
	Ticks float64
}

// Time returns when the shot was fired or, failing that, judged.
func (s *Shot) Time() time.Duration { return s.Fired.Or(s.Judged.Value) }

// Number is a shot's ID, and its pellet if it is one: "12", or "12.3".
func Number(id record.ID, pellet record.Opt[int64]) string {
	if pellet.Set {
		return fmt.Sprint(id, ".", pellet.Value)
	}
	return id.String()
}

// Compared reports whether the shot has both a frame and a verdict.
func (s *Shot) Compared() bool { return s.OnScreen != "" && s.Judged.Set }

// FirstPart returns the part of the first hit, or "".
func FirstPart(hits []record.Struck) string {
	if len(hits) == 0 {
		return ""
	}
	return hits[0].Part
}

// Ruling returns the recorded verdict.
func (s *Shot) Ruling() match.Ruling { return match.Ruling{Outcome: s.Verdict, Hits: s.Hits} }

// SeenRuling returns what came of it on screen.
func (s *Shot) SeenRuling() match.Ruling { return match.Ruling{Outcome: s.OnScreen, Hits: s.SeenHits} }

// Incident returns the shot as an incident, the same one each time.
func (s *Shot) Incident() *incident.Incident {
	if s.incident != nil {
		return s.incident
	}
	t := s.Time()
	end := min(s.Judged.Or(t), t+2*time.Second)
	if s.Flights != nil {
		end = max(s.Judged.Or(t), s.Flights.Landed.Or(t))
	}
	s.incident = &incident.Incident{
		Client: s.Client, T: t, Number: Number(s.ID, s.Pellet), Cause: s.Cause, Detail: s.Detail, Certainty: s.Certainty, Fault: s.Disputed.Value,
		Explanation: s.Explanation, From: t - 400*time.Millisecond, To: end + 200*time.Millisecond, Facts: s,
	}
	return s.incident
}

// revised returns a copy that may be changed.
func (s *Shot) revised() *Shot {
	changed := *s
	changed.incident = nil
	return &changed
}

// MayRestOnMore reports whether the diagnosis could depend on events far from the shot. That of one with missing, late
// or repeated evidence does, and so does a projectile's, or one whose client's state the match had yet to learn,
// or one whose weapon has two names.
func (s *Shot) MayRestOnMore() bool {
	return !s.clientKnown || s.twoNames || s.Cause == Duplicate || !s.Compared() || s.Flights != nil || s.Leg.Set || (s.Judged.Value-s.Fired.Value).Abs() > match.SettleTime
}

// Overran reports whether the diagnosis looked for ticks before the first that the match was given.
func (s *Shot) Overran() bool { return s.overran }

// noticeable is the share of a hitbox's size that a player could see.
const noticeable = 0.05

// slack is the distance below which a difference says nothing: the engine's tolerance, or a share of the target.
func (s *Shot) slack(share float64) float64 {
	return max(s.setup.Tolerance.Value, s.rounding, float64(share*s.size))
}

// step returns the first that has one of some causes, or nil.
func (s *Shot) step(causes ...incident.Cause) *Step {
	if i := s.stepIndex(causes...); i >= 0 {
		return &s.Steps[i]
	}
	return nil
}

func (s *Shot) stepIndex(causes ...incident.Cause) int {
	for i := range s.Steps {
		if slices.Contains(causes, s.Steps[i].Cause) {
			return i
		}
	}
	return -1
}
