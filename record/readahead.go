package record

import (
	"runtime"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/record/internal/container"
)

// This file decodes the next chunks of a recording on other cores.
//
// A tape only ever holds what the reader would have decoded itself. A chunk that is odd in any way gets none,
// and the reader then deals with it in order. So events, warnings and errors are the same on any number of cores.

const (
	// maxAhead bounds the chunks that are decoded ahead. Whatever uses the events cannot keep up with more.
	maxAhead = 4
	// maxShelved bounds the tapes that are kept for reading again. In a large game they are the ten seconds around a shot.
	maxShelved = 16
)

// readAhead belongs to one reader. Each goroutine that it starts ends by itself and never touches the file, so nothing needs closing.
type readAhead struct {
	*shelf
	queue []*tape // in the file's order
	// steady says that a chunk has been read since the last seek. A reader that only jumps about has nothing decoded ahead.
	steady bool
}

// take is told of each block that the reader comes to. If that starts a chunk which is on a tape,
// it returns the tape, which must then be put back. It reads no further ahead than a reading of the clock.
func (a *readAhead) take(file *container.File, b container.Block, latest int64) *tape {
	if b.Kind != container.ChunkStart || a.ahead == 0 {
		return nil
	}
	if len(a.queue) == 0 || a.queue[0].start() != b.Offset {
		a.drop()
		if t := a.find(b.Offset); t != nil {
			a.queue = append(a.queue, t)
		}
	}
	var own *tape
	if len(a.queue) > 0 {
		own = a.queue[0]
	}
	if a.steady {
		a.fill(file, b, latest)
	}
	a.steady = true
	if own == nil {
		return nil
	}
	if a.queue = slices.Delete(a.queue, 0, 1); !own.rewind() {
		return nil
	}
	return own
}

// fill queues the chunks after the one that starts with a block.
func (a *readAhead) fill(file *container.File, b container.Block, latest int64) {
	var last []container.Block
	length := a.ahead
	if n := len(a.queue); n > 0 {
		last, length = a.queue[n-1].blocks, length+1
	} else {
		last = file.ChunkAt(b.Offset)
	}
	for len(a.queue) < length && last != nil && last[len(last)-1].Clock <= latest {
		t := a.tapeAt(file, last[len(last)-1].End())
		if t == nil {
			return
		}
		a.queue, last = append(a.queue, t), t.blocks
	}
}

// stop is for a seek. A reader that seeks may well come back, so from then on tapes are kept.
func (a *readAhead) stop() {
	a.keepTapes()
	a.drop()
}

func (a *readAhead) drop() {
	for _, t := range a.queue {
		a.put(t)
	}
	a.queue = nil
}

// shelf has the tapes and decoders that are not in use. A reader shares it with the readers of its parts.
type shelf struct {
	ahead    int // how many chunks are decoded at once; 0 on one core
	decoders chan *chunkDecoder

	mu    sync.Mutex
	tapes []*tape // the last to be put back comes last
	room  int     // how many of them are kept, before the oldest is recorded over
}

func newShelf() *shelf {
	s := &shelf{decoders: make(chan *chunkDecoder, maxAhead)}
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		s.ahead = min(cores, maxAhead)
	}
	for range s.ahead {
		s.decoders <- nil // until it is needed
	}
	return s
}

func (s *shelf) keepTapes() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.room = maxShelved
}

func (s *shelf) put(t *tape) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tapes = append(s.tapes, t)
	s.tapes = slices.Delete(s.tapes, 0, max(0, len(s.tapes)-s.room-1))
}

// find takes out the tape of the chunk at an offset, or returns nil.
func (s *shelf) find(offset int64) *tape {
	return s.takeOut(func() int { return slices.IndexFunc(s.tapes, func(t *tape) bool { return t.start() == offset }) })
}

// takeOut removes the tape at an index, unless that is -1.
func (s *shelf) takeOut(index func() int) *tape {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := index()
	if i < 0 {
		return nil
	}
	t := s.tapes[i]
	s.tapes = slices.Delete(s.tapes, i, i+1)
	return t
}

// tapeAt returns one that has, or soon will have, the chunk at an offset. It returns nil if that cannot be put on a tape.
func (s *shelf) tapeAt(file *container.File, offset int64) *tape {
	if t := s.find(offset); t != nil {
		return t
	}
	t := s.takeOut(func() int { return min(0, len(s.tapes)-s.room-1) })
	if t == nil {
		t = new(tape)
	} else {
		<-t.done
	}
	if !t.read(file, offset) {
		return nil
	}
	t.done = make(chan struct{})
	go func() {
		d := <-s.decoders
		if d == nil {
			d = new(chunkDecoder)
		}
		t.sound = t.decode(d)
		s.decoders <- d
		close(t.done)
	}()
	return t
}
