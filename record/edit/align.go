package edit

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
)

// Alignment maps a client's clock to the server's.
//
// No snapshot arrives before its tick, and no shot is judged before it is
// fired. Those bound the offset from below and from above. The estimate is
// midway, which is right if the fastest packets take as long each way.
type Alignment struct {
	Name string
	// Offset is added to the client's time At. It grows by Drift seconds a second.
	Offset, At time.Duration
	Drift      float64
	// Within is how far off Offset can be at most. With no judged shot it is
	// absent: the client's events may then be early by the whole one-way delay.
	Within           record.Opt[time.Duration]
	Snapshots, Shots int
	// OtherScenery is set if the client's session has scenery unlike the server's, which is what the merged file uses.
	OtherScenery bool
	// Respelled is set if the client wrote IDs as "1" where the server wrote 1, or the reverse. They now have the server's form.
	Respelled bool
	// Frames counts those that stood in for snapshots, in a file that has none.
	Frames int
	// Steps counts the jumps of the client's clock that were taken out. Offset is then that of the clock before the first.
	Steps int
	// Overruled names the fields of the client's session that the merged one does not take
	// from it, because the server's lacks them and another client's differs. It is like "range, units".
	Overruled string
	// LeftOut says why none of the file's events were merged, or is empty.
	LeftOut string
	// In a rollback game, IsClock marks the peer whose clock the others are put on.
	// For each of those, Ticks counts the ticks by whose first steps that was done.
	IsClock bool
	Ticks   int
}

func (a *Alignment) apply(t time.Duration) time.Duration {
	return t + a.Offset + time.Duration(math.Round(a.Drift*float64(t-a.At)))
}

// passage is one packet's two times.
type passage struct{ client, server time.Duration }

func (p passage) offset() time.Duration { return p.server - p.client }

const (
	maxDrift = 0.05
	// fewShots cannot tell drift from a change of latency any better than snapshots alone.
	fewShots = 4
	// noise is the gain, in seconds, that a drift must bring to be believed.
	noise = 0.001
)

func align(down, up []passage) Alignment {
	a := Alignment{Snapshots: len(down), Shots: len(up)}
	base, sum := down[0].server-down[0].client, 0.0
	for _, p := range down {
		sum += (p.client - down[0].client).Seconds()
	}
	a.At = down[0].client + time.Duration(sum/float64(len(down))*1e9)

	bounds := func(drift float64) (lo, hi float64) {
		offset := func(p passage) float64 {
			return (p.server - p.client - base).Seconds() - float64(drift*(p.client-a.At).Seconds())
		}
		lo, hi = math.Inf(-1), math.Inf(1)
		for _, p := range down {
			lo = max(lo, offset(p))
		}
		for _, p := range up {
			hi = min(hi, offset(p))
		}
		return lo, hi
	}
	room := func(drift float64) float64 { lo, hi := bounds(drift); return hi - lo }
	hug := func(drift float64) float64 { lo, _ := bounds(drift); return -lo }

	if a.Drift = bestDrift(hug); len(up) >= fewShots || room(a.Drift) < 0 {
		a.Drift = bestDrift(room)
	}
	lo, hi := bounds(a.Drift)
	if len(up) > 0 {
		a.Within = record.Some(time.Duration((hi - lo) / 2 * 1e9))
		lo = (lo + hi) / 2
	}
	a.Offset = base + time.Duration(lo*1e9)
	return a
}

// bestDrift maximises a concave score by ternary search.
func bestDrift(score func(drift float64) float64) float64 {
	lo, hi := -maxDrift, maxDrift
	for range 50 {
		if a, b := lo+(hi-lo)/3, hi-(hi-lo)/3; score(a) < score(b) {
			lo = a
		} else {
			hi = b
		}
	}
	if score(lo)-score(0) < noise {
		return 0
	}
	return lo
}
