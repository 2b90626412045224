package container

import (
	"encoding/binary"
	"math"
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

	Landmarks // for a Writer: they go into the directory

	// Format1 is set in a block of the first format. Each format has a header of its own,
	// so no reader takes one for the other, even in a file whose version is unreadable.
	Format1 bool
}

const (
	blockMagic    = skippable + 1
	maxHeaderSize = 8 + 7*binary.MaxVarintLen64 + 4 + 4

	format1Tag        = "HSBK"
	format1HeaderSize = 8 + len(format1Tag) + 44 + 4

	// magicEnd is the last three bytes of the magic number of either header.
	magicEnd = "\x2A\x4D\x18"
)

// HoldsEvents reports whether the block is part of a chunk.
func (h *Header) HoldsEvents() bool { return h.Kind == ChunkStart || h.Kind == ChunkMore }

// Known reports whether the block is of a kind that this package knows.
func (h *Header) Known() bool { return h.Kind >= Session && h.Kind <= directory }

func (h *Header) append(b []byte) []byte {
	body := le.AppendUint32(make([]byte, 0, maxHeaderSize), h.Sum)
	for _, n := range [...]uint64{uint64(h.Kind), uint64(h.Events), uint64(h.Size), uint64(h.Stored), h.First, uint64(h.Start), uint64(h.Clock - h.Start)} {
		body = binary.AppendUvarint(body, n)
	}
	return appendFrame(b, blockMagic, "", body)
}

// parseHeader returns the header that b starts with and its size, which is 0 if there is no sound one.
func parseHeader(b []byte) (h Header, size int) {
	if len(b) < 8 || le.Uint32(b) != blockMagic {
		return parseFormat1Header(b)
	}
	size = 8 + int(min(le.Uint32(b[4:]), maxHeaderSize))
	if size < 16 || size > maxHeaderSize {
		return Header{}, 0
	}
	body := frameBody(b, "", size)
	if body == nil {
		return Header{}, 0
	}
	var fields [7]uint64
	rest := body[4:]
	for i := range fields {
		n, used := binary.Uvarint(rest)
		if used <= 0 || i < 4 && n > math.MaxUint32 {
			return Header{}, 0
		}
		fields[i], rest = n, rest[used:]
	}
	return Header{
		Kind: Kind(fields[0]), Events: uint32(fields[1]), Size: uint32(fields[2]), Stored: uint32(fields[3]),
		First: fields[4], Start: int64(fields[5]), Clock: int64(fields[5] + fields[6]), Sum: le.Uint32(body),
	}, size
}

func parseFormat1Header(b []byte) (h Header, size int) {
	body := frameBody(b, format1Tag, format1HeaderSize)
	if body == nil {
		return Header{}, 0
	}
	return Header{
		Kind: Kind(le.Uint32(body)), Events: le.Uint32(body[4:]), First: le.Uint64(body[8:]),
		Start: int64(le.Uint64(body[16:])), Clock: int64(le.Uint64(body[24:])),
		Size: le.Uint32(body[32:]), Stored: le.Uint32(body[36:]), Sum: le.Uint32(body[40:]),
		Format1: true,
	}, format1HeaderSize
}
