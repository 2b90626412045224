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
	built := record.Custom{T: e.T, Name: t.Name, Extra: record.Extra(t.Rewrite(e, s.detailMapping(), ""))}
	built.Client = s.anonymousID("client", e.Client)
	if kept := s.keptFields(e.Extra, built.Extra); kept != "" && !s.keeps("controls") && !s.keeps("state") {
		built.Extra = built.Extra[:len(built.Extra)-1] + "," + kept[1:]
	}
	return built
}

// plainValue is a truth value, or numbers that are too short to be an account's.
var plainValue = regexp.MustCompile(`^(true|false|null|\[?(-?\d{1,6}(\.\d+)?([eE]-\d+)?,? ?){1,4}\]?)$`)

// anonymousValues keeps a move's controls or state comparable: values that differed still do.
func (s *Scrubber) anonymousValues(_ string, values record.Extra) record.Extra {
	object, _, err := loosejson.Scan([]byte(values))
	if err != nil || !object.IsObject() {
		return ""
	}
	if s.keeps("controls") || s.keeps("state") {
		return s.extra(values)
	}
	var fields []string
	for key, value := range object.Members() {
		name, _ := key.Text()
		text := string(value)
		if inner, isText := value.Text(); isText {
			text = quote(s.label("value", string(inner)))
		} else if !plainValue.MatchString(text) || longNumber.MatchString(text) {
			text = quote(s.label("value", text))
		}
		fields = append(fields, quote(s.label("field", string(name)))+":"+text)
	}
	return s.extra(record.Extra("{" + strings.Join(fields, ",") + "}"))
}

var longNumber = regexp.MustCompile(`(^|[^.\d])\d{7}`)
