package record

import (
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// Mapping changes the values of an event by what they are, whatever its type.
// A function that is nil leaves its values alone. field is the name in a trace.
type Mapping struct {
	// Time gets every moment, but no length of time such as a packet's delay.
	Time func(time.Duration) time.Duration
	ID   func(field string, id ID) ID
	// Text gets every string but a Custom's name and a verdict's outcome.
	Text func(field, text string) string
	// Extra gets the game's own fields. of is the event's type, or "entity".
	Extra func(of string, extra Extra) Extra
}

// Apply returns a changed copy of an event, which shares no memory with it.
func (m Mapping) Apply(e Event) Event {
	if custom, ok := e.(Custom); ok && (m.ID != nil || m.Time != nil) {
		e = m.details(custom)
	}
	event := e.describe()
	fields := event.schema()
	m.object(e.Type(), &fields)
	return event.value()
}

// details maps the IDs and times that a known Custom, such as an impact, has in its Extra. That is rewritten only if one changes.
func (m Mapping) details(e Custom) Custom {
	t := registry.Find(e.Name)
	if t.Role != registry.Play || m.ID == nil && !strings.Contains(string(e.Extra), `"received"`) { // the only time among them
		return e
	}
	fields, ok := typesByName[t.Name].details(e)
	if !ok {
		return e
	}
	changed := false
	var noting Mapping
	if m.ID != nil {
		noting.ID = func(field string, id ID) ID { return noteChange(id, m.ID(field, id), &changed) }
	}
	if m.Time != nil {
		noting.Time = func(t time.Duration) time.Duration { return noteChange(t, m.Time(t), &changed) }
	}
	noting.object(e.Name, &fields)
	if changed {
		e.Extra = e.Extra.with(fields)
	}
	return e
}

func noteChange[T comparable](was, is T, changed *bool) T {
	*changed = *changed || is != was
	return is
}

// Clone returns a copy of an event that shares no memory with it.
func Clone(e Event) Event { return Mapping{}.Apply(e) }

func (m Mapping) object(of string, s *schema) {
	for _, f := range s.fields {
		m.value(f.key, f.value)
	}
	if m.Extra != nil && s.extra != nil {
		*s.extra = m.Extra(of, *s.extra)
	}
}

func (m Mapping) value(field string, value any) {
	switch v := value.(type) {
	case *time.Duration:
		if m.Time != nil {
			*v = m.Time(*v)
		}
	case *customTime:
		m.value(field, &v.T)
	case *ID:
		if m.ID != nil && !v.IsZero() {
			*v = m.ID(field, *v)
		}
	case *string:
		if m.Text != nil && *v != "" {
			*v = m.Text(field, *v)
		}
	case *word:
		m.value(field, (*string)(v))
	case *Extra: // only among details
		if m.Extra != nil {
			*v = m.Extra(field, *v)
		}
	case *[]byte:
		*v = slices.Clone(*v)
	case *[]Entity:
		*v = m.entities(*v)
	case *optionalList:
		*v = m.entities(*v)
	case *List:
		items := v.Items()
		for i := range items {
			m.value(field, &items[i])
		}
		*v = ListOf(items...)
	case *[]Struck:
		for i := range *v {
			m.value(field, &(*v)[i])
		}
	case nested:
		fields := v.schema()
		m.object(field, &fields)
	case option:
		if inner, set := v.inner(); *set {
			m.value(field, inner)
		}
	}
}

func (m Mapping) entities(entities []Entity) []Entity {
	entities = slices.Clone(entities)
	if m.ID == nil && m.Text == nil && m.Extra == nil {
		return entities
	}
	var e Entity
	fields := e.schema()
	fields.fields = slices.DeleteFunc(fields.fields, func(f field) bool { // most are numbers, which no mapping changes
		switch f.value.(type) {
		case *float64, *geom.Vec, *rotation, *bool, *Opt[int64], *Opt[float64]:
			return true
		}
		return false
	})
	for i := range entities {
		e = entities[i]
		m.object("entity", &fields)
		entities[i] = e
	}
	return entities
}
