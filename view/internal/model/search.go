package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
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

// termsAt returns those that shots and corrections share: the player, and the notes made about then.
func (m *Model) termsAt(client record.ID, t time.Duration) []string {
	terms := []string{"client", "player", client.String()}
	if lanes := m.Index.clients[client]; lanes != nil {
		terms = append(terms, lanes.Name)
	}
	for _, n := range m.Notes {
		if (n.T - t).Abs() <= Recent {
			terms = append(terms, "note", n.Text)
		}
	}
	return terms
}

func (m *Model) shotMatches(q query, s *explain.Shot) bool {
	if len(q) == 0 {
		return true
	}
	terms := append(m.termsAt(s.Client, s.Time()),
		string(s.Cause), string(s.Detail), string(s.Verdict), s.Reason, s.Weapon, "#"+s.ID.String(), "#"+s.Number())
	for _, struck := range slices.Concat(s.Hits, s.SeenHits) {
		terms = append(terms, struck.Part)
	}
	if target := cmp.Or(s.Seen.Entity, s.Tested.Entity); target != nil {
		terms = append(terms, target.Name)
	}
	if Disputed(s) {
		terms = append(terms, "disputed")
	}
	return q.matches(terms)
}

func (m *Model) correctionMatches(q query, c *explain.Correction) bool {
	return len(q) == 0 || q.matches(append(m.termsAt(c.Client, c.T), string(c.Cause), c.Field, fmt.Sprint("#", c.Input)))
}
