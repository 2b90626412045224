package explain

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// The explanation of a shot is a sentence on what happened and one on why.

func (s *Shot) dist(x float64) string { return Distance(math.Abs(x), s.session.Units) }

func (s *Shot) targetName() string {
	if e := cmp.Or(s.Seen.Entity, s.Tested.Entity, s.Present.Entity); e != nil {
		return Name(e)
	}
	return "entity " + short(s.Target.String())
}

// outcomeText words an outcome with the target's margin: "hit ship 2 by 3.0 px".
func (s *Shot) outcomeText(outcome record.Outcome, t *Test, name string) string {
	verb := "missed"
	if outcome == record.Hit {
		verb = "hit"
	}
	switch {
	case !t.Known() || t.Hit() != (outcome == record.Hit):
		return verb
	case !t.Hit() && t.Along == 0:
		return fmt.Sprintf("missed%s by %s (it was behind the shooter)", name, s.dist(t.Margin))
	case !t.Hit() && t.Along == t.Ray.Range:
		return fmt.Sprintf("missed%s by %s (it was out of range)", name, s.dist(t.Margin))
	}
	return fmt.Sprintf("%s%s by %s", verb, name, s.dist(t.Margin))
}

func (q *diagnosis) onScreen() string {
	if e := q.seen.obstacle(&q.Seen); e != nil && e.Blocks {
		return "was stopped by " + Name(e)
	}
	if !q.Seen.Ray.Valid() {
		return "missed (the ray has no direction)"
	}
	return q.outcomeText(q.OnScreen, &q.Seen, " "+q.targetName())
}

// onServer names the target unless the sentence already has.
func (q *diagnosis) onServer(named bool) string {
	name := " " + q.targetName()
	switch {
	case !q.struck.IsZero() && q.struck != q.Target:
		if e := q.server.Value.find(q.struck); e != nil {
			return "hit " + Name(e)
		}
		return "hit entity " + short(q.struck.String())
	case q.Verdict == record.Hit && !q.Tested.Hit():
		if q.Target.IsZero() {
			return "hit"
		}
		return "hit" + name
	case named:
		name = ""
	}
	if e := q.tested.obstacle(&q.Tested); e != nil && e.Blocks && q.Verdict == record.Miss && (q.Tested.Hit() || q.OnScreen != record.Hit || q.Cause == Blocked) {
		return "was stopped by " + Name(e)
	}
	return q.outcomeText(q.Verdict, &q.Tested, name)
}

func (s *Shot) withoutRewind() string {
	return cmp.Or(s.detour, s.outcomeText(s.WithoutRewind, &s.Present, ""))
}

// conclude gives the shot a cause, and an explanation of what each side made of it followed by why.
func (q *diagnosis) conclude(cause Cause, why string) {
	switch q.Cause = cause; {
	case q.screen.Set && q.verdict != nil:
		named := q.Seen.Known() && q.seen.obstacle(&q.Seen) == nil
		q.Explanation = fmt.Sprintf("On screen it %s, but on the server it %s. %s", q.onScreen(), q.onServer(named), why)
	case q.screen.Set:
		q.Explanation = fmt.Sprintf("On screen it %s. %s", q.onScreen(), why)
	case q.verdict != nil:
		q.Explanation = fmt.Sprintf("On the server it %s. %s", q.onServer(false), why)
	default:
		q.Explanation = why
	}
}

func (q *diagnosis) agreement() string {
	text := fmt.Sprintf("On screen it %s, and the server agreed", q.onScreen())
	if q.Seen.Known() && q.Tested.Known() && q.seen.obstacle(&q.Seen) == nil && q.Seen.Hit() == q.Tested.Hit() &&
		math.Abs(q.Seen.Margin-q.Tested.Margin) > noticeable*size(q.Seen.Entity) {
		text += ", though by " + q.dist(q.Tested.Margin)
	}
	if q.UsedTick.Set {
		text += ", rewinding " + ticks(q.JudgedTick.Value-q.UsedTick.Value) + " ticks"
	}
	if q.WithoutRewind == "" {
		return text + "."
	}
	return text + ". Without rewind it would have " + q.withoutRewind() + "."
}

// ageText is like "22.2 ticks (370 ms) old, against a limit of 18".
func (s *Shot) ageText() string {
	age, limit := ticks(s.Age.Value), s.session.MaxRewindTicks
	for digits := 2; limit.Set && s.Age.Value > limit.Value && digits < 15; digits++ { // enough to show that it is over
		if shown, _ := strconv.ParseFloat(age, 64); shown <= limit.Value {
			age = strconv.FormatFloat(s.Age.Value, 'f', digits, 64)
		}
	}
	text := fmt.Sprintf("%s ticks (%.0f ms) old", age, 1000*s.Age.Value/s.session.TickRate)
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

func (q *diagnosis) whyRefused() string {
	var why string
	switch {
	case q.Cause == TooOld && q.Age.Set:
		if why = "as too old: it was " + q.ageText(); q.AgeParts != nil {
			why += " (" + q.agePartsText() + ")"
		}
		if limit := q.session.MaxRewindTicks; limit.Set && q.Age.Value <= limit.Value {
			why += ", so the server must have had no pose that old"
		}
	case q.Cause == Future && q.Age.Set:
		why = fmt.Sprintf("as from the future: it claimed tick %s when the server was at %.0f", ticks(q.ClaimedTick.Value), q.JudgedTick.Value)
	case q.Reason == "":
		why = "with no reason recorded"
	default:
		why = `for the reason "` + short(q.Reason) + `"`
	}

	var other string
	switch {
	case q.screen.Set && q.WithoutRewind != "":
		other = fmt.Sprintf(" On screen it %s; without rewind it would have %s.", q.onScreen(), q.withoutRewind())
	case q.screen.Set:
		other = " On screen it " + q.onScreen() + "."
	default:
		other = " " + q.whyNoScreen()
	}
	return "Refused " + why + "." + other
}

func (q *diagnosis) whyNoVerdict() string {
	switch {
	case q.gap:
		return "Its verdict may be among the events that the recording lost just after."
	case math.IsInf(q.truth.Oldest(), -1):
		return "The recording has no ticks or verdicts: merge it with the server's to see how it was judged."
	}
	return "The server's ticks end less than a second later, so its verdict may just not have been recorded."
}

func (q *diagnosis) whyNoScreen() string {
	if q.shot == nil {
		return "What the client drew and fired is not in the recording: merge it with that client's."
	}
	if q.frame != nil {
		return `No entity in its frame has a hitbox: record "radius" or "box".`
	}
	return "The frame on screen when it was fired is not in the recording."
}

func (s *Shot) duplicated(ev *evidence) {
	s.Cause = Duplicate
	s.Explanation = fmt.Sprintf("The server judged it %d times: first %s, at tick %.0f, and last %s.",
		ev.verdicts, short(string(s.Verdict)), s.JudgedTick.Value, short(string(ev.again)))
}

func (q *diagnosis) whyHitTest() string {
	own := "miss"
	switch first := &q.tested.first; {
	case first.Entity != nil && first.Entity.Blocks:
		own = "stop at " + Name(first.Entity)
	case first.Entity != nil:
		own = fmt.Sprintf("hit %s by %s", Name(first.Entity), q.dist(first.Margin))
	case q.Tested.Known() && !q.Tested.Hit():
		own = "miss" + q.outcomeText(record.Miss, &q.Tested, "")[len("missed"):]
	}
	if q.Consistent.Value {
		return "The server's own ray and poses " + own + ", so close that rounding or the rule for touching decided it."
	}
	return "That contradicts the server's own ray and poses, which " + own + "."
}

func (q *diagnosis) whyBlocked(obstacle *record.Entity, other record.Opt[world], here, there string) string {
	why := fmt.Sprintf("Only %s was %s in the way", here, Name(obstacle))
	switch twin := other.Value.find(obstacle.ID); {
	case !other.Set:
	case twin == nil:
		why += "; " + there + " it was absent"
	case twin.Ignored:
		why += "; " + there + " it was ignored"
	case twin.Pos.Dist(obstacle.Pos) > rounding*size(obstacle):
		why += fmt.Sprintf("; %s it was %s from there", there, q.dist(twin.Pos.Dist(obstacle.Pos)))
	case reshaped(twin, obstacle) > rounding*size(obstacle):
		why += "; " + there + " it had another shape or rotation"
	case q.Seen.Ray != q.Tested.Ray:
		why += ", because the two rays differ"
	}
	return why + "."
}

func (q *diagnosis) whyBlended(who string, m *truth.Moment, off float64) string {
	before, after := m.Between()
	return fmt.Sprintf("It respawned or teleported between ticks %.0f and %.0f, and the %s did not hold the earlier pose but put it %s away.",
		before, after, who, q.dist(off))
}

func (q *diagnosis) whyLives(drawn, tested int64) string {
	return fmt.Sprintf("It respawned or teleported in between: the poses compared are from its lives %d and %d.", drawn, tested)
}

func (q *diagnosis) whyStep(s *Step) string {
	drawn, claimed, used := ticks(q.DrawnTick.Value), ticks(q.ClaimedTick.Value), ticks(q.UsedTick.Value)
	apart, matching := q.dist(s.moved), ""
	if s.Note == thePresent {
		matching = " (it matches the present)"
	} else if s.Note != "" {
		matching = " (it matches the truth " + s.Note + ")"
	}
	switch s.Cause {
	case ClientView:
		return fmt.Sprintf("The client drew it %s from where it really was at tick %s%s.", apart, drawn, matching)
	case ShotStamp:
		return fmt.Sprintf("The shot claimed tick %s, %s of the tick drawn, %s, which puts it %s away.", claimed, relative(s), drawn, apart)
	case RewindTime:
		if v := q.verdict.RenderTick; v.Set && math.Abs(v.Value-q.ClaimedTick.Value) > sameTick {
			claimed += " (received as " + ticks(v.Value) + ")"
		}
		return fmt.Sprintf("The server tested tick %s (%s), not the claimed %s, which puts it %s away.", used, cmp.Or(s.Note, "rounded"), claimed, apart)
	case Clamped:
		return fmt.Sprintf("The shot was %s, so the server rewound only to tick %s, not %s, which puts it %s away.", q.ageText(), used, claimed, apart)
	case History:
		return fmt.Sprintf("The rewound pose is %s from the server's own record of tick %s%s.", apart, used, matching)
	case Hitbox:
		return "The hitbox " + q.reshaping() + "."
	case Ray:
		return "The server tested another ray: " + q.rayDifference() + "."
	}
	why := fmt.Sprintf("The pose tested is %s from the one expected%s, but ", apart, matching)
	if !q.UsedTick.Set {
		return why + `the verdict has no "rewind_tick" to tell a wrong tick from a wrong history.`
	}
	if q.truth.Oldest() > q.JudgedTick.Value {
		return why + "the shot was written long after its verdict: join separate files with replay merge."
	}
	return why + fmt.Sprintf("the server's own record of it at ticks %s (drawn) to %s (used) is missing from the %d ticks written before the verdict.", drawn, used, truth.Ticks)
}

func relative(s *Step) string {
	if s.Note == "" {
		return "a rounding"
	}
	if last := len(s.Note) - len("behind"); s.Note[last:] == "behind" {
		return s.Note[:last] + "short"
	}
	return s.Note
}

func (s *Shot) reshaping() string {
	drawn, tested := s.shapeText(s.Seen.Entity), s.shapeText(s.Tested.Entity)
	if drawn != tested {
		return "was drawn as " + drawn + " but tested as " + tested
	}
	a, _ := s.Seen.Entity.Shape()
	b, _ := s.Tested.Entity.Shape()
	turn := degreesBetween(a.Rot.Rotate(a.Capsule), b.Rot.Rotate(b.Capsule))
	for _, axis := range []geom.Vec{{X: a.Box.X}, {Y: a.Box.Y}, {Z: a.Box.Z}} {
		turn = max(turn, degreesBetween(a.Rot.Rotate(axis), b.Rot.Rotate(axis)))
	}
	return fmt.Sprintf("was tested turned by %.1f° from how it was drawn", turn)
}

func (s *Shot) shapeText(e *record.Entity) string {
	switch {
	case e.Box.Z != 0:
		return fmt.Sprintf("a box of %s x %s x %s", Distance(2*e.Box.X, ""), Distance(2*e.Box.Y, ""), s.dist(2*e.Box.Z))
	case e.Box != geom.Vec{}:
		return fmt.Sprintf("a box of %s x %s", Distance(2*e.Box.X, ""), s.dist(2*e.Box.Y))
	case e.Capsule != geom.Vec{}:
		return fmt.Sprintf("a capsule of radius %s and axis %s", s.dist(e.Radius), s.dist(2*e.Capsule.Len()))
	}
	return "radius " + s.dist(e.Radius)
}

func (s *Shot) rayDifference() string {
	var parts []string
	if moved := s.Seen.Ray.Origin.Dist(s.Tested.Ray.Origin); moved > 0 {
		parts = append(parts, "it starts "+s.dist(moved)+" away")
	}
	if turn := degreesBetween(s.Seen.Ray.Dir, s.Tested.Ray.Dir); turn > 1e-6 || parts == nil {
		parts = append(parts, "it points "+Distance(turn, "")+"° off")
	}
	return list(parts)
}

func degreesBetween(u, v geom.Vec) float64 {
	return math.Atan2(u.Cross(v).Len(), u.Dot(v)) * 180 / math.Pi
}
