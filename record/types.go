package record

import "github.com/hindsight/hindsight/record/internal/codec"

// description is a pointer to an event. All code that handles every type of event goes through it.
type description interface {
	// schema lists the fields, with their names in a trace.
	schema() schema
	// layout gives their places in a recording.
	layout(*body)
	// value returns the event pointed to.
	value() Event
}

// eventType is one of the built-in types of event.
type eventType struct {
	zero Event
	// core types must be right in a trace. An event that is only named like one of the others is the game's own.
	core  bool
	kinds []codec.Kind
}

var eventTypes = []eventType{
	{zero: Session{}, core: true},
	{zero: Tick{}, core: true, kinds: []codec.Kind{kindTick}},
	{zero: Snapshot{}, core: true, kinds: []codec.Kind{kindSnapshot, kindDropped}},
	{zero: Frame{}, core: true, kinds: []codec.Kind{kindFrame}},
	{zero: Shot{}, core: true, kinds: []codec.Kind{kindShot}},
	{zero: Verdict{}, core: true, kinds: []codec.Kind{kindVerdict}},
	{zero: Mark{}, core: true, kinds: []codec.Kind{kindMark}},
	{zero: Packet{}, kinds: []codec.Kind{kindPacketDown, kindPacketUp}},
	{zero: Checkpoint{}, kinds: []codec.Kind{kindCheckpoint}},
	{zero: Gap{}, kinds: []codec.Kind{kindGap}},
	{zero: Custom{}, kinds: []codec.Kind{kindCustom}},
}

// zeroOfKind holds the zero event of each kind of record, or nil for a kind that is not in use.
var zeroOfKind = func() (zeros [codec.Kinds]Event) {
	for _, t := range eventTypes {
		for _, kind := range t.kinds {
			zeros[kind] = t.zero
		}
	}
	return zeros
}()

// typesByName has every type but Custom, whose name is the game's.
var typesByName = func() map[string]eventType {
	types := map[string]eventType{}
	for _, t := range eventTypes {
		if name := t.zero.Type(); name != "" {
			types[name] = t
		}
	}
	return types
}()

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
