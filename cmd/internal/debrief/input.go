package debrief

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
)

const pollEvery = 100 * time.Millisecond

// input gives any number of seekable readers of one file. A trace or a pipe is
// imported into memory in the background, and read there as a growing recording.
type input struct {
	path string

	mu       sync.Mutex
	copied   []byte // nil if the file is read in place
	warnings []record.Warning
}

func openInput(ctx context.Context, path string, follow bool) (*input, error) {
	in := &input{path: path}
	var src io.ReadCloser = os.Stdin
	if path != "-" {
		r, err := record.Open(path)
		if err != nil {
			return nil, err
		}
		if _, _, err = r.Span(); !errors.Is(err, record.ErrNotSeekable) {
			return in, cmp.Or(err, r.Close())
		}
		if src, err = os.Open(path); cmp.Or(err, r.Close()) != nil {
			return nil, err
		}
	}
	var text io.Reader = src
	if follow && path != "-" {
		text = tail{ctx, src}
	}
	r, err := record.NewReader(text, path)
	if err != nil {
		return nil, err
	}
	w, err := record.NewWriter(in, r.Session(), record.Lossless())
	if err != nil {
		return nil, err
	}
	go func() {
		for e := range r.Events() {
			w.Write(e)
		}
		warnings := r.Warnings()
		if err := cmp.Or(r.Err(), w.Flush(), src.Close()); err != nil {
			warnings = append(warnings, record.Warning{Text: "reading stopped at " + err.Error(), Damage: true})
		}
		in.mu.Lock()
		in.warnings = warnings
		in.mu.Unlock()
		_ = w.Close() // writing to memory has failed by now if it ever will
	}()
	return in, nil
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
		return record.Open(in.path)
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
