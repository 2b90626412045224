package explain

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/record"
)

// The explanation of a shot is a sentence on what happened and one on why.

func (s *Shot) dist(x float64) string { return Distance(math.Abs(x), s.setup.Units) }

func (s *Shot) targetName() string {
	if e := cmp.Or(s.Seen.Entity, s.Tested.Entity, s.Present.Entity); e != nil {
		return Name(e)
	}
	return "entity " + short(s.Target.String())
}

// where names the part that a test is measured to: " in the head", or nothing.
func where(part string) string {
	if part == "" {
		return ""
	}
	return " in the " + short(part)
}

// outcomeText words an outcome with the target's margin: "hit ship 2 by 3.0 px".
func (s *Shot) outcomeText(outcome record.Outcome, t *Test, name string) string {
	verb := "missed"
	if outcome == record.Hit {
		verb = "hit"
	}
	if !t.Known() || t.Hit() != (outcome == record.Hit) {
		return verb
	}
	overlap := t.Ray.Range == 0 && t.Radius > 0
	if t.Hit() && !overlap {
		name += where(t.Part)
	}
	text := fmt.Sprintf("%s%s by %s", verb, name, s.dist(t.Margin))
	switch {
	case t.Hit() || overlap:
		return text
	case t.Walled() && t.WallDerived:
		return fmt.Sprintf("%s%s (a wall stopped it %s short, as derived from the level's mesh)", verb, name, s.dist(t.Margin))
	case t.Walled():
		return fmt.Sprintf("%s%s (a wall stopped it %s short)", verb, name, s.dist(t.Margin))
	case t.Along == t.Ray.Range && !t.AtWall:
		return text + " (it was out of range)"
	case t.Along == 0:
		return text + " (it was behind the shooter)"
	}
	return text
}

// namesOf lists those who were hit, each with the part.
func (s *side) namesOf(hits []record.Struck) string {
	var names []string
	for _, struck := range hits {
		name := "entity " + short(struck.Target.String())
		if b := s.scene.Find(struck.Target); b != nil {
			name = Name(&b.Entity)
		}
		names = append(names, name+where(struck.Part))
	}
	return list(names)
}

func (d *diagnosis) onScreen() string {
	switch obstacle := d.screen.obstacle(); {
	case len(d.SeenHits) > 1 || len(d.SeenHits) == 1 && d.SeenHits[0].Target != d.Target:
		return "hit " + d.screen.namesOf(d.SeenHits)
	case obstacle != nil && d.screen.result.Stop.Blocks:
		return "was stopped by " + Name(&obstacle.Entity)
	case !d.Seen.Ray.Valid():
		return "missed (the ray has no direction)"
	}
	return d.outcomeText(d.OnScreen, &d.Seen, " "+d.targetName())
}

// onServer names the target unless the sentence already has.
func (d *diagnosis) onServer(named bool) string {
	name := " " + d.targetName()
	otherPart := d.Part() != "" && d.Part() != d.Tested.Part
	switch {
	case len(d.Hits) > 1 || len(d.Hits) == 1 && (d.Hits[0].Target != d.Target || otherPart):
		return "hit " + d.server.namesOf(d.Hits)
	case d.Verdict == record.Hit && d.Target.IsZero():
		return "hit"
	case d.Verdict == record.Hit && !d.Tested.Hit():
		return "hit" + name + where(d.Part())
	case named:
		name = ""
	}
	obstacle := d.server.obstacle()
	mattered := d.Tested.Hit() || d.OnScreen != record.Hit || d.Cause == Blocked
	if obstacle != nil && d.server.result.Stop.Blocks && d.Verdict == record.Miss && mattered {
		return "was stopped by " + Name(&obstacle.Entity)
	}
	return d.outcomeText(d.Verdict, &d.Tested, name)
}

func (s *Shot) withoutRewind() string {
	return cmp.Or(s.detour, s.outcomeText(s.WithoutRewind, &s.Present, ""))
}

// conclude gives the shot a cause, and an explanation of what each side made of it followed by why.
func (d *diagnosis) conclude(cause Cause, why string) {
	d.Cause = cause
	switch {
	case d.screen.tested && d.judged != nil:
		named := d.Seen.Known() && d.screen.obstacle() == nil && len(d.SeenHits) <= 1
		d.Explanation = fmt.Sprintf("On screen it %s, but on the server it %s. %s", d.onScreen(), d.onServer(named), why)
	case d.screen.tested:
		d.Explanation = fmt.Sprintf("On screen it %s. %s", d.onScreen(), why)
	case d.judged != nil:
		d.Explanation = fmt.Sprintf("On the server it %s. %s", d.onServer(false), why)
	default:
		d.Explanation = why
	}
}

func (d *diagnosis) agreement() string {
	text := fmt.Sprintf("On screen it %s, and the server agreed", d.onScreen())
	alike := d.Seen.Known() && d.Tested.Known() && d.screen.obstacle() == nil && len(d.SeenHits) <= 1
	if alike && d.Seen.Hit() == d.Tested.Hit() && math.Abs(d.Seen.Margin-d.Tested.Margin) > d.slack(noticeable) {
		text += ", though by " + d.dist(d.Tested.Margin)
	}
	if d.UsedAge.Set {
		text += ", rewinding " + ticks(d.UsedAge.Value) + " ticks"
	}
	if d.WithoutRewind == "" {
		return text + "."
	}
	return text + ". Without rewind it would have " + d.withoutRewind() + "."
}

// ageText is like "22.2 ticks (370 ms) old, against a limit of 18".
func (s *Shot) ageText() string {
	age, limit := ticks(s.Age.Value), s.setup.MaxRewindTicks
	for digits := 2; limit.Set && s.Age.Value > limit.Value && digits < 15; digits++ { // enough to show that it is over
		if shown, _ := strconv.ParseFloat(age, 64); shown <= limit.Value {
			age = strconv.FormatFloat(s.Age.Value, 'f', digits, 64)
		}
	}
	text := fmt.Sprintf("%s ticks (%.0f ms) old", age, 1000*s.Age.Value/s.setup.TickRate)
	if limit.Set {
		return fmt.Sprintf("%s, against a limit of %g", text, limit.Value)
	}
	return text
}

func (s *Shot) agePartsText() string {
	var parts []string
	for _, p := range s.AgeParts {
		parts = append(parts, ticks(p.Ticks)+" "+p.Name)
	}
	return list(parts)
}

func (d *diagnosis) whyRefused() string {
	var why string
	switch {
	case d.Cause == TooOld && d.Age.Set:
		if why = "as too old: it was " + d.ageText(); d.AgeParts != nil {
			why += " (" + d.agePartsText() + ")"
		}
		if limit := d.setup.MaxRewindTicks; limit.Set && d.Age.Value <= limit.Value {
			why += ", so the server must have had no pose that old"
		}
	case d.Cause == Future && d.Age.Set:
		why = fmt.Sprintf("as from the future: it claimed tick %s when the server was at %.0f", ticks(d.ClaimedTick.Value), d.JudgedTick.Value)
	case d.Reason == "":
		why = "with no reason recorded"
	default:
		why = `for the reason "` + short(d.Reason) + `"`
	}

	var other string
	switch {
	case d.screen.tested && d.WithoutRewind != "":
		other = fmt.Sprintf(" On screen it %s; without rewind it would have %s.", d.onScreen(), d.withoutRewind())
	case d.screen.tested:
		other = " On screen it " + d.onScreen() + "."
	case d.landed != nil:
		other = " On screen it was a " + Ruling{d.OnScreen, d.SeenHits}.String() + "."
	default:
		other = " " + d.whyNoScreen()
	}
	return "Refused " + why + "." + other
}

func (d *diagnosis) whyNoVerdict() string {
	switch {
	case d.gap:
		return "Its verdict may be among the events that the recording lost just after."
	case d.analyzer.truth.Empty():
		return "The recording has no ticks or verdicts: merge it with the server's to see how it was judged."
	}
	return "The server's ticks end less than a second later, so its verdict may just not have been recorded."
}

func (d *diagnosis) whyNoScreen() string {
	switch f := d.fired; {
	case f == nil:
		return "What the client drew and fired is not in the recording: merge it with that client's."
	case d.flies:
		return noImpact
	case f.screen != nil:
		return `No entity in its frame has a hitbox: record "radius" or "box".`
	case f.lastDrawn.Set:
		return fmt.Sprintf("The client's last frame was %.1f s old when it fired, so what was on screen is not in the recording.", (f.T - f.lastDrawn.Value).Seconds())
	}
	return "The frame on screen when it was fired is not in the recording."
}

func (s *Shot) duplicated(ev *evidence) {
	s.Cause, s.Detail, s.ordinary = Duplicate, "", false
	if ev.conflict && s.Disputed.Set { // the screen cannot agree with both
		s.Disputed.Value = true
	}
	s.Explanation = fmt.Sprintf("The server judged it %d times: first %s, at tick %.0f, and last %s.",
		ev.verdicts, short(string(s.Verdict)), s.JudgedTick.Value, short(string(ev.again)))
}
