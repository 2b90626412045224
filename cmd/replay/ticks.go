package main

import (
	"slices"

	"github.com/hindsight/hindsight/record/explain"
)

// tickUnit is how to tell of a number of ticks: as it is or, to a game without ticks, in ms. The zero tickUnit means that no one unit fits.
type tickUnit struct {
	name    string
	perTick float64
}

// unitOf returns the one for recordings with some tick rates, each given once.
func unitOf(rates ...float64) tickUnit {
	switch {
	case !slices.ContainsFunc(rates, explain.IsTickless):
		return tickUnit{"ticks", 1}
	case len(rates) == 1:
		return tickUnit{"ms", 1000 / rates[0]}
	}
	return tickUnit{}
}

// say is like "1 tick", "18 ticks" or "150 ms".
func (u tickUnit) say(ticks float64) string {
	if ticks == 1 && u.name == "ticks" {
		return "1 tick"
	}
	return explain.Number(ticks*u.perTick) + " " + u.name
}

// scale converts the percentiles that a table shows. It returns nil for nil, and if no unit fits.
func (u tickUnit) scale(p *explain.Percentiles) *explain.Percentiles {
	if p == nil || u.perTick == 0 {
		return nil
	}
	return &explain.Percentiles{P1: p.P1 * u.perTick, P50: p.P50 * u.perTick, P90: p.P90 * u.perTick, P99: p.P99 * u.perTick}
}
