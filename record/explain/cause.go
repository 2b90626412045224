package explain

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
	Unpredicted Cause = "unpredicted"  // a projectile of a client that predicts none
)

// The causes that only a correction can have. It may also have Teleport or NoEvidence.
const (
	Pushed        Cause = "pushed"         // the server names something outside the player's inputs
	InputLost     Cause = "input_lost"     // the server never applied an input that the client predicted
	InputRepeated Cause = "input_repeated" // it applied one twice
	Controls      Cause = "controls"       // it had other controls for an input
	Movement      Cause = "movement"       // the same input gave another result
	Reconcile     Cause = "reconcile"      // both sides agreed on every input, so the fault is in replaying them
)

// CorrectionCauses returns every cause of a correction, in the order in which they are tried.
func CorrectionCauses() []Cause {
	return []Cause{Teleport, Pushed, InputLost, InputRepeated, Controls, Movement, Reconcile, NoEvidence}
}

// Causes returns every cause of a shot.
func Causes() []Cause {
	return []Cause{
		Agreed, TooOld, Future, Rule, Unanswered, Duplicate, ClientView, ShotStamp, RewindTime, Clamped,
		History, Teleport, TargetState, Hitbox, Ray, Blocked, HitTest, NoEvidence, Unexplained, Rounding, Bot,
		CatchUp, Flight, Blast, Unpredicted,
	}
}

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
)

// Advice says what to look at in the game's code. It is empty for Agreed and Bot.
func (c Cause) Advice() string { return advice[c] }

func adviceFor(c Cause, d Detail) string {
	if c == History && d == InAnimation {
		return "Look at what the history stores: the root is rewound, but the bones or the animation's state are not."
	}
	if text := detailAdvice[d]; text != "" {
		return text
	}
	return c.Advice()
}

var advice = map[Cause]string{
	TooOld: "Compare the rewind limit with round trip plus interpolation delay. Raise the limit, shorten the delay, " +
		"or clamp instead of refusing; replay whatif shows what each would change.",
	Future:     "Look at the client's estimate of the server's tick: it runs ahead, or the shot is stamped with a predicted tick.",
	Rule:       "The client fired when the server's rules said that it could not. Look at how the client predicts that rule.",
	Unanswered: "Look at how shots reach the server: resend one until it is acknowledged, and record a refusal wherever one is thrown away.",
	Duplicate:  "Look at how the server recognises a resent or duplicated shot: it should judge each shot number once.",
	ClientView: "Look at how the client draws others: smoothing on top of interpolation, extrapolation past a turn, " +
		"or too few snapshots to blend between.",
	ShotStamp:  "Look at where the shot gets its tick: it should be the fractional render tick of the frame on screen.",
	RewindTime: "Look at how the server picks the tick to rewind to: it should use the shot's claim, fraction included, not its own estimate.",
	Clamped: "Look at the length of the server's history and at its rewind limit: one that is counted in ticks gets shorter as the tick rate rises. " +
		"Raise it, or accept that a slow player must lead the target.",
	History:     "Look at how the history is stored and looked up: an index off by one, saving before or after the move, or a reference kept in place of a copy.",
	Teleport:    "Look at respawns and teleports: neither side may blend across one, and a shot at an earlier life needs a rule.",
	TargetState: "Look at deaths, spawns, teams and invulnerability: that state is not rewound with the pose, or reaches the client late.",
	Hitbox:      "Look at the hitbox: size, stance and rotation must be the same on both sides, and be rewound with the position.",
	Ray:         "Look at where the server takes the muzzle and the aim from: its own copy of the shooter, the seed of the spread, or quantised angles.",
	Blocked:     "Look at doors, shields and other players: whatever can stop a shot must be drawn and rewound at the same tick as the target.",
	HitTest:     "Look at the server's ray test: clamping to the segment, the range, touching, and which hit is nearest.",
	NoEvidence:  "Record what is missing, or merge the client's and the server's files with replay merge.",
	Unexplained: "The game may use something that the recording lacks. Check that the recorded ray and poses are the ones really tested.",
	Rounding:    "There is nothing to mend, short of sending positions with more precision.",
	CatchUp: "Look at when the server's projectile meets its targets: test each step against them as the shooter saw them, " +
		"or fly it forward by the shot's age when it spawns.",
	Flight:        "Look at how each side moves a projectile: speed, gravity, drag, bounces and the length of a step must be the same.",
	Blast:         "Look at the burst: its radius, the point of a target that it measures to, and what shields from it must be the same on both sides.",
	Unpredicted:   "There is nothing to mend, unless players should not have to lead by their latency: then predict projectiles, and write their impacts.",
	Pushed:        "There is nothing to mend: the client could not have known.",
	InputLost:     "Look at how inputs reach the server: send the unacknowledged ones again in every packet, and do not drop those that come late or in a burst.",
	InputRepeated: "Look at what the server does when an input comes twice, or has not come yet: apply each once, and buffer a few against jitter.",
	Controls:      "Look at how inputs are sent: the client must predict with the values that the server will read, after quantising and clamping.",
	Movement:      "Look at the movement code: both sides must run the same step, with the same constants, length of step, surfaces and collisions.",
	Reconcile:     "Look at how the client replays inputs after a snapshot: it must restore all of the state, and start at the input after the one acknowledged.",
}

var detailAdvice = map[Detail]string{
	InSnapshot:   "Look at how snapshots are written and read: positions quantised too coarsely, or a delta applied to the wrong base.",
	InAnimation:  "Look at how the client animates others: the bones must be posed for the tick drawn, from the same state as on the server.",
	ShooterMoved: "Look at how the client predicts its own movement, or let the server take the shot's origin from the client, within a limit.",
	AimTime:      "Look at when the server reads the aim: it should use the angles sent with the shot, not those at the start or the end of the tick.",
	OutOfBounds:  "Look at the coarse bounds that the server tests first: they must hold every part in every animation, and be rewound too.",
	FromInside:   "Look at how the server's ray test treats a ray that starts inside a hitbox: many engines skip that hitbox unless told not to.",
	Tunnelled:    "Look at how the server tests a projectile: sweep each step from one point to the next, in place of testing the points alone.",
	SameShot:     "There is nothing to mend: this shot had already killed the target.",
	ShooterDead:  "There is nothing to mend, unless a shot fired before the news of one's own death should still count.",
}
