package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
	"github.com/hindsight/hindsight/record/internal/world"
)

// decide gives the shot the first cause that applies.
func (d *diagnosis) decide() {
	d.unfair = d.unfair || d.statesDiffer() || d.otherLife() != nil
	switch {
	case d.judged == nil && !d.analyzer.unanswered(d.evidence):
		d.conclude(NoEvidence, d.whyNoVerdict())
		return
	case d.judged == nil:
		d.noAnswer()
	case d.judged.details.Bot:
		d.Disputed = record.Some(false)
		d.conclude(Bot, firedForABot)
		return
	case d.Verdict == record.Refused:
		d.refusal()
	case !d.screen.tested:
		d.conclude(NoEvidence, d.whyNoScreen())
	default:
		d.compare()
		return
	}
	if d.screen.tested {
		d.Disputed = record.Some(d.OnScreen == record.Hit)
	}
}

// The explanations that rays and projectiles share.
const (
	firedForABot    = "The server fired it for a bot, so there is no screen to compare with."
	nothingAccounts = "Nothing that was recorded accounts for the difference."
)

func (d *diagnosis) noAnswer() {
	if !d.fired.shooterDead {
		d.conclude(Unanswered, "The server never judged it, although its ticks go on.")
		return
	}
	d.Detail, d.ordinary = ShooterDead, true
	d.conclude(Unanswered, "The server never judged it: when it would have arrived, the shooter was already dead there.")
}

func (d *diagnosis) refusal() {
	d.Cause = Rule
	unstated, limit := d.Reason == "" && d.Age.Set, d.setup.MaxRewindTicks
	switch {
	case d.Reason == string(TooOld), unstated && limit.Set && d.Age.Value > limit.Value:
		d.Cause = TooOld
	case d.Reason == string(Future), unstated && d.Age.Value < 0:
		d.Cause = Future
	}
	d.Explanation = d.whyRefused()
}

func (d *diagnosis) compare() {
	_, differs := d.screen.result.Differs(d.claim)
	d.Disputed = record.Some(differs)
	if differs {
		d.conclude(d.dispute())
	} else {
		d.Cause, d.Explanation = Agreed, d.agreement()
	}
}

// dispute finds the cause of a hit or a miss that the screen did not show.
func (d *diagnosis) dispute() (Cause, string) {
	if !d.Consistent.Or(true) {
		d.Detail = d.hitTestDetail()
		return HitTest, d.whyHitTest()
	}
	if d.server.target.Body != nil && !d.server.tested {
		return NoEvidence, `The entity tested has no hitbox: record "radius" or "box" in "rewound".`
	}
	if d.statesDiffer() {
		return TargetState, d.targetState()
	}
	if apart, ok := d.withinTolerance(); ok {
		return Rounding, d.whyRounding(apart)
	}
	if why := d.blocked(); why != "" {
		return Blocked, why
	}
	if why := d.teleport(); why != "" {
		return Teleport, why
	}
	return d.blameStep()
}

func (d *diagnosis) blameStep() (Cause, string) {
	step, effect := d.decisiveStep()
	_, closeCall := d.server.result.Differs(d.claim)
	switch {
	case d.server.tested && closeCall && (step == nil || step.Undone || effect <= world.Rounding*d.size):
		d.ordinary = true
		return HitTest, d.whyHitTest()
	case !d.server.tested && (step == nil || !d.stepsReachVerdict()):
		return NoEvidence, `The verdict has no "rewound" list, and the server's ticks do not account for it.`
	case step != nil:
		d.Detail = step.Detail
		return step.Cause, d.whyStep(step)
	case d.Seen.Entity != nil && d.Tested.Entity != nil && (!d.Seen.Known() || !d.Tested.Known()):
		return d.brokenValue()
	}
	return Unexplained, nothingAccounts
}

// brokenValue finds the cause when one side has no margin at all.
func (d *diagnosis) brokenValue() (Cause, string) {
	switch {
	case !d.Seen.Ray.Valid() || !d.Tested.Ray.Valid():
		return Ray, "On one side the ray has no direction or is not finite."
	case !d.Seen.Entity.Pos.Finite():
		return ClientView, "The position that the client drew is not finite."
	case !d.Tested.Entity.Pos.Finite():
		return History, "The rewound position is not finite."
	}
	return Hitbox, "On one side the target has no hitbox, or one that is not finite."
}

// state is how an entity takes part in a ray test, in words that fit a sentence.
type state string

const (
	absent   state = "absent"
	ignored  state = "ignored"
	aBlocker state = "a blocker"
	aTarget  state = "a target"
)

func stateOf(b *world.Body) state {
	switch {
	case b == nil:
		return absent
	case b.Ignored:
		return ignored
	case b.Blocks:
		return aBlocker
	}
	return aTarget
}

// states returns the target's on screen and on the server.
func (d *diagnosis) states() (drawn, rewound state) {
	drawn = stateOf(d.screen.target.Body)
	switch {
	case d.server.tested:
		return drawn, stateOf(d.server.target.Body)
	case d.claim.Names(d.Target) != nil: // a hit still proves that it was a target there
		return drawn, aTarget
	}
	return drawn, drawn
}

func (d *diagnosis) statesDiffer() bool {
	drawn, rewound := d.states()
	return d.screen.tested && !d.Target.IsZero() && drawn != rewound
}

func (d *diagnosis) targetState() string {
	drawn, rewound := d.states()
	why := "It was " + string(drawn) + " on screen but " + string(rewound) + " on the server"
	hitBefore := slices.ContainsFunc(d.judged.earlierHits, func(s record.Struck) bool { return s.Target == d.Target })
	if drawn == aTarget && hitBefore {
		d.Detail, d.ordinary = SameShot, true
		return why + ", where an earlier pellet of this shot had killed it."
	}
	d.ordinary = d.changedMeanwhile()
	was, now := d.screen.target.Body, d.present.target.Body
	if was != nil && now != nil && livesDiffer(was.Life, now.Life) {
		why += ", where that life had already ended"
	} else if d.ordinary {
		why += ", where that had changed too late for the client to know"
	}
	return why + "."
}

// changedMeanwhile reports whether the truth has the target die, spawn or change its state while the shot was on its way.
func (d *diagnosis) changedMeanwhile() bool {
	from, to := math.Floor(d.drawnAt), d.judgedAt+1
	if d.landed != nil {
		to = max(to, d.landed.present)
		from = max(from, d.analyzer.truth.Oldest()+1)
	}
	first := d.truthAt(from - 1)
	was, _ := first.Around(d.Target)
	for tick := from; first.Known() && tick <= min(to, from+truth.Ticks); tick++ {
		m := d.truthAt(tick)
		is, _ := m.Around(d.Target)
		if m.Known() && (stateOf(is) != stateOf(was) || is != nil && livesDiffer(is.Life, was.Life)) {
			return true
		}
	}
	return false
}

// withinTolerance reports whether rounding alone separates the two tests, and by how much.
func (d *diagnosis) withinTolerance() (apart float64, ok bool) {
	if !d.setup.tolerance.Set || !d.server.tested || !d.Seen.Known() || !d.Tested.Known() || d.wallsDiffer() {
		return 0, false
	}
	for _, b := range []*world.Body{d.screen.target.Body, d.screen.obstacle(), d.server.obstacle()} {
		if b == nil {
			continue
		}
		drawn, tested := d.screen.scene.Find(b.ID), d.server.scene.Find(b.ID)
		if stateOf(drawn) != stateOf(tested) {
			return 0, false
		}
		apart = max(apart, d.apartAt(drawn, tested))
	}
	return apart, apart <= d.setup.tolerance.Value
}

// apartAt returns how differently the ray passes a body on the two sides.
func (d *diagnosis) apartAt(drawn, tested *world.Body) float64 {
	seen, rewound := drawn.Pose(), tested.Pose()
	if !seen.SameParts(rewound) {
		return math.Inf(1)
	}
	along := d.screen.sweep.Body(drawn).Along
	rayShift := d.server.sweep.At(along).Sub(d.screen.sweep.At(along))
	return seen.PlacedAs(world.Pose{Root: seen.Root.Add(rayShift)}).Distance(rewound)
}

// wallsDiffer reports whether one and the same ray met the level before the target on one side only.
func (d *diagnosis) wallsDiffer() bool {
	near, far := &d.screen, &d.server
	if far.sweep.Range < near.sweep.Range {
		near, far = far, near
	}
	if !near.atWall || far.sweep.Range-near.sweep.Range <= d.slack(world.Rounding) || d.raysApart(near.sweep.Range) > world.Rounding*d.size {
		return false
	}
	return near.target.Known() && !near.target.Hit() && far.sweep.Body(near.target.Body).Hit()
}

// raysApart returns the most that the two rays differ, up to a distance along them.
func (d *diagnosis) raysApart(along float64) float64 {
	seen, tested := d.screen.sweep.Ray, d.server.sweep.Ray
	return max(seen.At(along).Dist(tested.At(along)), seen.Origin.Dist(tested.Origin))
}

func (d *diagnosis) blocked() string {
	if d.wallsDiffer() {
		return d.whyWall()
	}
	onScreen, onServer := d.screen.obstacle(), d.server.obstacle()
	switch {
	case onScreen != nil && onServer == nil && inTheWay(onScreen, &d.screen, &d.server):
		d.Obstacle = onScreen.ID
		return d.whyBlocked(onScreen, &d.server, "on screen", "on the server")
	case onServer != nil && onScreen == nil && inTheWay(onServer, &d.server, &d.screen):
		d.Obstacle = onServer.ID
		return d.whyBlocked(onServer, &d.screen, "on the server", "on screen")
	}
	return ""
}

// inTheWay reports whether an obstacle on one side made the difference. It did if the ray would have
// gone on to hit the target. Otherwise only a blocker counts, and only one that the other ray does not meet.
func inTheWay(obstacle *world.Body, here, there *side) bool {
	if here.target.Hit() || !obstacle.Blocks {
		return here.target.Hit()
	}
	twin := there.sweep.Body(there.scene.Find(obstacle.ID))
	return !twin.Hit() || twin.Body.Ignored
}

// teleport looks for a change of life under a blended pose, or between the poses compared.
func (d *diagnosis) teleport() string {
	if d.screen.target.Body == nil {
		return ""
	}
	for _, s := range []struct {
		who  string
		body *world.Body
		tick float64
	}{{"client", d.screen.target.Body, d.drawnAt}, {"server", d.server.target.Body, d.rewoundAt()}} {
		m := d.truthAt(s.tick)
		before, after := m.Around(d.Target)
		if s.body == nil || before == nil || before.Life == after.Life {
			continue
		}
		if off := s.body.Pos.Dist(before.Pos); off > d.slack(noticeable) {
			return d.whyBlended(s.who, &m, off)
		}
	}
	lives := d.otherLife()
	if lives == nil {
		return ""
	}
	if d.drewAGhost() {
		return whyLives(lives[0], lives[1]) + " The client drew a life that had ended over half a second before the tick drawn."
	}
	d.ordinary = true
	return whyLives(lives[0], lives[1])
}

// drewAGhost reports whether the client drew a life long after its snapshots had told it of the next.
func (d *diagnosis) drewAGhost() bool {
	drawn, earlier := d.screen.target.Body, d.truthAt(d.drawnAt-float64(d.setup.TickRate/2))
	was, _ := earlier.Around(d.Target)
	if was == nil || !livesDiffer(drawn.Life, was.Life) || drawn.Life.Value > was.Life.Value {
		return false
	}
	before, _ := d.analyzer.client(d.Client).samplesAround(d.Target, d.drawnAt, d.fired.T)
	return before.Set && before.Value.tick >= d.drawnAt-float64(d.setup.TickRate/2)
}

// rewoundAt returns the tick used or, if that is not recorded, the one claimed.
func (d *diagnosis) rewoundAt() float64 {
	if geom.Finite(d.usedAt) {
		return d.usedAt
	}
	return d.claimedAt
}

// otherLife returns the first two lives of the target that the poses compared are from, or nil if they share one.
func (d *diagnosis) otherLife() []int64 {
	atDrawn, atUsed := d.truthAt(d.drawnAt), d.truthAt(d.rewoundAt())
	whenDrawn, _ := atDrawn.Around(d.Target)
	whenUsed, _ := atUsed.Around(d.Target)
	var first record.Opt[int64]
	for _, b := range [...]*world.Body{d.screen.target.Body, whenDrawn, whenUsed, d.server.target.Body} {
		if b == nil {
			continue
		}
		if livesDiffer(first, b.Life) {
			return []int64{first.Value, b.Life.Value}
		}
		first = cmp.Or(first, b.Life)
	}
	return nil
}
