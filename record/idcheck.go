package record

import (
	"strconv"

	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// idCheck notices IDs in a trace that are valid but almost surely a mistake,
// and that would make a diagnosis look absurd.
type idCheck struct {
	clients, shots, entities spellings
	listed                   map[rowName]bool
}

// rowName tells the rows of a list apart.
type rowName struct {
	id   ID
	part string
}

// spellings remembers, of the IDs of one sort of thing that are whole numbers, which came in quotes.
type spellings struct {
	small [1 << 10]spelling // every row is looked up, and most games count from 0
	large map[int64]spelling
}

type spelling uint8

const (
	unseen spelling = iota
	bare
	inQuotes
)

// maxSpellings bounds the memory of the check. A game that mixes them does so from the start.
const maxSpellings = 1 << 12

// mixes reports whether the ID has come before in its other spelling.
func (s *spellings) mixes(id ID) bool {
	n, now := id.num, bare
	switch {
	case id.IsZero():
		return false
	case id.IsText():
		var isNumber bool
		n, isNumber = numberIn(id.text)
		if !isNumber {
			return false
		}
		now = inQuotes
	}
	if 0 <= n && n < int64(len(s.small)) {
		if s.small[n] == unseen {
			s.small[n] = now
		}
		return s.small[n] != now
	}
	before := s.large[n]
	if before == unseen && len(s.large) < maxSpellings {
		if s.large == nil {
			s.large = map[int64]spelling{}
		}
		s.large[n] = now
	}
	return before != unseen && before != now
}

// numberIn returns the num of the ID that prints as text, if one does.
func numberIn(text string) (int64, bool) {
	if text == "" || len(text) > 20 || text[0] > '9' {
		return 0, false
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return int64(n), text[0] != '0' || len(text) == 1
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n < 0
}

func (c *idCheck) check(event Event) (found tracelog.Oddities) {
	see := func(s *spellings, id ID) {
		if s.mixes(id) {
			found |= tracelog.MixedID
		}
	}
	var rows []Entity
	switch e := event.(type) {
	case Tick:
		rows = e.Entities
	case Frame:
		rows = e.Entities
		see(&c.clients, e.Client)
	case Shot:
		see(&c.clients, e.Client)
		see(&c.shots, e.Shot)
		see(&c.entities, e.Shooter)
	case Verdict:
		rows = e.Rewound
		see(&c.clients, e.Client)
		see(&c.shots, e.Shot)
		see(&c.entities, e.Target)
	}
	rising := true // then none can be repeated
	for i := range rows {
		see(&c.entities, rows[i].ID)
		rising = rising && (i == 0 || rows[i-1].ID.num < rows[i].ID.num)
	}
	if !rising && c.repeats(rows) {
		found |= tracelog.RepeatedID
	}
	return found
}

func (c *idCheck) repeats(rows []Entity) bool {
	if c.listed == nil {
		c.listed = map[rowName]bool{}
	}
	clear(c.listed)
	for i := range rows {
		c.listed[rowName{rows[i].ID, rows[i].Part()}] = true
	}
	return len(c.listed) < len(rows)
}
