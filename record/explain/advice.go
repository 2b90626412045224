package explain

// Advice says what to look at in the game's code. It is empty for Agreed.
func (c Cause) Advice() string { return advice[c] }

var advice = map[Cause]string{
	TooOld: "Compare the rewind limit with round trip plus interpolation delay. Raise the limit, shorten the delay, " +
		"or clamp instead of refusing; replay whatif shows what each would change.",
	Future:     "Look at the client's estimate of the server's tick: it runs ahead, or the shot is stamped with a predicted tick.",
	Rule:       "The client fired when the server's rules said that it could not. Look at how the client predicts that rule.",
	Unanswered: "Look at how shots reach the server: resend one until it is acknowledged, and record a refusal wherever one is thrown away.",
	Duplicate:  "Look at how the server recognises a resent or duplicated shot: it should judge each shot number once.",
	ClientView: "Look at how the client draws others: smoothing on top of interpolation, extrapolation past a turn, " +
		"or too few snapshots to blend between.",
	ShotStamp:   "Look at where the shot gets its tick: it should be the fractional render tick of the frame on screen.",
	RewindTime:  "Look at how the server picks the tick to rewind to: it should use the shot's claim, fraction included, not its own estimate.",
	Clamped:     "The server rewinds no further than its limit, so a slow player must lead the target. Raise the limit, or accept that.",
	History:     "Look at how the history is stored and looked up: an index off by one, saving before or after the move, or a reference kept in place of a copy.",
	Teleport:    "Look at respawns and teleports: neither side may blend across one, and a shot at an earlier life needs a rule.",
	TargetState: "Look at deaths, spawns, teams and invulnerability: that state is not rewound with the pose, or reaches the client late.",
	Hitbox:      "Look at the hitbox: size, stance and rotation must be the same on both sides, and be rewound with the position.",
	Ray:         "Look at where the server takes the muzzle and the aim from: its own copy of the shooter, spread, or quantised angles.",
	Blocked:     "Look at doors, shields and other players: whatever can stop a shot must be drawn and rewound at the same tick as the target.",
	HitTest:     "Look at the server's ray test: clamping to the segment, the range, touching, and which hit is nearest.",
	NoEvidence:  "Record what is missing, or merge the client's and the server's files with replay merge.",
	Unexplained: "The game may use something that the recording lacks. Check that the recorded ray and poses are the ones really tested.",
}
