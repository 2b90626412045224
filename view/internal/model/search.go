package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// query is the words of a search, in lower case. A thing matches if each word is part of one of its terms.
// A word that is a number must be a whole term, so that 3 does not find client 13.
type query []string

func parseQuery(text string) query { return strings.Fields(strings.ToLower(text)) }

func (q query) matches(terms []string) bool {
	for i, term := range terms {
		terms[i] = strings.ToLower(term)
	}
	for _, word := range q {
		whole := strings.Trim(word, "#0123456789") == ""
		found := slices.ContainsFunc(terms, func(term string) bool {
			return term == word || !whole && strings.Contains(term, word)
		})
		if !found {
			return false
		}
	}
	return true
}

// termsOf returns what a search finds an incident by: its player, number, cause and proof, the notes made about then, and the words of its kind.
func (m *Model) termsOf(in *incident.Incident) []string {
	terms := []string{"client", "player", in.Client.String(), "#" + in.Number, string(in.Cause), string(in.Detail), string(in.Proof)}
	if lanes := m.Index.clients[in.Client]; lanes != nil {
		terms = append(terms, lanes.Name)
	}
	for _, n := range m.Notes {
		if (n.T - in.T).Abs() <= Recent {
			terms = append(terms, "note", n.Text)
		}
	}
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		terms = append(terms, shotTerms(facts)...)
	case *explain.Correction:
		terms = append(terms, facts.Field)
	}
	return terms
}

func shotTerms(s *explain.Shot) []string {
	terms := []string{string(s.Verdict), s.Reason, s.Weapon, s.Field, "#" + s.ID.String()}
	for _, struck := range slices.Concat(s.Hits, s.SeenHits) {
		terms = append(terms, struck.Part)
	}
	if target := cmp.Or(s.Seen.Entity, s.Tested.Entity); target != nil {
		terms = append(terms, target.Name)
	}
	if s.Disputed.Value {
		terms = append(terms, "disputed")
	}
	return terms
}
