package v1

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/record/internal/codec"
)

var (
	errLimit  = errors.New("a chunk is past the limits of the format")
	errSymbol = errors.New("a symbol or an index is out of range")
)

// Decoder turns blocks back into records. It is safe on any input.
type Decoder struct {
	model
	in     columnReader
	record codec.Record
	stream *stream
	link   **track
	left   int // rows of record not yet decoded
	row    codec.Values
	none   track // stands in after an error
}

// Load starts on a block, which must be the first of a chunk or follow the one
// before. Records point into it.
func (d *Decoder) Load(block []byte, first bool) {
	d.left = 0
	if first {
		var rate [8]byte
		block = block[copy(rate[:], block):]
		d.restart(math.Float64frombits(binary.LittleEndian.Uint64(rate[:])))
	}
	d.in.start(block)
}

// Err returns the first fault found in the block.
func (d *Decoder) Err() error { return d.in.err }

// Next returns the next record and how many rows it has, or nil at the end of
// the block or after a fault. Rows that the caller did not take are skipped.
func (d *Decoder) Next() (r *codec.Record, rows int) {
	for {
		for d.left > 0 && d.in.err == nil {
			d.Row()
		}
		if d.in.err != nil || d.in.ended() {
			return nil, 0
		}
		if d.records++; d.records > maxChunkRecords {
			d.in.fail(errLimit)
			return nil, 0
		}
		if flags := d.decode(); flags&recordPrimer == 0 && d.in.err == nil {
			return &d.record, d.left
		}
	}
}

func (d *Decoder) decode() (flags byte) {
	in, r := &d.in, &d.record
	s := d.nextStream()
	if s == nil {
		return 0
	}
	flags = in.byte(colRecords)
	r.Kind, r.Client, r.T = s.kind, s.client, d.now+in.integer(colTime)
	for i := range s.ints {
		r.Ints[i] = s.ints[i] + in.integer(colInts+2*int(s.kind)+i)
	}
	if r.Body = s.body; flags&recordBody != 0 {
		r.Body = in.bytes()
		s.remember(r.Body)
	}
	if flags&recordRows != 0 {
		rows := in.uvarint(colShape)
		if rows > codec.MaxRows || d.rows+int(rows) > maxChunkRows {
			in.fail(errLimit)
			return 0
		}
		d.left = int(rows)
		d.rows += d.left
	}
	if r.At = float64(r.Ints[0]); hasAt(s.kind, flags) {
		ch := channel{domain: s.atCoder}
		residual := d.symbols(colAt, &ch)
		s.atCoder = ch.domain
		r.At = ch.domain.value(ch.domain.index(d.expectedAt(s, r.T)) + residual)
	}
	d.now, s.t, s.ints, s.at = r.T, r.T, [2]int64(r.Ints[:]), r.At
	d.stream, d.link = s, &s.first
	return flags
}

func (d *Decoder) nextStream() *stream {
	index := d.in.uvarint(colStreams)
	if index < uint64(d.streams.n) {
		return d.streams.items[index]
	}
	kind := codec.Kind(d.in.byte(colText))
	switch {
	case index > uint64(d.streams.n) || kind >= codec.Kinds:
		d.in.fail(errSymbol)
	case index >= maxStreams:
		d.in.fail(errLimit)
	default:
		return d.addStream(streamKey{d.key(), kind})
	}
	return nil
}

func (d *Decoder) key() codec.Key {
	return codec.Key{Kind: d.in.byte(colText), Num: unzigzag(d.in.uvarint(colText)), Text: d.string()}
}

func (d *Decoder) string() string {
	b := d.in.bytes()
	if d.text += len(b); d.text > maxChunkText {
		d.text = maxChunkText
		d.in.fail(errLimit)
		return ""
	}
	return string(b)
}

// Row decodes the record's next row. The results are valid until the next call.
func (d *Decoder) Row() (*codec.Key, *codec.Attrs, *codec.Values) {
	in := &d.in
	d.left--
	flags, t := in.byte(colRows), *d.link
	if flags&rowTrack != 0 {
		t = d.nextTrack()
		*d.link = t
	}
	if t == nil {
		in.fail(errSymbol)
		return &d.none.id, &d.none.attrs, &d.row
	}
	d.link = &t.next
	if flags&rowAttrs != 0 {
		d.attrs(&t.attrs)
	}
	coded := t.active
	if flags&rowChannels != 0 {
		if coded |= uint32(in.uvarint(colShape)) & (1<<codec.Channels - 1); t.count > 0 {
			t.active = coded
		}
	}

	d.begin(t, d.record.At)
	d.row = *d.last
	cols := valueColumns(d.stream.kind)
	for ; coded != 0; coded &= coded - 1 {
		c := bits.TrailingZeros32(coded)
		ch, residual := &t.channels[c], int64(0)
		if flags&rowResidual != 0 {
			residual = d.symbols(cols+c, ch)
		}
		x := d.blend(c)
		if ch.predictor != fromSource {
			x = d.predict(ch.predictor, c, &d.row)
		}
		if residual != 0 || ch.domain != anyFloat64 {
			x = ch.domain.value(ch.domain.index(x) + residual)
		}
		d.row[c] = x
	}
	t.push(d.record.At, &d.row)
	return &t.id, &t.attrs, &d.row
}

func (d *Decoder) nextTrack() *track {
	switch index := d.in.uvarint(colShape); {
	case index == 0 && d.tracks.n < maxTracks:
		return d.addTrack(d.stream, d.key())
	case index == 0:
		d.in.fail(errLimit)
	case index <= uint64(d.tracks.n):
		return d.tracks.items[index-1]
	}
	return nil
}

func (d *Decoder) attrs(a *codec.Attrs) {
	which := d.in.byte(colShape)
	for i, text := range [...]*string{&a.Kind, &a.Name, &a.Extra} {
		if which&(1<<i) != 0 {
			*text = d.string()
		}
	}
	a.Life += unzigzag(d.in.uvarint(colShape))
	a.Flags = d.in.uvarint(colShape)
}

// symbols applies a channel's changes of predictor and domain, and returns its residual.
func (d *Decoder) symbols(col int, ch *channel) int64 {
	for {
		switch symbol := d.in.byte(col); {
		case symbol < symPredictor:
			return d.in.residual(symbol)
		case symbol < symPredictor+byte(predictors):
			ch.predictor = predictor(symbol - symPredictor)
		case symbol >= symDomain && symbol < symDomain+byte(domains):
			ch.domain = domain(symbol - symDomain)
		default:
			d.in.fail(errSymbol)
			return 0
		}
	}
}
