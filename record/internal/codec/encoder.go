package codec

import (
	"encoding/binary"
	"math"
)

// Encoder turns records into blocks. Call Restart first.
type Encoder struct {
	model
	out   blockWriter
	fresh bool // the next block is the first of its chunk
	seeds seeds

	// A decoder is told the number of every stream, track, piece, string and echo. These are how the encoder finds them.
	streamOf map[streamKey]*stream
	trackOf  map[trackKey]*track
	likeOf   map[likeKey]*track
	pieceOf  map[pieceKey]*piece
	numbers  [1 << 12]int32  // of strings, by a hash
	seen     [1 << 13]uint16 // the low bits of the numbers of echoes, by a hash

	attempts [Channels]attempt
	scratch  []byte
}

// Restart begins a chunk, seeded with the records given to Remember since the last one.
func (e *Encoder) Restart(tickRate float64) {
	if e.streamOf == nil {
		e.streamOf, e.trackOf = map[streamKey]*stream{}, map[trackKey]*track{}
		e.likeOf, e.pieceOf = map[likeKey]*track{}, map[pieceKey]*piece{}
	}
	seeds := e.seeds.take(e.streams.items[:e.streams.n])
	clear(e.streamOf)
	clear(e.trackOf)
	clear(e.likeOf)
	clear(e.pieceOf)
	clear(e.numbers[:])
	clear(e.seen[:])
	e.restart(tickRate)
	for n := range e.strings.len() {
		*e.slotOf(e.strings.at(n)) = int32(n)
	}
	e.out.start()
	e.fresh = true
	for i := range seeds {
		e.encode(&seeds[i], true)
	}
}

// Remember offers a record as a seed for the next chunk.
func (e *Encoder) Remember(r *Record) { e.seeds.offer(r) }

// Full reports whether another record could take the chunk past a limit.
func (e *Encoder) Full() bool {
	return e.rows > maxChunkRows-MaxRows || e.tracks.n > maxTracks-MaxRows ||
		e.streams.n == maxStreams || e.records == maxChunkRecords || e.text > maxChunkText/4
}

// Rows returns how many the chunk has so far.
func (e *Encoder) Rows() int { return e.rows }

// Size returns the length of the block so far.
func (e *Encoder) Size() int { return e.out.size() }

// Block appends the block to b and begins the next. Only what lies before textEnd can be compressed further.
func (e *Encoder) Block(b []byte) (block []byte, textEnd int) {
	if e.fresh {
		b, e.fresh = binary.LittleEndian.AppendUint64(b, math.Float64bits(e.tickRate)), false
	}
	e.out.decide(&e.odds.more, false)
	return e.out.finish(b)
}

// Add appends a record of at most MaxRows rows and 16 MiB of text to the block.
func (e *Encoder) Add(r *Record) { e.encode(r, false) }

func (e *Encoder) encode(r *Record, seed bool) {
	out := &e.out
	out.decide(&e.odds.more, true)
	s := e.nameStream(streamKey{r.Client, r.Topic, r.Kind})
	e.enter(s)
	e.shape(r, seed)

	elapsed := r.T - s.time.last
	e.integer(&e.odds.integers[0], &s.time, r.T, e.now)
	e.now, e.timeUnit = r.T, s.time.unit
	for i := range s.shape.ints {
		e.integer(&e.odds.integers[1], &s.ints[i], r.Ints[i], s.ints[i].last)
	}
	tick := float64(r.Ints[0])
	if s.hasAt() {
		tick = r.At
		a := attempt{x: tick, guess: e.expectedAt(elapsed), next: math.NaN()}
		a.place(s.atCode.domain)
		e.value(ofRecord, &s.atCode, &s.atCode.gauges[0], &a, s.at)
	}
	s.at = tick
	for i, x := range r.Numbers {
		e.number(&s.series[i], x, r.Numbers[(i+1)%len(r.Numbers)])
	}
	if out.decide(&s.newBody, string(r.Body) != string(s.body)) {
		e.bytes(r.Body)
		s.remember(r.Body)
	}
	if out.decide(&s.newExtra, differ(r.Extra, s.extra.last)) {
		if r.Repetitive {
			e.plainExtra(&s.extra, r.Extra)
		} else {
			e.extra(&s.extra, r.Extra)
		}
		s.extra.last = r.Extra
	}

	e.rows += len(r.Rows)
	link := &s.first
	for i := range r.Rows {
		link = &e.row(link, tick, &r.Rows[i]).next
	}
}

// nameStream writes which stream a record is of.
func (e *Encoder) nameStream(key streamKey) *stream {
	var expected successors[stream]
	after := &expected
	if e.stream != nil {
		after = &e.stream.next
	}
	s := after.seen[0]
	if s == nil || s.streamKey != key {
		s = e.streamOf[key]
	}
	switch {
	case after.write(&e.out, s):
	case s != nil:
		e.out.number(&e.odds.stream, s.index+1)
	default:
		e.out.number(&e.odds.stream, 0)
		e.out.choice(e.odds.kind[:], int(key.kind))
		e.key(key.client, e.lastClient())
		s = e.addStream(key)
		e.streamOf[key] = s
	}
	return s
}

func (e *Encoder) shape(r *Record, seed bool) {
	s := e.stream
	next := shape{index(seed), s.shape.ints, len(r.Numbers), len(r.Rows)}
	for i := next.ints; i < len(r.Ints); i++ {
		if r.Ints[i] != 0 {
			next.ints = i + 1
		}
	}
	if !e.out.decide(&s.reshaped, next != s.shape) {
		return
	}
	if e.out.decide(&e.odds.otherFields, next.seed != s.shape.seed || next.ints != s.shape.ints || next.numbers != s.shape.numbers) {
		e.out.bits(uint64(next.seed|next.ints<<1|next.numbers<<4), shapeBits)
	}
	e.out.number(&e.odds.rows, int(zigzag(int64(next.rows-s.shape.rows))))
	s.reshape(next)
}

// differ is !=, without a call for the empty strings that most records and rows have.
func differ(a, b string) bool { return len(a)|len(b) != 0 && a != b }
