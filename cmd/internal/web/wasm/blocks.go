//go:build js && wasm

package main

import (
	"io"
	"slices"
	"time"
)

const (
	blockSize = 256 << 10
	maxBlocks = 64
	// fresh is how long the end of a file that is followed is taken to be where it was.
	fresh = 200 * time.Millisecond
)

// blocks is a file that the page reads in pieces, of which the latest are kept. So a long recording is never held whole.
// There is one thread, and goroutines take turns only where they wait, so it needs no lock.
type blocks struct {
	grows bool
	kept  []block // the last is the one last used
	size  int64
	sized time.Time
}

type block struct {
	index int64
	data  []byte
}

func (b *blocks) Size() (int64, error) {
	if b.sized.IsZero() || b.grows && time.Since(b.sized) > fresh {
		size, err := await(page.Call("size"))
		if err != nil {
			return 0, err
		}
		b.size, b.sized = int64(size.Float()), time.Now()
	}
	return b.size, nil
}

func (b *blocks) ReadAt(into []byte, offset int64) (n int, err error) {
	size, err := b.Size()
	for err == nil && n < len(into) {
		at := offset + int64(n)
		if at >= size {
			return n, io.EOF
		}
		var data []byte
		data, err = b.block(at/blockSize, min(blockSize, size-at/blockSize*blockSize))
		if err == nil && int64(len(data)) <= at%blockSize { // it has become shorter
			err = io.ErrUnexpectedEOF
		}
		if err == nil {
			n += copy(into[n:], data[at%blockSize:])
		}
	}
	return n, err
}

// block returns one with at least so many bytes, if the file has them.
func (b *blocks) block(index, length int64) ([]byte, error) {
	isIt := func(k block) bool { return k.index == index }
	var data []byte
	if i := slices.IndexFunc(b.kept, isIt); i >= 0 {
		data = b.kept[i].data
	}
	if have := int64(len(data)); have < length {
		more, err := await(page.Call("read", index*blockSize+have, length-have))
		if err != nil {
			return nil, err
		}
		data = append(slices.Clip(data), fromJS(more)...)
	}
	b.kept = append(slices.DeleteFunc(b.kept, isIt), block{index, data})
	if len(b.kept) > maxBlocks {
		b.kept = slices.Delete(b.kept, 0, 1)
	}
	return data, nil
}
