package explain

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/histogram"
)

// Stats sums up a recording.
type Stats struct {
	Units    string    `json:"units,omitempty"`
	Clients  []*Tally  `json:"clients"`
	Total    *Tally    `json:"total"`
	Findings []Finding `json:"findings"`

	// Holds says how much of its match the recording has.
	Holds Extent `json:"holds"`
	// DesyncScope says how much could be checked for desyncs. It is nil unless the game is a rollback game.
	DesyncScope *incident.Scope `json:"desync_scope,omitempty"`

	label     uint64 // a mark of its session
	serverRun uint64
	portions  map[record.ID]*portion
}

// Tally is the counts and percentiles of one client, or of several.
type Tally struct {
	Client            record.ID              `json:"client,omitzero"`
	Shots             int                    `json:"shots"`
	Compared          int                    `json:"compared"` // the shots with both a frame and a verdict
	Verdicts          map[record.Outcome]int `json:"verdicts"`
	Disputes          map[Cause]int          `json:"disputes"`
	HitsWithoutRewind int                    `json:"hits_without_rewind"`
	// TestedWithoutRewind counts the shots of which that is known. It is not where the ticks lack the hitboxes.
	TestedWithoutRewind int `json:"-"`
	// Bots counts the shots that the server fired. They are among Shots, but not in Weapons or Parts.
	Bots int `json:"bots,omitempty"`
	// Weapons and Parts have an entry for each that the recording names.
	Weapons map[string]Breakdown `json:"weapons,omitempty"`
	Parts   map[string]Breakdown `json:"parts,omitempty"`
	// The percentiles are nil where the recording has nothing to measure.
	// ViewError is over every entity drawn, the player's own aside.
	Age       *Percentiles `json:"age_ticks,omitempty"`
	ViewError *Percentiles `json:"view_error,omitempty"`
	Buffer    *Percentiles `json:"buffer_ticks,omitempty"`

	// Corrections is nil for a client that writes neither those nor moves.
	Corrections *CorrectionTally `json:"corrections,omitempty"`
	// Incidents has those of every other kind that there were, by the kind's name in the plural.
	// Their PerMinute is over the time of all clients, whether or not they had any.
	Incidents map[string]*CorrectionTally `json:"incidents,omitempty"`

	// Smoothness is nil where the frames could not be compared with the server's ticks, and Snapshots where none were recorded.
	Smoothness *Smoothness     `json:"smoothness,omitempty"`
	Snapshots  *SnapshotCounts `json:"snapshots,omitempty"`
	// Latency is the client's usual round trip, in milliseconds. It is derived, and nil in a sum.
	Latency *float64 `json:"latency_ms,omitempty"`
	// Played is how long the client was playing, and Until when it last was. Both are 0 in a sum.
	Played time.Duration `json:"-"`
	Until  time.Duration `json:"-"`

	ages, viewErrors, depths histogram.Histogram
	// listed is the time in which incidents are counted: Played, but no longer than a clip, and added up in a sum.
	listed time.Duration
}

// Breakdown is the counts of one weapon, or of one part. Each pellet counts.
type Breakdown struct {
	Shots        int `json:"shots"` // for a part, those that hit it on either side
	HitsOnScreen int `json:"hits_on_screen"`
	Hits         int `json:"hits"`
	Disputes     int `json:"disputes"`
}

// Percentiles summarises many values. Each but Max is right to within 0.4%.
type Percentiles struct {
	Count int     `json:"count"`
	P1    float64 `json:"p1"`
	P50   float64 `json:"p50"`
	P90   float64 `json:"p90"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

func percentiles(h *histogram.Histogram) *Percentiles { return (*Percentiles)(h.Percentiles()) }

// FrameStats is what can be measured of one drawn frame.
type FrameStats struct {
	Client     record.ID
	T          time.Duration
	RenderTick float64
	// Buffer is the newest snapshot's tick less the render tick.
	Buffer record.Opt[float64]
	// ViewError is the furthest that an entity was drawn from the truth at the tick that it
	// stands for. A pose of another life is left out: the length of a teleport says nothing of the drawing.
	ViewError record.Opt[float64]
	// Buffered is false if the frame's "mode" says that it does not draw from a buffer.
	Buffered bool
}

func addTo(all *map[string]Breakdown, name string, more Breakdown) {
	if name == "" {
		return
	}
	if *all == nil {
		*all = map[string]Breakdown{}
	}
	b := (*all)[name]
	(*all)[name] = Breakdown{b.Shots + more.Shots, b.HitsOnScreen + more.HitsOnScreen, b.Hits + more.Hits, b.Disputes + more.Disputes}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t *Tally) breakDown(c *class) {
	disputes := c.countIf(c.disputed)
	addTo(&t.Weapons, c.Weapon, Breakdown{c.count, c.countIf(c.onScreen == record.Hit), c.countIf(c.Verdict == record.Hit), disputes})
	for _, part := range slices.Compact([]string{c.SeenPart, c.Part}) {
		addTo(&t.Parts, part, Breakdown{c.count, c.countIf(part == c.SeenPart), c.countIf(part == c.Part), disputes})
	}
}

// Sum adds up tallies, of any clients and recordings.
func Sum(tallies ...*Tally) *Tally {
	sum := new(sheet).tally()
	addUp(sum, tallies...)
	return sum
}

// addUp adds tallies to a sum in place, so that a running sum is not copied with all of its names at every step.
func addUp(sum *Tally, tallies ...*Tally) {
	for _, t := range tallies {
		sum.Shots += t.Shots
		sum.Compared += t.Compared
		sum.HitsWithoutRewind += t.HitsWithoutRewind
		sum.TestedWithoutRewind += t.TestedWithoutRewind
		sum.Bots += t.Bots
		for name, b := range t.Weapons {
			addTo(&sum.Weapons, name, b)
		}
		for name, b := range t.Parts {
			addTo(&sum.Parts, name, b)
		}
		for verdict, n := range t.Verdicts {
			sum.Verdicts[verdict] += n
		}
		for cause, n := range t.Disputes {
			sum.Disputes[cause] += n
		}
		sum.Corrections = sum.Corrections.plus(t.Corrections)
		sum.Incidents = plusEach(sum.Incidents, t.Incidents)
		sum.Smoothness, sum.Snapshots = sum.Smoothness.plus(t.Smoothness), sum.Snapshots.plus(t.Snapshots)
		sum.listed += t.listed
		sum.ages.Merge(&t.ages)
		sum.viewErrors.Merge(&t.viewErrors)
		sum.depths.Merge(&t.depths)
	}
	sum.Age, sum.ViewError, sum.Buffer = percentiles(&sum.ages), percentiles(&sum.viewErrors), percentiles(&sum.depths)
	sum.setListed(sum.listed)
}

// setListed works out the rates of Incidents, whose tallies must be this one's own.
func (t *Tally) setListed(listed time.Duration) {
	t.listed = listed
	for _, counts := range t.Incidents {
		counts.spreadOver(listed)
	}
}
