package registry

import "strings"

// Role says how the events of a type are treated.
type Role uint8

// The roles up to Auxiliary are of types that have a struct in record. The events of the others are a record.Custom.
const (
	Own       Role = iota // the game's own: Hindsight does not know the name
	Core                  // a trace must get it right
	Evidence              // a Core type that diagnosis uses
	Auxiliary             // an event that has its name but not its fields is the game's own
	Play                  // diagnosis uses it; a trace's repairs reach its fields, and anonymizing writes it anew
	Level                 // diagnosis uses it, but it is never repaired, and anonymizing leaves it out
	Timeline              // a text that the viewer shows; anonymizing keeps the event without the text
	Remark                // a person's text; anonymizing leaves it out
)

// Type describes a type of event.
type Type struct {
	Name     string // as a trace should spell it
	Role     Role
	OfClient bool // a Custom of this type needs a client

	// Needs lists the fields, other than the time, by which check recognises an event of this type under another name.
	Needs []string
	// Vital lists the optional fields whose loss changes a diagnosis.
	Vital []string

	// Details are the fields that Hindsight understands in an event's Extra. For a type with none, these two are nil.
	//
	// Fits reports whether a record.Event has the details that it needs, in the right form.
	Fits func(event any) bool
	// Rewrite passes the details of a record.Event that fits through a record.Mapping. It returns
	// the record.Extra rest with those details at its front, in place of any of the same names.
	Rewrite func(event, mapping any, rest string) string
}

var (
	// Types has every type. Of two that diagnosis uses, one that needs all of the other's fields comes first.
	Types []Type
	// VitalInEntity is Type.Vital for a row of a list of entities.
	VitalInEntity []string

	own Type
)

// Find returns the type with a name, or one with no name whose role is Own. The caller must not change it.
//
// A name may be in any case, except for the roles Timeline and Remark. Those have no
// fields to recognise them by, so "Note" or "Change" may well be the game's own event.
func Find(name string) *Type {
	for i := range Types {
		t := &Types[i]
		if len(name) == len(t.Name) && (name == t.Name || t.Role < Timeline && strings.EqualFold(name, t.Name)) {
			return t
		}
	}
	return &own
}

// IsCustom reports whether a type with the role is known, and its events are a record.Custom.
func (r Role) IsCustom() bool { return r > Auxiliary }

// IsCore reports whether a trace must get a type with the role right.
func (r Role) IsCore() bool { return r == Core || r == Evidence }

// IsDiagnosed reports whether diagnosis uses a type with the role.
func (r Role) IsDiagnosed() bool { return r == Evidence || r == Play || r == Level }
