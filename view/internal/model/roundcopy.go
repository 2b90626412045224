package model

import (
	"bytes"
	"io"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record"
)

// roundCopy is a later round as a recording of its own, compressed in memory. In the
// file itself, seeking finds only the first round that has a time. It is a source.
type roundCopy struct {
	session record.Session
	content *memory
	writer  *record.Writer // nil once the round is over
	reader  *record.Reader // nil until the first Seek
	err     error
}

func newRoundCopy(s record.Session) *roundCopy {
	c := &roundCopy{session: s, content: new(memory)}
	c.writer, c.err = record.NewWriter(c.content, s, record.Lossless())
	return c
}

// closeWith ends the writer's goroutine if a viewer is dropped before its recording has ended.
func (c *roundCopy) closeWith(x *Index) {
	runtime.AddCleanup(x, func(c *roundCopy) { go c.finish() }, c)
}

func (c *roundCopy) add(e record.Event) {
	if c.writer != nil {
		c.writer.Write(e)
	}
}

func (c *roundCopy) finish() {
	if c.writer != nil {
		c.err = c.writer.Close()
		c.writer = nil
	}
}

func (c *roundCopy) Session() record.Session { return c.session }

func (c *roundCopy) Seek(t time.Duration) error {
	if c.writer != nil {
		c.err = c.writer.Flush()
	}
	if c.err == nil && c.reader == nil {
		c.reader, c.err = record.NewReader(io.NewSectionReader(c.content, 0, math.MaxInt64), "the round")
	}
	if c.err != nil {
		return c.err
	}
	return c.reader.Seek(t)
}

func (c *roundCopy) Next() (record.Event, error) { return c.reader.Next() }

// memory is a file that a writer's goroutine adds to while the viewer reads it.
type memory struct {
	mu   sync.Mutex
	data []byte
}

func (m *memory) Write(b []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.data = append(m.data, b...)
	return len(b), nil
}

func (m *memory) ReadAt(b []byte, offset int64) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.NewReader(m.data).ReadAt(b, offset)
}
