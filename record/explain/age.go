package explain

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/record"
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
func (d *diagnosis) findClamp() {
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
		d.askedTick = d.UsedTick
		d.usedAt = d.judgedAt - limit.Value
		d.UsedTick = record.Some(d.analyzer.line.Number(d.usedAt))
	}
}

func (d *diagnosis) setAges() {
	d.Age = finite(d.judgedAt - d.claimedAt)
	d.DrawnAge = finite(d.judgedAt - d.drawnAt)
	d.UsedAge = finite(d.judgedAt - d.usedAt)
	if d.Age.Set && d.fired != nil {
		d.splitAge()
	}
}

// splitAge divides the age at the newest snapshot that the client held, the
// server's tick when the shot was fired, and its arrival.
func (d *diagnosis) splitAge() {
	rate, judged, claimed := d.setup.TickRate, d.judgedAt, d.claimedAt
	fired := judged - float64((d.judged.T-d.fired.T).Seconds()*rate)
	oneClock := math.Abs(fired-d.fired.serverTick) <= rate/2 && fired <= judged
	if !oneClock {
		fired = d.fired.serverTick
		if !(fired <= judged && judged-fired <= 5*rate) {
			return
		}
	}
	part := func(name string, ticks float64) { d.AgeParts = append(d.AgeParts, AgePart{name, ticks}) }
	switch newest := d.fired.newestSnapshot(); {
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
		part(delayUp, judged-fired-wait)
		part("waiting for a tick", wait)
	} else {
		part(delayUp, judged-fired)
	}
}

// newestSnapshot returns the newest tick that the client held when it drew the frame.
func (f *firing) newestSnapshot() record.Opt[float64] {
	if f.screen == nil {
		return record.Opt[float64]{}
	}
	return f.screen.newest
}

// arrivalOf estimates the tick at which a shot reaches the server, taking the way up to be as long as the way down.
func (a *Analyzer) arrivalOf(f *firing) float64 {
	drawnFrom := a.line.Place(f.RenderTick, f.present) + a.setup.InterpTicks.Value
	down := f.serverTick - f.newestSnapshot().Or(drawnFrom)
	if !(down > 0) {
		return f.serverTick + 1
	}
	return f.serverTick + math.Ceil(min(down, a.setup.TickRate)) + 1
}

// shooterDead reports whether the server had a shot's shooter out of play, or in another life, at a tick.
func (a *Analyzer) shooterDead(f *firing, tick float64) bool {
	var drawn *world.Body
	if f.screen != nil {
		drawn = f.screen.Find(f.Shooter)
	}
	then, before := a.truth.At(tick), a.truth.At(a.line.Place(f.RenderTick, f.present))
	if !then.Known() || f.Shooter.IsZero() {
		return false
	}
	was, _ := before.Around(f.Shooter)
	is, _ := then.Around(f.Shooter)
	if is == nil {
		return was != nil // some games never list the shooter
	}
	drawn = cmp.Or(drawn, was)
	return is.Ignored || is.Blocks || drawn != nil && livesDiffer(drawn.Life, is.Life)
}

func livesDiffer(a, b record.Opt[int64]) bool { return a.Set && b.Set && a != b }
