package record

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/geom"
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

// toRecord fills a zero record from an event, appends its body to b, and returns
// its entities. ok is false for what cannot be an event of a recording.
func toRecord(event Event, r *codec.Record, b *body) (entities []Entity, ok bool) {
	head := func(kind codec.Kind, t time.Duration, client ID) {
		r.Kind, r.T, r.Client.Text, r.Client.Num, r.Client.Kind = kind, int64(t), client.text, client.num, uint8(client.kind)
	}
	switch e := event.(type) {
	case Tick:
		head(kindTick, e.T, ID{})
		entities = e.Entities
		r.Ints[0] = e.Tick
		b.extra(&e.Extra)
	case Snapshot:
		head(kindSnapshot, e.T, e.Client)
		entities = e.Entities
		if r.Ints[0], r.At = e.Tick, float64(e.Tick); e.Dropped != "" {
			r.Kind = kindDropped
		}
		e.body(b)
	case Frame:
		head(kindFrame, e.T, e.Client)
		entities = e.Entities
		r.At = e.RenderTick
		b.extra(&e.Extra)
	case Shot:
		head(kindShot, e.T, e.Client)
		e.body(b)
	case Verdict:
		head(kindVerdict, e.T, e.Client)
		entities = e.Rewound
		r.Ints, r.At = [2]int64{e.Tick, int64(flag(e.Rewound != nil, 1))}, e.RewindTick.Value
		e.body(b)
	case Mark:
		head(kindMark, e.T, ID{})
		b.string(&e.Text)
		b.extra(&e.Extra)
	case Packet:
		head(kindPacketDown+codec.Kind(flag(e.Up, 1)), e.T, e.Client)
		r.Ints = [2]int64{e.Size, int64(e.Delay)}
		b.string(&e.Fate)
		b.bytes(&e.Data)
	case Checkpoint:
		head(kindCheckpoint, e.T, ID{})
		b.bytes(&e.Data)
	case Gap:
		head(kindGap, e.T, ID{})
		r.Ints = [2]int64{int64(e.End), e.Events}
		b.string(&e.Reason)
	case Custom:
		head(kindCustom, e.T, e.Client)
		e.body(b)
		return nil, !coreType(e.Name)
	default:
		return nil, false
	}
	return entities, true
}

// fromRecord is the reverse of toRecord. It returns nil for a kind that it does not know.
func fromRecord(r *codec.Record, entities []Entity) (Event, error) {
	b := &body{data: r.Body, reading: true}
	t, client := time.Duration(r.T), keyID(&r.Client)
	switch r.Kind {
	case kindTick:
		e := Tick{T: t, Tick: r.Ints[0], Entities: entities}
		b.extra(&e.Extra)
		return e, b.err
	case kindSnapshot, kindDropped:
		e := Snapshot{T: t, Client: client, Tick: r.Ints[0], Entities: entities}
		e.body(b)
		return e, b.err
	case kindFrame:
		e := Frame{T: t, Client: client, RenderTick: r.At, Entities: entities}
		b.extra(&e.Extra)
		return e, b.err
	case kindShot:
		e := Shot{T: t, Client: client}
		e.body(b)
		return e, b.err
	case kindVerdict:
		e := Verdict{T: t, Client: client, Tick: r.Ints[0], Rewound: entities}
		if r.Ints[1] != 0 && entities == nil {
			e.Rewound = []Entity{}
		}
		e.body(b)
		return e, b.err
	case kindMark:
		e := Mark{T: t}
		b.string(&e.Text)
		b.extra(&e.Extra)
		return e, b.err
	case kindPacketDown, kindPacketUp:
		e := Packet{T: t, Client: client, Up: r.Kind == kindPacketUp, Size: r.Ints[0], Delay: time.Duration(r.Ints[1])}
		b.string(&e.Fate)
		b.bytes(&e.Data)
		return e, b.err
	case kindCheckpoint:
		e := Checkpoint{T: t}
		b.bytes(&e.Data)
		return e, b.err
	case kindGap:
		e := Gap{T: t, End: time.Duration(r.Ints[0]), Events: r.Ints[1]}
		b.string(&e.Reason)
		return e, b.err
	case kindCustom:
		e := Custom{T: t, Client: client}
		e.body(b)
		return e, b.err
	}
	return nil, nil
}

func (e *Snapshot) body(b *body) {
	b.string(&e.Dropped)
	b.bool(&e.Partial)
	b.zeros(&e.Zeros)
	b.extra(&e.Extra)
}

func (e *Shot) body(b *body) {
	b.id(&e.Shot)
	b.vec(&e.Origin)
	b.vec(&e.Aim)
	b.float(&e.RenderTick)
	b.id(&e.Shooter)
	b.optFloat(&e.Range)
	b.zeros(&e.Zeros)
	b.extra(&e.Extra)
}

func (e *Verdict) body(b *body) {
	b.id(&e.Shot)
	b.string((*string)(&e.Outcome))
	b.string(&e.Reason)
	b.id(&e.Target)
	b.optFloat(&e.RewindTick)
	if b.bool(&e.Received.Set) {
		b.int((*int64)(&e.Received.Value))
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

func (e *Custom) body(b *body) {
	b.string(&e.Name)
	b.bool(&e.Untimed)
	b.extra(&e.Extra)
}

// body writes or reads an event's remaining fields, so that one list of calls
// describes both directions. A reader ignores bytes after the fields it knows.
type body struct {
	data    []byte
	reading bool
	err     error
}

var errBody = errors.New("an event is shorter than its fields")

func (b *body) take(n int64) []byte {
	if n < 0 || n > int64(len(b.data)) {
		b.err = errBody
		return nil
	}
	taken := b.data[:n:n]
	b.data = b.data[n:]
	return taken
}

func (b *body) int(n *int64) {
	if !b.reading {
		b.data = binary.AppendVarint(b.data, *n)
		return
	}
	value, size := binary.Varint(b.data)
	if size <= 0 {
		b.err = errBody
		return
	}
	*n, b.data = value, b.data[size:]
}

func (b *body) bool(v *bool) bool {
	n := int64(flag(*v, 1))
	b.int(&n)
	*v = n != 0
	return *v
}

func (b *body) zeros(z *Zeros) {
	n := int64(*z)
	b.int(&n)
	*z = Zeros(n)
}

func (b *body) float(x *float64) {
	if !b.reading {
		b.data = binary.LittleEndian.AppendUint64(b.data, math.Float64bits(*x))
	} else if taken := b.take(8); taken != nil {
		*x = math.Float64frombits(binary.LittleEndian.Uint64(taken))
	}
}

func (b *body) optFloat(o *Opt[float64]) {
	if b.bool(&o.Set) {
		b.float(&o.Value)
	}
}

func (b *body) vec(v *geom.Vec) {
	b.float(&v.X)
	b.float(&v.Y)
	b.float(&v.Z)
}

func (b *body) bytes(p *[]byte) {
	n := int64(len(*p))
	if b.int(&n); !b.reading {
		b.data = append(b.data, *p...)
	} else if n != 0 {
		*p = b.take(n)
	}
}

func (b *body) string(s *string) {
	n := int64(len(*s))
	if b.int(&n); !b.reading {
		b.data = append(b.data, *s...)
	} else if n != 0 {
		*s = string(b.take(n))
	}
}

func (b *body) extra(e *Extra) { b.string((*string)(e)) }

func (b *body) id(id *ID) {
	kind := int64(id.kind)
	b.int(&kind)
	id.kind = idKind(kind)
	b.int(&id.num)
	b.string(&id.text)
}
