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

// desktop is the Host for a path. It gives any number of seekable readers of one file, which it opens once. A trace or a
// pipe is imported into memory in the background, and read there as a growing recording.
type desktop struct {
	path string
	src  io.Closer
	file *steadyFile // nil for a pipe

	mu       sync.Mutex
	copied   []byte // nil if the file is read in place
	warnings []record.Warning
}

func openDesktop(ctx context.Context, path string, follow bool) (*desktop, error) {
	src, err := cli.Open(path)
	if err != nil {
		return nil, err
	}
	d := &desktop{path: path, src: src}
	if err := d.start(ctx, src, follow); err != nil {
		return nil, errors.Join(err, src.Close())
	}
	return d, nil
}

func (d *desktop) start(ctx context.Context, src io.Reader, follow bool) error {
	if file, regular := src.(*os.File); regular {
		d.file = &steadyFile{File: file}
		r, err := d.openFile()
		if err != nil {
			return err
		}
		if _, _, err := r.Span(); !errors.Is(err, record.ErrNotSeekable) {
			return err
		}
		src = &reader{steadyFile: d.file}
		if follow {
			src = tail{ctx, src}
		}
	}
	r, err := record.NewReader(src, d.path)
	if err != nil {
		return err
	}
	w, err := record.NewWriter(d, r.Session(), record.Lossless())
	if err != nil {
		return err
	}
	go d.copy(w, r)
	return nil
}

func (d *desktop) copy(w *record.Writer, r *record.Reader) {
	for e := range (edit.Input{Reader: r}).All() {
		w.Write(e)
	}
	warnings := r.Warnings()
	if err := cmp.Or(r.Err(), w.Flush()); err != nil {
		warnings = append(warnings, record.Warning{Text: "reading stopped at " + err.Error(), Damage: true})
	}
	d.mu.Lock()
	d.warnings = warnings
	d.mu.Unlock()
	_ = w.Close() // writing to memory has failed by now if it ever will
}

// openFile reads the file itself, whether or not it has been copied.
func (d *desktop) openFile() (*record.Reader, error) {
	return record.NewReader(&reader{steadyFile: d.file}, d.path)
}

func (d *desktop) Notes() Notebook {
	if d.file == nil || d.path == "-" {
		return notes.For("", nil)
	}
	return notes.For(d.path, d.openFile)
}

func (d *desktop) Write(b []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.copied = append(d.copied, b...)
	return len(b), nil
}

func (d *desktop) state() (copied []byte, warnings []record.Warning) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.copied, d.warnings
}

func (d *desktop) ReadAt(b []byte, offset int64) (int, error) {
	copied, _ := d.state()
	return bytes.NewReader(copied).ReadAt(b, offset)
}

func (d *desktop) Open() (*record.Reader, error) {
	if copied, _ := d.state(); copied == nil {
		return d.openFile()
	}
	return record.NewReader(io.NewSectionReader(d, 0, math.MaxInt64), d.path)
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

func (d *desktop) Name() string { return filepath.Base(d.path) }

func (d *desktop) Importing() (copying bool, warnings []record.Warning) {
	copied, warnings := d.state()
	return copied != nil, warnings
}

// SaveReport writes beside the recording or, for a pipe, in the current folder.
func (d *desktop) SaveReport(stem string, write func(io.Writer, string) error) (string, error) {
	if d.file != nil {
		stem = filepath.Join(filepath.Dir(d.path), stem)
	}
	return cli.Unused(stem, ".zip", func(path string) error {
		return cli.WriteFile(path, false, func(out io.Writer) error { return write(out, filepath.Base(path)) })
	})
}

func (d *desktop) Close() error { return d.src.Close() }
