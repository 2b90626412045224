// Package checkpoint saves and restores the exported fields of plain data: numbers,
// strings, slices, arrays, structs and pointers. Unlike encoding/gob it gives
// equal bytes for equal values, and keeps the sign of zero. A field
// tagged `since:"2"` is left out of the checkpoints of earlier versions.
package checkpoint

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"reflect"
	"strconv"
	"sync"
)

// Save appends what v points to to b.
func Save(b []byte, v any, version int) []byte {
	c := coder{data: b, version: version}
	c.walk(reflect.ValueOf(v).Elem())
	return c.data
}

// Load fills the zero value that v points to from all of data.
func Load(data []byte, v any, version int) error {
	c := coder{data: data, version: version, loading: true, budget: 64*uint64(len(data)) + 1<<16}
	if c.walk(reflect.ValueOf(v).Elem()); c.bad || len(c.data) > 0 {
		return errors.New("the saved state does not have the shape that this build expects")
	}
	return nil
}

type coder struct {
	version      int
	data         []byte
	loading, bad bool
	budget       uint64 // bytes that loading may still allocate
}

// number writes n, or reads a number in its place.
func (c *coder) number(n uint64) uint64 {
	if !c.loading {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.bad = true
		return 0
	}
	c.data = c.data[size:]
	return n
}

func (c *coder) length(n int, itemSize uintptr) int {
	length := c.number(uint64(n))
	if c.loading && (length > uint64(len(c.data)) || length*uint64(itemSize) > c.budget) {
		c.bad = true
		return 0
	}
	c.budget -= length * uint64(itemSize)
	return int(length)
}

func (c *coder) bytes(b []byte) []byte {
	n := c.length(len(b), 1)
	if !c.loading {
		c.data = append(c.data, b...)
		return b
	}
	b, c.data = append([]byte(nil), c.data[:n]...), c.data[n:]
	return b
}

func (c *coder) flag(set bool) bool {
	if set {
		return c.number(1) != 0
	}
	return c.number(0) != 0
}

func (c *coder) walk(v reflect.Value) {
	switch {
	case v.CanFloat():
		// Byte-reversed, round numbers are short. Eight bytes of noise cost one more.
		v.SetFloat(math.Float64frombits(bits.ReverseBytes64(c.number(bits.ReverseBytes64(math.Float64bits(v.Float()))))))
	case v.CanInt():
		v.SetInt(int64(c.number(uint64(v.Int()))))
	case v.CanUint():
		v.SetUint(c.number(v.Uint()))
	case v.Kind() == reflect.Struct:
		for _, f := range exported(v.Type()) {
			if f.since <= c.version {
				c.walk(v.Field(f.index))
			}
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(c.flag(v.Bool()))
	case v.Kind() == reflect.String:
		v.SetString(string(c.bytes([]byte(v.String()))))
	case v.Kind() == reflect.Pointer:
		if !c.flag(!v.IsNil()) {
			return
		}
		if c.loading {
			v.Set(reflect.New(v.Type().Elem()))
		}
		c.walk(v.Elem())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(c.bytes(v.Bytes()))
	default:
		if v.Kind() == reflect.Slice {
			if n := c.length(v.Len(), v.Type().Elem().Size()); c.loading {
				v.Set(reflect.MakeSlice(v.Type(), n, n))
			}
		}
		for i := range v.Len() {
			c.walk(v.Index(i))
		}
	}
}

type field struct{ index, since int }

var exportedFields sync.Map // by reflect.Type; a cache, which decides nothing

func exported(t reflect.Type) []field {
	if known, ok := exportedFields.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for i := range t.NumField() {
		if t.Field(i).IsExported() {
			since, _ := strconv.Atoi(t.Field(i).Tag.Get("since")) // 0 without the tag
			fields = append(fields, field{i, since})
		}
	}
	exportedFields.Store(t, fields)
	return fields
}
