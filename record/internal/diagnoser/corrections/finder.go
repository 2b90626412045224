package corrections

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// finder makes a finding of each fault that recurs in a client's corrections.
type finder struct {
	match  *match.Match
	faulty map[record.ID][]*Correction
	count  int
	kind   *incident.Kind
}

func (f *finder) Add(in *incident.Incident) {
	c := in.Facts.(*Correction)
	if !in.Fault || !entryOf(c.Cause).Fault {
		return
	}
	f.count, f.kind = f.count+1, in.Kind
	if f.count > maxHeld { // the inputs are most of a correction's memory
		c = new(*c)
		c.Inputs, c.Later, c.incident = nil, 0, nil
	}
	f.faulty[c.Client] = append(f.faulty[c.Client], c)
}

func (f *finder) Findings() (found []diagnoser.Finding) {
	for id, all := range f.faulty {
		moves := &f.match.Clients[id].Applied
		for _, e := range Causes {
			faulty := slices.DeleteFunc(slices.Clone(all), func(c *Correction) bool { return c.Cause != e.Cause })
			if len(faulty) < diagnoser.LeastRecurring {
				continue
			}
			alike := withCommonestField(faulty)
			slices.SortStableFunc(alike, func(a, b *Correction) int { return cmp.Compare(a.Distance(), b.Distance()) })
			typical := alike[len(alike)/2]
			if typical.incident == nil { // it was kept without its inputs
				typical.Incident().Kind = f.kind
			}
			found = append(found, diagnoser.Finding{
				Client: id, Kind: string(e.Cause), Cost: record.Some(len(faulty)), From: faulty[0].T, To: faulty[len(faulty)-1].T,
				Text: describe(typical, alike, moves.Low.Dist(moves.High)), Example: typical.Incident(),
				Sequel: []string{diagnoser.Open(fmt.Sprint("correction ", typical.Input), typical.T), e.Advice},
			})
		}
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

// describe words a finding. The player went about roamed across in all.
func describe(typical *Correction, alike []*Correction, roamed float64) string {
	var text string
	switch {
	case typical.Field != "":
		text = fmt.Sprintf("the server's %s differs (such as %s against the client's %s)", words.Short(typical.Field), words.Short(typical.ServerValue), words.Short(typical.ClientValue))
	case typical.Cause == InputLost:
		text = "the server never applied an input"
	case typical.Cause == InputRepeated:
		text = "the server applied an input twice"
	case typical.Cause == Movement:
		text = "the same input moves the player otherwise on the server (typically by " + words.Distance(typical.apart, typical.setup.Units) + " a step)"
	default:
		text = "the client moved the player although both sides agreed on every input"
	}
	text += fmt.Sprintf(" in %s of typically %s", words.Counted(len(alike), "correction"), words.Distance(typical.Distance(), typical.setup.Units))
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
	return fmt.Sprintf(", all within %s of %s", words.Distance(radius, corrections[0].setup.Units), words.Place(center))
}
