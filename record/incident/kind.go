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
	// ByTime says that its incidents have no numbers of the game's, so a person picks one by a time at or near it.
	ByTime bool
	// NamesItsFindings says that those are called after the kind, with the cause as their detail, and not after the cause.
	NamesItsFindings bool
	// Table lays its incidents out as rows. If it is nil, they get the columns that every incident has.
	Table *Table
	// Clip, unless nil, takes the place of the usual rule for [Incident.Clip].
	Clip func(*Incident) record.Clip
}

// Entry is one line in a kind's table of causes.
type Entry struct {
	Cause Cause
	// Title is the cause in a few plain words, in lower case, for a list.
	Title string
	// Meaning says in a sentence when an incident has this cause.
	Meaning string
	// Headline says it to the player, with no jargon. An incident's Facts may be more exact.
	Headline string
	// Advice says what to look at in the game's code.
	Advice string
	// Fault says that the game's code can be to blame, so that incidents which recur make a finding.
	Fault   bool
	Details []DetailEntry
}

// DetailEntry is one way in which a cause can be narrowed down. Its Headline and Advice, unless empty, replace those of the cause.
type DetailEntry struct {
	Detail                    Detail
	Meaning, Headline, Advice string
}

// Scope says how much of a recording could be checked for one kind of incident.
type Scope struct {
	// Of counts what there was to check, such as the peers' results, and Checked how much of that could be.
	Checked int `json:"checked"`
	Of      int `json:"of"`
	// Text says so in sentences, with what the rest lacks. It is safe to print.
	Text string `json:"text"`
	// Doubt says that the Text has a caveat, without which a list of the incidents could mislead.
	Doubt bool `json:"doubt,omitempty"`
}

// Reaches reports whether at least a share, from 0 to 1, could be checked. Of nothing, none could.
func (s Scope) Reaches(share float64) bool {
	return float64(s.Checked) >= share*float64(max(s.Of, 1))
}

// Names returns the kind's name in the plural.
func (k *Kind) Names() string { return cmp.Or(k.Plural, k.Name+"s") }

// Noun returns the word that follows a count of n: Name for 1, and otherwise Names.
func (k *Kind) Noun(n int) string {
	if n == 1 {
		return k.Name
	}
	return k.Names()
}

// Entry returns the line of a cause, with the headline and advice of a detail if it has those. The detail
// may be empty. For a cause that this kind does not have, it returns the zero Entry.
func (k *Kind) Entry(cause Cause, detail Detail) Entry {
	i := slices.IndexFunc(k.Causes, func(e Entry) bool { return e.Cause == cause })
	if i < 0 {
		return Entry{}
	}
	e := k.Causes[i]
	for _, d := range e.Details {
		if d.Detail == detail {
			e.Headline, e.Advice = cmp.Or(d.Headline, e.Headline), cmp.Or(d.Advice, e.Advice)
		}
	}
	return e
}

// FindingName returns the kind and the detail of the finding that a cause would make. The detail may be empty.
func (k *Kind) FindingName(cause Cause, detail Detail) (string, Detail) {
	if k.NamesItsFindings {
		return k.Name, Detail(cause)
	}
	return string(cause), detail
}
