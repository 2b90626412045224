package explain

import (
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Stats sums up a recording.
type Stats struct {
	Units    string    `json:"units,omitempty"`
	Clients  []*Tally  `json:"clients"`
	Total    *Tally    `json:"total"`
	Findings []Finding `json:"findings"`
}

// Tally is the counts and percentiles of one client, or of several.
type Tally struct {
	Client            record.ID              `json:"client,omitzero"`
	Shots             int                    `json:"shots"`
	Compared          int                    `json:"compared"` // the shots with both a frame and a verdict
	Verdicts          map[record.Outcome]int `json:"verdicts"`
	Disputes          map[Cause]int          `json:"disputes"`
	HitsWithoutRewind int                    `json:"hits_without_rewind"`
	// The percentiles are nil where the recording has nothing to measure.
	// ViewError is over every entity drawn, the player's own aside.
	Age       *Percentiles `json:"age_ticks,omitempty"`
	ViewError *Percentiles `json:"view_error,omitempty"`
	Buffer    *Percentiles `json:"buffer_ticks,omitempty"`

	ages, viewErrors, depths histogram
}

// Summarize reads a recording to its end and sums it up.
func Summarize(r *record.Reader) (*Stats, error) {
	a := NewAnalyzer(r.Session(), func(FrameStats) {})
	err := a.read(r)
	return a.Stats(), err
}

// Stats sums up the events so far.
func (a *Analyzer) Stats() *Stats {
	shots := map[record.ID][]*Shot{}
	for id := range a.clients {
		shots[id] = nil
	}
	for _, s := range a.Shots() {
		shots[s.Client] = append(shots[s.Client], s)
	}

	stats := &Stats{Units: a.session.Units, Clients: []*Tally{}, Findings: []Finding{}}
	for _, id := range slices.SortedFunc(maps.Keys(shots), record.ID.Compare) {
		c := a.client(id)
		a.release(c, true)
		t := Sum(&Tally{viewErrors: c.viewErrors, depths: c.depths}, count(shots[id]))
		t.Client = id
		stats.Clients = append(stats.Clients, t)
		stats.Findings = append(stats.Findings, findings(id, shots[id], c.starved.long())...)
	}
	stats.Total = Sum(stats.Clients...)
	return stats
}

func count(shots []*Shot) *Tally {
	t := &Tally{Shots: len(shots), Verdicts: map[record.Outcome]int{}, Disputes: map[Cause]int{}}
	for _, s := range shots {
		t.Verdicts[s.Verdict]++
		if s.Compared() {
			t.Compared++
		}
		if s.Disputed.Value {
			t.Disputes[s.Cause]++
		}
		if s.WithoutRewind == record.Hit {
			t.HitsWithoutRewind++
		}
		if s.Age.Set {
			t.ages.add(s.Age.Value)
		}
	}
	return t
}

// Sum adds up tallies, of any clients and recordings.
func Sum(tallies ...*Tally) *Tally {
	sum := count(nil)
	for _, t := range tallies {
		sum.Shots += t.Shots
		sum.Compared += t.Compared
		sum.HitsWithoutRewind += t.HitsWithoutRewind
		for verdict, n := range t.Verdicts {
			sum.Verdicts[verdict] += n
		}
		for cause, n := range t.Disputes {
			sum.Disputes[cause] += n
		}
		sum.ages.merge(&t.ages)
		sum.viewErrors.merge(&t.viewErrors)
		sum.depths.merge(&t.depths)
	}
	sum.Age, sum.ViewError, sum.Buffer = sum.ages.percentiles(), sum.viewErrors.percentiles(), sum.depths.percentiles()
	return sum
}
