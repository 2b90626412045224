package record

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/internal/codec"
)

// This file maps events to the codec's records and back. All of it is format.

const (
	kindTick     = codec.Truth
	kindSnapshot = codec.Received
	kindFrame    = codec.Drawn
)

const (
	kindDropped codec.Kind = 3 + iota // kept apart, since frames are not drawn from them
	kindShot
	kindVerdict
	kindMark
	kindPacketDown
	kindPacketUp
	kindCheckpoint
	kindGap
	kindCustom
)

// Bits of a row's flags. Zeros follow from bit 8.
const (
	flagBlocks = 1 << iota
	flagIgnored
	flagPredicted
	flagLife
	flagTick
)

func keyID(k *codec.Key) ID { return ID{text: k.Text, num: k.Num, kind: idKind(k.Kind)} }

func flag(set bool, bit uint64) uint64 {
	if set {
		return bit
	}
	return 0
}

func (e *Entity) toRow(r *codec.Row) {
	r.ID.Text, r.ID.Num, r.ID.Kind = e.ID.text, e.ID.num, uint8(e.ID.kind)
	r.Kind, r.Name, r.Extra, r.Life = e.Kind, e.Name, string(e.Extra), e.Life.Value
	r.Part = ""
	if e.Extra != "" {
		r.Part = e.Part()
	}
	r.Flags = flag(e.Blocks, flagBlocks) | flag(e.Ignored, flagIgnored) | flag(e.Predicted, flagPredicted) |
		flag(e.Life.Set, flagLife) | flag(e.Tick.Set, flagTick) | uint64(e.Zeros)<<8
	v := &r.Values
	v[0], v[1], v[2] = e.Vel.X, e.Vel.Y, e.Vel.Z
	v[3], v[4], v[5] = e.Pos.X, e.Pos.Y, e.Pos.Z
	v[6], v[7], v[8], v[9], v[10] = e.Angle, e.Quat.X, e.Quat.Y, e.Quat.Z, e.Quat.W
	v[11], v[12], v[13] = e.Scale, e.Tick.Value, e.Radius
	v[14], v[15], v[16] = e.Capsule.X, e.Capsule.Y, e.Capsule.Z
	v[17], v[18], v[19] = e.Box.X, e.Box.Y, e.Box.Z
}

func (e *Entity) fromRow(id *codec.Key, a *codec.Attrs, v *codec.Values) {
	e.ID.text, e.ID.num, e.ID.kind = id.Text, id.Num, idKind(id.Kind)
	e.Kind, e.Name, e.Extra, e.Life.Value = a.Kind, a.Name, Extra(a.Extra), a.Life
	e.Blocks, e.Ignored, e.Predicted = a.Flags&flagBlocks != 0, a.Flags&flagIgnored != 0, a.Flags&flagPredicted != 0
	e.Life.Set, e.Tick.Set, e.Zeros = a.Flags&flagLife != 0, a.Flags&flagTick != 0, Zeros(a.Flags>>8)
	e.Vel.X, e.Vel.Y, e.Vel.Z = v[0], v[1], v[2]
	e.Pos.X, e.Pos.Y, e.Pos.Z = v[3], v[4], v[5]
	e.Angle, e.Quat.X, e.Quat.Y, e.Quat.Z, e.Quat.W = v[6], v[7], v[8], v[9], v[10]
	e.Scale, e.Tick.Value, e.Radius = v[11], v[12], v[13]
	e.Capsule.X, e.Capsule.Y, e.Capsule.Z = v[14], v[15], v[16]
	e.Box.X, e.Box.Y, e.Box.Z = v[17], v[18], v[19]
}

// toRecord fills b's zero record from an event, appends to its data, and returns
// its entities. ok is false for what cannot be an event of a recording.
//
// This is the only switch over every type. A call through the interface would
// move each event to the heap, and Write promises to allocate nothing.
func toRecord(event Event, b *body) (entities []Entity, ok bool) {
	b.entities = nil
	switch e := event.(type) {
	case Tick:
		e.layout(b)
	case Snapshot:
		e.layout(b)
	case Frame:
		e.layout(b)
	case Shot:
		e.layout(b)
	case Verdict:
		e.layout(b)
	case Mark:
		e.layout(b)
	case Packet:
		e.layout(b)
	case Checkpoint:
		e.layout(b)
	case Gap:
		e.layout(b)
	case Custom:
		e.layout(b)
		return nil, !coreType(e.Name)
	default:
		return nil, false
	}
	return b.entities, true
}

// errNotUnderstood stops a reader, since to pass over data would leave it out of every copy.
var errNotUnderstood = errors.New("which this Hindsight does not understand: upgrade it")

// builder turns records into events.
type builder struct {
	body body
	// drafts has an event of each kind to fill in and copy, so that reading one allocates only the copy.
	drafts [codec.Kinds]description
}

// event is the reverse of toRecord. The event points at the entities and at the record's body, but does not read the entities.
func (u *builder) event(r *codec.Record, entities []Entity, format1 bool) (Event, error) {
	u.body = body{record: r, entities: entities, data: r.Body, numbers: r.Numbers, reading: true, format1: format1}
	b, reused := &u.body, &u.drafts
	zero := zeroOfKind[b.record.Kind]
	if zero == nil {
		return nil, fmt.Errorf("an event is of kind %d, %w", b.record.Kind, errNotUnderstood)
	}
	if reused[b.record.Kind] == nil {
		reused[b.record.Kind] = zero.describe()
	}
	event := reused[b.record.Kind]
	reflect.ValueOf(event).Elem().SetZero()
	event.layout(b)
	if b.err == nil && len(b.data)+len(b.numbers) > 0 {
		return nil, fmt.Errorf("an event has more fields, %w", errNotUnderstood)
	}
	return event.value(), b.err
}

// coreType reports whether a "type" is one of those that a trace must get right.
func coreType(name string) bool {
	return slices.ContainsFunc(eventTypes, func(t eventType) bool { return t.role.IsCore() && strings.EqualFold(name, t.zero.Type()) })
}

// A session is stored as its line of a trace, in a block of its own.
func (*Session) layout(*body) {}

func (e *Tick) layout(b *body) {
	b.head(kindTick, &e.T, new(ID))
	b.integer(0, &e.Tick)
	b.rows(&e.Entities)
	b.extra(&e.Extra)
}

func (e *Snapshot) layout(b *body) {
	kind := kindSnapshot
	if e.Dropped != "" {
		kind = kindDropped
	}
	b.head(kind, &e.T, &e.Client)
	b.integer(0, &e.Tick)
	b.at(new(float64(e.Tick)))
	b.rows(&e.Entities)
	b.string(&e.Dropped)
	b.bool(&e.Partial)
	b.zeros(&e.Zeros)
	b.extra(&e.Extra)
}

func (e *Frame) layout(b *body) {
	b.head(kindFrame, &e.T, &e.Client)
	b.at(&e.RenderTick)
	b.rows(&e.Entities)
	b.extra(&e.Extra)
}

func (e *Shot) layout(b *body) {
	b.head(kindShot, &e.T, &e.Client)
	b.shot(&e.Shot)
	b.vec(&e.Origin)
	b.vec(&e.Aim)
	b.float(&e.RenderTick)
	b.id(&e.Shooter)
	b.optFloat(&e.Range)
	b.zeros(&e.Zeros)
	b.extra(&e.Extra)
}

func (e *Verdict) layout(b *body) {
	b.head(kindVerdict, &e.T, &e.Client)
	b.integer(0, &e.Tick)
	hasRewound := int64(flag(e.Rewound != nil, 1))
	b.integer(1, &hasRewound)
	b.at(new(e.RewindTick.Value))
	b.rows(&e.Rewound)
	if hasRewound != 0 && e.Rewound == nil {
		e.Rewound = []Entity{}
	}
	b.shot(&e.Shot)
	b.string((*string)(&e.Outcome))
	b.string(&e.Reason)
	b.id(&e.Target)
	b.optFloat(&e.RewindTick)
	if b.bool(&e.Received.Set) {
		b.received(&e.Received.Value)
	}
	if b.bool(&e.Origin.Set) {
		b.vec(&e.Origin.Value)
	}
	if b.bool(&e.Aim.Set) {
		b.vec(&e.Aim.Value)
	}
	b.optFloat(&e.RenderTick)
	b.zeros(&e.Zeros)
	b.extra(&e.Extra)
}

func (e *Mark) layout(b *body) {
	b.head(kindMark, &e.T, new(ID))
	b.string(&e.Text)
	b.extra(&e.Extra)
}

func (e *Packet) layout(b *body) {
	kind := kindPacketDown
	if e.Up {
		kind = kindPacketUp
	}
	b.head(kind, &e.T, &e.Client)
	e.Up = b.record.Kind == kindPacketUp
	b.integer(0, &e.Size)
	b.integer(1, (*int64)(&e.Delay))
	b.string(&e.Fate)
	b.bytes(&e.Data)
}

func (e *Checkpoint) layout(b *body) {
	b.head(kindCheckpoint, &e.T, new(ID))
	b.bytes(&e.Data)
}

func (e *Gap) layout(b *body) {
	b.head(kindGap, &e.T, new(ID))
	b.integer(0, (*int64)(&e.End))
	b.integer(1, &e.Events)
	b.string(&e.Reason)
}

func (e *Custom) layout(b *body) {
	b.head(kindCustom, &e.T, &e.Client)
	b.record.Topic.Name = e.Name
	b.string(&e.Name)
	b.bool(&e.Untimed)
	b.extra(&e.Extra)
}
