package corrections

import "slices"

// row is one pair, copied so that it outlives the match.
type row struct {
	Input
	at int // the index of its pair
}

// maxKept bounds the inputs that a Correction holds.
const maxKept = 24

// keepRows copies the pairs that a table may come to show: the last few that were
// acknowledged, and those from just before each place at which the sides may be said to part.
func (g *gatherer) keepRows() {
	starts := []int{g.unacked - maxKept/4 + 1}
	for _, e := range g.events {
		starts = append(starts, e.at)
	}
	for _, key := range g.controls {
		starts = append(starts, key.at)
	}
	if g.parting.Set {
		starts = append(starts, g.parting.Value.at)
	}
	g.evidence.acked = g.unacked
	for i := range g.pairs {
		wanted := slices.ContainsFunc(starts, func(at int) bool { return i >= at-1 && (i <= at || i < min(at-1+maxKept, g.unacked)) })
		if !wanted {
			continue
		}
		p := &g.pairs[i]
		kept := Input{Number: p.input(), Repeat: p.repeat, Apart: p.apart()}
		kept.Again = i == g.first && i > 0 && kept.Apart > 0 && g.pairs[i-1].apart() > kept.Apart/2
		if p.predicted != nil {
			kept.Predicted = new(p.predicted.Move)
		}
		if p.applied != nil {
			kept.Applied = new(p.applied.Move)
		}
		g.rows = append(g.rows, row{kept, i})
	}
}

// inputsFrom returns the rows from just before a pair or, if that is -1, the last ones. It also counts those left out after them.
func (e *evidence) inputsFrom(at int) (inputs []Input, later int) {
	first := max(0, at-1)
	if at < 0 {
		first = max(0, e.acked-maxKept/4)
	}
	end := min(first+maxKept, max(e.acked, at+1))
	for _, r := range e.rows {
		if r.at >= first && r.at < end {
			r.Parted = r.at == at
			r.Again = r.Again && r.Parted
			inputs = append(inputs, r.Input)
		}
	}
	return inputs, max(0, e.acked-end)
}
