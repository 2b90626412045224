package incident

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Kind describes one sort of incident. Only Name and Causes must be set.
type Kind struct {
	// Name is a noun in lower case, such as "shot". It is also the flag that picks one.
	Name string
	// Plural names the command that lists them. If it is empty, that is Name with an s.
	Plural string
	// Summary is one line of help for that command.
	Summary string
	Causes  []Entry
	// Table lays its incidents out as rows. If it is nil, they get the columns that every incident has.
	Table *Table
	// Clip, unless nil, takes the place of the usual rule for [Incident.Clip].
	Clip func(*Incident) record.Clip
}

// Entry is one line in a kind's table of causes.
type Entry struct {
	Cause Cause
	// Meaning says in a sentence when an incident has this cause.
	Meaning string
	// Advice says what to look at in the game's code.
	Advice string
	// Fault says that the game's code can be to blame, so that incidents which recur make a finding.
	Fault   bool
	Details []DetailEntry
}

// DetailEntry is one way in which a cause can be narrowed down. Its Advice, unless empty, replaces that of the cause.
type DetailEntry struct {
	Detail          Detail
	Meaning, Advice string
}

// Names returns the kind's name in the plural.
func (k *Kind) Names() string { return cmp.Or(k.Plural, k.Name+"s") }

// Entry returns the line of a cause, or nil if this kind does not have it.
func (k *Kind) Entry(cause Cause) *Entry {
	i := slices.IndexFunc(k.Causes, func(e Entry) bool { return e.Cause == cause })
	if i < 0 {
		return nil
	}
	return &k.Causes[i]
}

// AdviceFor is the entry's advice, as exactly as a detail allows. The detail may be empty, and the entry nil.
func (e *Entry) AdviceFor(detail Detail) string {
	if e == nil {
		return ""
	}
	for _, d := range e.Details {
		if d.Detail == detail && d.Advice != "" {
			return d.Advice
		}
	}
	return e.Advice
}
