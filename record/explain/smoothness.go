package explain

import (
	"time"

	"github.com/hindsight/hindsight/record/internal/diagnoser/frames"
)

// Smoothness says how evenly a client drew the others. Someone whom the server may have culled on purpose does not count.
type Smoothness struct {
	// Watched is the time, in seconds, in which the frames could be compared with the server's ticks.
	Watched float64 `json:"watched"`
	// Smooth is the share of that time which was free of glitches, and Network the share of the rest that late or lost packets caused.
	Smooth  float64 `json:"smooth"`
	Network float64 `json:"network"`

	rough, roughByNetwork time.Duration
	until                 time.Duration // the end of the last glitch
}

// add takes one client's glitches in order. A time at which several overlap counts once.
func (s *Smoothness) add(g *Glitch) {
	if g.IsCulling() {
		return
	}
	from, to := g.T, g.T+g.Duration
	if s.rough > 0 && s.until-from < time.Minute { // unless the clock has started again
		from = max(from, s.until)
	}
	if to <= from {
		return
	}
	s.until = to
	s.rough += to - from
	if g.OfTheNetwork {
		s.roughByNetwork += to - from
	}
}

// plus returns a new sum. Either may be nil, and the sum is if both are.
func (s *Smoothness) plus(other *Smoothness) *Smoothness {
	var sum Smoothness
	for _, part := range []*Smoothness{s, other} {
		if part != nil {
			sum.Watched += part.Watched
			sum.rough += part.rough
			sum.roughByNetwork += part.roughByNetwork
		}
	}
	if sum.Watched == 0 {
		return nil
	}
	sum.Smooth = max(0, 1-sum.rough.Seconds()/sum.Watched)
	if sum.rough > 0 {
		sum.Network = sum.roughByNetwork.Seconds() / sum.rough.Seconds()
	}
	return &sum
}

// SnapshotCounts counts what became of a client's snapshots.
type SnapshotCounts struct {
	Received int `json:"received"`
	// Lost is derived from the gaps between the ticks of those that came.
	Lost int `json:"lost"`
	// Late ones came after their tick had been drawn, to a client that means to have them before.
	Late       int `json:"late"`
	Doubled    int `json:"doubled"`
	OutOfOrder int `json:"out_of_order"`
}

func (c *SnapshotCounts) plus(other *SnapshotCounts) *SnapshotCounts {
	var sum SnapshotCounts
	for _, part := range []*SnapshotCounts{c, other} {
		if part != nil {
			sum = SnapshotCounts{sum.Received + part.Received, sum.Lost + part.Lost, sum.Late + part.Late, sum.Doubled + part.Doubled, sum.OutOfOrder + part.OutOfOrder}
		}
	}
	if sum.Received == 0 {
		return nil
	}
	return &sum
}

func countsOf(m *frames.Meter) *SnapshotCounts { return new(SnapshotCounts(m.Snapshots())).plus(nil) }
