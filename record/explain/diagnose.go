package explain

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// diagnosis is the diagnosis of one shot in progress.
type diagnosis struct {
	*Shot
	*evidence
	truth *truth.History

	screen, server        record.Opt[world] // as drawn, and as rewound
	seen, tested, present result
}

func (a *Analyzer) diagnose(ev *evidence) *Shot {
	q := diagnosis{Shot: &Shot{Verdict: None, session: &a.session, order: ev.order}, evidence: ev, truth: &a.truth}
	if ev.shot != nil {
		q.readShot()
	}
	if ev.verdict != nil {
		q.readVerdict()
	}
	q.chooseTarget()
	q.splitAge()
	q.walk()
	q.decide(ev.verdict == nil && a.unanswered(ev))
	if ev.verdicts > 1 {
		q.duplicated(ev)
	}
	if a.policy != nil && ev.verdict != nil {
		q.whatIf = q.rejudge(a.policy)
	}
	return q.Shot
}

func (q *diagnosis) reach() float64 {
	reach := q.session.Range.Or(math.Inf(1))
	if q.shot != nil {
		return q.shot.Range.Or(reach)
	}
	return reach
}

func (q *diagnosis) world(entities []record.Entity) world {
	return world{entities, q.session.Scenery, q.Shooter}
}

func (q *diagnosis) readShot() {
	shot := q.shot
	q.Client, q.ID, q.Shooter, q.Fired = shot.Client, shot.Shot, shot.Shooter, record.Some(shot.T)
	q.ClaimedTick = finite(shot.RenderTick)
	q.Seen.Ray = geom.Aim(shot.Origin, shot.Aim, q.reach())
	if q.frame == nil || !hasHitboxes(q.frame.Entities) {
		return
	}
	for i := range q.frame.Entities { // a game that names no shooter still does not shoot itself
		if e := &q.frame.Entities[i]; q.Shooter.IsZero() && e.Predicted {
			if t := test(q.Seen.Ray, e); t.Hit() && t.Entry == 0 {
				q.Shooter = e.ID
			}
		}
	}
	q.DrawnTick = finite(q.frame.RenderTick)
	q.screen = record.Some(q.world(q.frame.Entities))
	q.seen = q.screen.Value.shoot(q.Seen.Ray)
	q.OnScreen = q.seen.outcome()
}

func (q *diagnosis) readVerdict() {
	v := q.verdict
	q.Client, q.ID, q.Verdict, q.Reason = v.Client, v.Shot, v.Outcome, v.Reason
	q.Judged, q.JudgedTick = record.Some(v.T), record.Some(float64(v.Tick))
	if v.Outcome == record.Hit {
		q.struck = v.Target
	}
	if v.RewindTick.Set {
		q.UsedTick = finite(v.RewindTick.Value)
	}
	if q.shot == nil && v.RenderTick.Set {
		q.ClaimedTick = finite(v.RenderTick.Value)
	}
	if q.ClaimedTick.Set {
		q.Age = finite(float64(v.Tick) - q.ClaimedTick.Value)
	}

	switch {
	case q.shot != nil:
		q.Tested.Ray = geom.Aim(v.Origin.Or(q.shot.Origin), v.Aim.Or(q.shot.Aim), q.reach())
	case v.Origin.Set && v.Aim.Set:
		q.Tested.Ray = geom.Aim(v.Origin.Value, v.Aim.Value, q.reach())
	default:
		return
	}
	if struck := record.Find(v.Rewound, q.struck); v.Rewound != nil && v.Outcome != record.Refused &&
		hasHitboxes(v.Rewound) && (struck == nil || solid(struck)) {
		q.server = record.Some(q.world(v.Rewound))
		q.tested = q.server.Value.shoot(q.Tested.Ray)
		if consistent := q.tested.judgement().Same(q.Judgement()) || q.closeCall(); consistent || !q.mayHitItself(&q.tested) {
			q.Consistent = record.Some(consistent)
		}
	}
	if now := q.truth.At(float64(v.Tick)); now.Known() && hasHitboxes(now.Entities()) && q.knowsShooter(now.Entities()) {
		q.present = q.world(now.Entities()).shoot(q.Tested.Ray)
		q.WithoutRewind = q.present.outcome()
	}
}

// mayHitItself reports a ray that starts inside what it hit, when the shot that
// would name the shooter is not in the recording.
func (q *diagnosis) mayHitItself(f *result) bool {
	return q.shot == nil && f.first.Entity != nil && f.first.Entry == 0
}

// knowsShooter reports whether the shooter can be told from the targets among
// entities. Without the shot, it is the one entity that the server left untested.
func (q *diagnosis) knowsShooter(entities []record.Entity) bool {
	if q.shot != nil {
		return true
	}
	var untested []record.ID
	for i := range entities {
		if e := &entities[i]; !e.Ignored && record.Find(q.verdict.Rewound, e.ID) == nil {
			untested = append(untested, e.ID)
		}
	}
	if len(untested) == 1 && q.verdict.Rewound != nil {
		q.Shooter = untested[0]
		return true
	}
	f := q.world(entities).shoot(q.Tested.Ray)
	return !q.mayHitItself(&f) && (len(untested) == 0 || len(entities) == 1)
}

// closeCall reports whether rounding could turn the server's geometry into its verdict.
func (q *diagnosis) closeCall() bool {
	first := &q.tested.first
	if first.grazes() {
		return true
	}
	if q.Verdict != record.Hit {
		return false
	}
	claimed := q.tested.nearest
	if !q.struck.IsZero() {
		claimed = test(q.Tested.Ray, q.server.Value.find(q.struck))
	}
	if !claimed.Known() || claimed.Entity.Ignored || claimed.Entity.Blocks || !claimed.Hit() && !claimed.grazes() {
		return false
	}
	return first.Entity == nil || claimed.Entry-first.Entry <= rounding*size(claimed.Entity)
}

func (q *diagnosis) chooseTarget() {
	id := func(t Test) record.ID {
		if t.Entity == nil {
			return record.ID{}
		}
		return t.Entity.ID
	}
	var named, found record.ID
	if q.verdict != nil {
		named = q.verdict.Target
	}
	if q.Verdict == record.Hit {
		found = cmp.Or(q.tested.hit(), id(q.tested.nearest))
	}
	if q.Target = cmp.Or(q.seen.hit(), named, found, id(q.seen.nearest), id(q.tested.nearest)); q.Target.IsZero() {
		return
	}
	if q.screen.Set {
		if q.Seen = testCopy(q.Seen.Ray, q.screen.Value.find(q.Target)); q.Seen.Entity != nil && q.Seen.Entity.Tick.Set {
			q.DrawnTick = finite(q.Seen.Entity.Tick.Value)
		}
	}
	if q.verdict == nil {
		return
	}
	if q.verdict.Rewound != nil && q.Verdict != record.Refused {
		q.Tested = testCopy(q.Tested.Ray, q.world(q.verdict.Rewound).find(q.Target))
	}
	if now := q.truth.At(q.JudgedTick.Value); now.Known() {
		q.Present = testCopy(q.Tested.Ray, q.world(now.Entities()).find(q.Target))
	}
	if e := q.present.first.Entity; e != nil && e.ID != q.Target && !e.Blocks {
		q.detour = "hit " + Name(e)
	} else if q.present.obstacle(&q.Present) != nil {
		q.detour = "been stopped by " + Name(e)
	}
}

// splitAge divides the age at the newest snapshot that the client held, the
// server's tick when the shot was fired, and its arrival.
func (q *diagnosis) splitAge() {
	if !q.Age.Set || q.shot == nil {
		return
	}
	judged, claimed := q.JudgedTick.Value, q.ClaimedTick.Value
	fired := judged - float64((q.verdict.T-q.shot.T).Seconds()*q.session.TickRate)
	oneClock := math.Abs(fired-q.serverTick) <= q.session.TickRate/2 && fired <= judged
	if !oneClock {
		if fired = q.serverTick; !(fired <= judged && judged-fired <= 5*q.session.TickRate) {
			return
		}
	}
	part := func(name string, ticks float64) { q.AgeParts = append(q.AgeParts, AgePart{name, ticks}) }
	switch newest := q.drawnOn.Value; {
	case !q.drawnOn.Set:
		part("delay down plus interpolation", fired-claimed)
	case newest < claimed:
		part("delay down", fired-newest)
		part("extrapolation", newest-claimed)
	default:
		part("delay down", fired-newest)
		part("interpolation", newest-claimed)
	}
	// A time of arrival outside the shot's flight is on some other clock.
	wait := float64((q.verdict.T - q.verdict.Received.Value).Seconds() * q.session.TickRate)
	if q.verdict.Received.Set && wait >= 0 && wait <= judged-fired+1 {
		part("delay up", judged-fired-wait)
		part("waiting for a tick", wait)
	} else {
		part("delay up", judged-fired)
	}
}
