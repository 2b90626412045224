package record

import (
	"slices"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

// maxTape bounds the bytes of a chunk, both as it is stored and on a tape.
const maxTape = 48 << 20

// tape is one chunk, decoded. It belongs to the goroutine that decodes it until that closes done.
type tape struct {
	blocks []container.Block
	stored []byte // of all the blocks
	done   chan struct{}
	sound  bool // the whole chunk is on it

	events   []tapedEvent
	rows     codec.Tape
	entities []Entity // the events share it, and each has it filled just before it is handed out
	size     int      // of the events
	played   int
}

type tapedEvent struct {
	Event
	entities []Entity
}

func (t *tape) start() int64 { return t.blocks[0].Offset }
func (t *tape) end() int64   { return t.blocks[len(t.blocks)-1].End() }

// read takes the chunk at an offset, and reports whether there is a sound one of a fit size.
func (t *tape) read(file *container.File, offset int64) bool {
	t.blocks, t.stored = file.ChunkAt(offset), t.stored[:0]
	size := 0
	for _, b := range t.blocks {
		if size += int(max(b.Size, b.Stored)); size > maxTape {
			return false
		}
		var err error
		if t.stored, err = file.AppendStored(t.stored, b); err != nil {
			return false
		}
	}
	return t.blocks != nil
}

// chunkDecoder is the memory that decoding needs.
type chunkDecoder struct {
	codec.Decoder
	container.Unpacker
	builder
	last codec.Room
}

// decode reports whether the whole chunk is on the tape.
func (t *tape) decode(d *chunkDecoder) bool {
	clear(t.events)
	t.events, t.size = t.events[:0], 0
	t.rows.Reset(d.last)
	defer func() { d.last = t.rows.Room() }()
	stored := t.stored
	for i, b := range t.blocks {
		contents, err := d.Unpack(b, stored[:b.Stored])
		if err != nil {
			return false
		}
		stored = stored[b.Stored:]
		d.Load(contents, i == 0)
		for range b.Events {
			if !t.decodeEvent(d) {
				return false
			}
		}
		if extra, _ := d.Next(); extra != nil || d.Err() != nil {
			return false
		}
	}
	return true
}

func (t *tape) decodeEvent(d *chunkDecoder) bool {
	const eventSize = 256
	r, rows := d.Next()
	if r == nil || t.size+t.rows.Size() > maxTape {
		return false
	}
	t.rows.Take(&d.Decoder, rows)
	var entities []Entity
	if rows > 0 {
		t.entities = slices.Grow(t.entities[:0], rows)
		entities = t.entities[:rows:rows]
	}
	if r.Kind == kindPacketDown || r.Kind == kindPacketUp || r.Kind == kindCheckpoint {
		r.Body = slices.Clone(r.Body) // their Data points into it
	}
	event, err := d.event(r, entities, false)
	t.events = append(t.events, tapedEvent{event, entities})
	t.size += eventSize + len(r.Body) + len(r.Extra)
	return err == nil && d.Err() == nil
}

// rewind waits for the tape to be decoded, and reports whether it can be played.
func (t *tape) rewind() bool {
	<-t.done
	t.played = 0
	t.rows.Rewind()
	return t.sound
}

// next returns nil after the last event.
func (t *tape) next() Event {
	if t.played == len(t.events) {
		return nil
	}
	e := &t.events[t.played]
	t.played++
	for i := range e.entities {
		e.entities[i].fromRow(t.rows.Row())
	}
	return e.Event
}
