package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// query is a search. An incident matches if each word is part of one of its terms.
type query struct {
	// words are in lower case. A number stays with a noun before it, so that "client 2" does not find shot 2.
	// So does a peer's ID, which is often part of a field too.
	words []string
	// inProse also searches each incident's explanation. That is slow and finds much, so it is for a search that would otherwise find nothing.
	inProse bool
}

// countedNouns are those that the viewer puts before a number.
var countedNouns = []string{"client", "player", "entity", "shot", "correction", "glitch", "input", "tick", "desync", "rollback", "depth"}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "#.0123456789") == "" }

func parseQuery(text string) (q query) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word = cmp.Or(strings.Trim(word, `,;:?()"`), word)
		if noun := Last(q.words); noun != nil && (*noun == "peer" || isNumber(word) && slices.Contains(countedNouns, *noun)) {
			*noun += " " + strings.TrimPrefix(word, "#")
		} else {
			q.words = append(q.words, word)
		}
	}
	return q
}

func (m *Model) matches(in *incident.Incident) bool {
	if len(m.query.words) == 0 {
		return true
	}
	terms := m.termsOf(in)
	if m.query.inProse {
		terms = append(terms, strings.Fields(m.Retell(in, in.Facts.Headline())+" "+in.Facts.Advice()+" "+in.Evidence())...)
	}
	for i, term := range terms {
		terms[i] = strings.ToLower(term)
	}
	for _, word := range m.query.words {
		// What ends in a number must be a whole term, so that 3 does not find 13.
		whole := isNumber(word[strings.LastIndexByte(word, ' ')+1:])
		found := slices.ContainsFunc(terms, func(term string) bool {
			return strings.TrimRight(term, ".,:") == word || !whole && strings.Contains(term, word)
		})
		if !found {
			return false
		}
	}
	return true
}

// termsOf returns what a search finds an incident by: all that its row shows, whom it is about, and the notes made about then.
func (m *Model) termsOf(in *incident.Incident) []string {
	client := in.Client.String()
	terms := []string{
		client, "client " + client, "player " + client, m.PlayerName(in.Client),
		in.Number, "#" + in.Number, in.Kind.Name + " " + in.Number, in.Kind.Names(), NameOf(in), explain.Clock(in.T),
		in.Standing(), CauseWords(in.Kind, in.Cause), string(in.Proof),
	}
	if in.Fault {
		terms = append(terms, "faults", m.ListOf(in.Kind).FaultWord())
	}
	for _, n := range m.Notes {
		if (n.T - in.T).Abs() <= Recent {
			terms = append(terms, "notes", n.Text)
		}
	}
	if IsOfPeers(in.Kind) {
		terms = append(terms, "peer "+client)
	}
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		terms = append(terms, m.shotTerms(facts)...)
	case *explain.Correction:
		terms = append(terms, facts.Field)
	case *explain.Desync:
		terms = append(terms, facts.Fields...)
	case *explain.Rollback:
		terms = append(terms, "depth "+strconv.Itoa(facts.Depth))
		for _, change := range facts.Changes {
			terms = append(terms, change.Field)
		}
	}
	return terms
}

func (m *Model) shotTerms(s *explain.Shot) []string {
	id := s.ID.String()
	terms := []string{string(s.Verdict), s.Reason, s.Weapon, s.Field, id, "#" + id, "shot " + id}
	for _, struck := range slices.Concat(s.Hits, s.SeenHits) {
		terms = append(terms, struck.Part)
	}
	if target := cmp.Or(s.Seen.Entity, s.Tested.Entity); target != nil {
		terms = append(terms, explain.Name(target))
	}
	if s.JudgedTick.Set {
		terms = append(terms, m.TickName(s.JudgedTick.Value, 0))
	}
	if s.Disputed.Value {
		terms = append(terms, "disputes")
	}
	return terms
}
