package netcode

import (
	"slices"

	"github.com/hindsight/hindsight/sim/internal/wire"
)

const (
	correctionSeconds = 0.1 // how long a dead-reckoning correction is blended in for
	maxReckonSeconds  = 1.0
)

// Track is what a client knows of one object.
type Track struct {
	Latest  wire.Object
	Samples []Seen // oldest first; the last is Latest's
	// Error is how far from the prediction the object was shown at ErrorTick.
	Error     wire.Pose
	ErrorTick float64
}

// Seen is a pose received.
type Seen struct {
	Tick int64
	wire.Placed
}

func (t *Track) tick() int64 { return t.Samples[len(t.Samples)-1].Tick }

// update applies a newer update at network time now. What is shown does not
// move: it is blended from there toward the new, moving prediction.
func (t *Track) update(o wire.Object, tick int64, now float64, r reckoner) {
	continues := len(t.Samples) > 0 && t.Latest.Life == o.Life
	var shown wire.Pose
	if continues {
		shown = t.reckon(now, r).Pose
	}
	t.Latest, t.Samples = o, append(t.Samples, Seen{tick, o.Placed})
	if t.Error, t.ErrorTick = (wire.Pose{}), now; continues {
		t.Error = shown.Minus(t.reckon(now, r).Pose)
	}
}

// forget drops the samples that no tick from oldest on is drawn with.
func (t *Track) forget(oldest int64) {
	n := 0
	for n+1 < len(t.Samples) && t.Samples[n+1].Tick <= oldest {
		n++
	}
	t.Samples = slices.Delete(t.Samples, 0, n)
}

// interpolate returns the pose at a tick. Before the first sample there is none.
func (t *Track) interpolate(tick float64) (wire.Placed, bool) {
	for i, a := range slices.Backward(t.Samples) {
		switch {
		case float64(a.Tick) > tick:
		case i == len(t.Samples)-1:
			return a.Placed, true
		default:
			b := t.Samples[i+1]
			return blend(a.Placed, b.Placed, float64(a.Tick), float64(b.Tick), tick), true
		}
	}
	return wire.Placed{}, false
}

type reckoner struct {
	order    int
	tickRate float64
}

// reckon returns the pose by dead reckoning at a tick of network time.
func (t *Track) reckon(tick float64, r reckoner) wire.Placed {
	p := t.Latest.Placed
	age, term := max(-maxReckonSeconds, min((tick-float64(t.tick()))/r.tickRate, maxReckonSeconds)), 1.0
	for n, rate := range t.Latest.Rates[:r.order] {
		term = float64(term*age) / float64(n+1)
		p.Pose = p.Pose.Plus(rate, term)
	}
	if left := 1 - (tick-t.ErrorTick)/r.tickRate/correctionSeconds; left > 0 {
		p.Pose = p.Pose.Plus(t.Error, min(left, 1))
	}
	return p
}
