package debrief

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

const pollEvery = 100 * time.Millisecond

// Bytes is the content of a file, which may grow.
type Bytes interface {
	io.ReaderAt
	Size() (int64, error)
}

// File is the part of a Host that gives any number of seekable readers of one file. A trace
// or a pipe is imported into memory in the background, and read there as a growing recording.
type File struct {
	name  string
	bytes Bytes // nil for a pipe

	mu       sync.Mutex
	copied   []byte // nil if the file is read in place
	warnings []record.Warning
}

// ReadFile starts on a file. name stands for it in errors.
func ReadFile(ctx context.Context, name string, content Bytes, opts Options) (*File, error) {
	f := &File{name: name, bytes: content}
	r, err := f.OpenOriginal()
	if err != nil {
		return nil, err
	}
	if _, _, err := r.Span(); !errors.Is(err, record.ErrNotSeekable) {
		return f, err
	}
	src := NewReader(content)
	if opts.Follow {
		src = tail{ctx, src}
	}
	return f, f.startCopy(ctx, src, opts)
}

func readPipe(ctx context.Context, name string, src io.Reader) (*File, error) {
	f := &File{name: name}
	return f, f.startCopy(ctx, src, Options{})
}

func (f *File) startCopy(ctx context.Context, src io.Reader, opts Options) error {
	r, err := record.NewReader(src, f.name)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(memory{f}, r.Session(), record.Lossless())
	if err != nil {
		return err
	}
	go f.copy(ctx, w, r, opts)
	return nil
}

func (f *File) copy(ctx context.Context, w *record.Writer, r *record.Reader, opts Options) {
	breathe := opts.breather()
	for e := range (edit.Input{Reader: r}).All() {
		if ctx.Err() != nil {
			break
		}
		w.Write(e)
		breathe()
	}
	warnings := r.Warnings()
	if err := cmp.Or(r.Err(), w.Flush()); err != nil {
		warnings = append(warnings, record.Warning{Text: "reading stopped at " + err.Error(), Damage: true})
	}
	f.mu.Lock()
	f.warnings = warnings
	f.mu.Unlock()
	_ = w.Close() // writing to memory has failed by now if it ever will
}

// OpenOriginal reads the file itself, whether or not it has been copied. It is not for a pipe.
func (f *File) OpenOriginal() (*record.Reader, error) {
	return record.NewReader(NewReader(f.bytes), f.name)
}

// Open is as in Host.
func (f *File) Open() (*record.Reader, error) {
	if copying, _ := f.Importing(); !copying {
		return f.OpenOriginal()
	}
	return record.NewReader(io.NewSectionReader(memory{f}, 0, math.MaxInt64), f.name)
}

// Importing is as in Host.
func (f *File) Importing() (copying bool, warnings []record.Warning) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.copied != nil, f.warnings
}

// memory is a File's copy.
type memory struct{ *File }

func (m memory) Write(b []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.copied = append(m.copied, b...)
	return len(b), nil
}

func (m memory) ReadAt(b []byte, offset int64) (int, error) {
	m.mu.Lock()
	copied := m.copied
	m.mu.Unlock()
	return bytes.NewReader(copied).ReadAt(b, offset)
}

// NewReader returns one more view of a file from its start, which goes on as the file grows. A record.Reader reads it in place.
func NewReader(content Bytes) io.Reader { return &reader{Bytes: content} }

type reader struct {
	Bytes
	offset int64
}

func (r *reader) Read(b []byte) (int, error) {
	n, err := r.ReadAt(b, r.offset)
	r.offset += int64(n)
	if n > 0 {
		err = nil
	}
	return n, err
}

// Seek only tells the size, which is all that a record.Reader asks.
func (r *reader) Seek(int64, int) (int64, error) { return r.Size() }

// tail waits at the end of a file for more.
type tail struct {
	ctx  context.Context
	file io.Reader
}

func (t tail) Read(b []byte) (int, error) {
	for {
		if n, err := t.file.Read(b); n > 0 || !errors.Is(err, io.EOF) || t.ctx.Err() != nil {
			return n, err
		}
		time.Sleep(pollEvery)
	}
}
