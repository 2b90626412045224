package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
)

// ErrChecksum is returned for a block that was damaged after it was written.
var ErrChecksum = errors.New("a block fails its checksum")

// Block is a block found in a file.
type Block struct {
	Header
	Offset int64
	data   int64 // the offset of the stored bytes
}

// End returns the offset of the first byte after the block.
func (b *Block) End() int64 { return b.data + int64(b.Stored) }

// File reads a recording, which may still be growing.
type File struct {
	// HeaderDamaged is set if the file's own header is unreadable and Version was assumed.
	HeaderDamaged bool

	src      io.ReaderAt
	unpacker Unpacker
	places   []place
	walked   place // how far the headers have been read, if the file has no index
	indexed  bool
	indexEnd int64
	header   [maxHeaderSize]byte
	stored   []byte
}

// Start is the offset of a file's first block.
const Start = int64(fileHeaderSize)

// Open checks a file's version, and reads its index if it has one. size is its present length.
func Open(src io.ReaderAt, size int64) (*File, error) {
	f := &File{src: src, walked: place{offset: Start, clock: NoClock}}
	head, err := f.read(f.header[:fileHeaderSize], 0)
	if err != nil {
		return nil, err
	}
	if body := frameBody(head, fileTag, fileHeaderSize); body == nil {
		f.HeaderDamaged = true
	} else if version := le.Uint32(body); version > Version {
		return nil, fmt.Errorf("format version %d is newer than this Hindsight, which reads up to %d: upgrade it", version, Version)
	}
	f.readIndex(size)
	return f, nil
}

// read fills as much of b as the file has.
func (f *File) read(b []byte, offset int64) ([]byte, error) {
	n, err := f.src.ReadAt(b, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return b[:n], err
}

// readIndex leaves the file unindexed on any fault: the index only saves time.
func (f *File) readIndex(size int64) {
	at, ok := f.trailer(size - int64(trailerSize))
	if !ok || at < Start || at >= size {
		return
	}
	b, err := f.Next(at)
	if err != nil || b.Kind != index || b.Size > 16*maxPlaces {
		return
	}
	contents, err := f.Load(b)
	if err != nil {
		return
	}
	for ; len(contents) >= 16; contents = contents[16:] {
		p := place{offset: int64(le.Uint64(contents)), clock: int64(le.Uint64(contents[8:]))}
		if p.offset < Start || p.offset >= size {
			f.places = nil
			return
		}
		f.places = append(f.places, p)
	}
	f.indexed, f.indexEnd, f.walked = true, b.End(), place{offset: at, clock: b.Clock}
}

func (f *File) trailer(offset int64) (indexAt int64, ok bool) {
	if offset < Start {
		return 0, false
	}
	b, err := f.read(f.header[:trailerSize+1], offset)
	body := frameBody(b, trailerTag, trailerSize)
	if err != nil || body == nil || len(b) != trailerSize {
		return 0, false
	}
	return int64(le.Uint64(body)), true
}

// EndsAt reports whether a sound trailer at offset is the last thing in the file.
func (f *File) EndsAt(offset int64) bool {
	_, ok := f.trailer(offset)
	return ok
}

// Next returns the first whole block at or after offset, or io.EOF. Any bytes
// that it passes over are damage.
func (f *File) Next(offset int64) (Block, error) {
	for {
		head, err := f.read(f.header[:], offset)
		if err != nil {
			return Block{}, err
		}
		h, size := parseHeader(head)
		if size == 0 {
			if offset, err = f.search(offset + 1); err != nil {
				return Block{}, err
			}
			continue
		}
		if h.Size > MaxBlock || h.Stored > MaxBlock {
			return Block{}, fmt.Errorf("byte %d: a block claims %d bytes, past the limit of %d", offset, max(h.Size, h.Stored), MaxBlock)
		}
		b := Block{h, offset, offset + int64(size)}
		if last, err := f.read(f.header[:1], b.End()-1); err != nil {
			return Block{}, err
		} else if len(last) == 0 {
			return Block{}, io.EOF
		}
		return b, nil
	}
}

// search returns the offset of the next sound block header.
func (f *File) search(offset int64) (int64, error) {
	f.stored = slices.Grow(f.stored[:0], 1<<16)
	for {
		window, err := f.read(f.stored[:1<<16], offset)
		if err != nil {
			return 0, err
		}
		for at := 0; at < len(window); at++ {
			skip := bytes.Index(window[at+1:], []byte(magicEnd))
			if skip < 0 {
				break
			}
			at += skip
			if _, size := parseHeader(window[at:]); size > 0 {
				return offset + int64(at), nil
			}
		}
		if len(window) < 1<<16 {
			return 0, io.EOF
		}
		offset += int64(len(window) - maxHeaderSize)
	}
}

// Check reads a block and compares its checksum, without unpacking it.
func (f *File) Check(b Block) (err error) {
	f.stored = slices.Grow(f.stored[:0], int(b.Stored))
	if f.stored, err = f.read(f.stored[:b.Stored], b.data); err == nil && checksum(f.stored) != b.Sum {
		return ErrChecksum
	}
	return err
}

// Unpack returns the contents of the block just checked, valid until the next Unpack.
func (f *File) Unpack(b Block) ([]byte, error) { return f.unpacker.Unpack(b, f.stored) }

// Load is Check and then Unpack.
func (f *File) Load(b Block) ([]byte, error) {
	if err := f.Check(b); err != nil {
		return nil, err
	}
	return f.Unpack(b)
}

// Clock returns the latest time in the file, or NoClock.
func (f *File) Clock() (int64, error) {
	for !f.indexed {
		b, err := f.Next(f.walked.offset)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		if b.Kind == ChunkStart {
			f.places = append(f.places, place{offset: b.Offset, clock: f.walked.clock})
		}
		f.walked = place{offset: b.End(), clock: max(b.Clock, f.walked.clock)}
	}
	return f.walked.clock, nil
}

// Find returns the offset of the last chunk that has no event at or after t before it.
func (f *File) Find(t int64) (int64, error) {
	if t > f.walked.clock {
		if _, err := f.Clock(); err != nil {
			return 0, err
		}
	}
	found := Start
	if i := sort.Search(len(f.places), func(i int) bool { return f.places[i].clock >= t }); i > 0 {
		found = f.places[i-1].offset
	}
	for offset := found; ; {
		b, err := f.Next(offset)
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return 0, err
		}
		if b.Kind == ChunkStart {
			found = b.Offset
		}
		if offset = b.End(); b.HoldsEvents() && b.Clock >= t {
			return found, nil
		}
	}
}
