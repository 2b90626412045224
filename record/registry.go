package record

import (
	"slices"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/registry"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// This file derives from eventTypes whatever looks a type up.

var (
	zeroOfKind  [codec.Kinds]Event       // the zero event of each kind of record; nil for a kind that is not in use
	typesByName = map[string]eventType{} // by the name in lower case
	namesInLogs *tracelog.Names
)

func init() {
	var known, resumeAt []string
	for _, t := range eventTypes {
		for _, kind := range t.kinds {
			zeroOfKind[kind] = t.zero
		}
		if t.role == registry.Own {
			continue
		}
		entry := t.entry()
		typesByName[entry.Name] = t
		registry.Types = append(registry.Types, entry)
		if t.role.IsCore() || t.role.IsDiagnosed() {
			known = append(known, entry.Name)
		}
		if t.role.IsCore() || t.role == registry.Play {
			resumeAt = append(resumeAt, entry.Name)
		}
	}
	namesInLogs = tracelog.NewNames(known, resumeAt)
	registry.VitalInEntity = keysWith(new(Entity).schema().fields, vital)
}

// entry describes the type for the packages that cannot see its schema.
func (t eventType) entry() registry.Type {
	entry := registry.Type{Name: t.zero.Type(), Role: t.role, OfClient: t.ofClient}
	fields := t.zero.describe().schema().fields
	if t.details != nil {
		fields = append(fields, t.emptyDetails().fields...)
		entry.Fits = func(event any) bool {
			_, ok := t.details(event.(Event))
			return ok
		}
		entry.Rewrite = func(event, mapping any, rest string) string {
			details, _ := t.details(event.(Event))
			mapping.(Mapping).object(entry.Name, &details)
			return string(Extra(rest).with(details))
		}
	}
	entry.Needs = slices.DeleteFunc(keysWith(fields, required|expected), func(key string) bool { return key == "t" })
	if t.ofClient {
		entry.Needs = slices.Insert(entry.Needs, 0, "client")
	}
	entry.Vital = keysWith(fields, vital)
	return entry
}

// keysWith returns the keys of the fields that have any of the marks.
func keysWith(fields []field, marks presence) (keys []string) {
	for _, f := range fields {
		if f.is(marks) {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// Known returns the name of the event's type in lower case if Hindsight gives that type a meaning, as it
// does "move" and "join", and otherwise "". Compare this rather than Name, since a trace may write "Move".
// It goes by the name alone: [Custom.Move] and the like also check the fields.
func (e Custom) Known() string {
	if t := registry.Find(e.Name); t.Role.IsCustom() {
		return t.Name
	}
	return ""
}

// is reports whether the event is of a known type, and has a client if that type needs one.
func (e Custom) is(name string) bool {
	t := registry.Find(e.Name)
	return t.Name == name && (!t.OfClient || !e.Client.IsZero())
}
