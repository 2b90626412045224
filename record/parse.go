package record

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/registry"
	"github.com/hindsight/hindsight/record/internal/tracelog"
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

// parser turns JSON objects into events. It reuses one list of entities. The zero parser makes no repairs.
type parser struct {
	allowed tracelog.Oddities // the repairs that it may make
	found   tracelog.Oddities // since this was last cleared

	entities     []Entity
	entity       Entity
	entitySchema schema

	// These are for parserows.go.
	outline   []byte // a line without its list of entities
	readAhead *byte  // the bracket in outline that stands for p.entities, until it is parsed
	rowKeys   [16]knownKey
	rowNeeds  uint32 // the fields that a row must have
	rowExtra  []byte
}

// repair notes a repair, and reports whether it may be made.
func (p *parser) repair(o tracelog.Oddities) bool {
	if p.allowed&o == 0 {
		return false
	}
	p.found |= o
	return true
}

func (p *parser) event(v loosejson.Value) (Event, error) {
	name, err := typeOf(v)
	if err != nil {
		return nil, err
	}
	kind := strings.ToLower(strings.TrimSpace(name))
	if builtIn, known := typesByName[kind]; known && !builtIn.role.IsCustom() {
		before := p.found
		e, err := p.parseAs(builtIn.zero, v)
		if err == nil {
			return e, nil
		}
		if builtIn.role != registry.Auxiliary {
			return nil, fmt.Errorf("%s: %w", kind, err)
		}
		p.found = before
	}
	return p.parseAs(Custom{Name: name, Untimed: true}, v)
}

func typeOf(v loosejson.Value) (string, error) {
	for key, value := range v.Members() {
		if key.IsKey("type") {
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

// members is what has been read of one object.
type members struct {
	seen  uint32 // a bit for each field
	extra []byte // the unknown fields, each after a comma
}

func (m *members) has(field int) bool { return m.seen>>field&1 != 0 }

// keepExtra stores the unknown fields.
func (m *members) keepExtra(s *schema) {
	if len(m.extra) > 0 {
		m.extra[0] = '{'
		*s.extra = Extra(append(m.extra, '}'))
	}
}

// object fills a schema from v. With typed, the first "type" has been read already.
func (p *parser) object(v loosejson.Value, s *schema, typed bool) error {
	var read members
	for key, value := range v.Members() {
		name, _ := key.Text()
		if typed && loosejson.SameKey(name, "type") {
			typed = false
			continue
		}
		if err := p.member(s, &read, s.find(name), key, value); err != nil {
			return err
		}
	}
	for i, f := range s.fields {
		if f.is(required) && !read.has(i) {
			return fmt.Errorf("%q is missing", f.key)
		}
	}
	read.keepExtra(s)
	return nil
}

// member reads a value into field i or, if i is -1 or the value is not for that field, among the unknown ones.
func (p *parser) member(s *schema, read *members, i int, key, value loosejson.Value) error {
	if i >= 0 && read.has(i) {
		if !p.leaves(s, i, value) {
			return fmt.Errorf("%q appears twice", s.fields[i].key)
		}
	} else if i >= 0 {
		taken, err := p.field(s, i, value)
		if err != nil {
			return fmt.Errorf("%q %w", s.fields[i].key, err)
		}
		if taken {
			read.seen |= 1 << i
			return nil
		}
	}
	if s.extra == nil {
		return fmt.Errorf("has no use for %.42s", key)
	}
	read.extra = value.AppendCompact(append(append(append(read.extra, ','), key...), ':'))
	return nil
}

// leaves reports whether field i would leave a value to the game. Such a value may come after the
// field as well as before it, since that is where it is printed. The field is not changed.
func (p *parser) leaves(s *schema, i int, v loosejson.Value) bool {
	spare := schema{fields: []field{s.fields[i]}}
	spare.fields[0].value = reflect.New(reflect.TypeOf(s.fields[i].value).Elem()).Interface()
	if s.zeros != nil {
		spare.zeros = new(Zeros)
	}
	taken, err := p.field(&spare, 0, v)
	return !taken && err == nil
}

func (s *schema) find(name []byte) int {
	for i := range s.fields {
		if key := s.fields[i].key; len(name) > 0 && name[0]|0x20 == key[0] && loosejson.SameKey(name, key) {
			return i
		}
	}
	return -1
}

// field reads field i. If the value is not taken, it belongs with the unknown fields.
func (p *parser) field(s *schema, i int, v loosejson.Value) (taken bool, err error) {
	f := &s.fields[i]
	if !f.is(required) && v.IsNull() {
		return false, nil
	}
	allowed := p.allowed
	if f.is(loose) { // another form is the game's own, and needs no repair
		p.allowed = 0
	}
	spelledZ, err := p.value(f.value, v)
	p.allowed = allowed
	if err != nil {
		if f.is(loose) || f.is(optional) && string(v) == "false" {
			return false, nil
		}
		return false, err
	}
	spelledZero := !f.is(required) && isZero(f.value)
	if s.zeros == nil {
		return !spelledZero, nil
	}
	*s.zeros |= spelled(i, spelledZero, spelledZ)
	return true, nil
}

// spelled returns the bits of Zeros for field i.
func spelled(i int, zero, lastNumber bool) (bits Zeros) {
	if zero {
		bits |= 1
	}
	if lastNumber {
		bits |= 2
	}
	return bits << (2 * i)
}

// startList empties the list of entities.
func (p *parser) startList() {
	if p.entities == nil {
		p.entities, p.entitySchema = []Entity{}, p.entity.schema()
		for i, f := range p.entitySchema.fields {
			if f.is(required) {
				p.rowNeeds |= 1 << i
			}
		}
	}
	p.entities = p.entities[:0]
}

func (p *parser) list(v loosejson.Value) ([]Entity, error) {
	if &v[0] == p.readAhead {
		p.readAhead = nil
		return slices.Clip(p.entities), nil
	}
	p.startList()
	if !v.IsArray() {
		if (v.IsNull() || v.IsObject() && len(v.AppendCompact(nil)) == len("{}")) && p.repair(tracelog.EmptyList) {
			return slices.Clip(p.entities), nil
		}
		return nil, mustBe("a list of entities", v)
	}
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
	return slices.Clip(p.entities), nil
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
		*t, err = parseInt(p.unquoted(v))
	case *time.Duration:
		*t, err = p.seconds(v)
	case *span:
		return p.value((*time.Duration)(t), v)
	case *customTime:
		t.T, err = parseSeconds(v)
		t.Untimed = err != nil
	case *bool:
		*t, err = p.flag(v)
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
		err = checkVersion(p.unquoted(v))
	case *[]float64:
		*t, err = p.floats(v)
	case *[]Struck:
		*t, err = parseList[Struck](p, v)
	case *List:
		var ids []ID
		ids, err = parseIDs(v)
		*t = ListOf(ids...)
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
func parseList[T any, P nestedPointer[T]](p *parser, v loosejson.Value) ([]T, error) {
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
