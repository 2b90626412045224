package explain

import (
	"math"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
)

// delayUp names the part of a shot's age that it spent on its way to the server.
const delayUp = "delay up"

// latency measures one client's round trip, in ticks. Where it can, it leaves out
// the tick that a shot claims and the interpolation delay, which are the build's doing.
type latency struct {
	down   histogram // the time that snapshots took
	up     histogram // the time that shots took
	inputs histogram // the time that inputs took, for a client that never fires
	ages   histogram // of shots, less the interpolation delay, for a recording with no snapshots
}

func (l *latency) addShot(s *Shot) {
	if s.wayUp.Set {
		l.up.add(s.wayUp.Value)
	}
	if !s.Age.Set || s.Flights != nil || s.Cause == Bot {
		return
	}
	l.ages.add(s.Age.Value - s.setup.InterpTicks.Value)
	for _, part := range s.AgeParts {
		if part.Name == delayUp {
			l.up.add(part.Ticks)
		}
	}
}

// timeLaunch notes how long a projectile's shot took to get to the server. Its verdict comes a whole flight later, so its age cannot tell.
func (d *diagnosis) timeLaunch() {
	if d.fired == nil || d.judged == nil || !d.judged.Received.Set {
		return
	}
	if took := d.judged.Received.Value - d.fired.T; took.Abs() < time.Second {
		d.wayUp = record.Some(took.Seconds() * d.setup.TickRate)
	}
}

// timeSnapshot notes how far the server had got when a client received a tick.
func (a *Analyzer) timeSnapshot(c *client, t time.Duration, tick float64) {
	sinceTick := t - a.lastTick.Value
	if a.lastTick.Set && sinceTick.Abs() < time.Second {
		c.latency.down.add(a.truth.Newest() - tick + float64(sinceTick.Seconds()*a.setup.TickRate))
	}
}

// timeInput notes how long after its prediction the server applied an input.
func (a *Analyzer) timeInput(c *client, applied *record.Move) {
	predicted := c.predicted.strides
	i := sort.Search(len(predicted), func(i int) bool { return predicted[i].Input >= applied.Input })
	if i < len(predicted) && predicted[i].Input == applied.Input {
		c.latency.inputs.add((applied.T - predicted[i].T).Seconds() * a.setup.TickRate)
	}
}

// millis returns the usual round trip, if anything shows it. An offset between the two clocks cancels in a sum of both ways.
func (l *latency) millis(tickRate float64) record.Opt[float64] {
	var ticks float64
	switch {
	case l.down.count > 0 && l.up.count > 0:
		ticks = l.down.midmean() + l.up.midmean()
	case l.down.count > 0 && l.inputs.count > 0:
		ticks = l.down.midmean() + l.inputs.midmean()
	case l.down.count > 0:
		ticks = 2 * l.down.midmean()
	case l.ages.count > 0:
		ticks = l.ages.midmean()
	default:
		return record.Opt[float64]{}
	}
	return finite(math.Round(1000 * max(ticks, 0) / tickRate))
}
