package shots

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/values"
)

// attack is a ray or a projectile that has been examined.
type attack interface {
	common() *diagnosis
	// differs reports whether the two sides disagree. It is absent if the recording cannot tell.
	differs() record.Opt[bool]
	// prove puts the cause that has been decided to the test, and adds whatever keeps it from being shown.
	prove()
	// endings words what became of it on each side, or gives "" for a side that is not recorded.
	endings() (onScreen, onServer string)
	// despiteRefusal is the sentence on what the shooter saw of a shot that was refused.
	despiteRefusal() string
}

// rule gives a cause to the attacks that it applies to. It may take for granted that no earlier rule did.
type rule[A attack] struct {
	cause incident.Cause
	// applies may note typed facts, such as the Detail, but only if it returns true.
	applies func(A) bool
	// why words the reason, once the cause is decided.
	why func(A) string
}

// decide gives a shot the cause of the first rule that applies. The last rule always does.
func decide[A attack](a A, rules []rule[A]) {
	d := a.common()
	d.Disputed = d.disputed(a)
	for _, r := range rules {
		if !r.applies(a) {
			continue
		}
		d.Cause = r.cause
		if d.Cause != NoEvidence && d.Cause != Unexplained {
			d.Proof = incident.Shown
			a.prove()
		}
		d.Explanation = d.explanation(a, r.why(a))
		if !d.hasReleasedWording() {
			d.Explanation = d.Qualify(d.Explanation)
		}
		return
	}
}

// hasReleasedWording reports whether people's golden files may hold the explanation of a shot with this cause and
// detail. It then stays as it is, and the caveat is only in the account and in the fields of the Certainty.
func (s *Shot) hasReleasedWording() bool {
	return s.Cause != NoRewind && !slices.Contains([]incident.Detail{AsSent, ShooterTime, OneAxis, InThePresent}, s.Detail) && (s.Detail != Offset || s.Cause == Ray)
}

// doubt makes the cause only likely. The rival may be empty, and the first doubt says what to record.
func (s *Shot) doubt(rival incident.Cause, next string) {
	s.Proof, s.Next = incident.Likely, cmp.Or(s.Next, s.setup.Say(next))
	if rival != s.Cause {
		s.Rivals = s.Rivals.With(rival)
	}
}

// proveRefusal doubts a reason that is only worked out from the shot's age.
func (d *diagnosis) proveRefusal() {
	if d.Cause != Rule && d.Reason == "" {
		d.doubt(Rule, `To decide, write "reason" on each refusal.`)
	}
}

func always[A attack](A) bool { return true }

// says makes the why of a rule whose reason is always the same.
func says[A attack](why string) func(A) string {
	return func(a A) string { return a.common().setup.Say(why) }
}

func (d *diagnosis) common() *diagnosis { return d }

// disputed takes a shot that the server refused, or never judged, for one that it did not count as a hit.
func (d *diagnosis) disputed(a attack) record.Opt[bool] {
	switch {
	case d.mayYetBeJudged():
		return record.Opt[bool]{}
	case d.judged != nil && d.isBots():
		return record.Some(false)
	case d.judged == nil || d.isRefused():
		return record.Opt[bool]{Value: d.OnScreen == record.Hit, Set: d.OnScreen != ""}
	}
	if d.isOnlyJudged() {
		return record.Some(false)
	}
	return a.differs()
}

// answerTime is how long the server's ticks must go on for a shot to count as unanswered.
const answerTime = time.Second

// isUnanswered reports whether the server ran on long enough to have judged a shot that has no verdict.
func isUnanswered(m *match.Match, s *match.Shot) bool {
	since := s.Fired.T
	if s.Landed != nil {
		since = s.Landed.T
	} else if s.Flies {
		return false
	}
	return !s.InGap && m.LastTick.Set && m.LastTick.Value-since >= answerTime
}

// The rest of this file is the conditions that rays and projectiles share.

func (d *diagnosis) mayYetBeJudged() bool {
	return d.judged == nil && !isUnanswered(d.match, d.evidence)
}

func (d *diagnosis) wasNeverJudged() bool {
	if d.judged == nil && d.fired.ShooterDead {
		d.Detail, d.unavoidable = ShooterDead, true
	}
	return d.judged == nil
}

// isOnlyJudged reports whether the client fired no such shot, although its frames are in the recording.
func (d *diagnosis) isOnlyJudged() bool { return d.fired == nil && d.judged.Screen != nil }

// hasOtherEffect is for two sides that agree on whom the shot hit. It makes the shot disputed if they differ on what that did.
func (d *diagnosis) hasOtherEffect() bool {
	expected := d.fired.Details.Effect
	if d.landed != nil {
		expected = cmp.Or(d.landed.Effect, expected)
	}
	all := values.Compare(expected, d.judged.Details.Effect)
	i := slices.IndexFunc(all, func(e values.Difference) bool { return !e.IsRounding() })
	if d.Disputed.Value || i < 0 {
		return false
	}
	d.effect, d.Field, d.Disputed = all[i], all[i].Key, record.Some(true)
	return true
}

func (d *diagnosis) isBots() bool    { return d.judged.Details.Bot }
func (d *diagnosis) isRefused() bool { return d.Verdict == record.Refused }
func (d *diagnosis) isAgreed() bool  { return !d.Disputed.Value }

// isTooOld goes by the age where the verdict gives no reason, as does isFromTheFuture.
func (d *diagnosis) isTooOld() bool {
	limit := d.setup.MaxRewindTicks
	return d.isRefused() && (d.Reason == string(TooOld) || d.Reason == "" && d.Age.Set && limit.Set && d.Age.Value > limit.Value && limit.Value > 0)
}

func (d *diagnosis) isFromTheFuture() bool {
	return d.isRefused() && (d.Reason == string(Future) || d.Reason == "" && d.Age.Value < 0)
}
