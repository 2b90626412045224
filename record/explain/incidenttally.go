package explain

import (
	"hash/maphash"
	"maps"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/histogram"
)

// CorrectionTally sums up the corrections of one client, or of several. It also serves any later kind of incident.
type CorrectionTally struct {
	Count  int `json:"count"`
	Faults int `json:"faults"` // those that the game could have avoided
	// PerMinute is over the time that each client played, and 0 if that is not known.
	PerMinute float64       `json:"per_minute"`
	Causes    map[Cause]int `json:"causes"`
	Distance  *Percentiles  `json:"distance,omitempty"`

	played    time.Duration
	distances histogram.Histogram
}

func (t *CorrectionTally) add(in *incident.Incident) {
	t.Count++
	t.Causes[Cause(in.Cause)]++
	t.Faults += oneIf(in.Fault)
	t.distances.Add(in.Size.Or(math.NaN()))
}

// plus returns a new tally. Either may be nil, and the sum is if both are.
func (t *CorrectionTally) plus(other *CorrectionTally) *CorrectionTally {
	if t == nil && other == nil {
		return nil
	}
	sum := &CorrectionTally{Causes: map[Cause]int{}}
	for _, part := range []*CorrectionTally{t, other} {
		if part == nil {
			continue
		}
		sum.Count += part.Count
		sum.Faults += part.Faults
		sum.played += part.played
		sum.distances.Merge(&part.distances)
		for cause, n := range part.Causes {
			sum.Causes[cause] += n
		}
	}
	sum.spreadOver(sum.played)
	sum.Distance = percentiles(&sum.distances)
	return sum
}

// spreadOver sets the time in which the incidents happened.
func (t *CorrectionTally) spreadOver(played time.Duration) {
	t.played, t.PerMinute = played, 0
	if played > 0 {
		t.PerMinute = float64(t.Count) / played.Minutes()
	}
}

// plusEach is plus for the tallies of several kinds. It changes neither map.
func plusEach(some, more map[string]*CorrectionTally) map[string]*CorrectionTally {
	if len(more) == 0 {
		return some
	}
	sum := map[string]*CorrectionTally{}
	maps.Copy(sum, some)
	for kind, t := range more {
		sum[kind] = sum[kind].plus(t)
	}
	return sum
}

// mark is the same for two copies of one match.
func (t *CorrectionTally) mark() uint64 {
	if t == nil {
		return 0
	}
	return maphash.Comparable(markSeed, [2]float64{float64(t.Count), t.distances.Max()})
}

// markOfEach is mark for the tallies of several kinds. It goes by their causes too, since an incident need not have a size.
func markOfEach(kinds map[string]*CorrectionTally) (sum uint64) {
	type line struct {
		kind          string
		mark          uint64
		cause         Cause
		count, faults int
	}
	for kind, t := range kinds {
		for cause, count := range t.Causes {
			sum += maphash.Comparable(markSeed, line{kind, t.mark(), cause, count, t.Faults}) // in any order
		}
	}
	return sum
}
