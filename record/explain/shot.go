// Package explain says why each shot of a recording was judged as it was, and
// finds the faults that run through a whole recording. It works from the
// recorded facts alone, for any game. docs/causes.md describes the method.
package explain

import (
	"encoding/json"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Cause is why a verdict does or does not match what the shooter saw.
type Cause string

// The causes.
const (
	Agreed      Cause = "agreed"       // the verdict is what the screen showed
	TooOld      Cause = "too_old"      // refused for its age
	Future      Cause = "future"       // refused for claiming a tick that had not happened
	Rule        Cause = "rule"         // refused for any other reason
	Unanswered  Cause = "unanswered"   // never judged
	Duplicate   Cause = "duplicate"    // judged more than once
	ClientView  Cause = "client_view"  // drawn where the target never was at that tick
	ShotStamp   Cause = "shot_stamp"   // claimed another tick than the one drawn
	RewindTime  Cause = "rewind_time"  // the server used another tick than the one claimed
	Clamped     Cause = "clamped"      // that, because the claim was past the limit
	History     Cause = "history"      // the rewound pose is not the server's own record
	Teleport    Cause = "teleport"     // the poses straddle a change of life
	TargetState Cause = "target_state" // the target was absent or ignored on one side
	Hitbox      Cause = "hitbox"       // the shape tested is not the shape drawn
	Ray         Cause = "ray"          // the server tested another ray
	Blocked     Cause = "blocked"      // something was in the way on one side
	HitTest     Cause = "hit_test"     // the verdict contradicts the server's own geometry
	NoEvidence  Cause = "no_evidence"  // the recording lacks what it would take to tell
	Unexplained Cause = "unexplained"  // nothing recorded accounts for it
)

// Causes returns every cause.
func Causes() []Cause {
	return []Cause{
		Agreed, TooOld, Future, Rule, Unanswered, Duplicate, ClientView, ShotStamp, RewindTime, Clamped,
		History, Teleport, TargetState, Hitbox, Ray, Blocked, HitTest, NoEvidence, Unexplained,
	}
}

// None is the Verdict of a shot that has none.
const None record.Outcome = "none"

// Shot is the diagnosis of one shot. What the evidence cannot give is left
// absent, empty or nil, and never guessed.
type Shot struct {
	Client, ID record.ID
	Verdict    record.Outcome
	Reason     string

	// OnScreen is the client's ray against the frame that it was shown.
	OnScreen record.Outcome
	// WithoutRewind is the server's ray against the verdict's own tick.
	WithoutRewind record.Outcome
	// Disputed is whether screen and server disagree on whether, or whom, it hit.
	Disputed record.Opt[bool]
	// Consistent is whether the verdict follows from the server's own ray and poses, but for rounding.
	Consistent record.Opt[bool]

	Cause Cause
	// Explanation is one or two plain sentences, safe to print.
	Explanation string
	// Steps lead from what was drawn to what was tested. Their changes add up to the whole difference.
	Steps []Step

	Fired, Judged                                record.Opt[time.Duration]
	DrawnTick, ClaimedTick, UsedTick, JudgedTick record.Opt[float64]
	// Age is JudgedTick less ClaimedTick, and AgeParts is where that time went.
	Age      record.Opt[float64]
	AgeParts []AgePart

	// Target is the entity hit on screen, else the verdict's, else the nearest miss.
	Target record.ID
	// Shooter is the entity that fired, and Obstacle, for Blocked, the one in the way.
	Shooter, Obstacle record.ID
	// Seen, Tested and Present are the target as drawn, as rewound, and at the verdict's tick.
	Seen, Tested, Present Test

	session *record.Session
	order   int
	whatIf  Judgement
	struck  record.ID // whom the verdict says it hit
	detour  string    // without rewind, what became of it if it never got to the target
}

// Test is one ray against one pose of the target.
type Test struct {
	Ray    geom.Ray
	Entity *record.Entity // nil if that pose is not known
	geom.Approach
}

// Known reports whether there is a margin.
func (t *Test) Known() bool { return t.Entity != nil && geom.Finite(t.Margin) }

// Step swaps one of the client's values for the server's.
type Step struct {
	Cause  Cause   // what it would mean if this step decided the shot
	To     string  // the value swapped in, such as "truth at tick 100.5, as claimed"
	Margin float64 // after the step
	Change float64 // of the margin; above zero is toward a miss
	Undone bool    // another step reverses it, so it is no cause
	Note   string  // such as "2.0 ticks ahead"

	shift   geom.Vec  // of the target
	moved   float64   // how far the swap moves the target, its surface or the ray
	offsets []float64 // the tick differences that would account for it, likeliest first
}

// AgePart is one stretch of a shot's age.
type AgePart struct {
	Name  string
	Ticks float64
}

// Time returns when the shot was fired or, failing that, judged.
func (s *Shot) Time() time.Duration { return s.Fired.Or(s.Judged.Value) }

// Compared reports whether the shot has both a frame and a verdict.
func (s *Shot) Compared() bool { return s.OnScreen != "" && s.Judged.Set }

// Row is a Shot as a row of a table, and as its JSON.
type Row struct {
	File          string         `json:"file,omitempty"`
	Client        record.ID      `json:"client"`
	Shot          record.ID      `json:"shot"`
	T             float64        `json:"t"`
	Verdict       record.Outcome `json:"verdict"`
	Reason        string         `json:"reason,omitempty"`
	OnScreen      record.Outcome `json:"on_screen,omitempty"`
	WithoutRewind record.Outcome `json:"without_rewind,omitempty"`
	AgeTicks      *float64       `json:"age_ticks,omitempty"`
	Target        record.ID      `json:"target,omitzero"`
	Margin        *float64       `json:"margin,omitempty"`
	Disputed      *bool          `json:"disputed,omitempty"`
	Cause         Cause          `json:"cause"`
	Explanation   string         `json:"explanation"`
}

// Row returns the shot's row.
func (s *Shot) Row() Row {
	row := Row{
		Client: s.Client, Shot: s.ID, T: s.Time().Seconds(), Verdict: s.Verdict, Reason: s.Reason,
		OnScreen: s.OnScreen, WithoutRewind: s.WithoutRewind, Target: s.Target, Cause: s.Cause, Explanation: s.Explanation,
	}
	if s.Age.Set {
		row.AgeTicks = new(s.Age.Value)
	}
	if s.Tested.Known() {
		row.Margin = new(s.Tested.Margin)
	}
	if s.Disputed.Set {
		row.Disputed = new(s.Disputed.Value)
	}
	return row
}

// MarshalJSON writes the shot's Row.
func (s *Shot) MarshalJSON() ([]byte, error) { return json.Marshal(s.Row()) }

func finite(x float64) record.Opt[float64] {
	if !geom.Finite(x) {
		return record.Opt[float64]{}
	}
	return record.Some(x)
}
