package flight

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Difference is how the server's flight differs from the client's, as far as both went.
// Ends and first steps are left out: a hit cuts a step short, and many games take a longer first one.
type Difference struct {
	// Apart is the furthest that the two lines are from each other.
	Apart float64
	// Parted is the first point of the server's that is off the client's line.
	Parted record.Opt[Point]
	// Lag is how many ticks later the server's targets stood, where the flights were last together.
	Lag float64
	// Speed is the server's as a share of the client's.
	Speed record.Opt[float64]
}

// Compare takes lines that are within slack of each other for the same.
func Compare(client, server Path, slack float64) Difference {
	d := Difference{Lag: server[0].Tick - client[0].Tick}
	window := client.Stride() + server.Stride() + client[0].Pos.Dist(server[0].Pos) + slack
	// After the client's end the server's flight may bounce back beside it, which is no difference.
	headStart := server[0].Pos.Sub(client[0].Pos).Dot(client.Sweep(min(1, len(client)-1), 0).Dir)
	shared := min(client.End().Along, server.End().Along+headStart)
	for i, skip := 1, sampling(client, server); i < len(server)-1; i += skip {
		point := server[i]
		spot := client.Nearest(point.Pos, point.Along, window)
		if spot.Past || point.Along+headStart > shared+slack {
			break
		}
		off := spot.Distance - client.bend(spot.Step) - server.bend(i)
		if off > slack && spot.Along > 0 {
			d.Apart = max(d.Apart, spot.Distance)
			if !d.Parted.Set {
				d.Parted = record.Some(point)
			}
		}
		if !d.Parted.Set && spot.Step < len(client)-1 && spot.Along > 0 {
			d.Lag = point.Tick - spot.Tick
		}
	}
	if ours, theirs := client.speed(shared), server.speed(shared); ours > 0 && theirs > 0 {
		d.Speed = record.Some(theirs / ours)
	}
	return d
}

// sampling returns n, where every nth of the server's points is compared. Each may be held against all of the
// client's, as when a mine lies still, so that every point of two long paths would take minutes.
func sampling(client, server Path) int {
	const mostPairs = 1 << 20
	return 1 + int(int64(len(client))*int64(len(server))/mostPairs)
}

// bend returns how far the true flight may be from the straight step i, given how the steps around it turn.
func (p Path) bend(i int) (most float64) {
	for at := max(1, i-1); at <= i && at+1 < len(p); at++ {
		before, after := p[at].Pos.Sub(p[at-1].Pos), p[at+1].Pos.Sub(p[at].Pos)
		turn := before.Unit().Dist(after.Unit())
		most = max(most, float64(turn*math.Min(before.Len(), after.Len()))/2)
	}
	return most
}

// speed returns the median distance a tick, up to a length of the path, or 0 if there are too few whole steps.
func (p Path) speed(upTo float64) float64 {
	var speeds []float64
	for i := 2; i < len(p)-1 && p[i].Along <= upTo; i++ {
		if ticks := p[i].Tick - p[i-1].Tick; ticks > 0 {
			speeds = append(speeds, (p[i].Along-p[i-1].Along)/ticks)
		}
	}
	if len(speeds) < 3 {
		return 0
	}
	slices.Sort(speeds)
	return speeds[len(speeds)/2]
}
