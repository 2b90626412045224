package rollback

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
	"github.com/hindsight/hindsight/record/internal/words"
)

// This file makes a Desync of what the judge has found. That copies all that it keeps, since a part of a text holds on to the whole.

// mostFields is how many differing fields an incident lists.
const mostFields = 200

func (j *judge) explainParting(finals []*slot) *Desync {
	p := &parting{judge: j, finals: finals, a: finals[0], b: j.firstToDiffer(finals)}
	p.fields = j.differences(p.a.last().State, p.b.last().State, mostFields)
	p.inputs = slices.Collect(steps.Differences(p.a.last().Inputs, p.b.last().Inputs))
	v := p.decide()

	d := j.newDesync(v, p.fields)
	for _, s := range finals {
		d.T = max(d.T, s.last().T)
		d.Sides = append(d.Sides, sideOf(s.peer.id.String(), s.peer, s.last()))
	}
	d.Peer = p.b.peer.id
	if v.peer == nil {
		v.peer = j.oddOneOut(finals)
	}
	if v.peer != nil {
		d.Peer, d.Client = v.peer.id, v.peer.id
	}
	d.setValues(p.fields[0].Path)
	j.followSpread(d, finals)
	for _, field := range d.Spread[0].New { // in which yet another peer differs
		if !slices.Contains(d.Fields, field) {
			d.Fields = append(d.Fields, field)
		}
	}

	sentences := []string{fmt.Sprintf("The peers part at tick %d, in %s: it is %s.", d.Tick, name(d.Field), d.Values.describe()), v.why}
	if len(d.Fields) > 1 {
		sentences = append(sentences, fmt.Sprintf("The results also differ in %s.", some(d.Fields[1:], 3)))
	}
	if j.buildsDiffer(p.a.peer, p.b.peer) {
		build := func(s *slot) string { return words.Short(j.builds.Get(s.peer.id.String())) }
		sentences = append(sentences, fmt.Sprintf("They run different builds, %q and %q, so rule that out first.", build(p.a), build(p.b)))
	}
	d.Explanation = d.Qualify(strings.Join(append(sentences, d.describeSpread()), " "))
	return d
}

// firstToDiffer returns the result that differs from the first of all in the earliest field. Some result must differ.
func (j *judge) firstToDiffer(finals []*slot) (first *slot) {
	var earliest []int
	state := finals[0].last().State
	for _, s := range finals[1:] {
		for _, d := range j.differences(state, s.last().State, 1) {
			if place := d.Path.Place(state); first == nil || slices.Compare(place, earliest) < 0 {
				first, earliest = s, place
			}
		}
	}
	return first
}

func (j *judge) explainAlone(s *slot, c *clue) *Desync {
	fields := c.differences()
	d := j.newDesync(shown(c.cause, s.peer, ""), fields[:min(len(fields), mostFields)])
	d.T, d.Peer, d.Client, d.Alone = c.t, s.peer.id, s.peer.id, true
	for i, state := range []record.Extra{c.first, c.second} {
		side := Side{Label: c.labels()[i], Client: s.peer.id, T: c.t, State: clone(state)}
		if c.cause == Unrepeatable {
			side = sideOf(side.Label, s.peer, &s.twice[i])
		}
		d.Sides = append(d.Sides, side)
	}
	d.setValues(fields[0].Path)
	d.Explanation = c.tell(fields[0], "") + " No other peer's results are recorded for it, so how far that spread is not known."
	return d
}

func (j *judge) newDesync(v *verdict, fields []steps.Difference) *Desync {
	r := j.rows[j.next]
	before, after := j.around()
	rows := slices.Concat(before, []*row{r}, after)
	d := &Desync{
		Tick: r.tick, Cause: v.cause, Detail: v.detail, Certainty: v.Certainty, Field: strings.Clone(fields[0].Path.String()),
		T: r.begun, from: rows[0].begun, to: rows[len(rows)-1].begun + margin,
	}
	for _, f := range fields {
		d.Fields = append(d.Fields, strings.Clone(f.Path.String()))
	}
	return d
}

// margin is about the longest that a peer lags behind another, or takes to confirm a tick.
const margin = time.Second

func clone(state record.Extra) record.Extra { return record.Extra(strings.Clone(string(state))) }

func sideOf(label string, p *peer, a *attempt) Side {
	return Side{Label: label, Client: p.id, T: a.T, State: clone(a.State), Inputs: clone(a.Inputs), Entities: a.Entities()}
}

func (d *Desync) setValues(path steps.Path) {
	for _, side := range d.Sides {
		d.Values = append(d.Values, Value{Of: side.Label, JSON: path.In(side.State)})
	}
}

// oddOneOut returns the peer that differs from two or more others which all agree, or nil.
func (j *judge) oddOneOut(finals []*slot) *peer {
	for i, s := range finals {
		if others := slices.Delete(slices.Clone(finals), i, i+1); len(others) >= 2 && j.dissenter(others) == nil {
			return s.peer
		}
	}
	return nil
}

// followSpread goes on through the rows within reach, for as long as they can be compared and differ.
func (j *judge) followSpread(d *Desync, finals []*slot) {
	_, after := j.around()
	seen := map[string]bool{}
	for i := 0; len(finals) >= 2; i++ {
		tick := finals[0].last().Tick
		spread := Spread{Tick: tick}
		differing := map[string]bool{}
		for _, s := range finals[1:] {
			for _, f := range j.differences(finals[0].last().State, s.last().State, -1) {
				field := f.Path.String()
				differing[field] = true
				if !seen[field] && len(seen) < mostFields {
					seen[field] = true
					spread.New = append(spread.New, strings.Clone(field))
				}
			}
		}
		if spread.Fields = len(differing); spread.Fields == 0 {
			d.Healed = record.Some(tick)
			return
		}
		d.Spread = append(d.Spread, spread)
		if i == len(after) {
			return
		}
		finals = after[i].finals()
	}
}

func (d *Desync) describeSpread() string {
	var later []string
	for _, s := range d.Spread[1:] {
		if s.New != nil && len(later) < 3 {
			later = append(later, fmt.Sprintf("%s at tick %d", some(s.New, 2), s.Tick))
		}
	}
	var sentences []string
	if later != nil {
		sentences = append(sentences, fmt.Sprintf("The difference spreads to %s.", strings.Join(later, ", then to ")))
	}
	if d.Healed.Set {
		return strings.Join(append(sentences, fmt.Sprintf("They agree again at tick %d.", d.Healed.Value)), " ")
	}
	last := d.Spread[len(d.Spread)-1]
	return strings.Join(append(sentences, fmt.Sprintf("At tick %d they still differ in %s.", last.Tick, words.Counted(last.Fields, "field"))), " ")
}
