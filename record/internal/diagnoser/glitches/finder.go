package glitches

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// finder makes a finding of each fault that recurs in a client's glitches.
type finder struct {
	match  *match.Match
	faults map[faultOf]*recurring
}

type faultOf struct {
	client record.ID
	cause  incident.Cause
}

type recurring struct {
	count    int
	lasted   time.Duration
	from, to time.Duration
	example  *incident.Incident // the largest of those that are shown, if any is
}

func (f *finder) Add(in *incident.Incident) {
	if !in.Fault {
		return
	}
	r := f.faults[faultOf{in.Client, in.Cause}]
	if r == nil {
		r = &recurring{from: in.T, to: in.T, example: in}
		f.faults[faultOf{in.Client, in.Cause}] = r
	}
	r.count++
	r.lasted += max(0, in.T+in.Duration-max(r.to, in.T))
	r.to = max(r.to, in.T+in.Duration)
	if cmp.Or(cmp.Compare(in.Proof, r.example.Proof), cmp.Compare(in.Size.Value, r.example.Size.Value)) > 0 { // "shown" sorts after "likely"
		r.example = in
	}
}

// matters reports whether the glitches take a fiftieth of the time played or, however short they are, come ten times a minute.
func (r *recurring) matters(played time.Duration) bool {
	const many = 8
	return r.count >= diagnoser.LeastRecurring && 50*r.lasted >= played || r.count >= many && float64(r.count) >= 10*played.Minutes()
}

var clauses = map[incident.Cause]string{
	Clock:    "the tick drawn does not move evenly, although snapshots come in time,",
	Blend:    "the poses drawn do not follow the snapshots",
	Snapshot: "wrong poses in the snapshots make others move unevenly",
	NotSent:  "the server leaves entities out of its snapshots, so that they freeze or vanish,",
}

func (f *finder) Findings() (found []diagnoser.Finding) {
	inOrder := func(a, b faultOf) int { return cmp.Or(a.client.Compare(b.client), cmp.Compare(a.cause, b.cause)) }
	for _, key := range slices.SortedFunc(maps.Keys(f.faults), inOrder) {
		r, played := f.faults[key], f.match.Clients[key.client].Played
		if !r.matters(played) {
			continue
		}
		text := fmt.Sprintf("%s in %d glitches, which take %s of %.0f s of play", f.match.Say(clauses[key.cause]), r.count, millis(r.lasted), played.Seconds())
		found = append(found, diagnoser.Finding{
			Client: key.client, Kind: Kind.Name, Detail: incident.Detail(key.cause), Certainty: r.example.Certainty, Text: text,
			From: r.from, To: r.to, Cost: record.Some(r.count), Harm: max(r.lasted.Seconds(), float64(r.count)/10), Example: r.example,
			Sequel: []string{diagnoser.Open("the glitch", r.example.T), f.match.Say(entryOf(key.cause).Advice)},
		})
	}
	return found
}
