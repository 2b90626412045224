package shots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Headline tells the story of a shot to the player who fired it, with no ticks and no jargon: first what went
// wrong, then what came of it. It says nothing that the Explanation does not give the evidence for.
func (s *Shot) Headline() string {
	headline := entryOf(s.Cause, s.Detail).Headline
	if story := causeOf(s.Cause).story; story != nil {
		headline = cmp.Or(story(s), headline)
	}
	return strings.TrimSpace(s.Hedge(headline) + " " + s.plainOutcome())
}

// Advice says what to look at in the game's code, as exactly as the Detail allows.
func (s *Shot) Advice() string {
	switch {
	case s.Cause == Unpredicted && !s.Fired.Set:
		return `If the client did fire it, write a "shot" event for it. Otherwise there is nothing to mend, unless players should see it at once.`
	case s.Cause == Unpredicted && s.Leg.Value > 0:
		return "There is nothing to mend, unless players should see it at once: then predict it, and write a shot for it."
	case s.onRim:
		return "Look at the shape that the server really tests. A cylinder has a rim that its capsule lacks."
	}
	return s.setup.Advise(entryOf(s.Cause, s.Detail).Advice, s.Client, string(s.Cause), s.Detail)
}

func (s *Shot) length(x float64) string { return words.Length(math.Abs(x), s.setup.Units) }

// Each story is for one entry in the table of causes.

func (s *Shot) tooOldStory() string {
	limit := s.setup.MaxRewindTicks
	if !s.Age.Set || !limit.Set || s.Age.Value <= limit.Value {
		return ""
	}
	return fmt.Sprintf("The server refused the shot%s: it was %s old, and the server rewinds at most %s.", only(s.Reason == "", " for its age"), s.millis(s.Age.Value), s.millis(limit.Value))
}

func (s *Shot) ruleStory() string {
	if s.Detail == InThePresent {
		return "The server refused the shot because it checked the reach against the present, when the target had moved away."
	}
	return only(s.Reason != "", `The server refused the shot, for the reason "`+words.Short(s.Reason)+`".`)
}

func (s *Shot) blockedStory() string {
	hitOnScreen := slices.ContainsFunc(s.SeenHits, func(h record.Struck) bool { return h.Target == s.Target })
	return only(hitOnScreen, "On the server something was in the way that was not on your screen.")
}

func (s *Shot) blastStory() string {
	f := cmp.Or(s.Flights, new(Flights))
	return only(f.otherBlast(), fmt.Sprintf("The blast reached %s on your screen, but %s on the server.", s.length(f.SeenBlast), s.length(f.TestedBlast)))
}

func (s *Shot) hitTestStory() string {
	if s.onRim {
		return "The real hitbox is a cylinder, and the recording has only the capsule inside it."
	}
	return only(s.unavoidable, "The shot was so close to the edge that rounding decided it.")
}

func (s *Shot) roundingStory() string {
	return only(s.Seen.Walled() != s.Tested.Walled(), "The shot grazed the edge of a wall, so closely that this engine's rounding decided it.")
}

func (s *Shot) noRewindStory() string {
	step := s.ownStep()
	return "You had to aim " + s.length(step.moved) + " ahead of the target, where it would be " + s.plainOffset(step.ahead.Value) + ", since this game does not rewind."
}

func (s *Shot) effectStory() string {
	e := &s.effect
	return fmt.Sprintf("The shot did something else on the server: %s was %s for you and %s for the server.", words.Short(e.Key), words.Short(e.Client), words.Short(e.Server))
}

func (s *Shot) unpredictedStory() string {
	if s.Leg.Value > 0 {
		return "On the server the beam went on, which your client does not predict."
	}
	return only(!s.Fired.Set, "The server fired this shot by itself, and your client did not predict it.")
}

func (s *Shot) catchUpStory() string {
	lag := cmp.Or(s.Flights, new(Flights)).Lag
	return only(lag.Set, "The server's projectile met the target where it was "+s.plainOffset(lag.Value)+".")
}

// only returns a value if it applies, and otherwise the zero one.
func only[T any](applies bool, value T) (none T) {
	if !applies {
		return none
	}
	return value
}

// ownStep returns the step of the shot's cause, or an empty one.
func (s *Shot) ownStep() *Step { return cmp.Or(s.step(s.Cause), new(Step)) }

func (s *Shot) viewStory() string {
	apart := s.length(s.ownStep().moved)
	switch s.Detail {
	case InAnimation:
		return "Your screen had the target in the right place, but in another pose: its limbs were up to " + apart + " off."
	case Offset:
		return "Your screen and the server keep the target " + apart + " apart."
	case InSnapshot:
		return "Your screen showed the target " + apart + " from where it really was, because the snapshots were already that far off."
	}
	return "Your screen showed the target " + apart + " from where it really was."
}

func (s *Shot) historyStory() string {
	step := s.ownStep()
	switch {
	case s.Detail == InAnimation:
		return "The server rewound the target's position but not its animation, so its limbs were up to " + s.length(step.moved) + " off."
	case s.Detail == OneAxis:
		return "The server rewound the target along some axes only, so it was " + s.length(step.moved) + " off."
	case len(step.offsets) > 0:
		return "The server's history gave it the target as it was " + s.plainOffset(step.offsets[0]) + " than it asked for."
	}
	return "The server's history put the target " + s.length(step.moved) + " from where it really was."
}

const anotherMoment = "The server tested the target at another moment than you saw it."

// testedWhere makes the story of a wrong tick. It starts with some words that end in "the server".
func testedWhere(start string) func(*Shot) string {
	return func(s *Shot) string {
		offsets := s.ownStep().offsets
		if len(offsets) == 0 {
			return ""
		}
		return start + " tested where the target was " + s.plainOffset(offsets[0]) + "."
	}
}

func (s *Shot) rewindStory() string {
	if s.ownStep().isPresent {
		return testedWhere("The server did not rewind, so it")(s)
	}
	return testedWhere("The server")(s)
}

func (s *Shot) plainOffset(ticks float64) string {
	if ticks < 0 {
		return s.millis(math.Abs(ticks)) + " earlier"
	}
	return s.millis(ticks) + " later"
}

// stateStory cannot tell death from the other ways of leaving play, unless the shot itself was the killer.
func (s *Shot) stateStory() string {
	seen := s.Seen.Entity
	switch {
	case s.Detail == NotSent:
		return "The target was in play on the server, but had not been sent to you."
	case s.Detail == SameShot:
		return "The target was already dead: this same shot had just killed it."
	case seen == nil || seen.Ignored || seen.Blocks:
		return "Your screen had the target as dead or out of play, but on the server it could be hit."
	case s.unavoidable:
		return "On the server the target was already dead or out of play, and the news had not reached you yet."
	}
	return "On the server the target was already dead or out of play, although your screen still showed it."
}

func (s *Shot) rayStory() string {
	switch {
	case s.Detail == OtherWeapon:
		return "You fired one weapon, and the server fired another."
	case s.Flights != nil:
		return "The server launched the projectile from another place, or in another direction."
	case s.Detail == ShooterMoved:
		return "The server had you standing " + s.length(s.Seen.Ray.Origin.Dist(s.Tested.Ray.Origin)) + " from where you saw yourself, and fired from there."
	case s.Detail == ShooterTime:
		return "The server fired from where you were at another moment, " + s.length(s.Seen.Ray.Origin.Dist(s.Tested.Ray.Origin)) + " away."
	case s.Detail == AimTime:
		return "The server fired where you were aiming at another moment."
	case !s.Seen.Ray.Valid() || !s.Tested.Ray.Valid():
		return "On one side the shot had no direction."
	}
	along := max(0, cmp.Or(s.Seen.Along, s.Tested.Along))
	return "The server fired along another line than you did, " + s.length(s.Seen.Ray.At(along).Dist(s.Tested.Ray.At(along))) + " off at the target."
}

func (s *Shot) lackStory() string {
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
	case s.Cause == Effect:
		return "You " + seen + " on both sides."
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
	case outcome == record.Miss && s.Flights != nil && t.isInsideTheBlast():
		return "did no harm, although the blast reached the target"
	case outcome == record.Miss && s.Cause == Blocked:
		return "did not get through"
	case outcome == record.Miss && s.Disputed.Value && t == &s.Tested:
		return "counted as a miss"
	case outcome == record.Miss:
		return "missed"
	case len(hits) > 0 && onTarget < 0:
		return "hit someone else"
	case len(hits) > 1:
		return fmt.Sprintf("hit %s and %s", s.targetName(), words.Counted(len(hits)-1, "other"))
	case len(hits) == 1 && hits[0].Part != "":
		return "hit the " + words.Short(hits[0].Part)
	case s.Target.IsZero():
		return "hit"
	}
	return "hit " + s.targetName()
}
