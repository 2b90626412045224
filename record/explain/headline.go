package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record"
)

// Headline tells the story of a shot to the player who fired it, with no ticks and no jargon: first what went
// wrong, then what came of it. It says nothing that the Explanation does not give the evidence for.
func (s *Shot) Headline() string {
	return strings.TrimSpace(s.plainCause() + " " + s.plainOutcome())
}

// Length is Distance as a person would say it, with less than a metre in cm or mm.
// An Explanation keeps to Distance, since people's golden files hold its words.
func Length(x float64, units string) string {
	switch size := math.Abs(x); {
	case units != "m" || !(size >= 1e-9 && size < 0.995):
		return Distance(x, units)
	case size < 0.00995:
		return Distance(1000*x, "mm")
	}
	return strconv.FormatFloat(100*x, 'g', 2, 64) + " cm"
}

func (s *Shot) length(x float64) string { return Length(math.Abs(x), s.setup.Units) }

func (s *Shot) plainCause() string {
	switch s.Cause {
	case ClientView, ShotStamp, RewindTime, Clamped, History, CatchUp:
		return s.plainPose()
	case TooOld:
		if limit := s.setup.MaxRewindTicks; s.Age.Set && limit.Set && s.Age.Value > limit.Value {
			return fmt.Sprintf("The server refused the shot: it was %s old, and the server rewinds at most %s.", s.millis(s.Age.Value), s.millis(limit.Value))
		}
		return "The server refused the shot as too old."
	case Rule:
		if s.Reason != "" {
			return `The server refused the shot, for the reason "` + short(s.Reason) + `".`
		}
	case TargetState:
		return s.plainState()
	case Blocked:
		if slices.ContainsFunc(s.SeenHits, func(h record.Struck) bool { return h.Target == s.Target }) {
			return "On the server something was in the way that was not on your screen."
		}
	case Ray:
		return s.plainRay()
	case Blast:
		if s.Flights.otherBlast() {
			return fmt.Sprintf("The blast reached %s on your screen, but %s on the server.", s.length(s.Flights.SeenBlast), s.length(s.Flights.TestedBlast))
		}
	case HitTest:
		if s.ordinary {
			return "The shot was so close to the edge that rounding decided it."
		}
	case Rounding:
		if s.Seen.Walled() != s.Tested.Walled() {
			return "The shot grazed the edge of a wall, so closely that this engine's rounding decided it."
		}
	case NoEvidence:
		return s.plainLack()
	}
	return cmp.Or(plainDetails[s.Detail], plainCauses[s.Cause])
}

var plainCauses = map[Cause]string{
	Future:      "The server refused the shot, because it claimed a moment that had not happened yet.",
	Rule:        "The server refused the shot, and gave no reason.",
	Unanswered:  "The server never judged the shot.",
	Duplicate:   "The server judged the same shot more than once.",
	Teleport:    "The target had respawned or teleported, so the two sides had it in different places.",
	Hitbox:      "The server tested a hitbox of another size or shape than the one you saw.",
	Blocked:     "Something was in the way on one side only.",
	HitTest:     "The server's verdict contradicts its own test.",
	Unexplained: "The two sides disagree, and nothing in the recording says why.",
	Rounding:    "The two sides differ by no more than this engine's rounding.",
	Bot:         "The server fired this shot for a bot, so there is no screen to compare with.",
	Flight:      "The projectile flew another path on the server than on your screen.",
	Blast:       "The two sides disagree on what shielded the target from the blast.",
	Unpredicted: "This client does not predict its projectiles, so there is no screen to compare with.",
}

var plainDetails = map[Detail]string{
	OutOfBounds: "The part you aimed at sticks out of the rough box that the server tests first, so it was never tested.",
	FromInside:  "The shot started inside the target, and the server's test skipped it.",
	Tunnelled:   "The projectile jumped over the target between two of the server's steps.",
	ShooterDead: "You were already dead on the server when the shot would have arrived.",
}

// plainPose is for the causes that put the target in another place.
func (s *Shot) plainPose() string {
	step := cmp.Or(s.step(s.Cause), new(Step))
	apart, when := s.length(step.moved), ""
	if len(step.offsets) > 0 {
		when = s.plainOffset(step.offsets[0])
	}
	switch {
	case s.Cause == CatchUp && s.Flights.Lag.Set:
		return "The server's projectile met the target where it was " + s.plainOffset(s.Flights.Lag.Value) + "."
	case s.Cause == ClientView && s.Detail == InAnimation:
		return "Your screen had the target in the right place, but in another pose: its limbs were up to " + apart + " off."
	case s.Cause == ClientView && s.Detail == InSnapshot:
		return "Your screen showed the target " + apart + " from where it really was, because the snapshots were already that far off."
	case s.Cause == ClientView:
		return "Your screen showed the target " + apart + " from where it really was."
	case s.Cause == History && s.Detail == InAnimation:
		return "The server rewound the target's position but not its animation, so its limbs were up to " + apart + " off."
	case s.Cause == History && when != "":
		return "The server's history gave it the target as it was " + when + " than it asked for."
	case s.Cause == History:
		return "The server's history put the target " + apart + " from where it really was."
	case when == "":
		return "The server tested the target at another moment than you saw it."
	case s.Cause == ShotStamp:
		return "The shot carried the wrong time, so the server tested where the target was " + when + "."
	case s.Cause == Clamped:
		return "The server could not rewind far enough, so it tested where the target was " + when + "."
	case step.Note == thePresent:
		return "The server did not rewind, so it tested where the target was " + when + "."
	}
	return "The server tested where the target was " + when + "."
}

func (s *Shot) plainOffset(ticks float64) string {
	if ticks < 0 {
		return s.millis(math.Abs(ticks)) + " earlier"
	}
	return s.millis(ticks) + " later"
}

// plainState cannot tell death from the other ways of leaving play, unless the shot itself was the killer.
func (s *Shot) plainState() string {
	seen := s.Seen.Entity
	switch {
	case s.Detail == SameShot:
		return "The target was already dead: this same shot had just killed it."
	case seen == nil || seen.Ignored || seen.Blocks:
		return "Your screen had the target as dead or out of play, but on the server it could be hit."
	case s.ordinary:
		return "On the server the target was already dead or out of play, and the news had not reached you yet."
	}
	return "On the server the target was already dead or out of play, although your screen still showed it."
}

func (s *Shot) plainRay() string {
	switch {
	case s.Flights != nil:
		return "The server launched the projectile from another place, or in another direction."
	case s.Detail == ShooterMoved:
		return "The server had you standing " + s.length(s.Seen.Ray.Origin.Dist(s.Tested.Ray.Origin)) + " from where you saw yourself, and fired from there."
	case s.Detail == AimTime:
		return "The server fired where you were aiming at another moment."
	case !s.Seen.Ray.Valid() || !s.Tested.Ray.Valid():
		return "On one side the shot had no direction."
	}
	along := max(0, cmp.Or(s.Seen.Along, s.Tested.Along))
	return "The server fired along another line than you did, " + s.length(s.Seen.Ray.At(along).Dist(s.Tested.Ray.At(along))) + " off at the target."
}

func (s *Shot) plainLack() string {
	switch {
	case !s.Judged.Set:
		return "The recording has no verdict for this shot."
	case s.OnScreen == "":
		return "The recording does not have what the shooter saw."
	}
	return "The two sides disagree, and the recording lacks what it would take to say why."
}

// plainOutcome is like "You hit the head, and on the server it missed by 12 cm."
func (s *Shot) plainOutcome() string {
	seen := s.plainResult(s.OnScreen, s.SeenHits, &s.Seen)
	judged := s.plainResult(s.Verdict, s.Hits, &s.Tested)
	switch {
	case seen == "" && judged == "":
		return ""
	case seen == "":
		return "On the server it " + judged + "."
	case judged == "":
		return "On your screen it " + seen + "."
	case s.Cause == Agreed:
		return "You " + seen + ", and the server agreed."
	}
	return "You " + seen + ", and on the server it " + judged + "."
}

// plainResult is one side's outcome as a verb with its object, or "" if that side tested nothing.
func (s *Shot) plainResult(outcome record.Outcome, hits []record.Struck, t *Test) string {
	onTarget := slices.IndexFunc(hits, func(h record.Struck) bool { return h.Target == s.Target })
	switch {
	case outcome != record.Hit && outcome != record.Miss:
		return ""
	case outcome == record.Miss && t.Walled() && s.Flights == nil:
		return "hit a wall"
	case outcome == record.Miss && t.Known() && !t.Hit():
		return "missed by " + s.length(t.Margin)
	case outcome == record.Miss && s.Cause == Blocked:
		return "did not get through"
	case outcome == record.Miss && s.Disputed.Value && t == &s.Tested:
		return "counted as a miss"
	case outcome == record.Miss:
		return "missed"
	case len(hits) > 0 && onTarget < 0:
		return "hit someone else"
	case len(hits) > 1:
		return fmt.Sprintf("hit %s and %s", s.targetName(), counted(len(hits)-1, "other"))
	case len(hits) == 1 && hits[0].Part != "":
		return "hit the " + short(hits[0].Part)
	case s.Target.IsZero():
		return "hit"
	}
	return "hit " + s.targetName()
}

// Headline tells the story of a correction as a Shot's does.
func (c *Correction) Headline() string {
	cause := plainCorrections[c.Cause]
	switch {
	case c.Cause == Movement && c.ordinary:
		cause = "You bumped into someone whom your client knew only as they were earlier."
	case (c.Cause == Movement || c.Cause == Controls) && c.Field != "":
		cause = fmt.Sprintf("%s: %s was %s for you and %s for the server.", strings.TrimSuffix(cause, "."), short(c.Field), short(c.ClientValue), short(c.ServerValue))
	}
	return cause + " You were pulled " + Length(c.Distance(), c.setup.Units) + " from where you had predicted."
}

var plainCorrections = map[Cause]string{
	Teleport:      "You respawned or teleported on the server.",
	Pushed:        "Something on the server pushed you, which your client could not have known.",
	InputLost:     "The server never got one of your inputs, or threw it away.",
	InputRepeated: "The server applied one of your inputs twice.",
	Controls:      "The server read other controls than you pressed.",
	Movement:      "The same input moved you differently on the server.",
	Reconcile:     "Both sides agreed on every move, but your client replayed them wrongly.",
	NoEvidence:    "The recording lacks the moves that would say why.",
}
