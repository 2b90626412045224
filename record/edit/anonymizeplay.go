package edit

import (
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// anonymousPlay builds an event such as a move anew from its details. The event must fit its type t.
func (s *Scrubber) anonymousPlay(e record.Custom, t *registry.Type) record.Event {
	details := e
	if move, ok := e.AnyMove(); ok && isLong(move.Life) {
		move.Life = s.shortLife(move.Life)
		details = move.Event()
	}
	built := record.Custom{T: e.T, Name: t.Name, Extra: record.Extra(t.Rewrite(details, s.detailMapping(), ""))}
	built.Client = s.anonymousID("client", e.Client)
	if kept := s.keptFields(e.Extra, built.Extra); kept != "" && !s.keepsValues() {
		built.Extra = built.Extra[:len(built.Extra)-1] + "," + kept[1:]
	}
	return built
}

// plainValue is a truth value, or numbers that are too short to be an account's.
var plainValue = regexp.MustCompile(`^(true|false|null|\[?(-?\d{1,6}(\.\d+)?([eE]-\d+)?,? ?){1,4}\]?)$`)

// anonymousValues keeps a move's controls or state, or an effect, comparable: values that differed still do.
// It scrubs them first, while their names still tell which are secrets.
func (s *Scrubber) anonymousValues(of string, values record.Extra) record.Extra {
	scrubbed := s.extraOf(of, values)
	object, _, err := loosejson.Scan([]byte(scrubbed))
	switch {
	case err != nil || !object.IsObject():
		return ""
	case s.keepsValues():
		return scrubbed
	}
	return record.Extra(s.anonymousValue(object))
}

func (s *Scrubber) keepsValues() bool { return s.keeps("controls") || s.keeps("state") }

// anonymousValue returns JSON. An object keeps its form, so that the numbers in it can still differ by mere rounding.
func (s *Scrubber) anonymousValue(value loosejson.Value) string {
	text, isText := value.Text()
	switch {
	case value.IsObject():
		var fields []string
		for key, member := range value.Members() {
			name, _ := key.Text()
			fields = append(fields, quote(s.label("field", string(name)))+":"+s.anonymousValue(member))
		}
		return "{" + strings.Join(fields, ",") + "}"
	case isText && s.isHarmless(string(text)), plainValue.Match(value) && !longNumber.Match(value):
		return string(value)
	}
	s.leave("names and IDs, for stand-ins", "value")
	return quote("value_" + s.letters(value))
}

var longNumber = regexp.MustCompile(`(^|[^.\d])\d{7}`)
