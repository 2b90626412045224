// Package container frames blocks of bytes as a file that can be cut, damaged
// or still growing and yet be read. Everything but the blocks' contents is in
// zstd skippable frames, so a finished file is also a valid zstd stream.
// docs/internals/file-format.md specifies the layout.
package container

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// Version is the format that this package writes, and the newest that it reads.
const Version = 2

// MaxBlock is the most bytes that a block may hold, compressed or not.
const MaxBlock = 64 << 20

// Kind says what a block holds.
type Kind uint32

// The kinds of block.
const (
	Session Kind = 1 + iota
	ChunkStart
	ChunkMore // decodable only after the block before it
	index
	directory // follows the index
)

// NoClock is the Clock before any event.
const NoClock = math.MinInt64

// A skippable frame has a magic number, a tag, a body and a CRC-32C of all that came before.
const (
	skippable  = 0x184D2A58
	fileTag    = "Hindsight\r\n\x00"
	trailerTag = "HSND"

	fileHeaderSize = 8 + len(fileTag) + 4 + 4
	trailerSize    = 8 + len(trailerTag) + 8 + 4
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(b []byte) uint32 { return crc32.Checksum(b, castagnoli) }

func appendFrame(b []byte, magic uint32, tag string, body []byte) []byte {
	start := len(b)
	b = le.AppendUint32(le.AppendUint32(b, magic), uint32(len(tag)+len(body)+4))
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

// SniffSize is how many bytes Sniff wants.
const SniffSize = fileHeaderSize + maxHeaderSize

// Sniff reports whether a file that starts with b is a recording, even a damaged one.
func Sniff(b []byte) bool {
	if tagged(b, fileTag) {
		return true
	}
	_, size := parseHeader(b[min(len(b), fileHeaderSize):])
	return size > 0
}

// place is an entry of the index: where a chunk starts, and the Clock before it.
type place struct {
	offset, clock int64
	Landmarks     // of the chunks up to the next place
}
