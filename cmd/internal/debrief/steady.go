//go:build !js

package debrief

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
)

var errRewritten = errors.New("the file has been written over since it was opened: open it again to see what it holds now")

// steadyFile is an open file that may grow, but must stay the same recording. A file that is replaced
// under its name stays open as it was. One that is written over in place is noticed, and reads no further.
type steadyFile struct {
	*os.File
	mu         sync.Mutex
	seen       os.FileInfo // when the samples were taken
	head, tail []byte      // of what the file held then
	err        error
}

// Steady returns the content of a file, for as long as that stays the same recording.
func Steady(file *os.File) Bytes { return &steadyFile{File: file} }

const sampleSize = 4 << 10

// ReadAt checks after it has read, so that it never returns bytes of another recording.
func (f *steadyFile) ReadAt(b []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(b, offset)
	if changed := f.check(); changed != nil {
		return 0, changed
	}
	return n, err
}

func (f *steadyFile) check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return f.err
	}
	now, err := f.Stat()
	if err != nil || f.seen != nil && now.Size() == f.seen.Size() && now.ModTime().Equal(f.seen.ModTime()) {
		return err
	}
	if f.seen != nil {
		head, tail := f.samples(f.seen.Size())
		if !bytes.Equal(head, f.head) || !bytes.Equal(tail, f.tail) {
			f.err = errRewritten
			return f.err
		}
	}
	f.seen = now
	f.head, f.tail = f.samples(now.Size())
	return nil
}

// samples returns the first and the last bytes of a file that had a size.
func (f *steadyFile) samples(size int64) (head, tail []byte) {
	n := min(size, sampleSize)
	head, _ = io.ReadAll(io.NewSectionReader(f.File, 0, n)) // what cannot be read differs
	tail, _ = io.ReadAll(io.NewSectionReader(f.File, size-n, n))
	return head, tail
}

func (f *steadyFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
