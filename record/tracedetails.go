package record

import (
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/registry"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// Details, and the fields of moves, corrections and impacts, are kept as text in Extra, where one of another
// form is the game's own. So a trace's repairs reach them only by rewriting that text, which is done here.

// respellable are the repairs that a detail may need.
const respellable = tracelog.QuotedNumber | tracelog.OddFlag | tracelog.VectorText | tracelog.VectorKeys

// respell rewrites an event's details in the usual form, and returns the repairs that this took.
// It makes only those in habits, which the trace has needed elsewhere: "pellet":"3" alone may be the game's own word.
func respell(event Event, habits tracelog.Oddities) (Event, tracelog.Oddities) {
	p := parser{allowed: habits & respellable}
	if e, ok := event.(Custom); ok {
		return respellCustom(e, &p)
	}
	if p.allowed == 0 {
		return event, 0
	}
	if t := typesByName[event.Type()]; t.details != nil {
		changed := event.describe()
		extra := changed.schema().extra
		*extra = p.respell(*extra, t.emptyDetails())
		event = changed.value()
	}
	return event, p.found
}

func respellCustom(e Custom, p *parser) (Event, tracelog.Oddities) {
	if t := registry.Find(e.Name); t.Role == registry.Play {
		form := typesByName[t.Name].emptyDetails()
		if !e.Extra.read(form) {
			// If repairs give the event every field of its type, it is not the game's own.
			// So they are made even if the trace has needed no such repair before.
			free := parser{allowed: respellable}
			if mended := free.respell(e.Extra, form); mended.read(form) {
				e.Extra = mended
				p.found, p.allowed = free.found, respellable
			}
		} else if p.allowed != 0 {
			e.Extra = p.respell(e.Extra, form)
		}
	}
	if e.Untimed && p.allowed != 0 {
		t, err := p.seconds(loosejson.Value(`"` + e.Extra.Get("t") + `"`))
		if err == nil {
			e.T, e.Untimed, e.Extra = t, false, e.Extra.withoutKey("t")
		}
	}
	return e, p.found
}

// respell rewrites those of the fields of s that can be read only with a repair.
func (p *parser) respell(e Extra, s schema) Extra {
	object, ok := e.object()
	if !ok {
		return e
	}
	text := []byte{'{'}
	for key, value := range object.Members() {
		text = append(append(comma(text), key...), ':')
		name, _ := key.Text()
		if i := s.find(name); i >= 0 {
			attempt := parser{allowed: p.allowed}
			spelledZ, err := attempt.value(s.fields[i].value, value)
			if err == nil && attempt.found&respellable != 0 {
				value = appendValue(nil, s.fields[i].value, spelledZ)
				p.found |= attempt.found
			}
		}
		text = append(text, value...)
	}
	return Extra(append(text, '}'))
}

func (e Extra) withoutKey(name string) Extra {
	rest := e.without(func(key loosejson.Value) bool { return key.IsKey(name) })
	if rest == "{}" {
		return ""
	}
	return rest
}
