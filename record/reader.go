package record

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/internal/container"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// maxInMemory bounds a recording that must be held whole: one in a zip, or from a pipe.
const maxInMemory = 128 << 20

// ErrNotSeekable is returned by Seek and Span for a trace, which can only be read in order.
var ErrNotSeekable = errors.New("a trace cannot seek: import it first")

// ErrForeign is the cause of failing to open a file of some other kind.
var ErrForeign = errors.New("not a recording, a report zip or a trace")

// Reader reads a recording, a trace, or a report's zip or page, told apart by content.
// It is not safe for concurrent use.
type Reader struct {
	name      string
	session   Session
	recording *recording // one of these two is set
	trace     *trace
	file      *os.File
	err       error
	inherited []Warning // of the unrecovered gaps so far
	level     addedLevel
	watch     func(Event)
}

// Warning is something wrong with the input that did not stop reading.
type Warning struct {
	Text   string
	Damage bool // part of the file is corrupt or missing
	// Unfinished is the kind of Damage that a recording still being written also has.
	Unfinished bool
}

// LikelyFile reports whether a file's name is that of a recording, a report or
// a trace. Open goes by content, whatever the name, and so does [Listed].
func LikelyFile(name string) bool {
	return slices.ContainsFunc([]string{".hsr", ".zip", ".html", ".jsonl", ".jsonl.gz", ".jsonl.zst"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToLower(name), ending)
	})
}

// Open opens a file for reading.
func Open(name string) (*Reader, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, named(name, err)
	}
	r, err := NewReader(file, name)
	if err != nil {
		_ = file.Close() // only read
		return nil, err
	}
	r.file = file
	return r, nil
}

// NewReader reads from src, which name stands for in errors. A trace streams.
// A recording is read in place, from its first byte, if src is also an
// io.ReaderAt and an io.Seeker, and is otherwise held in memory.
func NewReader(src io.Reader, name string) (*Reader, error) {
	r := &Reader{name: name}
	if err := r.open(src); err != nil {
		return nil, named(name, err)
	}
	return r, nil
}

// named puts a file's name, and its line if there is one, before an error.
func named(name string, err error) error {
	if line, ok := errors.AsType[*tracelog.LineError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, line.Line, line.Err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (r *Reader) open(src io.Reader) error {
	in := bufio.NewReaderSize(src, 1<<16)
	head, err := in.Peek(4)
	if len(head) == 0 && errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	} else if len(head) == 0 {
		return err
	}
	if head[0] != '{' { // a live trace may not have this much to give yet
		head, _ = in.Peek(max(container.SniffSize, pageSniffSize))
	}
	if isPage(head) {
		file, size, err := unpage(in)
		if err == nil {
			r.recording, r.session, err = openRecording(file, size)
		}
		return err
	}
	zipped := bytes.HasPrefix(head, []byte("PK\x03\x04"))
	if !zipped && !container.Sniff(head) {
		r.trace, r.session, err = openTrace(in)
		return err
	}

	file, size, err := randomAccess(src, in)
	if err == nil && zipped {
		file, size, err = unzip(file, size)
	}
	if err == nil {
		r.recording, r.session, err = openRecording(file, size)
	}
	return err
}

func randomAccess(src, buffered io.Reader) (io.ReaderAt, int64, error) {
	if file, ok := src.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := file.Seek(0, io.SeekEnd); err == nil {
			return file, size, nil
		}
	}
	return hold(buffered)
}

func hold(src io.Reader) (io.ReaderAt, int64, error) {
	data, err := io.ReadAll(io.LimitReader(src, maxInMemory+1))
	if len(data) > maxInMemory {
		err = errors.New("a recording in a zip or a pipe may be at most 128 MiB: save it as a file of its own")
	}
	return bytes.NewReader(data), int64(len(data)), err
}

// unzip returns the first recording in a zip.
func unzip(file io.ReaderAt, size int64) (io.ReaderAt, int64, error) {
	if size > maxInMemory {
		return nil, 0, errors.New("a report zip may be at most 128 MiB")
	}
	archive, err := zip.NewReader(file, size)
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, 0, fmt.Errorf("the zip is cut short or damaged, as its %d bytes do not end in a list of its files: download or copy it again (%w)", size, err)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked to disk
		return nil, 0, err
	}
	for _, f := range archive.File {
		if path.Ext(f.Name) != ".hsr" || path.Base(f.Name)[0] == '.' {
			continue
		}
		if f.UncompressedSize64 > maxInMemory {
			return nil, 0, fmt.Errorf("%q in the zip claims %d bytes, past the limit of 128 MiB", f.Name, f.UncompressedSize64)
		}
		file, size, err := unpack(f)
		if err != nil {
			return nil, 0, fmt.Errorf("cannot unpack %q from the zip, which may be damaged or have a password: %w", f.Name, err)
		}
		return file, size, nil
	}
	return nil, 0, fmt.Errorf("%w: the zip holds no .hsr recording", ErrForeign)
}

func unpack(f *zip.File) (io.ReaderAt, int64, error) {
	entry, err := f.Open()
	if err != nil {
		return nil, 0, err
	}
	file, size, err := hold(entry)
	if errors.Is(err, zip.ErrChecksum) {
		err = nil // the recording has checksums of its own, which say where
	}
	return file, size, errors.Join(err, entry.Close())
}

// Name returns the name that the input was opened with.
func (r *Reader) Name() string { return r.name }

// Session returns the description that the input starts with.
func (r *Reader) Session() Session { return r.session }

// AddByDesign makes the session read as if its "by_design" had some more names. Call it before reading.
func (r *Reader) AddByDesign(names ...string) {
	items := r.session.Details().ByDesign.Items()
	for _, name := range names {
		if !slices.Contains(items, Text(name)) {
			items = append(items, Text(name))
			r.session = r.session.With(SessionDetails{ByDesign: ListOf(items...)})
		}
	}
}

// Next returns the next event after the session, or io.EOF. The event's slices
// are valid until the next call: use [Clone] to keep one. Where a recording is
// damaged, Next returns a [Gap] and goes on. On a recording that is still being
// written, calling Next again after io.EOF returns what has been added.
func (r *Reader) Next() (Event, error) {
	if e := r.level.next(); e != nil {
		return e, nil
	}
	e, err := r.read()
	r.noteLoss(e)
	if err == nil && r.watch != nil {
		r.watch(e)
	}
	if err == nil && r.level.due {
		return r.level.before(e), nil
	}
	return e, err
}

func (r *Reader) read() (e Event, err error) {
	switch {
	case r.err != nil:
		return nil, r.err
	case r.trace != nil:
		e, err = r.trace.next()
	default:
		e, err = r.recording.next()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = named(r.name, err)
		return nil, r.err
	}
	return e, err
}

// Watch shows each event to see before Next returns it, so that a second consumer can share one pass over a pipe.
func (r *Reader) Watch(see func(Event)) { r.watch = see }

// Events ranges over the remaining events. Check Err afterwards.
func (r *Reader) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for {
			if e, err := r.Next(); err != nil || !yield(e) {
				return
			}
		}
	}
}

// Err returns the error that stopped reading, if it was not the end of the input.
func (r *Reader) Err() error { return r.err }

// Seek makes the first event at or after t the next, decoding at most 4 s to get there.
func (r *Reader) Seek(t time.Duration) error {
	if r.recording == nil {
		return named(r.name, ErrNotSeekable)
	}
	r.level.seek(int64(t) <= r.recording.start)
	if r.err = r.recording.seek(t); r.err != nil {
		r.err = named(r.name, r.err)
	}
	return r.err
}

// Span returns the time of the first event and the latest time of any, without decoding.
func (r *Reader) Span() (start, end time.Duration, err error) {
	if r.recording == nil {
		return 0, 0, named(r.name, ErrNotSeekable)
	}
	clock, err := r.recording.file.Clock()
	if err != nil {
		return 0, 0, named(r.name, err)
	}
	return time.Duration(r.recording.start), time.Duration(max(min(clock, r.recording.latest), r.recording.start)), nil
}

// Warnings returns what was wrong with the part read so far.
func (r *Reader) Warnings() []Warning {
	if r.trace != nil {
		return append(r.trace.warnings(), r.inherited...)
	}
	return append(r.recording.warnings(), r.inherited...)
}

// Close releases the file that Open opened.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
