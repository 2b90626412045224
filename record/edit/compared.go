package edit

import (
	"strings"

	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// Diagnosis compares some names and values between the two sides. Scrubbing
// must keep those equal where they were equal, and different where they differed.

// place says what diagnosis does with a value in an Extra.
type place string

const (
	inOwn      place = "own"      // nothing, since it is the game's own
	inDetails  place = "details"  // it reads some of the fields
	inName     place = "name"     // it compares this name of a part, a weapon or a push
	inID       place = "id"       // it looks this ID up
	inControls place = "controls" // it compares them; a "key" among them is one on a keyboard
	inValues   place = "values"   // it compares this state or effect
)

// placeOf returns the place of the Extra of a type of event or of an entity, or else of a detail such as "controls".
func placeOf(of string) place {
	switch role := registry.Find(of).Role; {
	case of == "entity", role == registry.Evidence, role == registry.Play:
		return inDetails
	case of == "controls", of == "inputs":
		return inControls
	case of == "state", of == "effect":
		return inValues
	}
	return inOwn
}

// enter returns the place of a field of an object that is in p.
func (p place) enter(field string) place {
	switch {
	case p.isCompared():
		return p
	case p != inDetails:
		return inOwn
	}
	switch field = strings.ToLower(field); field {
	case "part", "weapon", "outside":
		return inName
	case "target", "shot", "tied", "predicted":
		return inID
	case "hits", "entities":
		return inDetails
	case "controls", "inputs", "state", "effect":
		return placeOf(field)
	}
	return inOwn
}

func (p place) isCompared() bool { return p == inControls || p == inValues }

// blank returns the JSON that takes the place of a value which is taken out.
func (s *Scrubber) blank(value loosejson.Value, in place) string {
	if !in.isCompared() {
		return quote(removed)
	}
	return quote("[removed " + s.letters(value) + "]")
}

// letters tells values apart as a, b, ... z, aa and so on. Diagnosis would take digits for a quantity.
func (s *Scrubber) letters(value loosejson.Value) string {
	key := string(value)
	if text, isText := value.Text(); isText { // however it was escaped
		key = quote(string(text))
	}
	var letters string
	for n := s.number("value", key); n > 0; n = (n - 1) / 26 {
		letters = string(rune('a'+(n-1)%26)) + letters
	}
	return letters
}

// comparedName cleans the name of a part, a weapon or a push. One such as "Skeleton3D/BoneAttachment3D/Head" is not taken for noise.
func (s *Scrubber) comparedName(field, name string) string {
	clean := func() string {
		if !s.givesAway(name) {
			return name
		}
		s.leave("data", "secrets, addresses or paths in text")
		return "[removed " + s.letters(loosejson.Value(quote(name))) + "]"
	}
	if field == "weapon" {
		return s.weapon(name, clean)
	}
	return clean()
}

func (s *Scrubber) learnWeapon(name string) {
	if s.spelt == nil {
		s.spelt = map[string]string{}
	}
	s.spelt[strings.ToLower(name)] = name
}

// weapon returns what clean makes of a weapon's name. Diagnosis ignores its case, so all spellings fare as the first did.
func (s *Scrubber) weapon(name string, clean func() string) string {
	lower := strings.ToLower(name)
	first, seen := s.weapons[lower]
	if !seen {
		first = clean()
		if s.weapons == nil {
			s.weapons = map[string]string{}
		}
		s.weapons[lower] = first
	}
	if strings.ToLower(first) == lower {
		return name
	}
	return first
}
