package edit

import (
	"strconv"

	"github.com/hindsight/hindsight/record"
)

// spellings notes how a file writes the IDs that are numbers: as 1, as "1", or both ways.
// A server and a client in two languages often differ in that, and mean the same.
type spellings map[string]struct{ bare, quoted bool }

// sortOf returns which sort of ID a field holds.
func sortOf(field string) string {
	if field == "client" || field == "shot" || field == "match" {
		return field
	}
	return "entity"
}

// asNumber returns the integer that an ID is, or spells.
func asNumber(id record.ID) (number record.ID, ok bool) {
	if !id.IsText() {
		return id, !id.IsZero()
	}
	if n, err := strconv.ParseInt(id.String(), 10, 64); err == nil {
		number = record.Int(n)
	} else if n, err := strconv.ParseUint(id.String(), 10, 64); err == nil {
		number = record.Int(n)
	}
	return number, !number.IsZero() && number.String() == id.String()
}

func (s spellings) see(field string, id record.ID) {
	if _, ok := asNumber(id); ok {
		seen := s[sortOf(field)]
		seen.bare = seen.bare || !id.IsText()
		seen.quoted = seen.quoted || id.IsText()
		s[sortOf(field)] = seen
	}
}

// differFrom reports whether a file must be respelled to fit the server's.
func (s spellings) differFrom(server spellings) bool {
	for sort, theirs := range server {
		if ours := s[sort]; theirs.bare != theirs.quoted && (ours.bare && !theirs.bare || ours.quoted && !theirs.quoted) {
			return true
		}
	}
	return false
}

// respell writes an ID as this file does. A file that has both spellings keeps them apart, so they stay.
func (s spellings) respell(field string, id record.ID) record.ID {
	number, ok := asNumber(id)
	switch seen := s[sortOf(field)]; {
	case !ok || seen.bare == seen.quoted:
		return id
	case seen.bare:
		return number
	}
	return record.Text(id.String())
}
