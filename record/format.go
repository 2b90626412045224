package record

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// AppendJSON appends an event to b as a line of a trace, without the newline.
// Numbers that JSON lacks are written as NaN, Infinity and -Infinity.
func AppendJSON(b []byte, event Event) []byte {
	s := event.describe().schema()
	return s.appendFields(appendString(append(b, `{"type":`...), event.Type()))
}

// appendFields appends the fields and the closing brace to an object that has been opened.
func (s *schema) appendFields(b []byte) []byte {
	var zeros Zeros
	if s.zeros != nil {
		zeros = *s.zeros
	}
	for i, f := range s.fields {
		if !f.is(required) && isZero(f.value) && zeros>>(2*i)&1 == 0 {
			continue
		}
		b = append(append(append(comma(b), '"'), f.key...), '"', ':')
		b = appendValue(b, f.value, zeros>>(2*i+1)&1 != 0)
	}
	if s.extra != nil && *s.extra != "" {
		b = s.extra.appendFields(b)
	}
	return append(b, '}')
}

func comma(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}

// appendFields writes an Extra that is not a JSON object as text, so that the line stays valid.
func (e Extra) appendFields(b []byte) []byte {
	object, ok := e.object()
	if !ok {
		return appendString(append(comma(b), `"extra":`...), string(e))
	}
	for key, value := range object.Members() {
		b = value.AppendCompact(append(append(comma(b), key...), ':'))
	}
	return b
}

func (e Extra) object() (loosejson.Value, bool) {
	v, _, err := loosejson.Scan([]byte(e))
	return v, err == nil && v.IsObject()
}

// Fields ranges over the names and values, in order. A string is given as its
// text and any other value as JSON.
func (e Extra) Fields(yield func(name, value string) bool) {
	object, ok := e.object()
	if !ok {
		return
	}
	for key, value := range object.Members() {
		name, _ := key.Text()
		text, isText := value.Text()
		if !isText {
			text = value
		}
		if !yield(string(name), string(text)) {
			return
		}
	}
}

// Get returns one field's value as Fields gives it, or "".
func (e Extra) Get(name string) string {
	for key, value := range e.Fields {
		if key == name {
			return value
		}
	}
	return ""
}

// plusZero is true of 0 and not of -0, which must be written to survive.
func plusZero(xs ...float64) bool {
	for _, x := range xs {
		if math.Float64bits(x) != 0 {
			return false
		}
	}
	return true
}

func isZero(value any) bool {
	switch v := value.(type) {
	case *float64:
		return plusZero(*v)
	case *geom.Vec:
		return plusZero(v.X, v.Y, v.Z)
	case *rotation:
		return plusZero(v.Angle, v.Quat.X, v.Quat.Y, v.Quat.Z, v.Quat.W)
	case *int64:
		return *v == 0
	case *time.Duration:
		return *v == 0
	case *span:
		return *v == 0
	case *bool:
		return !*v
	case *string:
		return *v == ""
	case *word:
		return *v == ""
	case *ID:
		return v.IsZero()
	case *[]byte:
		return len(*v) == 0
	case *optionalList:
		return *v == nil
	case *[]Struck:
		return *v == nil
	case *[]Waypoint:
		return *v == nil
	case *Extra:
		return *v == ""
	case *List:
		return v.Items() == nil
	case *customTime:
		return v.Untimed
	case option:
		_, set := v.inner()
		return !*set
	}
	return false
}

func appendValue(b []byte, value any, spellZ bool) []byte {
	switch v := value.(type) {
	case *float64:
		return appendFloat(b, *v)
	case *geom.Vec:
		if plusZero(v.Z) && !spellZ {
			return appendFloats(b, v.X, v.Y)
		}
		return appendFloats(b, v.X, v.Y, v.Z)
	case *rotation:
		if q := v.Quat; !plusZero(q.X, q.Y, q.Z, q.W) || spellZ {
			return appendFloats(b, q.X, q.Y, q.Z, q.W)
		}
		return appendFloat(b, v.Angle)
	case *[2]geom.Vec:
		spellZ = spellZ || !plusZero(v[0].Z, v[1].Z)
		b = appendValue(append(b, '['), &v[0], spellZ)
		return append(appendValue(append(b, ','), &v[1], spellZ), ']')
	case *int64:
		return strconv.AppendInt(b, *v, 10)
	case *time.Duration:
		return appendSeconds(b, *v)
	case *span:
		return appendSeconds(b, time.Duration(*v))
	case *customTime:
		return appendSeconds(b, v.T)
	case *bool:
		return strconv.AppendBool(b, *v)
	case *string:
		return appendString(b, *v)
	case *word:
		return appendString(b, string(*v))
	case *Outcome:
		return appendString(b, string(*v))
	case *ID:
		return v.appendJSON(b)
	case *[]byte:
		return append(base64.StdEncoding.AppendEncode(append(b, '"'), *v), '"')
	case *[]Entity:
		return appendEntities(b, *v)
	case *optionalList:
		return appendEntities(b, *v)
	case *version:
		return append(b, '1')
	case *[]float64:
		return appendFloats(b, *v...)
	case *[]Struck:
		b = append(b, '[')
		for i := range *v {
			b = appendValue(comma(b), &(*v)[i], false)
		}
		return append(b, ']')
	case *List:
		return append(b, ListOf(v.Items()...)...)
	case *[]Waypoint:
		return appendPath(b, *v)
	case *Extra:
		return append(v.appendFields(append(b, '{')), '}')
	case nested:
		s := v.schema()
		return s.appendFields(append(b, '{'))
	case option:
		inner, _ := v.inner()
		return appendValue(b, inner, spellZ)
	}
	panic(fmt.Sprintf("record: no JSON form for %T", value))
}

func appendEntities(b []byte, entities []Entity) []byte {
	var e Entity
	s := e.schema()
	b = append(b, '[')
	for i := range entities {
		e = entities[i]
		b = s.appendFields(append(comma(b), '{'))
	}
	return append(b, ']')
}

func appendFloats(b []byte, xs ...float64) []byte {
	b = append(b, '[')
	for _, x := range xs {
		b = appendFloat(comma(b), x)
	}
	return append(b, ']')
}

func appendFloat(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, "NaN"...)
	case math.IsInf(x, 1):
		return append(b, "Infinity"...)
	case math.IsInf(x, -1):
		return append(b, "-Infinity"...)
	case x == 0 && math.Signbit(x):
		return append(b, "-0.0"...) // many readers take -0 for the integer 0
	case x != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.AppendFloat(b, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'f', -1, 64)
}

func appendSeconds(b []byte, t time.Duration) []byte {
	n := uint64(t)
	if t < 0 {
		b, n = append(b, '-'), -n
	}
	b = strconv.AppendUint(b, n/1e9, 10)
	if n %= 1e9; n > 0 {
		b = append(b, '.')
	}
	for unit := uint64(1e8); n > 0; n, unit = n%unit, unit/10 {
		b = append(b, '0'+byte(n/unit))
	}
	return b
}

// appendString escapes what JSON requires and whatever else could command a terminal.
func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case ' ' <= r && r <= '~':
			b = append(b, byte(r))
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = append(b, string(r)...)
		}
	}
	return append(b, '"')
}
