package explain

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// decide gives the shot the first cause that applies.
func (q *diagnosis) decide(unanswered bool) {
	seenHit := q.OnScreen == record.Hit
	switch {
	case q.verdict == nil && !unanswered:
		q.conclude(NoEvidence, q.whyNoVerdict())
		return
	case q.verdict == nil:
		q.conclude(Unanswered, "The server never judged it, although its ticks go on.")
	case q.Verdict == record.Refused:
		q.refusal()
	case !q.screen.Set:
		q.conclude(NoEvidence, q.whyNoScreen())
	case q.seen.judgement().Same(q.Judgement()):
		q.Cause, q.Explanation, q.Disputed = Agreed, q.agreement(), record.Some(false)
		return
	default:
		q.Disputed = record.Some(true)
		q.conclude(q.dispute())
		return
	}
	if q.screen.Set {
		q.Disputed = record.Some(seenHit)
	}
}

func (q *diagnosis) refusal() {
	q.Cause = Rule
	unstated, limit := q.Reason == "" && q.Age.Set, q.session.MaxRewindTicks
	switch {
	case q.Reason == string(TooOld), unstated && limit.Set && q.Age.Value > limit.Value:
		q.Cause = TooOld
	case q.Reason == string(Future), unstated && q.Age.Value < 0:
		q.Cause = Future
	}
	q.Explanation = q.whyRefused()
}

// dispute finds the cause of a hit or a miss that the screen did not show.
func (q *diagnosis) dispute() (Cause, string) {
	if q.Consistent.Set && !q.Consistent.Value {
		return HitTest, q.whyHitTest()
	}
	if e := q.Tested.Entity; e != nil && !q.server.Set {
		return NoEvidence, `The entity tested has no hitbox: record "radius" or "box" in "rewound".`
	}
	if why := q.targetState(); why != "" {
		return TargetState, why
	}
	if why := q.blocked(); why != "" {
		return Blocked, why
	}
	if why := q.teleport(); why != "" {
		return Teleport, why
	}

	step, effect := q.decisiveStep()
	roundingOnly := q.server.Set && !q.tested.judgement().Same(q.Judgement())
	switch {
	case roundingOnly && (step == nil || step.Undone || effect <= rounding*size(q.Seen.Entity)):
		return HitTest, q.whyHitTest()
	case !q.server.Set && (step == nil || (q.Steps[len(q.Steps)-1].Margin <= 0) == (q.OnScreen == record.Hit)):
		return NoEvidence, `The verdict has no "rewound" list, and the server's ticks do not account for it.`
	case step != nil:
		return step.Cause, q.whyStep(step)
	case q.Seen.Entity != nil && q.Tested.Entity != nil && (!q.Seen.Known() || !q.Tested.Known()):
		return q.brokenValue()
	}
	return Unexplained, "Nothing that was recorded accounts for the difference."
}

// brokenValue finds the cause when one side has no margin at all.
func (q *diagnosis) brokenValue() (Cause, string) {
	switch {
	case !q.Seen.Ray.Valid() || !q.Tested.Ray.Valid():
		return Ray, "On one side the ray has no direction or is not finite."
	case !q.Seen.Entity.Pos.Finite():
		return ClientView, "The position that the client drew is not finite."
	case !q.Tested.Entity.Pos.Finite():
		return History, "The rewound position is not finite."
	}
	return Hitbox, "On one side the target has no hitbox, or one that is not finite."
}

func (q *diagnosis) targetState() string {
	if q.Target.IsZero() {
		return ""
	}
	state := func(e *record.Entity) string {
		switch {
		case e == nil:
			return "absent"
		case e.Ignored:
			return "ignored"
		case e.Blocks:
			return "a blocker"
		}
		return "a target"
	}
	drawn, rewound := state(q.Seen.Entity), state(q.Tested.Entity)
	if !q.server.Set { // a hit still proves that it was a target there
		if rewound = drawn; q.struck == q.Target {
			rewound = "a target"
		}
	}
	if drawn == rewound {
		return ""
	}
	why := "It was " + drawn + " on screen but " + rewound + " on the server"
	if was, now := q.Seen.Entity, q.Present.Entity; was != nil && now != nil && was.Life.Set && now.Life.Set && was.Life != now.Life {
		why += ", where that life had already ended"
	}
	return why + "."
}

func (q *diagnosis) blocked() string {
	onScreen, onServer := q.seen.obstacle(&q.Seen), q.tested.obstacle(&q.Tested)
	// A wall that both rays meet did not get in the way of a target that moved off the ray and behind it.
	matters := func(obstacle *record.Entity, target *Test, other world, otherRay geom.Ray) bool {
		twin := test(otherRay, other.find(obstacle.ID))
		return target.Hit() || !twin.Known() || !twin.Hit() || twin.Entity.Ignored
	}
	switch {
	case onScreen != nil && onServer == nil && matters(onScreen, &q.Seen, q.server.Value, q.Tested.Ray):
		q.Obstacle = onScreen.ID
		return q.whyBlocked(onScreen, q.server, "on screen", "on the server")
	case onServer != nil && onScreen == nil && matters(onServer, &q.Tested, q.screen.Value, q.Seen.Ray):
		q.Obstacle = onServer.ID
		return q.whyBlocked(onServer, q.screen, "on the server", "on screen")
	}
	return ""
}

// teleport looks for a change of life between the poses compared, or under a blended one.
func (q *diagnosis) teleport() string {
	drawn, tested := q.Seen.Entity, q.Tested.Entity
	if drawn == nil {
		return ""
	}
	lives := []record.Opt[int64]{drawn.Life}
	for _, side := range []struct {
		who  string
		pose *record.Entity
		tick record.Opt[float64]
	}{{"client", drawn, q.DrawnTick}, {"server", tested, cmp.Or(q.UsedTick, q.ClaimedTick)}} {
		m := q.truth.At(side.tick.Or(math.NaN()))
		before, after := m.Around(q.Target)
		if before == nil {
			continue
		}
		if before.Life != after.Life && side.pose != nil && side.pose.Pos.Dist(before.Pos) > noticeable*size(drawn) {
			return q.whyBlended(side.who, &m, side.pose.Pos.Dist(before.Pos))
		}
		lives = append(lives, before.Life)
	}
	if tested != nil {
		lives = append(lives, tested.Life)
	}
	var first record.Opt[int64]
	for _, life := range lives {
		if first = cmp.Or(first, life); life.Set && life != first {
			return q.whyLives(first.Value, life.Value)
		}
	}
	return ""
}
