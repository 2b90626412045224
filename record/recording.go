package record

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/internal/codec"
	v1 "github.com/hindsight/hindsight/record/internal/codec/v1"
	"github.com/hindsight/hindsight/record/internal/container"
)

// recording reads the events of a .hsr file.
type recording struct {
	src      *io.SectionReader // for opening it again
	file     *container.File
	decoder  decoder        // of the chunk being read
	current  *codec.Decoder // nil while tapes are played
	old      v1.Decoder
	entities []Entity
	builder  builder
	ahead    readAhead
	tape     *tape // unless nil, the chunk being read has been decoded ahead
	start    int64 // the time of the first event
	// earliest and latest confine it to the events between two readings of the clock.
	earliest, latest int64

	offset  int64  // of the next block
	block   int64  // offset of the block in the decoder
	left    int64  // events that it claims still to hold
	loaded  bool   // the decoder holds a block, and the next may continue its chunk
	due     uint64 // the number of the next block's first event, if counted
	counted bool
	clock   int64 // the latest time so far
	from    int64 // after a seek, events before this time are passed over

	damage     []int64 // the offsets at which it was found
	lost       []Gap
	unfinished bool
}

// decoder reads the chunks of one format.
type decoder interface {
	Load(block []byte, first bool)
	Next() (r *codec.Record, rows int)
	Row() (*codec.Key, *codec.Attrs, *codec.Values)
	Err() error
}

func (r *recording) decoderOf(b container.Block) decoder {
	if b.Format1 {
		return &r.old
	}
	if r.current == nil {
		r.current = new(codec.Decoder)
	}
	return r.current
}

func openRecording(src io.ReaderAt, size int64) (*recording, Session, error) {
	file, err := container.Open(src, size)
	if err != nil {
		return nil, Session{}, err
	}
	r := &recording{
		src: io.NewSectionReader(src, 0, size), file: file, offset: container.Start, counted: true, ahead: readAhead{shelf: newShelf()},
		clock: container.NoClock, from: container.NoClock, earliest: container.NoClock, latest: math.MaxInt64,
	}
	if file.HeaderDamaged {
		r.damaged(0)
	}

	var session Opt[Session]
	started := false
	for offset := container.Start; !session.Set || !started; {
		b, err := file.Next(offset)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, Session{}, err
		}
		if offset = b.End(); b.HoldsEvents() && !started {
			r.start, started = b.Start, true
		}
		if b.Kind != container.Session || session.Set {
			continue
		}
		line, err := file.Load(b)
		if errors.Is(err, container.ErrChecksum) {
			continue
		} else if err != nil {
			return nil, Session{}, err
		}
		s, err := decodeSession(line)
		if err != nil {
			return nil, Session{}, fmt.Errorf("byte %d: %w", b.Offset, err)
		}
		session = Some(s)
	}
	if !session.Set {
		return nil, Session{}, errors.New("the recording is cut off or damaged before the end of its session, so nothing in it can be read")
	}
	return r, session.Value, nil
}

func (r *recording) next() (Event, error) {
	if r.clock <= r.latest {
		if e, err := r.nextOfFile(); r.clock <= r.latest || err != nil {
			return e, err
		}
	}
	return nil, io.EOF
}

func (r *recording) nextOfFile() (Event, error) {
	for {
		if e := r.play(); e != nil {
			return e, nil
		}
		if r.loaded {
			e, err := r.decode()
			if err != nil {
				return nil, fmt.Errorf("byte %d: %w", r.block, err)
			} else if e != nil {
				return e, nil
			}
		}
		gap, err := r.load()
		if err != nil {
			return nil, err
		}
		if gap.Events > 0 && int64(gap.End) >= r.from {
			return gap, nil
		}
	}
}

// play returns the tape's next event, or nil if there is none.
func (r *recording) play() Event {
	for r.tape != nil {
		e := r.tape.next()
		if e == nil {
			r.putTapeBack()
			break
		}
		if r.clock = max(r.clock, int64(e.Time())); r.clock >= r.from {
			return e
		}
	}
	return nil
}

func (r *recording) putTapeBack() {
	if r.tape != nil {
		r.ahead.put(r.tape)
		r.tape = nil
	}
}

// decode returns the block's next event, or nil after its last.
func (r *recording) decode() (Event, error) {
	for {
		rec, rows := r.decoder.Next()
		if err := r.decoder.Err(); err != nil || rec == nil && r.left == 0 {
			return nil, err
		}
		if r.left--; rec == nil || r.left < 0 {
			return nil, errors.New("a block does not hold as many events as it claims")
		}
		if r.clock = max(r.clock, rec.T); r.clock < r.from {
			continue
		}
		var entities []Entity
		if rows > 0 {
			r.entities = slices.Grow(r.entities[:0], rows)[:rows]
			for i := range r.entities {
				r.entities[i].fromRow(r.decoder.Row())
			}
			entities = r.entities[:rows:rows]
		}
		if err := r.decoder.Err(); err != nil {
			return nil, err
		}
		return r.builder.event(rec, entities, r.decoder == &r.old)
	}
}

// load moves to the next block that can be decoded, and returns the events lost on the way.
func (r *recording) load() (Gap, error) {
	for {
		b, err := r.file.Next(r.offset)
		if errors.Is(err, io.EOF) {
			r.unfinished = !r.file.EndsAt(r.offset)
		}
		if err != nil {
			return Gap{}, err
		}
		if b.Offset != r.offset {
			r.damaged(r.offset)
		}
		r.offset = b.End()
		if r.tape = r.ahead.take(r.file, b, r.latest); r.tape != nil && (!r.counted || b.First >= r.due) {
			gap := r.missingBefore(b)
			r.offset, r.due, r.counted, r.loaded = r.tape.end(), b.First+uint64(len(r.tape.events)), true, false
			r.current, r.decoder = nil, nil
			return gap, nil
		}
		r.putTapeBack()

		err = r.file.Check(b)
		if errors.Is(err, container.ErrChecksum) || r.counted && b.First < r.due {
			r.damaged(b.Offset)
			r.loaded = false
			continue
		} else if err != nil {
			return Gap{}, err
		}
		if !b.Known() {
			return Gap{}, fmt.Errorf("byte %d: a block is of kind %d, %w", b.Offset, b.Kind, errNotUnderstood)
		}
		follows := r.loaded && b.First == r.due && r.decoder == r.decoderOf(b)
		if b.Kind == container.ChunkMore && !follows {
			r.loaded = false
			continue
		}

		gap := r.missingBefore(b)
		r.due, r.counted = b.First+uint64(b.Events), true
		if r.loaded = b.HoldsEvents(); r.loaded {
			contents, err := r.file.Unpack(b)
			if err != nil {
				return Gap{}, err
			}
			r.decoder = r.decoderOf(b)
			r.decoder.Load(contents, b.Kind == container.ChunkStart)
			r.block, r.left = b.Offset, int64(b.Events)
		}
		if r.loaded || gap.Events > 0 {
			return gap, nil
		}
	}
}

// missingBefore returns the events between the last block read and b.
func (r *recording) missingBefore(b container.Block) Gap {
	if !r.counted || b.First == r.due {
		return Gap{}
	}
	gap := Gap{T: time.Duration(r.clock), End: time.Duration(b.Start), Events: int64(b.First - r.due), Reason: damagedReason}
	if !b.HoldsEvents() {
		gap.End = time.Duration(b.Clock)
	}
	if r.clock == container.NoClock {
		gap.T = min(time.Duration(r.start), gap.End)
	}
	if len(r.lost) < maxListed && !slices.Contains(r.lost, gap) {
		r.lost = append(r.lost, gap)
	}
	return gap
}

const damagedReason = "the file is damaged"

// maxListed bounds the lists of what is wrong with a file.
const maxListed = 100

func (r *recording) damaged(offset int64) {
	if len(r.damage) < maxListed && !slices.Contains(r.damage, offset) {
		r.damage = append(r.damage, offset)
	}
}

func (r *recording) seek(t time.Duration) error {
	from := max(int64(t), r.earliest)
	offset, err := r.file.Find(from)
	if err != nil {
		return err
	}
	r.moveTo(offset)
	r.from = from
	return nil
}

// moveTo goes to the start of a chunk.
func (r *recording) moveTo(offset int64) {
	r.offset, r.from, r.clock = offset, container.NoClock, container.NoClock
	r.loaded, r.due, r.counted = false, 0, offset == container.Start
	r.ahead.stop()
	r.ahead.steady = offset == container.Start // who goes back to the start means to read on
	r.putTapeBack()
}

func (r *recording) warnings() []Warning {
	var all []Warning
	add := func(format string, args ...any) {
		all = append(all, Warning{Text: fmt.Sprintf(format, args...), Damage: true})
	}
	for _, offset := range r.damage {
		add("damaged at byte %d", offset)
	}
	for _, gap := range r.lost {
		add("%d events are lost, from %.3f s to %.3f s", gap.Events, gap.T.Seconds(), gap.End.Seconds())
	}
	if r.unfinished {
		add("no proper ending after byte %d: the recorder was killed or is still running, or the file is cut off", r.offset)
		all[len(all)-1].Unfinished = true
	}
	return all
}
