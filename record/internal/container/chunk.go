package container

import (
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// Unpacker decompresses blocks. The zero Unpacker is ready.
type Unpacker struct {
	zstd     *zstd.Decoder
	contents []byte
}

// Unpack takes the stored bytes of a block, and returns its contents, which are valid until the next call.
func (u *Unpacker) Unpack(b Block, stored []byte) (contents []byte, err error) {
	if u.zstd == nil {
		u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxBlock),
			zstd.WithDecoderMaxWindow(MaxBlock), zstd.WithDecodeAllCapLimit(true))
		if err != nil {
			return nil, err
		}
	}
	u.contents = slices.Grow(u.contents[:0], int(b.Size))
	contents, err = u.zstd.DecodeAll(stored, u.contents[:0:b.Size])
	if err != nil || len(contents) != int(b.Size) {
		return nil, fmt.Errorf("byte %d: a block does not unpack to the %d bytes that it claims", b.Offset, b.Size)
	}
	return contents, nil
}

// maxChunkBlocks is far more than a writer puts in one chunk.
const maxChunkBlocks = 1 << 10

// ChunkAt returns the blocks of the chunk that starts at an offset. It returns nil unless that is
// of the present format, and whole: its blocks follow on from each other, and so does one of another chunk or kind.
func (f *File) ChunkAt(offset int64) (blocks []Block) {
	for len(blocks) < maxChunkBlocks {
		b, err := f.Next(offset)
		if err != nil || b.Offset != offset || b.Format1 {
			return nil
		}
		if len(blocks) == 0 {
			if b.Kind != ChunkStart {
				return nil
			}
		} else if last := &blocks[len(blocks)-1]; b.First != last.First+uint64(last.Events) {
			return nil
		} else if b.Kind != ChunkMore {
			return blocks
		}
		blocks, offset = append(blocks, b), b.End()
	}
	return nil
}

// AppendStored appends the stored bytes of a block, if they pass their checksum.
func (f *File) AppendStored(to []byte, b Block) ([]byte, error) {
	err := f.Check(b)
	return append(to, f.stored...), err
}
