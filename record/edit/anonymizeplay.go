package edit

import (
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// anonymousPlay builds an impact, a move or a correction anew. It returns nil for any other event.
func (s *Scrubber) anonymousPlay(e record.Custom) record.Event {
	var built record.Custom
	if impact, ok := e.Impact(); ok {
		impact.Shot = s.anonymousID("shot", impact.Shot)
		if !impact.Target.IsZero() {
			impact.Target = s.anonymousID("target", impact.Target)
		}
		impact.Part = s.name("part", impact.Part)
		s.anonymousHits(impact.Hits)
		built = impact.Event()
	} else if move, ok := e.Move(); ok {
		move.Controls, move.State = s.anonymousValues(move.Controls), s.anonymousValues(move.State)
		move.Outside = s.name("outside", move.Outside)
		built = move.Event()
	} else if correction, ok := e.Correction(); ok {
		built = correction.Event()
	} else {
		return nil
	}
	built.Client = s.anonymousID("client", e.Client)
	if kept := s.keptFields(e.Extra, built.Extra); kept != "" && !s.keeps("controls") && !s.keeps("state") {
		built.Extra = built.Extra[:len(built.Extra)-1] + "," + kept[1:]
	}
	return built
}

// plainValue is a truth value, or numbers that are too short to be an account's.
var plainValue = regexp.MustCompile(`^(true|false|null|\[?(-?\d{1,6}(\.\d+)?([eE]-\d+)?,? ?){1,4}\]?)$`)

// anonymousValues keeps a move's controls or state comparable: values that differed still do.
func (s *Scrubber) anonymousValues(values record.Extra) record.Extra {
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
