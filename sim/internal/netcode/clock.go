package netcode

import (
	"slices"
	"time"
)

const (
	clockSamples = 16
	syncSamples  = 3
	outlier      = 10 * time.Millisecond  // a round trip this far over the median is left out
	jumpAt       = 250 * time.Millisecond // a larger error is fixed at once
	slewShare    = 20                     // a smaller one at a twentieth of real time, so time never runs back
)

// Clock is network time: the server's clock as a client estimates it.
type Clock struct {
	Samples        []Sample
	Offset, OneWay Slewed
}

// Sample is what one round trip measured.
type Sample struct{ Offset, RoundTrip time.Duration }

// Slewed is a value that moves gently to its target.
type Slewed struct{ Value, Target time.Duration }

func (s *Slewed) advance(dt time.Duration) {
	miss := s.Target - s.Value
	if miss.Abs() < jumpAt {
		miss = max(-dt/slewShare, min(miss, dt/slewShare))
	}
	s.Value += miss
}

// Synced reports whether there is an estimate.
func (c *Clock) Synced() bool { return len(c.Samples) >= syncSamples }

// add takes a round trip: sent and returned on the local clock, received and replied on the server's.
func (c *Clock) add(sent, received, replied, returned time.Duration) {
	wasSynced := c.Synced()
	if len(c.Samples) == clockSamples {
		c.Samples = slices.Delete(c.Samples, 0, 1)
	}
	c.Samples = append(c.Samples, Sample{(received - sent + replied - returned) / 2, max(0, returned-sent-(replied-received))})

	trips := make([]time.Duration, len(c.Samples))
	for i, s := range c.Samples {
		trips[i] = s.RoundTrip
	}
	slices.Sort(trips)
	var sum Sample
	var n time.Duration
	for _, s := range c.Samples {
		if s.RoundTrip <= trips[(len(trips)-1)/2]+outlier {
			sum, n = Sample{sum.Offset + s.Offset, sum.RoundTrip + s.RoundTrip}, n+1
		}
	}
	if n > 0 {
		c.Offset.Target, c.OneWay.Target = sum.Offset/n, sum.RoundTrip/n/2
	}
	if !wasSynced {
		c.Offset.Value, c.OneWay.Value = c.Offset.Target, c.OneWay.Target
	}
}

func (c *Clock) advance(dt time.Duration) {
	c.Offset.advance(dt)
	c.OneWay.advance(dt)
}
