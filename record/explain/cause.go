package explain

import "github.com/hindsight/hindsight/record/incident"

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
	TargetState Cause = "target_state" // the target was absent, ignored or a blocker on one side
	Hitbox      Cause = "hitbox"       // the shape tested is not the shape drawn
	Ray         Cause = "ray"          // the server tested another ray
	Blocked     Cause = "blocked"      // something was in the way on one side
	HitTest     Cause = "hit_test"     // the verdict contradicts the server's own geometry
	NoEvidence  Cause = "no_evidence"  // the recording lacks what it would take to tell
	Unexplained Cause = "unexplained"  // nothing recorded accounts for it
	Rounding    Cause = "rounding"     // the whole difference is within the session's tolerance
	Bot         Cause = "bot"          // fired by the server, so there is no screen to compare with
	CatchUp     Cause = "catch_up"     // the same flight, but the targets stood at other ticks when it passed
	Flight      Cause = "flight"       // the same launch, but another path
	Blast       Cause = "blast"        // the same burst, but it hurt others
	Unpredicted Cause = "unpredicted"  // a shot or a leg that only the server has, or a projectile of a client that predicts none
	NoRewind    Cause = "no_rewind"    // the game never rewinds, and the target had moved on
	Effect      Cause = "effect"       // the same hit, with another effect
)

// The causes that only a correction can have. It may also have Teleport, NoEvidence or Unexplained.
const (
	Pushed        Cause = "pushed"         // the server names something outside the player's inputs
	InputLost     Cause = "input_lost"     // the server never applied an input that the client predicted
	InputRepeated Cause = "input_repeated" // it applied one twice
	Controls      Cause = "controls"       // it had other controls for an input
	Movement      Cause = "movement"       // the same input gave another result
	Reconcile     Cause = "reconcile"      // both sides agreed on every input, so the fault is in replaying them
	InputLate     Cause = "input_late"     // the server took a step with an older input's controls
	Contact       Cause = "contact"        // the player touched, or was tied to, a moving body that the client had elsewhere
	WrongSnapshot Cause = "snapshot"       // what the client received for its own player is not what the server had
)

// CorrectionCauses returns every cause of a correction.
func CorrectionCauses() []Cause { return convert(CorrectionKind.Causes, nameOf) }

// Causes returns every cause of a shot.
func Causes() []Cause { return convert(ShotKind.Causes, nameOf) }

func nameOf(e incident.Entry) Cause { return Cause(e.Cause) }

// Detail narrows a cause down, where the evidence allows.
type Detail string

// The details, each with the cause that it belongs to.
const (
	InSnapshot   Detail = "snapshot"     // ClientView: what the client received was already wrong
	InAnimation  Detail = "animation"    // ClientView, History: the root is right and the parts are not
	ShooterMoved Detail = "shooter"      // Ray: the client mispredicted its own position
	AimTime      Detail = "aim_time"     // Ray: the direction is the camera's at another moment
	OutOfBounds  Detail = "bounds"       // HitTest: the ray meets a part but not the root's coarse bounds
	FromInside   Detail = "inside"       // HitTest: the ray starts inside the target
	Tunnelled    Detail = "tunnelled"    // HitTest: a projectile crossed the target between two points that both miss
	SameShot     Detail = "same_shot"    // TargetState: an earlier pellet, or this projectile itself, had killed it
	ShooterDead  Detail = "shooter_dead" // Unanswered: the shooter was dead when the shot would have arrived
	ShooterTime  Detail = "shooter_time" // Ray: the server fired from where the shooter was at another moment
	Offset       Detail = "offset"       // Ray, ClientView: the two sides are a constant distance apart
	OtherWeapon  Detail = "weapon"       // Ray: the two sides fired different weapons
	AsSent       Detail = "sent"         // ShotStamp: the claim that the server received is not the shot's own
	OneAxis      Detail = "axis"         // History: only some axes were rewound
	InThePresent Detail = "present"      // HitTest, Rule: the verdict fits the present poses, and not the rewound ones
	NotSent      Detail = "not_sent"     // TargetState: it was missing from this client's snapshots
)

// Advice says what to look at in the game's code. It is empty for Agreed and Bot.
func (c Cause) Advice() string {
	for _, kind := range Kinds() {
		if e := kind.Entry(incident.Cause(c), ""); e.Cause != "" {
			return e.Advice
		}
	}
	return ""
}
