package shots

import "github.com/hindsight/hindsight/record/incident"

// The causes of a shot. The table below says what each means.
const (
	Agreed      incident.Cause = "agreed"
	TooOld      incident.Cause = "too_old"
	Future      incident.Cause = "future"
	Rule        incident.Cause = "rule"
	Unanswered  incident.Cause = "unanswered"
	Duplicate   incident.Cause = "duplicate"
	ClientView  incident.Cause = "client_view"
	ShotStamp   incident.Cause = "shot_stamp"
	RewindTime  incident.Cause = "rewind_time"
	Clamped     incident.Cause = "clamped"
	History     incident.Cause = "history"
	Teleport    incident.Cause = "teleport"
	TargetState incident.Cause = "target_state"
	Hitbox      incident.Cause = "hitbox"
	Ray         incident.Cause = "ray"
	Blocked     incident.Cause = "blocked"
	HitTest     incident.Cause = "hit_test"
	NoEvidence  incident.Cause = "no_evidence"
	Unexplained incident.Cause = "unexplained"
	Rounding    incident.Cause = "rounding"
	Bot         incident.Cause = "bot"
	CatchUp     incident.Cause = "catch_up"
	Flight      incident.Cause = "flight"
	Blast       incident.Cause = "blast"
	Unpredicted incident.Cause = "unpredicted"
	NoRewind    incident.Cause = "no_rewind"
	Effect      incident.Cause = "effect"
)

// Their details.
const (
	InSnapshot   incident.Detail = "snapshot"
	InAnimation  incident.Detail = "animation"
	ShooterMoved incident.Detail = "shooter"
	AimTime      incident.Detail = "aim_time"
	OutOfBounds  incident.Detail = "bounds"
	FromInside   incident.Detail = "inside"
	Tunnelled    incident.Detail = "tunnelled"
	SameShot     incident.Detail = "same_shot"
	ShooterDead  incident.Detail = "shooter_dead"
	ShooterTime  incident.Detail = "shooter_time"
	Offset       incident.Detail = "offset"
	OtherWeapon  incident.Detail = "weapon"
	AsSent       incident.Detail = "sent"
	OneAxis      incident.Detail = "axis"
	InThePresent incident.Detail = "present"
	NotSent      incident.Detail = "not_sent"
)

// cause is all that is known of one, but for the rules that give it.
type cause struct {
	name                             incident.Cause
	title, meaning, headline, advice string
	details                          []incident.DetailEntry
	// story, unless it is nil or returns "", gives a more exact headline from a shot's facts.
	story func(*Shot) string
	// checks names the part of a game that a step with this cause puts to the test.
	checks string
	// finding is the rule by which it makes one. It is nil for a cause that is no fault of the game's.
	finding *pattern
}

var causes = []cause{{
	name:    Agreed,
	title:   "both sides agree",
	meaning: "The verdict is what the screen showed.",
}, {
	name:     TooOld,
	title:    "claim too old",
	meaning:  "The server refused the shot for its age.",
	headline: "The server refused the shot as too old.",
	story:    (*Shot).tooOldStory,
	advice: "Compare the rewind limit with round trip plus interpolation delay. Raise the limit, shorten the delay, " +
		"or clamp instead of refusing; replay whatif shows what each would change.",
	finding: &pattern{rank: 17, share: rareShare, pastLimit: true, text: "the claim was too old"},
}, {
	name:     Future,
	title:    "claim from the future",
	meaning:  "The server refused the shot for claiming a tick that had not happened.",
	headline: "The server refused the shot, because it claimed a moment that had not happened yet.",
	advice:   "Look at the client's estimate of the server's tick: it runs ahead, or the shot is stamped with a predicted tick.",
	finding:  &pattern{rank: 18, share: rareShare, text: "the claim was from the future"},
}, {
	name:     Rule,
	title:    "refused by a rule",
	meaning:  "The server refused the shot for any other reason.",
	headline: "The server refused the shot, and gave no reason.",
	story:    (*Shot).ruleStory,
	advice:   "The client fired when the server's rules said that it could not. Look at how the client predicts that rule.",
	details: []incident.DetailEntry{{
		Detail:  InThePresent,
		Meaning: "The target was within reach as drawn, and out of reach in the present.",
		Advice:  "Look at the server's check of reach: it must use the rewound poses, as the hit test does.",
	}},
	finding: &pattern{rank: 19, share: rareShare, text: "the server refused by a rule of the game"},
}, {
	name:     Unanswered,
	title:    "never judged",
	meaning:  "The server never judged it, although its ticks go on for a second after the shot, or after a projectile's impact.",
	headline: "The server never judged the shot.",
	advice:   "Look at how shots reach the server: resend one until it is acknowledged, and record a refusal wherever one is thrown away.",
	details: []incident.DetailEntry{{
		Detail:   ShooterDead,
		Meaning:  "The shooter was out of play when the shot would have arrived, supposing equal delays up and down.",
		Headline: "You were already dead on the server when the shot would have arrived.",
		Advice:   "There is nothing to mend, unless a shot fired before the news of one's own death should still count.",
	}},
	finding: &pattern{rank: 13, text: "the server gave no verdict"},
}, {
	name:     Duplicate,
	title:    "judged twice",
	meaning:  "The server judged the shot more than once. This overrules any other cause.",
	headline: "The server judged the same shot more than once.",
	advice:   "Look at how the server recognises a resent or duplicated shot: it should judge each shot number once.",
	finding:  &pattern{rank: 12, onceIsEnough: true, text: "the server gave more than one verdict"},
}, {
	name:    ClientView,
	title:   "target drawn wrongly",
	meaning: "The client drew the target where it never was at that tick.",
	story:   (*Shot).viewStory,
	advice: "Look at how the client draws others: smoothing on top of interpolation, extrapolation past a turn, " +
		"or too few snapshots to blend between.",
	details: []incident.DetailEntry{{
		Detail:  InSnapshot,
		Meaning: "What the client received already differed from the server's tick.",
		Advice:  "Look at how snapshots are written and read: positions quantised too coarsely, or a delta applied to the wrong base.",
	}, {
		Detail:  InAnimation,
		Meaning: "The root is drawn where it should be, and the parts are not.",
		Advice:  "Look at how the client animates others: the bones must be posed for the tick drawn, from the same state as on the server.",
	}, {
		Detail:  Offset,
		Meaning: "The two sides keep the entity a constant distance apart, in the world or in another entity's frame.",
		Advice:  "Look at what each side attaches the entity to, and at its origin: feet or centre, a seat or its vehicle.",
	}},
	checks:  "the client's drawing",
	finding: &pattern{rank: 1, share: usualShare, measure: byDistance, text: "the drawn pose"},
}, {
	name:     ShotStamp,
	title:    "wrong time claimed",
	meaning:  "The shot claimed another tick than the one drawn.",
	headline: anotherMoment,
	story:    testedWhere("The shot carried the wrong time, so the server"),
	advice:   "Look at where the shot gets its tick: it should be the fractional render tick of the frame on screen.",
	details: []incident.DetailEntry{{
		Detail:  AsSent,
		Meaning: "The claim that the server received is not the shot's own, and the server obeyed it.",
		Advice:  "Look at the settings that change the claim on its way: a delay that the client or the server adds, or leaves out.",
	}},
	checks:  "the shot's time",
	finding: &pattern{rank: 2, share: usualShare, measure: byTicks, text: "the tick claimed"},
}, {
	name:     RewindTime,
	title:    "wrong rewind time",
	meaning:  "The server used another tick than the one claimed.",
	headline: anotherMoment,
	story:    (*Shot).rewindStory,
	advice:   "Look at how the server picks the tick to rewind to: it should use the shot's claim, fraction included, not its own estimate.",
	checks:   "the rewind",
	finding:  &pattern{rank: 3, share: usualShare, measure: byTicks, text: "the tick rewound to"},
}, {
	name:     Clamped,
	title:    "rewind cut short",
	meaning:  "The claim was past the rewind limit, and the server rewound only that far, even if only the pose tested shows it.",
	headline: anotherMoment,
	story:    testedWhere("The server could not rewind far enough, so it"),
	advice: "Look at the length of the server's history and at its rewind limit: one that is counted in ticks gets shorter as the tick rate rises. " +
		"Raise it, or accept that a slow player must lead the target.",
	checks:  "the rewind limit",
	finding: &pattern{rank: 4, share: usualShare, measure: byTicks, pastLimit: true},
}, {
	name:    History,
	title:   "wrong stored pose",
	meaning: "The rewound pose differs from the server's own record of that tick.",
	story:   (*Shot).historyStory,
	advice:  "Look at how the history is stored and looked up: an index off by one, saving before or after the move, or a reference kept in place of a copy.",
	details: []incident.DetailEntry{{
		Detail:  InAnimation,
		Meaning: "The root was rewound, and the parts were not.",
		Advice:  "Look at what the history stores: the root is rewound, but the bones or the animation's state are not.",
	}, {
		Detail:  OneAxis,
		Meaning: "Only some axes were rewound.",
		Advice:  "Look at which fields the history stores: one coordinate of the position is read from the present.",
	}},
	checks:  "the stored history",
	finding: &pattern{rank: 5, share: usualShare, measure: byDistance, text: "the rewound pose"},
}, {
	name:     Teleport,
	title:    "teleport or respawn",
	meaning:  "The target's life changed between the poses compared, or one side blended across that change.",
	headline: "The target had respawned or teleported, so the two sides had it in different places.",
	advice:   "Look at respawns and teleports: neither side may blend across one, and a shot at an earlier life needs a rule.",
	finding:  &pattern{rank: 16, share: rareShare, text: "a pose was blended across a respawn or teleport, or drawn long after it,"},
}, {
	name:    TargetState,
	title:   "target's state differs",
	meaning: "The target was absent, ignored or a blocker, such as a corpse, on one side only.",
	story:   (*Shot).stateStory,
	advice:  "Look at deaths, spawns, teams and invulnerability: that state is not rewound with the pose, or reaches the client late.",
	details: []incident.DetailEntry{{
		Detail:  SameShot,
		Meaning: "An earlier pellet of this shot, or this projectile itself, had killed it.",
		Advice:  "There is nothing to mend: this shot had already killed the target.",
	}, {
		Detail:  NotSent,
		Meaning: "It was in play on the server, and missing from this client's snapshots.",
		Advice:  "Look at what the server leaves out of a snapshot: culling by distance or sight, or a limit on its size.",
	}},
	finding: &pattern{rank: 14, share: usualShare, text: "the target was absent or ignored on one side"},
}, {
	name:     Hitbox,
	title:    "hitboxes differ",
	meaning:  "At the same tick, a hitbox has another size, or an entity without parts has another rotation.",
	headline: "The server tested a hitbox of another size or shape than the one you saw.",
	advice:   "Look at the hitbox: size, stance and rotation must be the same on both sides, and be rewound with the position.",
	checks:   "the hitbox",
	finding:  &pattern{rank: 6, share: usualShare, measure: byDistance},
}, {
	name:    Ray,
	title:   "rays differ",
	meaning: "The server tested another ray, or launched the projectile from another place or in another direction.",
	story:   (*Shot).rayStory,
	advice:  "Look at where the server takes the muzzle and the aim from: its own copy of the shooter, the seed of the spread, or quantised angles.",
	details: []incident.DetailEntry{{
		Detail:  ShooterMoved,
		Meaning: "The client mispredicted its own position, and the rays' origins differ by as much.",
		Advice:  "Look at how the client predicts its own movement, or let the server take the shot's origin from the client, within a limit.",
	}, {
		Detail:  AimTime,
		Meaning: "The server's direction is that of the camera at another moment, within 250 ms.",
		Advice:  "Look at when the server reads the aim: it should use the angles sent with the shot, not those at the start or the end of the tick.",
	}, {
		Detail:  ShooterTime,
		Meaning: "The server fired from where the shooter was at another moment, and the prediction was right.",
		Advice:  "Look at when the server fires: at the input's own step, from the position that the client had then, and not when the input arrives.",
	}, {
		Detail:  Offset,
		Meaning: "The origins are apart although both sides have the shooter in one place, as an eye and a muzzle are.",
		Advice:  "Look at where each side starts the ray: both must use the eye, or both the muzzle.",
	}, {
		Detail:  OtherWeapon,
		Meaning: "The two sides fired different weapons under one number. This overrules any other cause but duplicate.",
		Advice:  "Look at how the client predicts a change of weapon, and at which weapon the server has when the shot arrives.",
	}},
	checks:  "the aim",
	finding: &pattern{rank: 7, share: usualShare, measure: byDistance, flights: &otherLaunch},
}, {
	name:     Blocked,
	title:    "blocked on one side",
	meaning:  "On one side only, the shot was stopped by a blocker, by another target or by the level.",
	headline: "Something was in the way on one side only.",
	story:    (*Shot).blockedStory,
	advice:   "Look at doors, shields and other players: whatever can stop a shot must be drawn and rewound at the same tick as the target.",
	finding:  &pattern{rank: 15, share: usualShare, text: "something was in the way on one side"},
}, {
	name:     HitTest,
	title:    "wrong hit test",
	meaning:  "The verdict contradicts the server's own ray or path, and its own poses.",
	headline: "The server's verdict contradicts its own test.",
	story:    (*Shot).hitTestStory,
	advice:   "Look at the server's ray test: clamping to the segment, the range, touching, and which hit is nearest.",
	details: []incident.DetailEntry{{
		Detail:   OutOfBounds,
		Meaning:  "The ray meets a part, but misses the root's coarse bounds.",
		Headline: "The part you aimed at sticks out of the rough box that the server tests first, so it was never tested.",
		Advice:   "Look at the coarse bounds that the server tests first: they must hold every part in every animation, and be rewound too.",
	}, {
		Detail:   FromInside,
		Meaning:  "The ray starts inside the target.",
		Headline: "The shot started inside the target, and the server's test skipped it.",
		Advice:   "Look at how the server's ray test treats a ray that starts inside a hitbox: many engines skip that hitbox unless told not to.",
	}, {
		Detail:   Tunnelled,
		Meaning:  "A projectile crossed the target between two points of its path that both miss.",
		Headline: "The projectile jumped over the target between two of the server's steps.",
		Advice:   "Look at how the server tests a projectile: sweep each step from one point to the next, in place of testing the points alone.",
	}, {
		Detail:   InThePresent,
		Meaning:  "The verdict is a hit that the rewound poses do not give, and the present ones do.",
		Headline: "The server tested the present, although it had rewound the target.",
		Advice:   "Look at what the server's ray test reads: a physics engine may keep the present poses until it is told to sync after the rewind.",
	}},
	finding: &pattern{rank: 11, onceIsEnough: true, measure: byConsistency, text: "the verdict contradicts the server's own ray and poses"},
}, {
	name:    NoEvidence,
	title:   "not enough recorded",
	meaning: "The recording lacks something, and the explanation says what.",
	story:   (*Shot).lackStory,
	advice:  "Record what is missing, or merge the client's and the server's files with replay merge.",
	checks:  "not recorded",
}, {
	name:     Unexplained,
	title:    "not explained",
	meaning:  "Nothing that was recorded accounts for the dispute.",
	headline: "The two sides disagree, and nothing in the recording says why.",
	advice:   "The game may use something that the recording lacks. Check that the recorded ray and poses are the ones really tested.",
}, {
	name:     Rounding,
	title:    "within rounding",
	meaning:  "The whole difference, of ray and pose together, is within the session's tolerance.",
	headline: "The two sides differ by no more than this engine's rounding.",
	story:    (*Shot).roundingStory,
	advice:   "There is nothing to mend, short of sending positions with more precision.",
}, {
	name:     Bot,
	title:    "fired by a bot",
	meaning:  "The server fired it, so there is no screen to compare with. It is not disputed.",
	headline: "The server fired this shot for a bot, so there is no screen to compare with.",
}, {
	name:     CatchUp,
	title:    "flight out of step",
	meaning:  "A projectile's flight is the same, but the targets stood at other ticks when it passed.",
	headline: anotherMoment,
	story:    (*Shot).catchUpStory,
	advice: "Look at when the server's projectile meets its targets: test each step against them as the shooter saw them, " +
		"or fly it forward by the shot's age when it spawns.",
	checks:  "the flight's timing",
	finding: &pattern{rank: 9, share: usualShare, measure: byDistance, flights: &otherTiming},
}, {
	name:     Flight,
	title:    "flights differ",
	meaning:  "A projectile's launch is the same, but its line differs, or its speed does by over 6%.",
	headline: "The projectile flew another path on the server than on your screen.",
	advice:   "Look at how each side moves a projectile: speed, gravity, drag, bounces and the length of a step must be the same.",
	checks:   "the flight",
	finding:  &pattern{rank: 8, share: usualShare, measure: byDistance, flights: &otherPath},
}, {
	name:     Blast,
	title:    "blasts differ",
	meaning:  "A projectile's burst has another radius, or the sides differ on what shields from it.",
	headline: "The two sides disagree on what shielded the target from the blast.",
	story:    (*Shot).blastStory,
	advice:   "Look at the burst: its radius, the point of a target that it measures to, and what shields from it must be the same on both sides.",
	checks:   "the blast",
	finding:  &pattern{rank: 10, share: usualShare, measure: byDistance, flights: &otherBlast},
}, {
	name:     Unpredicted,
	title:    "only on the server",
	meaning:  "Only the server has the shot or its deciding leg, or it is a projectile of a client that writes no impacts. It is not disputed.",
	story:    (*Shot).unpredictedStory,
	headline: "This client does not predict its projectiles, so there is no screen to compare with.",
	advice:   "There is nothing to mend, unless players should not have to lead by their latency: then predict projectiles, and write their impacts.",
}, {
	name:    NoRewind,
	title:   "game does not rewind",
	meaning: "The session's max_rewind_ticks is 0, and the target had moved on.",
	story:   (*Shot).noRewindStory,
	advice:  "There is nothing to mend, unless players should not have to lead their targets: replay whatif --as-claimed shows what a rewind would change.",
	checks:  "the lack of a rewind",
	finding: &pattern{rank: 21, share: usualShare, measure: byTicks, byDesign: true},
}, {
	name:    Effect,
	title:   "effects differ",
	meaning: "Both sides have the same hit, and differ in a key of its effect.",
	story:   (*Shot).effectStory,
	advice:  "Look at what the effect is worked out from, such as the target's facing or its distance: that must be rewound with the pose, and be the same on both sides.",
	finding: &pattern{rank: 20, text: "the same hit had another effect"},
}}

// Causes is the table as every kind of incident has it.
var Causes = func() (entries []incident.Entry) {
	for _, c := range causes {
		entries = append(entries, incident.Entry{
			Cause: c.name, Title: c.title, Meaning: c.meaning, Headline: c.headline, Advice: c.advice, Fault: c.finding != nil, Details: c.details,
		})
	}
	return entries
}()

func entryOf(name incident.Cause, detail incident.Detail) incident.Entry {
	return (&incident.Kind{Causes: Causes}).Entry(name, detail)
}

// causeOf returns the zero cause for a name that is not in the table.
func causeOf(name incident.Cause) cause {
	for _, c := range causes {
		if c.name == name {
			return c
		}
	}
	return cause{}
}
