package explain

import (
	"math"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
	"github.com/hindsight/hindsight/record/internal/histogram"
	"github.com/hindsight/hindsight/record/internal/match"
)

// latency measures one client's round trip, in ticks. Where it can, it leaves out
// the tick that a shot claims and the interpolation delay, which are the build's doing.
type latency struct {
	down   histogram.Histogram // the time that snapshots took
	inputs histogram.Histogram // the time that inputs took, for a client that never fires
	up     histogram.Histogram // the time that shots took
	ages   histogram.Histogram // of shots, less the interpolation delay, for a recording with no snapshots
}

// delays has what each client's snapshots and inputs show of its latency. What its shots show is in a summary.
type delays map[record.ID]*latency

func (d delays) of(id record.ID) *latency {
	if d[id] == nil {
		d[id] = new(latency)
	}
	return d[id]
}

func watchDelays(m *match.Match) delays {
	d := delays{}
	m.On.Snapshot.Add(func(c *match.Client) { // how far the server had got when the client received a tick
		s := &c.Snapshots[len(c.Snapshots)-1]
		sinceTick := s.T - m.LastTick.Value
		if m.LastTick.Set && sinceTick.Abs() < time.Second {
			d.of(c.ID).down.Add(m.Truth.Newest() - s.Tick + float64(sinceTick.Seconds()*m.TickRate))
		}
	})
	m.On.Move.Add(func(move *match.Move) { // how long after its prediction the server applied an input
		if move.Side == "client" {
			return
		}
		predicted := m.Clients[move.Client].Predicted.Moves
		i := sort.Search(len(predicted), func(i int) bool { return predicted[i].Input >= move.Input })
		if i < len(predicted) && predicted[i].Input == move.Input {
			d.of(move.Client).inputs.Add((move.T - predicted[i].T).Seconds() * m.TickRate)
		}
	})
	return d
}

func (l *latency) addShot(s *shots.Shot, interpTicks float64) {
	if s.WayUp.Set {
		l.up.Add(s.WayUp.Value)
	}
	if s.Age.Set && s.Flights == nil && s.Cause != shots.Bot {
		l.ages.Add(s.Age.Value - interpTicks)
	}
}

// millis returns the usual round trip, if anything shows it. An offset between the two clocks cancels in a sum of both ways.
func (l *latency) millis(tickRate float64) record.Opt[float64] {
	var ticks float64
	switch {
	case l.down.Count() > 0 && l.up.Count() > 0:
		ticks = l.down.Midmean() + l.up.Midmean()
	case l.down.Count() > 0 && l.inputs.Count() > 0:
		ticks = l.down.Midmean() + l.inputs.Midmean()
	case l.down.Count() > 0:
		ticks = 2 * l.down.Midmean()
	case l.ages.Count() > 0:
		ticks = l.ages.Midmean()
	default:
		return record.Opt[float64]{}
	}
	return match.Finite(math.Round(1000 * max(ticks, 0) / tickRate))
}
