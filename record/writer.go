package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

const (
	liveQueue = 16 << 20 // bytes: about 20 s of one client and 16 entities
	// losslessQueue keeps two cores busy. With much less, a caller and the encoder wait for each other to wake.
	losslessQueue = 8 * batchSize

	// An event waits at most pollEvery in the queue, and then its block at most
	// flushAfter plus one more poll: a second in all.
	pollEvery  = 200 * time.Millisecond
	flushAfter = 600 * time.Millisecond
)

// Writer records events. Write only copies an event to a bounded queue:
// encoding and I/O run on another goroutine, and what was written reaches the
// file within about a second. A Writer is safe for concurrent use.
type Writer struct {
	options
	chunker chunker // belongs to run
	file    *os.File
	wake    chan struct{}
	jobs    chan func()
	done    chan struct{}
	closing sync.Once

	mu      sync.Mutex
	room    sync.Cond
	queue   queue
	gap     Gap // the events dropped since the last one kept
	dropped int64
	stopped bool // closed, or the output has failed
	err     error
}

// Option changes how a Writer behaves.
type Option func(*options)

type options struct {
	lossless bool
	onError  func(error)
}

// Lossless makes Write wait when the queue is full. By default it drops the
// event and records a [Gap], so that a slow disk cannot stall a live game.
func Lossless() Option { return func(o *options) { o.lossless = true } }

// OnError has report called once, from another goroutine, if the output fails,
// as on a full disk. Later events are discarded, and what was written still opens.
func OnError(report func(error)) Option { return func(o *options) { o.onError = report } }

// Create starts a recording in a new file. It does not overwrite one.
func Create(path string, s Session, opts ...Option) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	w, err := NewWriter(file, s, opts...)
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	w.file = file
	return w, nil
}

// NewWriter starts a recording on out. Close does not close out.
func NewWriter(out io.Writer, s Session, opts ...Option) (*Writer, error) {
	session, err := encodeSession(s)
	if err != nil {
		return nil, err
	}
	packer := new(container.Packer)
	sink, err := container.NewWriter(out, packer, session)
	if err != nil {
		return nil, err
	}
	return startWriter(sink, packer, s, opts), nil
}

// encodeSession returns a session's trace line, having checked that it reads back.
func encodeSession(s Session) ([]byte, error) {
	line := AppendJSON(nil, s)
	if _, err := decodeSession(line); err != nil {
		return nil, err
	}
	return line, nil
}

func decodeSession(line []byte) (Session, error) {
	if len(line) > maxEventSize {
		return Session{}, errors.New("the session is larger than 16 MiB")
	}
	e, err := ParseJSON(line)
	if s, ok := e.(Session); ok || err != nil {
		return s, err
	}
	return Session{}, errors.New("the session is an event of another type")
}

func startWriter(sink blockSink, packer *container.Packer, s Session, opts []Option) *Writer {
	w := &Writer{
		chunker: chunker{sink: sink, packer: packer, tickRate: s.TickRate},
		wake:    make(chan struct{}, 1), jobs: make(chan func()), done: make(chan struct{}),
	}
	w.room.L = &w.mu
	for _, opt := range opts {
		opt(&w.options)
	}
	go w.run()
	return w
}

// Write records an event. The caller may reuse its slices at once. Write
// allocates nothing in steady state, and never fails: see Err.
func (w *Writer) Write(e Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.lossless && w.queue.size >= losslessQueue && !w.stopped {
		w.room.Wait()
	}
	switch {
	case w.stopped:
		w.dropped++
	case w.queue.size >= liveQueue:
		w.drop(e, "the recorder fell behind")
	default:
		w.closeGap()
		filled, problem := w.queue.add(e)
		if problem != "" {
			w.drop(e, problem)
			w.err = cmp.Or(w.err, fmt.Errorf("left out %s", problem))
		}
		if filled {
			select {
			case w.wake <- struct{}{}:
			default:
			}
		}
	}
}

func (w *Writer) drop(e Event, reason string) {
	// Not e.Time(): a call through the interface would move every event to the heap.
	var r codec.Record
	toRecord(e, &body{record: &r})
	t := time.Duration(r.T)
	if w.gap.Events == 0 {
		w.gap = Gap{T: t, End: t, Reason: reason}
	}
	w.gap.End = max(w.gap.End, t)
	w.gap.Events++
	w.dropped++
}

func (w *Writer) closeGap() {
	if w.gap.Events > 0 {
		w.queue.add(w.gap)
		w.gap = Gap{}
	}
}

// Dropped returns how many events were not recorded.
func (w *Writer) Dropped() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.dropped
}

// Err returns the first failure so far: of the output, or an event past the limits.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// Flush waits until every event so far has been handed to the output, and returns Err.
func (w *Writer) Flush() error {
	w.after(func() {})
	return w.Err()
}

// Close finishes the recording and returns Err. Later events are discarded.
func (w *Writer) Close() error {
	w.closing.Do(func() {
		w.stop(nil)
		w.after(func() {
			err := w.chunker.sink.Close()
			if w.file != nil {
				err = cmp.Or(err, w.file.Close())
			}
			w.stop(err)
			close(w.done)
		})
	})
	return w.Err()
}

// after runs job on the writer's goroutine once the queue is flushed, and waits
// for it. If the writer is closed, it reports false.
func (w *Writer) after(job func()) bool {
	finished := make(chan struct{})
	select {
	case w.jobs <- func() { job(); close(finished) }:
		<-finished
		return true
	case <-w.done:
		return false
	}
}

// stop refuses further events, and reports whether they were still being taken.
func (w *Writer) stop(err error) (wasRunning bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wasRunning, w.stopped = !w.stopped, true
	w.err = cmp.Or(w.err, err)
	w.room.Broadcast()
	return wasRunning
}

func (w *Writer) run() {
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for {
		job := func() {}
		select {
		case <-w.wake:
			w.encode(true)
		case <-poll.C:
			if w.encode(false); time.Since(w.chunker.opened) >= flushAfter {
				w.chunker.flush()
			}
		case job = <-w.jobs:
			w.encode(false)
			w.chunker.flush()
		}
		if err := w.chunker.err; err != nil && w.stop(err) && w.onError != nil {
			go w.onError(err) // it may call Close, which waits for this goroutine
		}
		job()
		select {
		case <-w.done:
			return
		default:
		}
	}
}

// encode takes the batches that are waiting now, so that a busy game cannot keep it from returning.
func (w *Writer) encode(onlyFull bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !onlyFull {
		w.closeGap()
	}
	for range len(w.queue.waiting) {
		b := w.queue.take(onlyFull)
		if b == nil {
			return
		}
		w.mu.Unlock()
		w.chunker.add(b.records)
		w.mu.Lock()
		w.queue.release(b)
		w.room.Broadcast()
	}
}
