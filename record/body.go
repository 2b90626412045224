package record

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/codec"
)

// body writes or reads an event as a record, so that one list of calls
// describes both directions.
type body struct {
	record   *codec.Record
	entities []Entity
	data     []byte
	numbers  []float64
	reading  bool
	format1  bool // every field but the rows and two integers is in data
	err      error
}

var errBody = errors.New("an event is shorter than its fields")

// exchange copies between a field of an event and its place in the record.
func exchange[T any](b *body, field, place *T) {
	if b.reading {
		*field = *place
	} else {
		*place = *field
	}
}

func (b *body) head(kind codec.Kind, t *time.Duration, client *ID) {
	r := b.record
	if b.reading {
		*t, *client = time.Duration(r.T), keyID(&r.Client)
		return
	}
	r.Kind, r.T = kind, int64(*t)
	r.Client = codec.Key{Text: client.text, Num: client.num, Kind: uint8(client.kind)}
}

func (b *body) integer(i int, n *int64) { exchange(b, n, &b.record.Ints[i]) }
func (b *body) at(tick *float64)        { exchange(b, tick, &b.record.At) }
func (b *body) rows(entities *[]Entity) { exchange(b, entities, &b.entities) }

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
	switch {
	case !b.reading:
		b.numbers = append(b.numbers, *x)
	case b.format1:
		if taken := b.take(8); taken != nil {
			*x = math.Float64frombits(binary.LittleEndian.Uint64(taken))
		}
	case len(b.numbers) == 0:
		b.err = errBody
	default:
		*x, b.numbers = b.numbers[0], b.numbers[1:]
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

func (b *body) extra(e *Extra) {
	if b.format1 {
		b.string((*string)(e))
	} else {
		exchange(b, (*string)(e), &b.record.Extra)
	}
}

// shot is id for a shot's, whose number counts up.
func (b *body) shot(id *ID) {
	if b.format1 {
		b.id(id)
		return
	}
	rest := ID{kind: id.kind, text: id.text}
	b.id(&rest)
	id.kind, id.text = rest.kind, rest.text
	b.integer(2, &id.num)
}

// received is a time shortly before the record's.
func (b *body) received(t *time.Duration) {
	if b.format1 {
		b.int((*int64)(t))
		return
	}
	before := b.record.T - int64(*t)
	b.integer(3, &before)
	*t = time.Duration(b.record.T - before)
}

func (b *body) id(id *ID) {
	kind := int64(id.kind)
	b.int(&kind)
	id.kind = idKind(kind)
	b.int(&id.num)
	b.string(&id.text)
}
