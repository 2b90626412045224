package record

import (
	"errors"
	"io"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	"github.com/hindsight/hindsight/record/internal/container"
)

// This file has the ways to read a part of a recording, at a cost that hardly grows with the rest.

// Within returns another reader of the same recording, which has only the events from one time to another. The level comes first,
// even if it was written earlier. The new reader needs no closing, and works until r is closed.
func (r *Reader) Within(from, to time.Duration) (*Reader, error) {
	part, err := r.reopen()
	if err != nil {
		return nil, err
	}
	part.level.mesh = r.level.mesh
	stretches, known := part.recording.file.MeshStretches()
	if !known {
		stretches = []container.Stretch{{From: container.Start, To: math.MaxInt64, Clock: container.NoClock}}
	}
	err = part.recording.readStretches(stretches, int64(from), func(event Event) {
		if e, isCustom := event.(Custom); isCustom && e.is("mesh") {
			part.level.earlier = append(part.level.earlier, e)
		}
	})
	if err != nil {
		return nil, named(r.name, err)
	}
	within := part.recording
	within.start = max(within.start, int64(from))
	within.earliest, within.latest = max(int64(from), container.NoClock+1), int64(to)
	return part, part.Seek(math.MinInt64)
}

// Skim finds events by their text, and decodes little else. It shows mentions the strings of a few seconds at a time, run together:
// names of fields, their values and so on. Where that returns true, see gets every event of those seconds, and it may get others too.
// Only a few of Hindsight's own fields are never among the strings. Skim leaves r where it is.
func (r *Reader) Skim(mentions func(text []byte) bool, see func(Event)) error {
	other, err := r.reopen()
	if err != nil {
		return err
	}
	stretches, err := other.recording.mentioning(mentions)
	if err == nil {
		err = other.recording.readStretches(stretches, math.MaxInt64, see)
	}
	if err != nil {
		return named(r.name, err)
	}
	return nil
}

func (r *Reader) reopen() (*Reader, error) {
	if r.recording == nil {
		return nil, named(r.name, ErrNotSeekable)
	}
	src, _, size := r.recording.src.Outer()
	again, _, err := openRecording(src, size)
	if err != nil {
		return nil, named(r.name, err)
	}
	r.recording.ahead.drop() // so that the other can use what has been decoded
	again.ahead.shelf = r.recording.ahead.shelf
	return &Reader{name: r.name, session: r.session, recording: again}, nil
}

// mentioning returns the chunks whose text passes a test, and everything from the first one that is odd.
func (r *recording) mentioning(mentions func(text []byte) bool) (found []container.Stretch, err error) {
	for offset := container.Start; ; {
		b, err := r.file.Next(offset)
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return nil, err
		}
		if !b.HoldsEvents() {
			offset = b.End()
			continue
		}
		blocks := r.file.ChunkAt(b.Offset)
		if blocks == nil {
			return container.Extend(found, container.Stretch{From: b.Offset, To: math.MaxInt64}), nil
		}
		offset = blocks[len(blocks)-1].End()
		for i, block := range blocks {
			if contents, err := r.file.Load(block); err != nil || mentions(codec.Text(contents, i == 0)) {
				found = container.Extend(found, container.Stretch{From: b.Offset, To: offset})
				break
			}
		}
	}
}

// readStretches shows see their events, until the recording's clock reaches a time.
func (r *recording) readStretches(stretches []container.Stretch, until int64, see func(Event)) error {
	for _, s := range stretches {
		r.moveTo(s.From)
		for r.clock = s.Clock; r.clock < until; {
			e, err := r.next()
			if errors.Is(err, io.EOF) || r.offset > s.To || r.clock >= until {
				break
			} else if err != nil {
				return err
			}
			see(e)
		}
	}
	return nil
}
