package shots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/words"
	"github.com/hindsight/hindsight/record/internal/world"
)

// This file words what became of a ray, and why.

const (
	noHitboxTested = `The entity tested has no hitbox: record "radius" or "box" in "rewound".`
	noPosesTested  = `The verdict has no "rewound" list, and the server's ticks do not account for it.`
	brokenRay      = "On one side the ray has no direction or is not finite."
	brokenView     = "The position that the client drew is not finite."
	brokenHistory  = "The rewound position is not finite."
	brokenHitbox   = "On one side the target has no hitbox, or one that is not finite."
)

func (d *ray) endings() (onScreen, onServer string) {
	if d.screen.tested {
		onScreen = d.onScreen()
	}
	if d.judged != nil {
		onServer = d.onServer(d.screen.tested && d.isAboutTargetAlone())
	}
	return onScreen, onServer
}

// isAboutTargetAlone reports whether what happened on screen can be told by the margin to the target.
func (d *ray) isAboutTargetAlone() bool {
	return d.Seen.Known() && d.screen.obstacle() == nil && len(d.SeenHits) <= 1
}

func (d *ray) onScreen() string {
	switch obstacle := d.screen.obstacle(); {
	case len(d.SeenHits) > 1 || len(d.SeenHits) == 1 && d.SeenHits[0].Target != d.Target:
		return "hit " + namesOf(d.screen.scene, d.SeenHits)
	case obstacle != nil && d.screen.result.Stop.Blocks:
		return "was stopped by " + words.Name(&obstacle.Entity)
	case !d.Seen.Ray.Valid():
		return "missed (the ray has no direction)"
	}
	return d.outcomeText(d.OnScreen, &d.Seen, " "+d.targetName())
}

// onServer names the target unless the sentence already has.
func (d *ray) onServer(named bool) string {
	name := " " + d.targetName()
	otherPart := FirstPart(d.Hits) != "" && FirstPart(d.Hits) != d.Tested.Part
	switch {
	case len(d.Hits) > 1 || len(d.Hits) == 1 && (d.Hits[0].Target != d.Target || otherPart):
		return "hit " + namesOf(d.server.scene, d.Hits)
	case d.Verdict == record.Hit && d.Target.IsZero():
		return "hit"
	case d.Verdict == record.Hit && !d.Tested.Hit():
		return "hit" + name + where(FirstPart(d.Hits))
	case named:
		name = ""
	}
	obstacle := d.server.obstacle()
	mattered := d.Tested.Hit() || d.OnScreen != record.Hit || d.Cause == Blocked
	if obstacle != nil && d.server.result.Stop.Blocks && d.Verdict == record.Miss && mattered {
		return "was stopped by " + words.Name(&obstacle.Entity)
	}
	return d.outcomeText(d.Verdict, &d.Tested, name)
}

func (d *ray) agreement() string {
	text := fmt.Sprintf("On screen it %s, and the server agreed", d.onScreen())
	alike := d.isAboutTargetAlone() && d.Tested.Known()
	if alike && d.Seen.Hit() == d.Tested.Hit() && math.Abs(d.Seen.Margin-d.Tested.Margin) > d.slack(noticeable) {
		text += ", though by " + d.dist(d.Tested.Margin)
	}
	if d.neverRewinds() {
		return text + "."
	}
	if d.UsedAge.Set {
		text += d.sayf(", rewinding %s ticks", words.Ticks(d.UsedAge.Value))
	}
	if d.WithoutRewind == "" {
		return text + "."
	}
	return text + ". Without rewind it would have " + d.withoutRewind() + "."
}

func (d *ray) despiteRefusal() string {
	switch {
	case !d.screen.tested:
		return d.whyNoScreen()
	case d.WithoutRewind != "":
		return fmt.Sprintf("On screen it %s; without rewind it would have %s.", d.onScreen(), d.withoutRewind())
	}
	return "On screen it " + d.onScreen() + "."
}

func (d *ray) whyUnanswered() string {
	if d.Detail == ShooterDead {
		return "The server never judged it: when it would have arrived, the shooter was already dead there."
	}
	return d.setup.Say("The server never judged it, although its ticks go on.")
}

func (d *ray) whyNoScreen() string {
	switch f := d.fired; {
	case f == nil:
		return noShotRecorded
	case f.Screen != nil:
		return `No entity in its frame has a hitbox: record "radius" or "box".`
	case f.LastDrawn.Set:
		return fmt.Sprintf("The client's last frame was %.1f s old when it fired, so what was on screen is not in the recording.", (f.T - f.LastDrawn.Value).Seconds())
	}
	return "The frame on screen when it was fired is not in the recording."
}

// ownResult completes "The server's own ray and poses ...".
func (d *ray) ownResult() string {
	switch result := &d.server.result; {
	case len(result.Hits) > 1:
		return "hit " + namesOf(d.server.scene, result.Struck())
	case len(result.Hits) == 1:
		return fmt.Sprintf("hit %s by %s", namesOf(d.server.scene, result.Struck()), d.dist(result.Hits[0].Margin))
	case result.Stop.Body != nil:
		return "stop at " + words.Name(&result.Stop.Body.Entity)
	}
	return "miss" + d.marginText(record.Miss, &d.Tested, "")
}

func (d *ray) whyTooClose() string {
	return "The server's own ray and poses " + d.ownResult() + ", so close that rounding or the rule for touching decided it."
}

func (d *ray) whyContradiction() string {
	why := "That contradicts the server's own ray and poses, which " + d.ownResult()
	switch d.Detail {
	case FromInside:
		why += ": the ray starts inside it"
	case InThePresent:
		why += ", but it fits the present poses"
	case OutOfBounds:
		why += ": that part sticks out of the coarse bounds, which the ray misses"
	}
	return why + "."
}

func (d *ray) whyOtherState() string {
	why := whyStates(d.states())
	switch was, now := d.screen.target.Body, d.present.target.Body; {
	case d.Detail == SameShot:
		why += ", where an earlier pellet of this shot had killed it"
	case was != nil && now != nil && match.LivesDiffer(was.Life, now.Life):
		why += ", where that life had already ended"
	case d.unavoidable:
		why += ", where that had changed too late for the client to know"
	}
	return why + "."
}

func (d *ray) whyRounding() string {
	if d.found.distance > d.setup.Tolerance.Value {
		return fmt.Sprintf("The two tests are %s apart, which is as far as the target moves in the millisecond that times are rounded to.", d.dist(d.found.distance))
	}
	return fmt.Sprintf("The two tests are %s apart, which is within the %s that this engine loses to rounding.", d.dist(d.found.distance), d.dist(d.setup.Tolerance.Value))
}

func (d *ray) whyWall() string {
	onScreen, onServer := d.screen.sweep.Range, d.server.sweep.Range
	return fmt.Sprintf("The ray is the same, but only %s did it meet the level, after %s.", sideName(onServer <= onScreen), d.dist(min(onScreen, onServer)))
}

func (d *ray) whyBlocked() string {
	obstacle, other, there := d.found.obstacle, &d.server, sideName(!d.found.onServer)
	if d.found.onServer {
		other = &d.screen
	}
	why := fmt.Sprintf("Only %s was %s in the way", sideName(d.found.onServer), words.Name(&obstacle.Entity))
	least := world.Rounding * obstacle.Size()
	switch twin := other.scene.Find(obstacle.ID); {
	case !other.tested:
	case twin == nil:
		why += "; " + there + " it was absent"
	case twin.Ignored:
		why += "; " + there + " it was ignored"
	case twin.Pos.Dist(obstacle.Pos) > least:
		why += fmt.Sprintf("; %s it was %s from there", there, d.dist(twin.Pos.Dist(obstacle.Pos)))
	case twin.Pose().Distance(obstacle.Pose()) > least:
		why += "; " + there + " it had another shape or rotation"
	case d.Seen.Ray != d.Tested.Ray:
		why += ", because the two rays differ"
	}
	return why + "."
}

func (d *ray) whyBlended() string {
	who, clock := "client", d.match.Clock
	if d.found.onServer {
		who = "server"
	}
	return d.sayf("It respawned or teleported between ticks %.0f and %.0f, and the %s did not hold the earlier pose but put it %s away.",
		clock.Number(d.found.between[0]), clock.Number(d.found.between[1]), who, d.dist(d.found.distance))
}

func (d *ray) whyTwoLives() string {
	lives := d.otherLife()
	if d.unavoidable {
		return whyLives(lives[0], lives[1])
	}
	return whyLives(lives[0], lives[1]) + " The client drew a life that had ended over half a second before the tick drawn."
}

// The rest of this file words the step that decided the dispute.

func (d *ray) stepDistance() string { return d.dist(d.found.decisive.moved) }

// matching says at which other tick the wrong pose would have been right, or is empty.
func (d *ray) matching() string {
	switch s := d.found.decisive; {
	case s.isPresent:
		return " (it matches the present)"
	case s.ahead.Set:
		return " (it matches the truth " + s.Note() + ")"
	}
	return ""
}

func (d *ray) whyClientView() string {
	drawn := words.Ticks(d.DrawnTick.Value)
	if d.Detail == InAnimation {
		return d.sayf("The client drew it in the right place, but with its parts up to %s from their pose at tick %s%s.", d.stepDistance(), drawn, d.matching())
	}
	if d.Detail == Offset {
		return fmt.Sprintf("The client and the server have kept it a constant %s apart for the last second, and the server never had it where it was drawn.", d.stepDistance())
	}
	why := d.sayf("The client drew it %s from where it really was at tick %s%s", d.stepDistance(), drawn, d.matching())
	if d.Detail == InSnapshot {
		why += ", and the snapshots that it received were already that far off"
	}
	return why + "."
}

func (d *ray) whyShotStamp() string {
	relative := "a rounding"
	if ahead := d.found.decisive.ahead; ahead.Value < 0 {
		relative = d.sayf("%s ticks short", words.Ticks(-ahead.Value))
	} else if ahead.Set {
		relative = aheadOrBehind(ahead.Value, d.setup.InMillis)
	}
	if d.Detail == AsSent {
		return d.sayf("The client recorded a claim of tick %s, but the server received %s and obeyed it. That is %s of the tick drawn, which puts it %s away.",
			words.Ticks(d.ClaimedTick.Value), words.Ticks(d.judged.RenderTick.Value), relative, d.stepDistance())
	}
	return d.sayf("The shot claimed tick %s, %s of the tick drawn, %s, which puts it %s away.",
		words.Ticks(d.ClaimedTick.Value), relative, words.Ticks(d.DrawnTick.Value), d.stepDistance())
}

func (d *ray) whyRewindTime() string {
	claimed := words.Ticks(d.ClaimedTick.Value)
	if received := d.judged.RenderTick; received.Set && d.significant(received.Value-d.ClaimedTick.Value) {
		claimed += " (received as " + words.Ticks(received.Value) + ")"
	}
	return d.sayf("The server tested tick %s (%s), not the claimed %s, which puts it %s away.",
		words.Ticks(d.UsedTick.Value), cmp.Or(d.found.decisive.Note(), "rounded"), claimed, d.stepDistance())
}

func (d *ray) whyNoRewind() string {
	return fmt.Sprintf("This game does not rewind, and the server tested it %s after the moment drawn, so a player must lead it by %s.",
		d.span(d.usedAt-d.drawnAt), d.stepDistance())
}

// whyUnpredicted also says what the server's ray meets on the shooter's screen.
func (d *ray) whyUnpredicted() string {
	scene := probe.Scene{World: &d.judged.Screen.World, Scenery: d.setup.Fixed, Spared: slices.Clone(d.server.scene.Spared)}
	if !d.server.sweep.Valid() || !scene.World.HasHitboxes() {
		return d.whyOnlyJudged()
	}
	scene.Spared = append(scene.Spared, ownBody(scene.World, d.server.sweep.Origin))
	met := "met nobody"
	if result := d.server.sweep.Against(scene); len(result.Hits) > 0 {
		met = "hit " + namesOf(scene, result.Struck())
		if _, differs := result.Differs(d.claim); !differs {
			met = "done the same"
		}
	}
	return d.whyOnlyJudged() + " On that screen it would have " + met + " (derived)."
}

func (d *ray) whyClamped() string {
	return d.sayf("The shot was %s, so the server rewound only to tick %s, not %s, which puts it %s away.",
		d.ageText(), words.Ticks(d.UsedTick.Value), words.Ticks(d.ClaimedTick.Value), d.stepDistance())
}

func (d *ray) whyHistory() string {
	used := words.Ticks(d.UsedTick.Value)
	if d.Detail == InAnimation && d.lean {
		return d.sayf("The root was rewound to tick %s, but its parts are up to %s from where the client drew them.", used, d.stepDistance())
	}
	if d.Detail == InAnimation {
		return d.sayf("The root was rewound to tick %s, but its parts are up to %s from the server's own record of that tick%s.", used, d.stepDistance(), d.matching())
	}
	if d.Detail == OneAxis {
		return d.sayf("The rewound pose is %s from the server's own record of tick %s: it was rewound on some axes, and is the present on others.", d.stepDistance(), used)
	}
	return d.sayf("The rewound pose is %s from the server's own record of tick %s%s.", d.stepDistance(), used, d.matching())
}

func (d *ray) whyRay() string {
	return "The server tested another ray: " + d.rayDifference() + rayReasons[d.Detail] + "."
}

var rayReasons = map[incident.Detail]string{
	ShooterMoved: ", because the server had the shooter elsewhere than the client had predicted",
	ShooterTime:  ", because the server fired from where the shooter was at another moment, although the prediction was right",
	AimTime:      ", which is where the camera pointed at another moment",
}

func (d *ray) whyNoTruth() string {
	why := fmt.Sprintf("The pose tested is %s from the one expected%s, but ", d.stepDistance(), d.matching())
	switch {
	case !d.UsedTick.Set:
		return why + `the verdict has no "rewind_tick" to tell a wrong tick from a wrong history.`
	case d.match.Truth.Oldest() > d.judgedAt:
		return why + "the shot was written long after its verdict: join separate files with replay merge."
	}
	return why + d.sayf("the server's own record of it at ticks %s (drawn) to %s (used) is missing from the %d ticks written before the verdict.",
		words.Ticks(d.DrawnTick.Value), words.Ticks(d.UsedTick.Value), truth.Ticks)
}
