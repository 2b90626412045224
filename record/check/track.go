package check

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// track is the way that the server has lately moved one body.
type track struct {
	id    record.ID
	stops []stop
}

// stop is a position, with the number of the tick or input that it stands for.
type stop struct {
	number float64
	pos    geom.Vec
}

// trackStops outlasts the delay of a playable game, and the wait of a sample.
const trackStops = 128

func (t *track) add(s stop) {
	if len(t.stops) == 2*trackStops {
		t.stops = slices.Delete(t.stops, 0, trackStops)
	}
	t.stops = append(t.stops, s)
}

// offsets returns by how much a client's number is above the server's, once for each time that the body passed the client's position.
// It returns none for a place where the body rested or crept, since that tells no time.
func (t *track) offsets(s stop, tolerance float64) (all []float64) {
	for i := 1; i < len(t.stops); i++ {
		from, to := t.stops[i-1], t.stops[i]
		step := to.pos.Sub(from.pos)
		if step.Len() <= tolerance {
			if from.pos.Dist(s.pos) <= tolerance {
				return nil
			}
			continue
		}
		along := max(0, min(1, s.pos.Sub(from.pos).Dot(step)/step.Dot(step)))
		if to.number > from.number && from.pos.Add(step.Scale(along)).Dist(s.pos) <= step.Len()/10 {
			all = append(all, s.number-from.number-float64(along*(to.number-from.number)))
		}
	}
	return all
}

// ballot holds, for each of some samples, the offsets that would explain it.
type ballot [][]float64

// votes counts the samples that an offset explains.
func (b ballot) votes(offset, slack float64) (n int) {
	for _, sample := range b {
		if slices.ContainsFunc(sample, func(x float64) bool { return math.Abs(x-offset) <= slack }) {
			n++
		}
	}
	return n
}

// winner returns the offset that explains nearly all samples, unless no offset at all explains many.
func (b ballot) winner(slack float64) (offset float64, votes int, ok bool) {
	for _, sample := range b {
		for _, x := range sample[:min(len(sample), 4)] {
			if n := b.votes(x, slack); n > votes {
				offset, votes = x, n
			}
		}
	}
	return offset, votes, votes >= 10 && 10*votes >= 8*len(b) && 4*b.votes(0, 2*slack) < len(b)
}
