package frames

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Counts is explain.SnapshotCounts, where its fields are described.
type Counts struct {
	Received, Lost, Late, Doubled, OutOfOrder int
}

// arrivals counts what became of one client's snapshots.
type arrivals struct {
	Counts
	recent []float64 // the ticks of the last that came, in rising order
}

// recentKept is how many snapshots may overtake one before it counts as lost.
const recentKept = 32

func (m *Meter) addSnapshot(e *record.Snapshot) {
	a, tick := &m.arrivals, m.match.Unwrap(float64(e.Tick))
	a.Received++
	at, seen := slices.BinarySearch(a.recent, tick)
	switch {
	case seen && (!e.Partial || e.Dropped != ""): // several partial ones may share a tick
		a.Doubled++
	case seen:
	default:
		if at < len(a.recent) {
			a.OutOfOrder++
		}
		if len(m.client.Frames) > 0 && !m.unbuffered && tick <= m.match.Unwrap(m.client.Frames[len(m.client.Frames)-1].RenderTick) {
			a.Late++
		}
		a.recent = slices.Insert(a.recent, at, tick)
	}
	if len(a.recent) == 2*recentKept {
		a.Lost += m.lostAmong(a.recent[:recentKept+1])
		a.recent = slices.Delete(a.recent, 0, recentKept)
	}
}

// forgetSnapshots is for events that were lost, so that those are not taken for snapshots that were.
func (m *Meter) forgetSnapshots() {
	m.arrivals = arrivals{Counts: m.Snapshots()}
}

// lostAmong returns how many ticks are missing from some of the recent ones, by the usual step between all of those.
func (m *Meter) lostAmong(ticks []float64) (lost int) {
	if len(ticks) < 2 {
		return 0
	}
	var steps []float64
	for i, tick := range m.arrivals.recent[1:] {
		steps = append(steps, tick-m.arrivals.recent[i])
	}
	slices.Sort(steps)
	usual := steps[len(steps)/3]
	for i, tick := range ticks[1:] {
		// Steps may be uneven by design, as at 20 snapshots a second of 64 ticks. A long silence is a pause, or a new round.
		if step := tick - ticks[i]; step >= float64(1.75*usual) && step <= float64(5*m.match.TickRate) && m.serverHadMore(ticks[i], tick) {
			lost += int(math.Round(step/usual)) - 1
		}
	}
	return lost
}

// serverHadMore reports whether there can have been a snapshot between two. A game without ticks sends none while it has nothing new.
func (m *Meter) serverHadMore(from, to float64) bool {
	if !m.match.Tickless || m.match.Truth.Empty() || from < m.match.Truth.Oldest() {
		return true
	}
	for tick := range m.match.Truth.Recorded(from, to) {
		if tick > from && tick < to {
			return true
		}
	}
	return false
}

// Snapshots returns the counts so far.
func (m *Meter) Snapshots() Counts {
	counts := m.arrivals.Counts
	counts.Lost += m.lostAmong(m.arrivals.recent)
	return counts
}
