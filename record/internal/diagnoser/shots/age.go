package shots

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/world"
)

// limitsStart returns the tick from which the server counts its rewind limit: that of the verdict or, as in
// some engines, the newest that it had recorded. It reports false if the tick used is at the limit by neither.
func (d *diagnosis) limitsStart() (start float64, atTheLimit bool) {
	within := max(0.5, d.setup.SameTick)
	for _, start := range []float64{d.judgedAt, d.judged.NewestTick} {
		if math.Abs(start-d.usedAt-d.setup.MaxRewindTicks.Value) <= within {
			return start, true
		}
	}
	return d.judgedAt, false
}

// neverRewinds reports whether the game says that it does not rewind, and the verdict bears that out.
func (d *diagnosis) neverRewinds() bool {
	return !d.setup.Rewinds() && !(d.judgedAt-d.usedAt > 2*d.setup.UsualTick)
}

// clamped reports whether the claim was past the limit and the server rewound only that far.
func (d *diagnosis) clamped() bool {
	limit := d.setup.MaxRewindTicks
	if !limit.Set || !d.Age.Set || !d.UsedAge.Set {
		return false
	}
	start, atTheLimit := d.limitsStart()
	return atTheLimit && start-d.claimedAt > limit.Value && d.usedAt > d.claimedAt
}

// findClamp corrects the tick used for a server that records the tick that it
// was asked for, although its history ends at the limit and it tested the pose there.
func (d *ray) findClamp() {
	limit, tested := d.setup.MaxRewindTicks, d.server.target.Body
	if !limit.Set || tested == nil || d.clamped() || d.neverRewinds() || !(d.judgedAt-d.usedAt > limit.Value) {
		return
	}
	asked, oldest := d.truthAt(d.usedAt), d.truthAt(d.judgedAt-limit.Value)
	atLimit := oldest.Body(d.Target)
	if atLimit == nil {
		return
	}
	offLimit := tested.Pose().PlacedAs(atLimit.Pose()).Distance(tested.Pose())
	offAsked := math.Inf(1)
	if b := asked.Body(d.Target); b != nil {
		offAsked = tested.Pose().PlacedAs(b.Pose()).Distance(tested.Pose())
	}
	if offLimit <= d.slack(noticeable) && offLimit < offAsked/2 && offAsked > world.Rounding*d.size {
		d.asked = d.UsedTick
		d.usedAt = d.judgedAt - limit.Value
		d.UsedTick = record.Some(d.match.Clock.Number(d.usedAt))
	}
}

// setAges also returns the ticks that the shot spent on its way to the server, if its age can be split.
func (d *diagnosis) setAges() (wayUp record.Opt[float64]) {
	d.Age = match.Finite(d.judgedAt - d.claimedAt)
	d.DrawnAge = match.Finite(d.judgedAt - d.drawnAt)
	d.UsedAge = match.Finite(d.judgedAt - d.usedAt)
	if d.Age.Set && d.fired != nil {
		return d.splitAge()
	}
	return wayUp
}

// splitAge divides the age at the newest snapshot that the client held, the
// server's tick when the shot was fired, and its arrival.
func (d *diagnosis) splitAge() (wayUp record.Opt[float64]) {
	rate, judged, claimed := d.setup.TickRate, d.judgedAt, d.claimedAt
	fired := judged - float64((d.judged.T-d.fired.T).Seconds()*rate)
	oneClock := math.Abs(fired-d.fired.ServerTick) <= rate/2 && fired <= judged
	if !oneClock {
		fired = d.fired.ServerTick
		if !(fired <= judged && judged-fired <= 5*rate) {
			return wayUp
		}
	}
	part := func(name string, ticks float64) { d.AgeParts = append(d.AgeParts, AgePart{name, ticks}) }
	switch newest := d.fired.NewestSnapshot(); {
	case !newest.Set:
		part("delay down plus interpolation", fired-claimed)
	case newest.Value < claimed:
		part("delay down", fired-newest.Value)
		part("extrapolation", newest.Value-claimed)
	default:
		part("delay down", fired-newest.Value)
		part("interpolation", newest.Value-claimed)
	}
	// A time of arrival outside the shot's flight is on some other clock.
	wait := float64((d.judged.T - d.judged.Received.Value).Seconds() * rate)
	if d.judged.Received.Set && wait >= 0 && wait <= judged-fired+d.setup.UsualTick {
		part("delay up", judged-fired-wait)
		part(cmp.Or(only(d.setup.Tickless, "waiting for a step"), "waiting for a tick"), wait)
		return record.Some(judged - fired - wait)
	}
	part("delay up", judged-fired)
	return record.Some(judged - fired)
}
