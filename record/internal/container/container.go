// Package container frames blocks of bytes as a file that can be cut, damaged
// or still growing and yet be read. Everything but the blocks' contents is in
// zstd skippable frames, so a finished file is also a valid zstd stream.
// docs/file-format.md specifies the layout.
package container

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// Version is the format that this package writes, and the newest that it reads.
const Version = 1

// MaxBlock is the most bytes that a block may hold, compressed or not.
const MaxBlock = 64 << 20

// Kind says what a block holds. Readers skip kinds that they do not know.
type Kind uint32

// The kinds of block.
const (
	Session Kind = 1 + iota
	ChunkStart
	ChunkMore // decodable only after the block before it
	index
)

// Header describes a block. Times are in nanoseconds.
type Header struct {
	Kind   Kind
	Events uint32
	First  uint64 // how many events the file has before this block
	Start  int64  // the time of the first event
	Clock  int64  // the latest time in the file up to the end of this block
	Size   uint32 // of the contents
	Stored uint32 // their size under zstd
	Sum    uint32 // CRC-32C of the stored bytes
}

// NoClock is the Clock before any event.
const NoClock = math.MinInt64

// The three skippable frames each have a tag, a body and a CRC-32C of all that came before.
const (
	skippable  = 0x184D2A58
	fileTag    = "Hindsight\r\n\x00"
	blockTag   = "HSBK"
	trailerTag = "HSND"

	fileHeaderSize  = 8 + len(fileTag) + 4 + 4
	blockHeaderSize = 8 + len(blockTag) + 44 + 4
	trailerSize     = 8 + len(trailerTag) + 8 + 4
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(b []byte) uint32 { return crc32.Checksum(b, castagnoli) }

func appendFrame(b []byte, tag string, body []byte) []byte {
	start := len(b)
	b = le.AppendUint32(le.AppendUint32(b, skippable), uint32(len(tag)+len(body)+4))
	b = append(append(b, tag...), body...)
	return le.AppendUint32(b, checksum(b[start:]))
}

// frameBody returns the body of the frame that b starts with, or nil if it is
// not a sound frame of that tag and size.
func frameBody(b []byte, tag string, size int) []byte {
	if len(b) < size || !tagged(b, tag) || le.Uint32(b[size-4:]) != checksum(b[:size-4]) {
		return nil
	}
	return b[8+len(tag) : size-4]
}

func tagged(b []byte, tag string) bool { return len(b) >= 8+len(tag) && string(b[8:8+len(tag)]) == tag }

func (h *Header) append(b []byte) []byte {
	var body [44]byte
	le.PutUint32(body[0:], uint32(h.Kind))
	le.PutUint32(body[4:], h.Events)
	le.PutUint64(body[8:], h.First)
	le.PutUint64(body[16:], uint64(h.Start))
	le.PutUint64(body[24:], uint64(h.Clock))
	le.PutUint32(body[32:], h.Size)
	le.PutUint32(body[36:], h.Stored)
	le.PutUint32(body[40:], h.Sum)
	return appendFrame(b, blockTag, body[:])
}

func parseHeader(b []byte) (Header, bool) {
	body := frameBody(b, blockTag, blockHeaderSize)
	if body == nil {
		return Header{}, false
	}
	return Header{
		Kind: Kind(le.Uint32(body)), Events: le.Uint32(body[4:]), First: le.Uint64(body[8:]),
		Start: int64(le.Uint64(body[16:])), Clock: int64(le.Uint64(body[24:])),
		Size: le.Uint32(body[32:]), Stored: le.Uint32(body[36:]), Sum: le.Uint32(body[40:]),
	}, true
}

// HoldsEvents reports whether the block is part of a chunk.
func (h *Header) HoldsEvents() bool { return h.Kind == ChunkStart || h.Kind == ChunkMore }

// SniffSize is how many bytes Sniff wants.
const SniffSize = fileHeaderSize + blockHeaderSize

// Sniff reports whether a file that starts with b is a recording, even a damaged one.
func Sniff(b []byte) bool {
	return tagged(b, fileTag) || len(b) > fileHeaderSize && tagged(b[fileHeaderSize:], blockTag)
}

// place is an entry of the index: where a chunk starts, and the Clock before it.
type place struct{ offset, clock int64 }
