package web

import (
	"crypto/rand"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
)

// tab is a recording as one page has it open. As in a window, it stays the same
// recording if another takes its name.
type tab struct {
	id, name string
	file     *os.File
	bytes    debrief.Bytes
	book     *notes.Book
}

// maxTabs bounds the open files. One more closes the tab that has been idle longest.
const maxTabs = 64

type tabs struct {
	mu     sync.Mutex
	recent []*tab // the last is the one last used
}

func (ts *tabs) open(l *library, name string) (*tab, error) {
	file, err := l.open(name)
	if err != nil {
		return nil, err
	}
	t := &tab{id: rand.Text(), name: name, file: file, bytes: debrief.Steady(file)}
	read := func() (*record.Reader, error) { return record.NewReader(debrief.NewReader(t.bytes), name) }
	// Only what is a recording is served, whatever its name.
	r, err := read()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	_ = r.Close() // only read
	t.book = notes.For(l.pathOf(name), read)

	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.recent = append(ts.recent, t)
	if len(ts.recent) > maxTabs {
		_ = ts.recent[0].file.Close() // only read
		ts.recent = ts.recent[1:]
	}
	return t, nil
}

func (ts *tabs) find(id string) (*tab, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	i := slices.IndexFunc(ts.recent, func(t *tab) bool { return t.id == id })
	if i < 0 {
		return nil, errors.New("the server no longer has this recording open: reload the page")
	}
	t := ts.recent[i]
	ts.recent = append(slices.Delete(ts.recent, i, i+1), t)
	return t, nil
}

func (ts *tabs) close() {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, t := range ts.recent {
		_ = t.file.Close() // only read
	}
	ts.recent = nil
}

// maxRead is the most bytes that one request gets.
const maxRead = 1 << 20

func (t *tab) read(offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > maxRead || offset > math.MaxInt64-maxRead {
		return nil, errors.New("a read needs an offset, and a length of at most 1 MiB")
	}
	data := make([]byte, length)
	n, err := t.bytes.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], plain(t.name, err)
}
