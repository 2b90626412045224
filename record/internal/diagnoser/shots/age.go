package shots

import (
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/world"
)

// atTheLimit is how near to the rewind limit, in ticks, a rewind must be for the limit to be its reason.
const atTheLimit = 0.5

// clamped reports whether the claim was past the limit and the server rewound only that far.
func (s *Shot) clamped() bool {
	limit := s.setup.MaxRewindTicks
	if !limit.Set || !s.Age.Set || !s.UsedAge.Set {
		return false
	}
	return s.Age.Value > limit.Value && s.UsedAge.Value < s.Age.Value && math.Abs(s.UsedAge.Value-limit.Value) <= atTheLimit
}

// findClamp corrects the tick used for a server that records the tick that it
// was asked for, although its history ends at the limit and it tested the pose there.
func (d *ray) findClamp() {
	limit, tested := d.setup.MaxRewindTicks, d.server.target.Body
	if !limit.Set || tested == nil || !(d.judgedAt-d.usedAt > limit.Value) {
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
	if d.judged.Received.Set && wait >= 0 && wait <= judged-fired+1 {
		part("delay up", judged-fired-wait)
		part("waiting for a tick", wait)
		return record.Some(judged - fired - wait)
	}
	part("delay up", judged-fired)
	return record.Some(judged - fired)
}
