package record

import (
	"cmp"
	"math"
	"strconv"
)

// ID names an entity, a client or a shot: a 64-bit integer or a string. IDs
// can be compared with == and used as map keys. The zero ID means "none".
type ID struct {
	text string
	num  int64
	kind idKind
}

// idKind is part of the file format.
type idKind uint8

const (
	noID idKind = iota
	intID
	bigID // a uint64 past the range of int64
	textID
)

// Int returns the ID of an integer.
func Int[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64](n T) ID {
	if n > 0 && uint64(n) > math.MaxInt64 {
		return ID{num: int64(n), kind: bigID}
	}
	return ID{num: int64(n), kind: intID}
}

// Text returns the ID of a string, such as a GUID. Text("7") is not Int(7).
func Text(s string) ID { return ID{text: s, kind: textID} }

// IsZero reports whether id names nothing.
func (id ID) IsZero() bool { return id.kind == noID }

// IsText reports whether id is a string.
func (id ID) IsText() bool { return id.kind == textID }

// Equal is ==, for go-cmp. It is also quicker, since it compares the numbers first.
func (id ID) Equal(other ID) bool {
	return id.num == other.num && id.kind == other.kind && id.text == other.text
}

// Compare orders integers by value, before strings.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.kind, other.kind), cmp.Compare(id.num, other.num), cmp.Compare(id.text, other.text))
}

// String returns the integer in decimal, or the string as it is.
func (id ID) String() string {
	switch id.kind {
	case intID:
		return strconv.FormatInt(id.num, 10)
	case bigID:
		return strconv.FormatUint(uint64(id.num), 10)
	}
	return id.text
}

// MarshalJSON writes a number, a string or null.
func (id ID) MarshalJSON() ([]byte, error) { return id.appendJSON(nil), nil }

func (id ID) appendJSON(b []byte) []byte {
	switch id.kind {
	case intID:
		return strconv.AppendInt(b, id.num, 10)
	case bigID:
		return strconv.AppendUint(b, uint64(id.num), 10)
	case textID:
		return appendString(b, id.text)
	}
	return append(b, "null"...)
}

// Opt is a value that may be absent. The zero Opt is absent.
type Opt[T any] struct {
	Value T
	Set   bool
}

// Some returns an Opt that holds v.
func Some[T any](v T) Opt[T] { return Opt[T]{Value: v, Set: true} }

// Or returns the value if there is one, else fallback.
func (o Opt[T]) Or(fallback T) T {
	if o.Set {
		return o.Value
	}
	return fallback
}
