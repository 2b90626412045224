package debrief

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

const pollEvery = 100 * time.Millisecond

// input gives any number of seekable readers of one file, which it opens once. A trace or a
// pipe is imported into memory in the background, and read there as a growing recording.
type input struct {
	path string
	src  io.Closer
	file *steadyFile // nil for a pipe

	mu       sync.Mutex
	copied   []byte // nil if the file is read in place
	warnings []record.Warning
}

func openInput(ctx context.Context, path string, follow bool) (*input, error) {
	src, err := cli.Open(path)
	if err != nil {
		return nil, err
	}
	in := &input{path: path, src: src}
	if err := in.start(ctx, src, follow); err != nil {
		return nil, errors.Join(err, src.Close())
	}
	return in, nil
}

func (in *input) start(ctx context.Context, src io.Reader, follow bool) error {
	if file, regular := src.(*os.File); regular {
		in.file = &steadyFile{File: file}
		r, err := in.openFile()
		if err != nil {
			return err
		}
		if _, _, err := r.Span(); !errors.Is(err, record.ErrNotSeekable) {
			return err
		}
		src = &reader{steadyFile: in.file}
		if follow {
			src = tail{ctx, src}
		}
	}
	r, err := record.NewReader(src, in.path)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(in, r.Session(), record.Lossless())
	if err != nil {
		return err
	}
	go in.copy(w, r)
	return nil
}

func (in *input) copy(w *record.Writer, r *record.Reader) {
	for e := range (edit.Input{Reader: r}).All() {
		w.Write(e)
	}
	warnings := r.Warnings()
	if err := cmp.Or(r.Err(), w.Flush()); err != nil {
		warnings = append(warnings, record.Warning{Text: "reading stopped at " + err.Error(), Damage: true})
	}
	in.mu.Lock()
	in.warnings = warnings
	in.mu.Unlock()
	_ = w.Close() // writing to memory has failed by now if it ever will
}

// openFile reads the file itself, whether or not it has been copied.
func (in *input) openFile() (*record.Reader, error) {
	return record.NewReader(&reader{steadyFile: in.file}, in.path)
}

func (in *input) notes() *notes.Book {
	if in.file == nil || in.path == "-" {
		return notes.For("", nil)
	}
	return notes.For(in.path, in.openFile)
}

func (in *input) Write(b []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.copied = append(in.copied, b...)
	return len(b), nil
}

func (in *input) state() (copied []byte, warnings []record.Warning) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.copied, in.warnings
}

func (in *input) ReadAt(b []byte, offset int64) (int, error) {
	copied, _ := in.state()
	return bytes.NewReader(copied).ReadAt(b, offset)
}

func (in *input) open() (*record.Reader, error) {
	if copied, _ := in.state(); copied == nil {
		return in.openFile()
	}
	return record.NewReader(io.NewSectionReader(in, 0, math.MaxInt64), in.path)
}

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

// folder is where a report goes: beside the recording or, for a pipe, in the current one.
func (in *input) folder() string {
	if in.file == nil {
		return "."
	}
	return filepath.Dir(in.path)
}
