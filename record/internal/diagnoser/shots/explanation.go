package shots

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/probe"
	"github.com/hindsight/hindsight/record/internal/words"
)

// This file has the wording that rays and projectiles share.

// explanation is a sentence on what each side made of the shot, and one on why.
func (d *diagnosis) explanation(a attack, why string) string {
	switch {
	case d.Cause == Agreed:
		return why
	case d.isRefused() && d.Cause != Bot:
		return "Refused " + why + ". " + a.despiteRefusal()
	}
	switch onScreen, onServer := a.endings(); {
	case d.Cause == Effect:
		return fmt.Sprintf("On screen it %s, as it did on the server. %s", onScreen, why)
	case onScreen != "" && onServer != "":
		return fmt.Sprintf("On screen it %s, but on the server it %s. %s", onScreen, onServer, why)
	case onScreen != "":
		return fmt.Sprintf("On screen it %s. %s", onScreen, why)
	case onServer != "":
		return fmt.Sprintf("On the server it %s. %s", onServer, why)
	}
	return why
}

const (
	firedForABot    = "The server fired it for a bot, so there is no screen to compare with."
	noShotRecorded  = "What the client drew and fired is not in the recording: merge it with that client's."
	nothingAccounts = "Nothing that was recorded accounts for the difference."
)

func (s state) String() string {
	return [...]string{absent: "absent", ignored: "ignored", aBlocker: "a blocker", aTarget: "a target"}[s]
}

func whyStates(drawn, tested state) string {
	return fmt.Sprintf("It was %v on screen but %v on the server", drawn, tested)
}

func whyLives(drawn, tested int64) string {
	return fmt.Sprintf("It respawned or teleported in between: the poses compared are from its lives %d and %d.", drawn, tested)
}

func (d *diagnosis) whyHitbox() string { return "The hitbox " + d.reshaping + "." }

// sideName is like "on screen".
func sideName(server bool) string {
	if server {
		return "on the server"
	}
	return "on screen"
}

func (s *Shot) dist(x float64) string { return words.Distance(math.Abs(x), s.setup.Units) }

func (s *Shot) targetName() string {
	if e := cmp.Or(s.Seen.Entity, s.Tested.Entity, s.Present.Entity); e != nil {
		return words.Name(e)
	}
	return "entity " + words.Short(s.Target.String())
}

// where names the part that a test is measured to: " in the head", or nothing.
func where(part string) string {
	if part == "" {
		return ""
	}
	return " in the " + words.Short(part)
}

// outcomeText words an outcome with the target's margin: "hit ship 2 by 3.0 px".
func (s *Shot) outcomeText(outcome record.Outcome, t *Test, name string) string {
	if outcome == record.Hit {
		return "hit" + s.marginText(outcome, t, name)
	}
	return "missed" + s.marginText(outcome, t, name)
}

// marginText is what follows the verb there. It is empty unless the test gives that outcome.
func (s *Shot) marginText(outcome record.Outcome, t *Test, name string) string {
	if !t.Known() || t.Hit() != (outcome == record.Hit) {
		return ""
	}
	by := name + " by " + s.dist(t.Margin)
	switch overlap := t.Ray.Range == 0 && t.Radius > 0; {
	case overlap:
		return by
	case t.Hit():
		return name + where(t.Part) + " by " + s.dist(t.Margin)
	case t.Walled() && t.WallDerived:
		return fmt.Sprintf("%s (a wall stopped it %s short, as derived from the level's mesh)", name, s.dist(t.Margin))
	case t.Walled():
		return fmt.Sprintf("%s (a wall stopped it %s short)", name, s.dist(t.Margin))
	case t.Along == t.Ray.Range && !t.AtWall:
		return by + " (it was out of range)"
	case t.Along == 0:
		return by + " (it was behind the shooter)"
	}
	return by
}

// namesOf lists those who were hit, each with the part.
func namesOf(scene probe.Scene, hits []record.Struck) string {
	var names []string
	for _, struck := range hits {
		name := "entity " + words.Short(struck.Target.String())
		if b := scene.Find(struck.Target); b != nil {
			name = words.Name(&b.Entity)
		}
		names = append(names, name+where(struck.Part))
	}
	return words.List(names)
}

func (s *Shot) withoutRewind() string {
	return cmp.Or(s.detour, s.outcomeText(s.WithoutRewind, &s.Present, ""))
}

// ageText is like "22.2 ticks (370 ms) old, against a limit of 18".
func (s *Shot) ageText() string {
	age, limit := words.Ticks(s.Age.Value), only(s.setup.Rewinds() || s.Cause == TooOld, s.setup.MaxRewindTicks)
	if s.setup.Tickless && limit.Set {
		return s.span(s.Age.Value) + " old, against a limit of " + s.span(limit.Value)
	} else if s.setup.Tickless {
		return s.span(s.Age.Value) + " old"
	}
	for digits := 2; limit.Set && s.Age.Value > limit.Value && digits < 15; digits++ { // enough to show that it is over
		if shown, _ := strconv.ParseFloat(age, 64); shown <= limit.Value {
			age = strconv.FormatFloat(s.Age.Value, 'f', digits, 64)
		}
	}
	text := age + " ticks" + only(s.setup.TickRate > 0, " ("+s.millis(s.Age.Value)+")") + " old"
	if limit.Set {
		return fmt.Sprintf("%s, against a limit of %g", text, limit.Value)
	}
	return text
}

func (s *Shot) agePartsText() string {
	var parts []string
	for _, p := range s.AgeParts {
		parts = append(parts, words.Ticks(p.Ticks)+only(s.setup.InMillis, " ms")+" "+p.Name)
	}
	return words.List(parts)
}

func (d *diagnosis) whyNoVerdict() string {
	switch {
	case d.inGap:
		return "Its verdict may be among the events that the recording lost just after."
	case d.match.Truth.Empty():
		return d.setup.Say("The recording has no ticks or verdicts: merge it with the server's to see how it was judged.")
	}
	return d.setup.Say("The server's ticks end less than a second later, so its verdict may just not have been recorded.")
}

// whyTooOld completes "Refused ...", as do whyFuture and whyRefused.
func (d *diagnosis) whyTooOld() string {
	if !d.Age.Set {
		return d.whyRefused()
	}
	why := "as too old: it was " + d.ageText()
	if d.AgeParts != nil {
		why += " (" + d.agePartsText() + ")"
	}
	if limit := d.setup.MaxRewindTicks; limit.Set && d.Age.Value <= limit.Value {
		why += ", so the server must have had no pose that old"
	}
	return why
}

func (d *diagnosis) whyFuture() string {
	if !d.Age.Set {
		return d.whyRefused()
	}
	return d.sayf("as from the future: it claimed tick %s when the server was at %.0f", words.Ticks(d.ClaimedTick.Value), d.JudgedTick.Value)
}

func (d *diagnosis) whyRefused() string {
	if d.Reason == "" {
		return "with no reason recorded"
	}
	why := `for the reason "` + words.Short(d.Reason) + `"`
	if d.Detail == InThePresent {
		why += ", when the target was within reach as drawn, and out of reach in the present"
	}
	return why
}

func (s *Shot) whyDuplicate(evidence *match.Shot) string {
	return s.sayf("The server judged it %d times: first %s, at tick %.0f, and last %s.",
		evidence.Verdicts, words.Short(string(s.Verdict)), s.JudgedTick.Value, words.Short(string(evidence.LastOutcome)))
}

// span is like "2.0 ticks (33 ms)" or, for a game without ticks, "33 ms".
func (s *Shot) span(n float64) string {
	if s.setup.Tickless {
		return s.millis(math.Abs(n))
	}
	return words.Ticks(math.Abs(n)) + " ticks (" + s.millis(math.Abs(n)) + ")"
}

// sayf is Sprintf for a format that speaks of ticks.
func (s *Shot) sayf(format string, args ...any) string {
	return fmt.Sprintf(s.setup.Say(format), args...)
}

func (d *diagnosis) whyEffect() string { return fmt.Sprintf("But its %v.", d.effect) }

func (d *diagnosis) whyOnlyJudged() string {
	if d.Leg.Value > 0 {
		return fmt.Sprintf("Only the server has leg %d of it, so the client did not predict that.", d.Leg.Value)
	}
	return "The client's frames are there, but it fired no such shot, so only the server has it."
}

// millis keeps to ticks for a shot that comes from no recording, and so has no tick rate.
func (s *Shot) millis(ticks float64) string {
	if s.setup.TickRate == 0 {
		return words.Ticks(ticks) + " ticks"
	}
	return fmt.Sprintf("%.0f ms", 1000*ticks/s.setup.TickRate)
}
