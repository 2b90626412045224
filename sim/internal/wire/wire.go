// Package wire is the games' protocol: typed messages in one tagged, versioned,
// checksummed envelope that fits a datagram.
package wire

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// MaxDatagram is the size of the largest envelope.
const MaxDatagram = 1200

// Version is an edition of the protocol, and of the rules that go with it. The
// first is kept so that its recordings still re-simulate.
type Version uint8

// The versions.
const (
	First Version = 1
	// Current adds weapons, and inputs that are acknowledged.
	Current Version = 2
)

const (
	headerSize  = 1 + 1 + 8 + 4
	minDatagram = headerSize + 4
)

// Envelope is a message with what authenticates and orders it.
type Envelope struct {
	Token   uint64 // names and proves the connection
	Seq     uint32
	Message Message
}

// Fault is why a datagram was dropped.
type Fault uint8

// The faults. Decode finds those up to Malformed, and the endpoints the rest.
const (
	OK Fault = iota
	Truncated
	Oversized
	Tampered
	WrongVersion
	Malformed
	Replayed
	Unauthorized
	Faults
)

func (f Fault) String() string {
	return [...]string{"ok", "truncated", "oversized", "bad_checksum", "wrong_version", "malformed", "replayed", "unauthorized"}[f]
}

var le = binary.LittleEndian

// checksum is seeded, so that another protocol's datagram fails it.
func checksum(b []byte) uint32 { return crc32.Update(0x48534e44, crc32.IEEETable, b) }

// Encode returns an envelope as a datagram.
func (v Version) Encode(e Envelope) []byte {
	size := 96
	if s, ok := e.Message.(*Snapshot); ok {
		size += min(MaxDatagram, 112*len(s.Objects))
	}
	c := coder{version: v, data: append(make([]byte, 0, size), byte(v), 0)}
	c.u64(&e.Token)
	c.u32(&e.Seq)
	t := e.Message.code(&c)
	c.data[1] = byte(t)
	return le.AppendUint32(c.data, checksum(c.data))
}

// Decode reads a datagram from anyone.
func (v Version) Decode(data []byte) (Envelope, Fault) {
	end := len(data) - 4
	switch {
	case len(data) < minDatagram:
		return Envelope{}, Truncated
	case len(data) > MaxDatagram:
		return Envelope{}, Oversized
	case checksum(data[:end]) != le.Uint32(data[end:]):
		return Envelope{}, Tampered
	case data[0] != byte(v):
		return Envelope{}, WrongVersion
	}
	e := Envelope{Message: v.newMessage(tag(data[1]))}
	if e.Message == nil {
		return Envelope{}, Malformed
	}
	c := coder{version: v, data: data[2:end], reading: true}
	c.u64(&e.Token)
	c.u32(&e.Seq)
	if e.Message.code(&c); c.bad || len(c.data) > 0 {
		return Envelope{}, Malformed
	}
	return e, OK
}

// Blank returns a datagram of a size that says nothing, and in which Decode finds a fault.
func (v Version) Blank(size int, fault Fault) []byte {
	data := make([]byte, size)
	if fault == Malformed {
		data[0] = byte(v)
	}
	if fault == Malformed || fault == WrongVersion {
		le.PutUint32(data[size-4:], checksum(data[:size-4]))
	}
	return data
}

// coder writes or reads fields, so that one function describes both directions of a message.
type coder struct {
	version      Version
	data         []byte
	reading, bad bool
}

// next returns the next n bytes to read or to fill.
func (c *coder) next(n int) []byte {
	switch {
	case !c.reading:
		c.data = append(c.data, make([]byte, n)...)
		return c.data[len(c.data)-n:]
	case len(c.data) < n:
		c.bad = true
		return make([]byte, n)
	}
	b := c.data[:n]
	c.data = c.data[n:]
	return b
}

func integers[T uint8 | uint16 | uint32 | uint64](c *coder, size int, fields []*T) {
	for _, field := range fields {
		var wide [8]byte
		if b := c.next(size); c.reading {
			copy(wide[:], b)
			*field = T(le.Uint64(wide[:]))
		} else {
			le.PutUint64(wide[:], uint64(*field))
			copy(b, wide[:])
		}
	}
}

func (c *coder) u8(fields ...*uint8)   { integers(c, 1, fields) }
func (c *coder) u16(fields ...*uint16) { integers(c, 2, fields) }
func (c *coder) u32(fields ...*uint32) { integers(c, 4, fields) }
func (c *coder) u64(fields ...*uint64) { integers(c, 8, fields) }

func (c *coder) bool(field *bool) {
	if b := c.next(1); c.reading {
		*field = b[0] != 0
	} else if *field {
		b[0] = 1
	}
}

func (c *coder) f64(fields ...*float64) {
	for _, field := range fields {
		if b := c.next(8); c.reading {
			*field = math.Float64frombits(le.Uint64(b))
		} else {
			le.PutUint64(b, math.Float64bits(*field))
		}
	}
}

func (p *Pose) fields() [4]*float64 { return [4]*float64{&p.X, &p.Y, &p.Rot, &p.Scale} }

// present returns a bit for each number that is not zero.
func present(poses ...*Pose) (mask uint16) {
	for i, p := range poses {
		for j, x := range p.fields() {
			if math.Float64bits(*x) != 0 {
				mask |= 1 << (4*i + j)
			}
		}
	}
	return mask
}

// poses leaves out zeros, and refuses numbers that would poison a client's arithmetic.
func (c *coder) poses(poses ...*Pose) {
	mask := present(poses...)
	c.u16(&mask)
	for i, p := range poses {
		for j, x := range p.fields() {
			if mask&(1<<(4*i+j)) != 0 {
				c.f64(x)
				c.bad = c.bad || !(math.Abs(*x) < 1e12)
			}
		}
	}
}

// list codes a length, and returns it.
func list[T any](c *coder, items *[]T, limit uint8) int {
	n := uint8(len(*items))
	if c.u8(&n); c.reading && n > 0 {
		if c.bad = c.bad || n > limit || int(n) > len(c.data); c.bad {
			return 0
		}
		*items = make([]T, n)
	}
	return int(n)
}

// Window remembers which of the latest sequence numbers have been seen.
type Window struct {
	Newest uint32
	Seen   uint64
}

// Accept reports whether seq is new. One that is too old to tell is not.
func (w *Window) Accept(seq uint32) bool {
	if seq > w.Newest {
		w.Newest, w.Seen = seq, w.Seen<<(seq-w.Newest)|1
		return true
	}
	bit := uint64(1) << (w.Newest - seq)
	fresh := bit&^w.Seen != 0
	w.Seen |= bit
	return fresh
}
