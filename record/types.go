package record

import (
	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// description is a pointer to an event. All code that handles every type of event goes through it.
type description interface {
	// schema lists the fields, with their names in a trace.
	schema() schema
	// layout gives their places in a recording.
	layout(*body)
	// value returns the event pointed to.
	value() Event
}

// eventType is a type of event. Its fields are those in the schemas of zero and of its details.
type eventType struct {
	zero     Event // it gives the type's name
	role     registry.Role
	kinds    []codec.Kind // of the records that hold it; a named Custom has none of its own
	ofClient bool         // a Custom of this type needs a client
	// details, unless nil, reads the fields that Hindsight understands in an event's Extra. It reports whether the
	// event has the form of its type. The schema points into a fresh value, which the caller may change.
	details func(Event) (schema, bool)
}

// eventTypes is the one list of the events that Hindsight knows. The parser, the recovery of logs, check and
// anonymizing all follow it. Check names the first type whose fields a strange event has, so a type
// goes before any whose needed fields are all among its own.
var eventTypes = []eventType{
	{zero: Session{}, role: registry.Core, details: detailsFrom(Session.Details)},
	{zero: Verdict{}, role: registry.Evidence, kinds: []codec.Kind{kindVerdict}, details: detailsFrom(Verdict.Details)},
	{zero: Shot{}, role: registry.Evidence, kinds: []codec.Kind{kindShot}, details: detailsFrom(Shot.Details)},
	{zero: Frame{}, role: registry.Evidence, kinds: []codec.Kind{kindFrame}, details: detailsFrom(Frame.details)},
	{zero: Snapshot{}, role: registry.Evidence, kinds: []codec.Kind{kindSnapshot, kindDropped}},
	{zero: Tick{}, role: registry.Evidence, kinds: []codec.Kind{kindTick}},
	{zero: Mark{}, role: registry.Core, kinds: []codec.Kind{kindMark}},
	{zero: Packet{}, role: registry.Auxiliary, kinds: []codec.Kind{kindPacketDown, kindPacketUp}},
	{zero: Checkpoint{}, role: registry.Auxiliary, kinds: []codec.Kind{kindCheckpoint}},
	{zero: Gap{}, role: registry.Auxiliary, kinds: []codec.Kind{kindGap}},
	{zero: Custom{}, role: registry.Own, kinds: []codec.Kind{kindCustom}},
	{zero: Custom{Name: "impact"}, role: registry.Play, ofClient: true, details: formFrom(Custom.Impact)},
	{zero: Custom{Name: "move"}, role: registry.Play, ofClient: true, details: formFrom(Custom.AnyMove)},
	{zero: Custom{Name: "correction"}, role: registry.Play, ofClient: true, details: formFrom(Custom.Correction)},
	{zero: Custom{Name: "step"}, role: registry.Play, ofClient: true, details: formFrom(Custom.Step)},
	{zero: Custom{Name: "load"}, role: registry.Play, ofClient: true, details: formFrom(Custom.Load)},
	{zero: Custom{Name: "survey"}, role: registry.Play, ofClient: true, details: formFrom(Custom.Survey)},
	{zero: Custom{Name: "mesh"}, role: registry.Level, details: formFrom(Custom.meshForm)},
	{zero: Custom{Name: "join"}, role: registry.Timeline},
	{zero: Custom{Name: "leave"}, role: registry.Timeline},
	{zero: Custom{Name: "change"}, role: registry.Timeline},
	{zero: Custom{Name: "note"}, role: registry.Remark},
}

// formFrom makes eventType.details of a typed accessor, such as [Custom.Move].
func formFrom[E Event, D any, P nestedPointer[D]](read func(E) (D, bool)) func(Event) (schema, bool) {
	return func(event Event) (schema, bool) {
		details, ok := read(event.(E))
		return P(&details).schema(), ok
	}
}

// detailsFrom is formFrom for details that are all optional, so that every event has the form.
func detailsFrom[E Event, D any, P nestedPointer[D]](read func(E) D) func(Event) (schema, bool) {
	return formFrom[E, D, P](func(event E) (D, bool) { return read(event), true })
}

// emptyDetails returns the schema of the type's details, with nothing read into it.
func (t eventType) emptyDetails() schema {
	details, _ := t.details(t.zero)
	return details
}

func (e Session) describe() description    { return &e }
func (e Tick) describe() description       { return &e }
func (e Snapshot) describe() description   { return &e }
func (e Frame) describe() description      { return &e }
func (e Shot) describe() description       { return &e }
func (e Verdict) describe() description    { return &e }
func (e Mark) describe() description       { return &e }
func (e Packet) describe() description     { return &e }
func (e Checkpoint) describe() description { return &e }
func (e Gap) describe() description        { return &e }
func (e Custom) describe() description     { return &e }

func (e *Session) value() Event    { return *e }
func (e *Tick) value() Event       { return *e }
func (e *Snapshot) value() Event   { return *e }
func (e *Frame) value() Event      { return *e }
func (e *Shot) value() Event       { return *e }
func (e *Verdict) value() Event    { return *e }
func (e *Mark) value() Event       { return *e }
func (e *Packet) value() Event     { return *e }
func (e *Checkpoint) value() Event { return *e }
func (e *Gap) value() Event        { return *e }
func (e *Custom) value() Event     { return *e }
