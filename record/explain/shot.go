package explain

import (
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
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
	// Certainty says whether the cause is shown or only likely, and then what else it may be.
	incident.Certainty
	// Field, for the cause Effect, is the first key in which the two sides' effects differ.
	Field string
	// Explanation is a few plain sentences, safe to print.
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
	// Legs has every stretch of a beam that bounces or passes through something, and is nil for a shot
	// that has only one. Leg is the one that decided it, which the tests and the steps are of.
	Legs []Leg
	Leg  record.Opt[int64]

	basis shots.Basis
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
func (t *Test) Known() bool { return (*shots.Test)(t).Known() }

// Walled reports whether a wall is why it missed, or why it missed by so much. A ray
// that would have passed the target by about as much with no wall there is a plain miss.
func (t *Test) Walled() bool { return (*shots.Test)(t).Walled() }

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

	effect *shots.Shift // nil if it changes nothing
}

// AgePart is one stretch of a shot's age.
type AgePart struct {
	Name  string
	Ticks float64
}

// Flights is where a projectile went on each side.
type Flights struct {
	// Seen and Tested are the client's and the server's paths as recorded, or nil.
	Seen, Tested           []record.Waypoint
	SeenBlast, TestedBlast float64
	// Landed is the time of its impact on screen.
	Landed record.Opt[time.Duration]
	// Parted is the first point of the server's path that is off the client's line.
	Parted record.Opt[record.Waypoint]
	// Lag is how many ticks later the server's targets stood than the client's, at the same place of the flight.
	// With no impact, it is how long after the tick drawn the server launched it.
	Lag record.Opt[float64]

	comparison shots.Comparison
}

// Leg is one stretch of a beam.
type Leg struct {
	Number int64
	// Seen and Tested are each side's ray, which ends at the wall if there is one. A side that does not have the leg has none.
	Seen, Tested      record.Opt[geom.Ray]
	OnScreen, Verdict record.Outcome
	// Time is when it was fired or, failing that, judged.
	Time time.Duration
}

// Fact is one labelled line about a shot.
type Fact struct{ Label, Text string }

// Incident returns the one whose Facts are this shot. For a Shot that a program has filled in itself, it makes one.
func (s *Shot) Incident() *incident.Incident {
	in := s.basis.Origin()
	if in == nil {
		in = s.internal().Incident()
		in.Kind, in.Facts = ShotKind, s
	}
	return in
}

// Time returns when the shot was fired or, failing that, judged.
func (s *Shot) Time() time.Duration { return s.Fired.Or(s.Judged.Value) }

// Number is the shot's ID, and its pellet if it is one: "12", or "12.3".
func (s *Shot) Number() string { return shots.Number(s.ID, s.Pellet) }

// Compared reports whether the shot has both a frame and a verdict.
func (s *Shot) Compared() bool { return s.OnScreen != "" && s.Judged.Set }

// Advice says what to look at in the game's code, as exactly as the Detail allows.
func (s *Shot) Advice() string { return s.internal().Advice() }

// Part returns the part that the verdict names, or "".
func (s *Shot) Part() string { return shots.FirstPart(s.Hits) }

// SeenPart returns the part that was hit on screen, or "".
func (s *Shot) SeenPart() string { return shots.FirstPart(s.SeenHits) }

// Headline tells the story of a shot to the player who fired it, with no ticks and no jargon: first what went
// wrong, then what came of it. It says nothing that the Explanation does not give the evidence for.
func (s *Shot) Headline() string { return s.internal().Headline() }

// Facts lists the shot's moments, its age, and its outcome without rewind.
func (s *Shot) Facts() []Fact {
	return convert(s.internal().Facts(), func(f shots.Fact) Fact { return Fact(f) })
}

// StepsMatter reports whether the Walk bears on the shot's cause. For a shot
// that was agreed, it does if some step moved the margin by enough to see.
func (s *Shot) StepsMatter() bool { return s.internal().StepsMatter() }

// Negligible reports whether one of the shot's Steps moved the margin too little to be worth a number.
func (s *Shot) Negligible(step Step) bool { return s.basis.Negligible(step.Change) }

// Walk returns the steps as a table with a heading and a row for the start:
// what was swapped in, the margin, its change, and what the step checks.
func (s *Shot) Walk() [][4]string { return s.internal().Walk() }

// Account returns everything about the shot as plain text, safe to print.
func (s *Shot) Account() string { return s.internal().Account() }
