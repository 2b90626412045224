package record

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// ParseJSON reads one line of a trace.
func ParseJSON(line []byte) (Event, error) {
	v, rest, err := loosejson.Scan(line)
	if err != nil {
		return nil, err
	}
	if !v.IsObject() || len(bytes.TrimSpace(rest)) > 0 {
		return nil, errors.New("an event must be one JSON object")
	}
	return new(parser).event(v)
}

var errNoType = errors.New(`the event has no "type"`)

// parser turns JSON objects into events. It reuses one list of entities.
type parser struct {
	nonFinite    bool // the last event held NaN or an infinity
	entities     []Entity
	entity       Entity
	entitySchema schema
}

func (p *parser) event(v loosejson.Value) (Event, error) {
	name, err := typeOf(v)
	if err != nil {
		return nil, err
	}
	p.nonFinite = false
	kind := strings.ToLower(strings.TrimSpace(name))
	if builtIn, known := typesByName[kind]; known {
		e, err := p.parseAs(builtIn.zero, v)
		if err == nil {
			return e, nil
		}
		if builtIn.core {
			return nil, fmt.Errorf("%s: %w", kind, err)
		}
	}
	return p.parseAs(Custom{Name: name, Untimed: true}, v)
}

func typeOf(v loosejson.Value) (string, error) {
	for key, value := range v.Members() {
		if name, _ := key.Text(); sameKey(name, "type") {
			text, ok := value.Text()
			if !ok {
				return "", fmt.Errorf(`"type" %w`, mustBe("text", value))
			}
			return string(text), nil
		}
	}
	return "", errNoType
}

// parseAs reads v over a copy of start.
func (p *parser) parseAs(start Event, v loosejson.Value) (Event, error) {
	event := start.describe()
	fields := event.schema()
	if err := p.object(v, &fields, true); err != nil {
		return event.value(), err
	}
	session, ok := event.(*Session)
	if !ok {
		return event.value(), nil
	}
	if session.TickRate <= 0 || !geom.Finite(session.TickRate) {
		return nil, fmt.Errorf(`"tick_rate" must be a number above 0, not %v`, session.TickRate)
	}
	return Clone(*session), nil // it outlives the parser's list of entities
}

// sameKey reports whether got is want in any case, with or without separators.
func sameKey(got []byte, want string) bool {
	if string(got) == want {
		return true
	}
	i := 0
	for n, c := range got {
		if i < len(want) && want[i] == '_' {
			if i++; (c == '_' || c == '-' || c == ' ') && n > 0 {
				continue
			}
		}
		if i == len(want) || c|0x20 != want[i] {
			return false
		}
		i++
	}
	return i == len(want)
}

// object fills a schema from v. With typed, the first "type" has been read already.
func (p *parser) object(v loosejson.Value, s *schema, typed bool) error {
	var seen uint32
	var extra []byte
	for key, value := range v.Members() {
		name, _ := key.Text()
		if typed && sameKey(name, "type") {
			typed = false
			continue
		}
		i := s.find(name)
		if i >= 0 {
			if seen&(1<<i) != 0 {
				return fmt.Errorf("%q appears twice", s.fields[i].key)
			}
			taken, err := p.field(s, i, value)
			if err != nil {
				return fmt.Errorf("%q %w", s.fields[i].key, err)
			}
			if taken {
				seen |= 1 << i
				continue
			}
		}
		if s.extra == nil {
			return fmt.Errorf("has no use for %.40q", name)
		}
		extra = value.AppendCompact(append(append(append(extra, ','), key...), ':'))
	}
	for i, f := range s.fields {
		if f.presence == required && seen&(1<<i) == 0 {
			return fmt.Errorf("%q is missing", f.key)
		}
	}
	if extra != nil {
		extra[0] = '{'
		*s.extra = Extra(append(extra, '}'))
	}
	return nil
}

func (s *schema) find(name []byte) int {
	for i := range s.fields {
		if key := s.fields[i].key; len(name) > 0 && name[0]|0x20 == key[0] && sameKey(name, key) {
			return i
		}
	}
	return -1
}

// field reads field i. If the value is not taken, it belongs with the unknown fields.
func (p *parser) field(s *schema, i int, v loosejson.Value) (taken bool, err error) {
	f := &s.fields[i]
	if f.presence != required && v.IsNull() {
		return false, nil
	}
	spelledZ, err := p.value(f.value, v)
	if err != nil {
		if f.presence == loose || f.presence == optional && string(v) == "false" {
			return false, nil
		}
		return false, err
	}
	spelledZero := f.presence != required && isZero(f.value)
	if s.zeros == nil {
		return !spelledZero, nil
	}
	*s.zeros |= Zeros(flag(spelledZero, 1)|flag(spelledZ, 2)) << (2 * i)
	return true, nil
}

func (p *parser) list(v loosejson.Value) ([]Entity, error) {
	if !v.IsArray() {
		return nil, mustBe("a list of entities", v)
	}
	if p.entities == nil {
		p.entities, p.entitySchema = []Entity{}, p.entity.schema()
	}
	p.entities = p.entities[:0]
	for item := range v.Items() {
		n := len(p.entities) + 1
		if n > maxEntities {
			return nil, fmt.Errorf("has more than %d entities", maxEntities)
		}
		if !item.IsObject() {
			return nil, fmt.Errorf("item %d %w", n, mustBe("an object", item))
		}
		p.entity = Entity{}
		if err := p.object(item, &p.entitySchema, false); err != nil {
			return nil, fmt.Errorf("item %d: %w", n, err)
		}
		p.entities = append(p.entities, p.entity)
	}
	return p.entities[:len(p.entities):len(p.entities)], nil
}

// value stores v in target. spelledZ reports a vector whose last number was written though zero.
func (p *parser) value(target any, v loosejson.Value) (spelledZ bool, err error) {
	switch t := target.(type) {
	case *float64:
		*t, err = p.float(v)
	case *geom.Vec:
		return p.vec(t, v)
	case *rotation:
		return p.rotation(t, v)
	case *[2]geom.Vec:
		return p.bounds(t, v)
	case *int64:
		*t, err = parseInt(v)
	case *time.Duration:
		*t, err = parseSeconds(v)
	case *span:
		return p.value((*time.Duration)(t), v)
	case *customTime:
		t.T, err = parseSeconds(v)
		t.Untimed = err != nil
	case *bool:
		var ok bool
		if *t, ok = v.Bool(); !ok {
			err = mustBe("true or false", v)
		}
	case *string:
		*t, err = parseText(v)
	case *word:
		*t, err = parseWord(v)
	case *Outcome:
		*t, err = parseOutcome(v)
	case *ID:
		*t, err = parseID(v)
	case *[]byte:
		*t, err = parseBytes(v)
	case *[]Entity:
		if *t, err = p.list(v); len(*t) == 0 {
			*t = nil
		}
	case *optionalList:
		*t, err = p.list(v)
	case *version:
		err = checkVersion(v)
	case *[]float64:
		*t, err = p.floats(v)
	case *[]Struck:
		*t, err = parseList[Struck](p, v)
	case *[]Waypoint:
		*t, err = p.path(v)
	case *Extra:
		if !v.IsObject() {
			return false, mustBe("an object", v)
		}
		*t = Extra(v)
	case nested:
		err = p.nested(t, v)
	case option:
		inner, set := t.inner()
		spelledZ, err = p.value(inner, v)
		*set = err == nil
		if err != nil {
			t.clear()
		}
	}
	return spelledZ, err
}

func (p *parser) nested(to nested, v loosejson.Value) error {
	if !v.IsObject() {
		return mustBe("an object", v)
	}
	fields := to.schema()
	return p.object(v, &fields, false)
}

// parseList reads a list of objects. It returns nil only with an error.
func parseList[T any, P interface {
	*T
	nested
}](p *parser, v loosejson.Value) ([]T, error) {
	if !v.IsArray() {
		return nil, mustBe("a list", v)
	}
	list := []T{}
	for text := range v.Items() {
		var item T
		if err := p.nested(P(&item), text); err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}
