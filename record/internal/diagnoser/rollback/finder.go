package rollback

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
)

// finder makes a finding of each cause of desyncs, since one desync is enough to spoil a match.
type finder struct{ found []diagnoser.Finding }

// harm is that of one desync, counted in disputed shots.
const harm = 100

func (f *finder) Add(in *incident.Incident) {
	i := slices.IndexFunc(f.found, func(found diagnoser.Finding) bool { return found.Example.Cause == in.Cause })
	if i < 0 {
		i = len(f.found)
		f.found = append(f.found, diagnoser.Finding{Kind: DesyncKind.Name, Detail: incident.Detail(in.Cause), From: in.T, Example: in})
	}
	found := &f.found[i]
	found.To, found.Cost = in.T, record.Some(found.Cost.Value+1)
	found.Harm += harm
	if in.Proof == incident.Shown && found.Example.Proof != incident.Shown {
		found.Example = in
	}
}

var clauses = map[incident.Cause]string{
	Start:        "the peers differ in %s from the first step",
	Inputs:       "the peers confirm different inputs, and so part in %s",
	Unsaved:      "a load does not bring back what was saved, and so there are two values of %s",
	Unrepeatable: "one state and the same inputs give one peer two values of %s",
	Peers:        "equal state and inputs give the peers different values of %s",
	Earlier:      "the peers already differ in %s where they can first be compared",
}

func (f *finder) Findings() []diagnoser.Finding {
	all := slices.Clone(f.found)
	for i := range all {
		found := &all[i]
		d := found.Example.Facts.(*Desync)
		found.Client, found.Field, found.Certainty = d.Peer, d.Field, d.Certainty
		found.Text = fmt.Sprintf(clauses[d.Cause]+", at tick %d", name(d.Field), d.Tick)
		if others := found.Cost.Value - 1; others > 0 {
			found.Text += fmt.Sprintf(" and in %d more %s", others, DesyncKind.Noun(others))
		}
		found.Sequel = []string{diagnoser.Open(fmt.Sprintf("desync %d", d.Tick), d.T), d.Advice()}
	}
	return all
}
