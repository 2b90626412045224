package explain

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/geom"
)

// CorrectionTally sums up the corrections of one client, or of several.
type CorrectionTally struct {
	Count  int `json:"count"`
	Faults int `json:"faults"` // those that the game could have avoided
	// PerMinute is over the time that each client played, and 0 if that is not known.
	PerMinute float64       `json:"per_minute"`
	Causes    map[Cause]int `json:"causes"`
	Distance  *Percentiles  `json:"distance,omitempty"`

	played    time.Duration
	distances histogram
}

func (t *CorrectionTally) add(correction *Correction) {
	t.Count++
	t.Causes[correction.Cause]++
	t.Faults += oneIf(correction.Fault())
	t.distances.add(correction.Distance())
}

// tallyCorrections completes the tally of a client's.
func (a *Analyzer) tallyCorrections(c *client, t CorrectionTally) *CorrectionTally {
	if !c.corrected && c.predicted.count == 0 {
		return nil
	}
	t.played = c.played
	if clip := a.setup.Clip; clip.Set {
		t.played = min(t.played, clip.Value.To-clip.Value.From)
	}
	return &t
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
		sum.distances.merge(&part.distances)
		for cause, n := range part.Causes {
			sum.Causes[cause] += n
		}
	}
	if sum.played > 0 {
		sum.PerMinute = float64(sum.Count) / sum.played.Minutes()
	}
	sum.Distance = sum.distances.percentiles()
	return sum
}

// mark is the same for two copies of one match.
func (t *CorrectionTally) mark() uint64 {
	if t == nil {
		return 0
	}
	return maphash.Comparable(markSeed, [2]float64{float64(t.Count), t.distances.max})
}

// minCorrections of one cause make a finding.
const minCorrections = 3

var correctionFaults = []Cause{InputLost, InputRepeated, Controls, Movement, Reconcile}

// correctionFindings is for those of one client, whose player went about so far across.
func correctionFindings(all []*Correction, roamed float64) (found []Finding) {
	for _, cause := range correctionFaults {
		faulty := slices.DeleteFunc(slices.Clone(all), func(c *Correction) bool { return c.Cause != cause || !c.Fault() })
		if len(faulty) < minCorrections {
			continue
		}
		f := Finding{Client: faulty[0].Client, Kind: string(cause), Disputes: new(len(faulty)), From: seconds(faulty[0].T), To: seconds(faulty[len(faulty)-1].T)}
		alike := withCommonestField(faulty)
		slices.SortStableFunc(alike, func(a, b *Correction) int { return cmp.Compare(a.Distance(), b.Distance()) })
		f.Correction = alike[len(alike)/2]
		f.Text = describeCorrections(f.Correction, alike, roamed)
		found = append(found, f)
	}
	return found
}

func withCommonestField(all []*Correction) []*Correction {
	byField := map[string][]*Correction{}
	best := all[0].Field
	for _, c := range all {
		byField[c.Field] = append(byField[c.Field], c)
		if len(byField[c.Field]) > len(byField[best]) {
			best = c.Field
		}
	}
	return byField[best]
}

func describeCorrections(typical *Correction, alike []*Correction, roamed float64) string {
	var text string
	switch {
	case typical.Field != "":
		text = fmt.Sprintf("the server's %s differs (such as %s against the client's %s)", short(typical.Field), short(typical.ServerValue), short(typical.ClientValue))
	case typical.Cause == InputLost:
		text = "the server never applied an input"
	case typical.Cause == InputRepeated:
		text = "the server applied an input twice"
	case typical.Cause == Movement:
		text = "the same input moves the player otherwise on the server (typically by " + Distance(typical.apart, typical.setup.Units) + " a step)"
	default:
		text = "the client moved the player although both sides agreed on every input"
	}
	text += fmt.Sprintf(" in %s of typically %s", counted(len(alike), "correction"), Distance(typical.Distance(), typical.setup.Units))
	if typical.Cause == Movement {
		text += onePlace(alike, roamed)
	}
	return text
}

// onePlace says where the corrections began, if that is a small part of where the player went.
func onePlace(corrections []*Correction, roamed float64) string {
	var center geom.Vec
	for _, c := range corrections {
		center = center.Add(c.Where.Scale(1 / float64(len(corrections))))
	}
	radius := 0.0
	for _, c := range corrections {
		radius = math.Max(radius, c.Where.Dist(center))
	}
	if radius > roamed/4 {
		return ""
	}
	return fmt.Sprintf(", all within %s of %s", Distance(radius, corrections[0].setup.Units), place(center))
}
