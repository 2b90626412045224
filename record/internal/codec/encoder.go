package codec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// Encoder turns records into blocks. Call Restart first.
type Encoder struct {
	model
	out        columnWriter
	fresh      bool // the next block is the first of its chunk
	primer     []Record
	primerRows []Row
	// trackOfPart gives each part of a character a track of its own. A decoder is told every track's number, so it need not know.
	trackOfPart map[partKey]*track
}

type partKey struct {
	trackKey
	part string
}

// Restart begins a chunk, seeded with the records given to Remember since the last one.
func (e *Encoder) Restart(tickRate float64) {
	e.restart(tickRate)
	e.fresh = true
	if e.trackOfPart == nil {
		e.trackOfPart = map[partKey]*track{}
	}
	clear(e.trackOfPart)
	for i := range e.primer {
		e.encode(&e.primer[i], recordPrimer)
	}
	e.primer, e.primerRows = e.primer[:0], e.primerRows[:0]
}

// Remember offers a record as a seed for the next chunk. A client runs some
// ticks behind the server, so without seeds a chunk's first snapshots and
// frames would have nothing to be predicted from.
func (e *Encoder) Remember(r *Record) {
	if r.Kind > Received || len(e.primerRows)+len(r.Rows) > MaxRows || len(r.Rows) == 0 || e.text > maxChunkText/8 {
		return
	}
	seed, start := *r, len(e.primerRows)
	e.primerRows = append(e.primerRows, r.Rows...)
	seed.Body, seed.Rows = nil, e.primerRows[start:]
	e.primer = append(e.primer, seed)
}

// Full reports whether another record could take the chunk past a limit.
func (e *Encoder) Full() bool {
	return e.rows > maxChunkRows-MaxRows || e.tracks.n > maxTracks-MaxRows ||
		e.streams.n == maxStreams || e.records == maxChunkRecords || e.text > maxChunkText/2
}

// Size returns the length of the block so far.
func (e *Encoder) Size() int { return e.out.size() }

// Block appends the block to b and begins the next. The three parts that cuts
// divide it into differ in their statistics, and compress best apart.
func (e *Encoder) Block(b []byte) (block []byte, cuts [2]int) {
	if e.fresh {
		b, e.fresh = binary.LittleEndian.AppendUint64(b, math.Float64bits(e.tickRate)), false
	}
	return e.out.finish(b)
}

// Add appends a record of at most MaxRows rows to the block.
func (e *Encoder) Add(r *Record) { e.encode(r, 0) }

func (e *Encoder) encode(r *Record, flags byte) {
	out := &e.out
	s := e.streamOf[streamKey{r.Client, r.Kind}]
	if s != nil {
		out.uvarint(colStreams, uint64(s.index))
	} else {
		s = e.addStream(streamKey{r.Client, r.Kind})
		out.uvarint(colStreams, uint64(s.index))
		out.byte(colText, byte(r.Kind))
		e.key(r.Client)
	}

	out.integer(colTime, r.T-e.now)
	for i, n := range r.Ints {
		out.integer(colInts+2*int(r.Kind)+i, n-s.ints[i])
	}
	if string(r.Body) != string(s.body) {
		flags |= recordBody
		out.uvarint(colText, uint64(len(r.Body)))
		out.cols[colText] = append(out.cols[colText], r.Body...)
		s.remember(r.Body)
	}
	if len(r.Rows) > 0 {
		flags |= recordRows
		out.uvarint(colShape, uint64(len(r.Rows)))
	}
	out.byte(colRecords, flags)

	tick := float64(r.Ints[0])
	if hasAt(r.Kind, flags) {
		tick = r.At
		if s.t == 0 || !s.atCoder.holds(tick) {
			s.atCoder = narrowest(tick, s.at)
			out.byte(colAt, symDomain+byte(s.atCoder))
		}
		out.residual(colAt, 0, zigzag(s.atCoder.index(tick)-s.atCoder.index(e.expectedAt(s, r.T))))
	}
	e.now, s.t, s.ints, s.at = r.T, r.T, r.Ints, tick
	e.records, e.rows = e.records+1, e.rows+len(r.Rows)

	link := &s.first
	for i := range r.Rows {
		link = &e.row(s, link, tick, &r.Rows[i]).next
	}
}

func hasAt(k Kind, flags byte) bool { return k == Drawn || k > Drawn && flags&recordRows != 0 }

// remember keeps a short body for the records that repeat it. After a long one, they repeat none.
func (s *stream) remember(body []byte) {
	if s.body = s.body[:0]; len(body) <= maxRepeated {
		s.body = append(s.body, body...)
	}
}

func (e *Encoder) key(k Key) {
	e.out.key(k)
	e.text += len(k.Text)
}

// row encodes one row. link points at the track expected next.
func (e *Encoder) row(s *stream, link **track, tick float64, r *Row) *track {
	out, t, flags := &e.out, *link, byte(0)
	if t == nil || t.id.Num != r.ID.Num || t.id.Kind != r.ID.Kind || differ(t.id.Text, r.ID.Text) || differ(t.part, r.Part) {
		flags |= rowTrack
		key := partKey{trackKey{s, r.ID}, r.Part}
		t = e.trackOfPart[key]
		if t != nil {
			out.uvarint(colShape, uint64(t.index)+1)
		} else {
			t = e.addTrack(s, r.ID)
			t.part = r.Part
			e.trackOfPart[key] = t
			out.uvarint(colShape, 0)
			e.key(r.ID)
		}
		*link = t
	}
	if a := &t.attrs; a.Life != r.Life || a.Flags != r.Flags || differ(a.Kind, r.Kind) || differ(a.Name, r.Name) || differ(a.Extra, r.Extra) {
		flags |= rowAttrs
		e.attrs(&t.attrs, &r.Attrs)
	}

	e.begin(t, tick)
	coded := t.active
	if more := stirred(e.last, &r.Values, coded); more != 0 {
		flags |= rowChannels
		out.uvarint(colShape, uint64(more))
		if coded |= more; t.count > 0 {
			t.active = coded
		}
	}

	// Nothing is written for a row that is predicted exactly, so its leading
	// channels' zeros are written only when one that is not comes up.
	cols := valueColumns(s.kind)
	for rest := coded; rest != 0; rest &= rest - 1 {
		c := bits.TrailingZeros32(rest)
		ch := &t.channels[c]
		guess := e.blend(c)
		if ch.predictor != fromSource {
			guess = e.predict(ch.predictor, c, &r.Values)
		}
		if ch.domain != anyFloat64 {
			guess = ch.domain.value(ch.domain.index(guess))
		}
		if same(guess, r.Values[c]) {
			if ch.usualBits = 0; flags&rowResidual != 0 {
				out.byte(cols+c, 0)
			}
			continue
		}
		if flags&rowResidual == 0 {
			flags |= rowResidual
			for exact := coded &^ rest; exact != 0; exact &= exact - 1 {
				out.byte(cols+bits.TrailingZeros32(exact), 0)
			}
		}
		e.value(cols+c, c, ch.domain.index(guess), &r.Values)
	}
	out.byte(colRows, flags)
	t.push(tick, &r.Values)
	return t
}

// differ is !=, without a call for the empty strings that most rows have.
func differ(a, b string) bool { return len(a)|len(b) != 0 && a != b }

// stirred returns the channels, other than the active ones, in which a and b differ.
// Most games never touch the last dozen, so those are first compared as one run of bytes.
func stirred(a, b *Values, active uint32) (mask uint32) {
	quiet, idle := min(bits.Len32(active), Channels-1), uint32(1<<Channels-1)&^active
	tail := func(v *Values) string { return unsafe.String((*byte)(unsafe.Pointer(&v[quiet])), 8*(Channels-quiet)) }
	if tail(a) == tail(b) {
		idle &= 1<<quiet - 1
	}
	for ; idle != 0; idle &= idle - 1 {
		if c := bits.TrailingZeros32(idle); !same(a[c], b[c]) {
			mask |= 1 << c
		}
	}
	return mask
}

func (e *Encoder) attrs(have, want *Attrs) {
	texts := [...]struct{ have, want string }{{have.Kind, want.Kind}, {have.Name, want.Name}, {have.Extra, want.Extra}}
	which := byte(0)
	for i, text := range texts {
		if text.have != text.want {
			which |= 1 << i
			e.out.string(text.want)
			e.text += len(text.want)
		}
	}
	e.out.byte(colShape, which)
	e.out.uvarint(colShape, zigzag(want.Life-have.Life))
	e.out.uvarint(colShape, want.Flags)
	*have = *want
}

// How eagerly the encoder looks for a better way to code a channel. None of this is format.
const (
	surpriseBits  = 7  // a residual this much longer than usual starts a search
	switchBits    = 4  // what a new predictor must save to be worth its symbol
	searchEvery   = 32 // samples between searches when nothing is surprising
	narrowEvery   = 64 // samples between looks for a sparser domain
	warmUpSamples = 5  // until which each sample allows a new predictor
)

// value encodes a channel whose prediction, guess, was not exact.
func (e *Encoder) value(col, c int, guess int64, row *Values) {
	t, x := e.track, row[c]
	ch := &t.channels[c]
	actual := ch.domain.index(x)
	if t.count < 2 || t.count%narrowEvery == 0 || !same(ch.domain.value(actual), x) {
		if d := narrowest(x, e.last[c]); d != ch.domain {
			ch.domain = d
			e.out.byte(col, symDomain+byte(d))
			actual, guess = d.index(x), d.index(e.predict(ch.predictor, c, row))
		}
	}

	residual := zigzag(actual - guess)
	length := bits.Len64(residual)
	if length >= int(ch.usualBits)+surpriseBits || t.count < warmUpSamples || t.count%searchEvery == 0 {
		best, toBeat, candidates := ch.predictor, length-switchBits, fromSource+1
		if c >= Pos && c < Pos+3 && row[c-Pos] != 0 {
			candidates = predictors
		}
		for p := hold; p < candidates && toBeat >= 0; p++ {
			if p == ch.predictor {
				continue
			}
			r := zigzag(actual - ch.domain.index(e.predict(p, c, row)))
			if n := bits.Len64(r); n <= toBeat {
				best, residual, length, toBeat = p, r, n, n-1
			}
		}
		if best != ch.predictor {
			ch.predictor = best
			e.out.byte(col, symPredictor+byte(best))
		}
	}
	// Quick to fall and slow to rise, so that one outlier does not become the norm.
	ch.usualBits = uint8(min(length, (length+int(ch.usualBits))/2+1))
	e.out.residual(col, 0, residual)
}
