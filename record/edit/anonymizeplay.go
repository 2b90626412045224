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
	if step, ok := e.Step(); ok {
		step.Hash = record.ID{} // the state that it sums up is changed
		for i := range step.Entities {
			if isLong(step.Entities[i].Life) {
				step.Entities[i].Life = s.shortLife(step.Entities[i].Life)
			}
		}
		details = step.Event()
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
	if of == "entity" { // of a step
		return s.anonymousRow(values)
	}
	scrubbed := s.extraOf(of, values)
	object, _, err := loosejson.Scan([]byte(scrubbed))
	switch {
	case err != nil || !object.IsObject():
		return ""
	case of == "inputs" || of == "peer_builds":
		return s.anonymousByPlayer(object)
	case s.keepsValues():
		return scrubbed
	}
	return record.Extra(s.anonymousValue(object))
}

// anonymousByPlayer takes an object whose keys are IDs, and gives those the stand-ins that they have elsewhere.
func (s *Scrubber) anonymousByPlayer(object loosejson.Value) record.Extra {
	var fields []string
	for key, member := range object.Members() {
		player, _ := key.Text()
		value := string(member)
		if !s.keepsValues() {
			value = s.anonymousValue(member)
		}
		fields = append(fields, quote(s.anonymousID("client", record.Text(string(player))).String())+":"+value)
	}
	return record.Extra("{" + strings.Join(fields, ",") + "}")
}

func (s *Scrubber) keepsValues() bool { return s.keeps("controls") || s.keeps("state") }

// anonymousValue returns JSON. An object, or a list of them, keeps its form, so that the numbers in it can still differ by mere rounding.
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
	case value.IsArray() && strings.Contains(string(value[1:]), "{"):
		var items []string
		for item := range value.Items() {
			items = append(items, s.anonymousValue(item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case isText && s.isHarmless(string(text)), plainValue.Match(value) && !longNumber.Match(value):
		return string(value)
	}
	s.leave("names and IDs, for stand-ins", "value")
	return quote("value_" + s.letters(value))
}

var longNumber = regexp.MustCompile(`(^|[^.\d])\d{7}`)
