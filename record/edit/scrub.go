package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
)

// Scrubber makes a clip fit to be posted. It always takes out passwords, keys and tokens, network
// addresses and local paths. It finds those by their field's name or their form, so only Anonymize is proof
// against text of any other kind. A Scrubber serves one clip.
type Scrubber struct {
	// Anonymize keeps only what diagnosis and the viewer need. Names, IDs that may be an account's,
	// and labels that are not made of common words become stand-ins such as "anon1" and "weapon2".
	Anonymize bool
	// Keep names the fields and the types of event that Anonymize leaves in, scrubbed as without it.
	Keep []string
	// KeepOpaque keeps checkpoints and packets' data as they are, although they cannot be looked into.
	KeepOpaque bool
	// Game, unless nil, speaks for the events that it knows.
	Game Redactor

	aliases map[alias]int
	counts  map[string]int    // of the aliases of each sort
	secrets []string          // values of secret fields, to be found wherever else they are
	weapons map[string]string // by the name in lower case, what became of its first spelling
	spelt   map[string]string // a weapon's name as the game writes it, by the same in lower case
	lives   []int64           // those that are long enough to be an account's, in order
	cleaned map[string]string
	leftOut map[string]map[string]bool // names, by their sort
}

const removed = "[removed]"

// learn collects secrets first, since text may mention one before its field appears.
func (s *Scrubber) learn(event record.Event) {
	if s == nil {
		return
	}
	if s.Game != nil {
		s.Game.Learn(event)
	}
	if s.Anonymize {
		s.learnLives(event)
	}
	switch e := event.(type) {
	case record.Shot:
		s.learnWeapon(e.Details().Weapon)
	case record.Verdict:
		s.learnWeapon(e.Details().Weapon)
	case record.Session, record.Custom, record.Mark:
		record.Mapping{Extra: func(of string, extra record.Extra) record.Extra {
			s.learnSecrets(extra, placeOf(of))
			return ""
		}}.Apply(event)
	}
}

// clean returns a clean copy of an event, or nil if it must be left out.
func (s *Scrubber) clean(event record.Event) record.Event {
	if s == nil {
		return event
	}
	if s.Game != nil {
		if redacted, safe := s.Game.Redact(event); safe {
			return redacted
		}
	}
	switch e := event.(type) {
	case record.Checkpoint:
		if !s.KeepOpaque {
			s.leave("data", "checkpoints")
			return nil
		}
	case record.Packet:
		if !s.KeepOpaque && len(e.Data) > 0 {
			s.leave("data", "packets' contents")
			e.Data = nil
		}
		event = e
	case record.Custom:
		e.Name = s.text(e.Name)
		event = e
	}
	if s.Anonymize {
		return s.anonymous(s.withShortLives(event))
	}
	return record.Mapping{ID: s.id, Text: s.field, Extra: s.extraOf}.Apply(event)
}

func (s *Scrubber) field(name, text string) string {
	if name == "build" && !strings.ContainsAny(text, `/\:=`) { // 1.2.3.4 is a version, and a long hash a commit
		return s.withoutKnownSecrets(text)
	}
	return s.text(text)
}

// id replaces one that is an address or a secret, so that two such stay two.
func (s *Scrubber) id(_ string, id record.ID) record.ID {
	if text := id.String(); id.IsText() && s.givesAway(text) {
		return record.Text(s.alias("anon", text))
	}
	return id
}

// givesAway reports whether a name or an ID holds a secret, an address or a path.
func (s *Scrubber) givesAway(text string) bool {
	return text != s.remembered("name "+text, func() string { return s.withoutKnownSecrets(withoutLocations(withoutCredentials(text))) })
}

type alias struct{ sort, text string }

// alias returns the stand-in for some text, such as "anon3".
func (s *Scrubber) alias(sort, text string) string { return fmt.Sprint(sort, s.number(sort, text)) }

// number counts the different texts of a sort from 1, and returns that of one.
func (s *Scrubber) number(sort, text string) int {
	if s.aliases == nil {
		s.aliases, s.counts = map[alias]int{}, map[string]int{}
	}
	key := alias{sort, text}
	if s.aliases[key] == 0 {
		s.counts[sort]++
		s.aliases[key] = s.counts[sort]
	}
	return s.aliases[key]
}

// maxListed bounds the names of one sort that LeftOut gives.
const maxListed = 40

func (s *Scrubber) leave(sort, name string) {
	if s.leftOut == nil {
		s.leftOut = map[string]map[string]bool{}
	}
	if s.leftOut[sort] == nil {
		s.leftOut[sort] = map[string]bool{}
	}
	if len(s.leftOut[sort]) >= maxListed {
		name = "…"
	}
	s.leftOut[sort][name] = true
}

// LeftOut says what has been taken out, a line for each sort of thing. The lines quote
// names from the recording, so they are for whoever made the clip, and must not be posted with it.
func (s *Scrubber) LeftOut() (lines []string) {
	for _, sort := range slices.Sorted(maps.Keys(s.leftOut)) {
		lines = append(lines, "left out "+sort+": "+strings.Join(slices.Sorted(maps.Keys(s.leftOut[sort])), ", "))
	}
	return lines
}
