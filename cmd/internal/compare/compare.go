// Package compare tells whether one build's matches are worse than another's, beyond chance
// and beyond what the players' latency accounts for. docs/guides/fleet.md describes the method.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// The chance that equal builds are called worse is shared out among the measures. The shares add up to 5%.
const (
	disputesRisk    = 0.025
	correctionsRisk = 0.01
	refusalsRisk    = 0.005
	causesRisk      = 0.01 // split evenly among the causes that occur, and the glitches if any does
)

// Under this much on a side, finding no change says too little.
const (
	minShots   = 100
	minMinutes = 2
)

// Verdict is what the matches show of one measure, or of all.
type Verdict string

// The verdicts.
const (
	Worse     Verdict = "worse"
	Better    Verdict = "better"
	NoChange  Verdict = "no_clear_change"
	TooLittle Verdict = "too_little_data"
)

// Unit is what a rate is counted over.
type Unit string

// The units.
const (
	PerShot   Unit = "shot"
	PerMinute Unit = "minute"
)

// Change is one measure, before and after.
type Change struct {
	// Measure is "disputes", "refusals", "corrections" or "glitches". With a Cause, it is "shots", "corrections" or "glitches".
	Measure string        `json:"measure"`
	Cause   explain.Cause `json:"cause,omitempty"`
	Per     Unit          `json:"per"`
	// Before and After are the rates as counted. One is nil if that side has nothing to count it over.
	Before *float64 `json:"before,omitempty"`
	After  *float64 `json:"after,omitempty"`
	// Change is after less before, among players of about the same latency. Low and High are its
	// confidence interval. Each is nil if there is too little data for it.
	Change     *float64 `json:"change,omitempty"`
	Low        *float64 `json:"low,omitempty"`
	High       *float64 `json:"high,omitempty"`
	Confidence float64  `json:"confidence"`
	// Gates is false for what no game could avoid or is by design, which never makes the result Worse.
	Gates   bool    `json:"gates"`
	Verdict Verdict `json:"verdict"`
	// Lack says what is missing, for TooLittle.
	Lack string `json:"lack,omitempty"`
}

// Result is all that a comparison found.
type Result struct {
	// Verdict is Worse if any measure that gates is. Otherwise it is TooLittle if disputes or corrections
	// were recorded and cannot be judged, or if nothing can be.
	Verdict Verdict  `json:"verdict"`
	Before  Overview `json:"before"`
	After   Overview `json:"after"`
	Changes []Change `json:"changes"`
	// ByDesign is what either side declares to be so. It is left out of the rates of both.
	ByDesign explain.Design `json:"by_design,omitempty"`
}

// measure is a rate that may be compared.
type measure struct {
	name  string
	cause explain.Cause
	per   Unit
	risk  float64 // of being called worse by chance
	gates bool
	count func(*player) (events int, exposure float64)
}

// Compare judges every measure that either side has.
func Compare(before, after *Sample) Result {
	result := Result{Before: before.Overview(), After: after.Overview(), Changes: []Change{}}
	result.ByDesign = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.design, after.design))))
	for _, m := range measures(slices.Concat(before.players, after.players), result.ByDesign) {
		cells := [2][]cell{m.cells(before), m.cells(after)}
		// Shots that cannot be checked must not pass for shots that are sound.
		if len(cells[0])+len(cells[1]) > 0 || m.name == "disputes" && result.Before.Judged+result.After.Judged > 0 {
			result.Changes = append(result.Changes, m.judge(cells))
		}
	}
	result.Verdict = overall(result.Changes)
	return result
}

// IsMain reports whether it is the rate of all disputes, of all corrections, or of all glitches where those can be judged.
// Every game that draws has a rate of glitches, so too little of that must not overrule what the shots show.
func (c Change) IsMain() bool {
	return c.Cause == "" && c.Measure != "refusals" && (c.Measure != "glitches" || c.Verdict != TooLittle)
}

func overall(changes []Change) Verdict {
	switch {
	case slices.ContainsFunc(changes, func(c Change) bool { return c.Gates && c.Verdict == Worse }):
		return Worse
	case !slices.ContainsFunc(changes, Change.IsMain),
		slices.ContainsFunc(changes, func(c Change) bool { return c.IsMain() && c.Verdict == TooLittle }):
		return TooLittle
	case slices.ContainsFunc(changes, func(c Change) bool { return c.IsMain() && c.Verdict == Better }):
		return Better
	}
	return NoChange
}

// measures lists those of some players. Which causes occur does not depend on the side
// that they occur on, so choosing them by that does not favour a false alarm.
func measures(players []*player, design explain.Design) []measure {
	all := []measure{
		{"disputes", "", PerShot, disputesRisk, true, func(p *player) (int, float64) {
			return p.disputed - p.disputesBy(design, ""), float64(p.checked)
		}},
		{"refusals", "", PerShot, refusalsRisk, true, func(p *player) (int, float64) { return p.refused, float64(p.judged) }},
	}
	for _, cause := range explain.Causes() {
		if cause != explain.Agreed && slices.ContainsFunc(players, func(p *player) bool { return p.causes[cause] > 0 }) {
			gates := cause != explain.NoEvidence && !design.Has(cause, "")
			all = append(all, measure{"shots", cause, PerShot, disputesRisk, gates, func(p *player) (int, float64) {
				if gates { // though one of its details may be by design
					return p.causes[cause] - p.disputesBy(design, cause), float64(p.checked)
				}
				return p.causes[cause], float64(p.checked)
			}})
		}
	}
	all = append(all, measure{"corrections", "", PerMinute, correctionsRisk, true, func(p *player) (int, float64) { return p.heldCorrections(design), p.minutes }})
	for _, cause := range explain.CorrectionCauses() {
		if cause != explain.NoEvidence && slices.ContainsFunc(players, func(p *player) bool { return p.corrections[cause] > 0 }) {
			gates := explain.CorrectionKind.Entry(incident.Cause(cause), "").Fault && !design.Has(cause, "")
			all = append(all, measure{"corrections", cause, PerMinute, disputesRisk, gates, func(p *player) (int, float64) {
				if 2*p.corrections[explain.NoEvidence] > p.corrected {
					return 0, 0 // a recording that lacks the causes does not show that there were none
				}
				return p.corrections[cause], p.minutes
			}})
		}
	}
	all = append(all, glitchMeasures(players, design)...)

	var causes []*measure
	for i := range all {
		if all[i].gates && (all[i].cause != "" || all[i].name == "glitches" && all[i].occursIn(players)) {
			causes = append(causes, &all[i])
		}
	}
	for _, m := range causes {
		m.risk = causesRisk / float64(len(causes))
	}
	return all
}

// glitchMeasures returns the rate of the glitches that are faults, and that of each cause. Only the first gates.
func glitchMeasures(players []*player, design explain.Design) []measure {
	all := []measure{{"glitches", "", PerMinute, causesRisk, true, func(p *player) (int, float64) {
		if p.glitches[explain.NoEvidence] > p.glitchFaults {
			return 0, 0 // a recording that lacks the causes does not show that there were no faults
		}
		return p.heldGlitches(design), p.watched
	}}}
	for _, entry := range explain.GlitchKind.Causes {
		cause := explain.Cause(entry.Cause)
		m := measure{"glitches", cause, PerMinute, disputesRisk, false, func(p *player) (int, float64) { return p.glitches[cause], p.watched }}
		if m.occursIn(players) {
			all = append(all, m)
		}
	}
	return all
}

func (m *measure) occursIn(players []*player) bool {
	return slices.ContainsFunc(players, func(p *player) bool {
		events, _ := m.count(p)
		return events > 0
	})
}

// cells returns those with any exposure, in order of match.
func (m *measure) cells(s *Sample) (cells []cell) {
	for _, p := range s.players {
		events, exposure := m.count(p)
		if exposure > 0 {
			cells = append(cells, cell{p.match, binOf(p.latency), float64(events), exposure})
		}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.match, b.match) })
	return cells
}

// rises reports whether more latency can be taken never to lower the rate. That is not so of one cause, which
// another may displace, nor of corrections: when shots are refused, nobody is pushed or respawns.
func (m *measure) rises() bool { return m.per == PerShot && m.cause == "" }

// judge keeps what is left of a difference in latency out of the interval, however steeply the rate depends on it.
// It estimates the change twice: from the pairs whose later player is not the slower one, and from those where they are
// not the faster one. The truth lies between the two. For a rate that rises, the first is known to be the lower.
func (m *measure) judge(cells [2][]cell) Change {
	c := Change{Measure: m.name, Cause: m.cause, Per: m.per, Confidence: 1 - 2*m.risk, Gates: m.gates, Before: rawRate(cells[0]), After: rawRate(cells[1])}
	near, noSlower, noFaster := weigh(cells, -reach, reach), weigh(cells, -reach, slack), weigh(cells, -slack, reach)
	lower, upper := []*estimate{noSlower, noFaster}, []*estimate{noSlower, noFaster}
	if m.rises() {
		lower, upper = lower[:1], upper[1:]
	}
	if near != nil {
		c.Change = new(near.change())
		c.Low, c.High = m.bound(*c.Change, lower, -1), m.bound(*c.Change, upper, +1)
	}
	switch lack := m.lack(cells, lower); {
	case c.Low != nil && *c.Low > 0:
		c.Verdict = Worse
	case c.High != nil && *c.High < 0:
		c.Verdict = Better
	case lack != "":
		c.Verdict, c.Lack = TooLittle, lack
	default:
		c.Verdict = NoChange
	}
	return c
}

// bound returns the end of an interval around a change, in the direction of sign, that
// takes in the intervals of some estimates. It returns nil if one of them has none.
func (m *measure) bound(change float64, estimates []*estimate, sign float64) *float64 {
	furthest := sign * change
	for _, e := range estimates {
		if !e.enough() {
			return nil
		}
		furthest = max(furthest, sign*e.change()+e.margin(m.risk))
	}
	return new(sign * furthest)
}

func sum(cells []cell) (events, exposure float64) {
	for _, c := range cells {
		events += c.events
		exposure += c.exposure
	}
	return events, exposure
}

func rawRate(cells []cell) *float64 {
	events, exposure := sum(cells)
	if exposure == 0 {
		return nil
	}
	return new(events / exposure)
}

var sideNames = [2]string{"BEFORE", "AFTER"}

// lack says why the estimates of the lower end could not have shown a change for the worse. It is empty if they could.
func (m *measure) lack(cells [2][]cell, lower []*estimate) string {
	for side, name := range sideNames {
		matches := slices.CompactFunc(slices.Clone(cells[side]), func(a, b cell) bool { return a.match == b.match })
		if len(matches) < minMatches {
			return fmt.Sprintf("it takes %d matches on each side, and %s has %d in which this can be counted", minMatches, name, len(matches))
		}
	}
	for _, e := range lower {
		if lack := m.lackOfPairs(cells, e); lack != "" {
			return lack
		}
	}
	return ""
}

func (m *measure) lackOfPairs(cells [2][]cell, e *estimate) string {
	if !e.enough() {
		return fmt.Sprintf("it takes %d matches of like size on each side whose players have about the same latency as the other side's", minMatches)
	}
	if _, all := sum(cells[1]); e.sides[1].exposure < all/2 {
		return "most of AFTER is from players whose latency is unlike that of any in BEFORE"
	}
	least := map[Unit]float64{PerShot: minShots, PerMinute: minMinutes}[m.per]
	for side, name := range sideNames {
		if has := e.sides[side].exposure; has < least {
			return fmt.Sprintf("it takes %g %ss on each side, at about the same latency, and %s has %g", least, m.per, name, math.Floor(10*has)/10)
		}
	}
	return ""
}
