package codec

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Decoder turns blocks back into records. It is safe on any input.
type Decoder struct {
	model
	in      blockReader
	ended   bool
	record  Record
	link    **track
	left    int     // rows of record not yet decoded
	row     *Values // the last, in its track's ring
	none    track   // stands in after an error
	scratch []byte
}

// Load starts on a block, which must be the first of a chunk or follow the one
// before. Records point into it.
func (d *Decoder) Load(block []byte, first bool) {
	d.left, d.ended = 0, false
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
func (d *Decoder) Next() (r *Record, rows int) {
	for {
		for d.left > 0 && d.in.err == nil {
			d.nextRow()
		}
		d.ended = d.ended || d.in.err != nil || !d.in.decide(&d.odds.more)
		if d.ended {
			d.in.end()
			return nil, 0
		}
		d.decode()
		if d.in.err == nil && d.stream.shape.seed == 0 {
			return &d.record, d.left
		}
	}
}

func (d *Decoder) decode() {
	in, r := &d.in, &d.record
	s := d.nextStream()
	if s == nil || d.records == maxChunkRecords {
		in.fail(errLimit)
		return
	}
	d.enter(s)
	if in.decide(&s.reshaped) {
		d.reshape(s)
	}
	if d.rows+s.shape.rows > maxChunkRows {
		in.fail(errLimit)
		return
	}

	before := s.time.last
	r.Kind, r.Client, r.T = s.kind, s.client, d.integer(&d.odds.integers[0], &s.time, d.now)
	d.now, d.timeUnit = r.T, s.time.unit
	clear(r.Ints[:])
	for i := range s.shape.ints {
		r.Ints[i] = d.integer(&d.odds.integers[1], &s.ints[i], s.ints[i].last)
	}
	r.At = float64(r.Ints[0])
	if s.hasAt() {
		r.At = d.resolve(&s.atCode, d.read(ofRecord, &s.atCode, &s.atCode.gauges[0]), d.expectedAt(r.T-before))
	}
	s.at, r.Numbers = r.At, r.Numbers[:0]
	for i := range s.shape.numbers {
		r.Numbers = append(r.Numbers, d.value(&s.series[i]))
	}
	r.Body = s.body
	if in.decide(&s.newBody) {
		r.Body = d.bytes()
		s.remember(r.Body)
	}
	if in.decide(&s.newExtra) {
		s.extra.last = d.extra(&s.extra)
	}
	r.Extra = s.extra.last
	d.link, d.left = &s.first, s.shape.rows
	d.rows += d.left
}

// nextStream returns nil if there is no room for a new one.
func (d *Decoder) nextStream() *stream {
	if d.stream != nil {
		if s := d.stream.next.read(&d.in); s != nil {
			return s
		}
	}
	if n := d.in.upTo(&d.odds.stream, d.streams.n); n > 0 {
		return d.streams.items[n-1]
	}
	if d.streams.n == maxStreams {
		return nil
	}
	kind := Kind(d.in.choice(d.odds.kind[:]))
	return d.addStream(streamKey{kind: kind, client: d.key(d.lastClient())})
}

func (d *Decoder) reshape(s *stream) {
	next := s.shape
	if d.in.decide(&d.odds.otherFields) {
		fields := int(d.in.bits(shapeBits))
		next.seed, next.ints, next.numbers = fields&1, fields>>1&7, fields>>4
	}
	next.rows += int(unzigzag(uint64(d.in.number(&d.odds.rows))))
	if next.ints > len(s.ints) || next.numbers > maxNumbers || next.rows < 0 || next.rows > MaxRows {
		d.in.fail(errLimit)
		return
	}
	s.reshape(next)
}

// Row decodes the record's next row. The results are valid until the next call.
func (d *Decoder) Row() (*Key, *Attrs, *Values) {
	t, _ := d.nextRow()
	return &t.id, &t.attrs, d.row
}

// nextRow leaves a row's values in d.row. A row that is not irregular has the attributes of its track's last, and differs only in the active channels.
func (d *Decoder) nextRow() (t *track, irregular bool) {
	d.left--
	t, more := *d.link, uint32(0)
	unusual := t == nil || d.in.decide(d.unusualOdds(t))
	irregular = t == nil || unusual && d.in.decide(&d.odds.irregular[d.class()])
	if irregular {
		t, more = d.changes(t)
		*d.link = t
	}
	if t == nil {
		d.in.fail(errSymbol)
		d.row = new(Values)
		return &d.none, true
	}
	d.link = &t.next
	d.row = d.slot(t)
	d.begin(t, d.record.At)
	coded, inexact := t.coded(more), t.wasInexact() != unusual
	if irregular {
		inexact = d.in.decide(d.inexactOdds())
	}
	if inexact && d.stream.kind >= other {
		t.repeats = d.in.decide(&d.odds.repeats[index(t.repeats)])
	}
	switch {
	case !inexact:
		d.predicted(coded)
	case !t.repeats:
		d.channels(coded)
	default:
		*d.row = *d.last
	}
	t.push(d.record.At, inexact)
	return t, irregular
}

// predicted fills in a row whose every prediction is exact.
func (d *Decoder) predicted(coded uint32) {
	for ; coded != 0; coded &= coded - 1 {
		c := bits.TrailingZeros32(coded)
		ch := &d.track.channels[c]
		x := d.blend(c)
		if ch.predictor != fromSource {
			x = d.predict(ch.predictor, c, d.row)
		}
		if ch.domain != anyFloat64 {
			x = ch.domain.member(ch.domain.number(x))
		}
		d.row[c] = x
	}
}

func (d *Decoder) channels(coded uint32) {
	class, past := d.class(), index(d.earlier != nil)
	d.previous = noValue
	for ; coded != 0; coded &= coded - 1 {
		c := bits.TrailingZeros32(coded)
		ch := &d.track.channels[c]
		v := d.read(class, ch, &ch.gauges[past])
		x := d.blend(c)
		if ch.predictor != fromSource {
			x = d.predict(ch.predictor, c, d.row)
		}
		x = d.resolve(ch, v, x)
		if v.length > 0 && ch.predictor == fromPast {
			d.judge(c, x, v.length)
		}
		d.row[c] = x
	}
}

// changes reads what is irregular about a row. It returns the row's track, or nil, and the channels that the row adds.
func (d *Decoder) changes(t *track) (_ *track, more uint32) {
	in, change := &d.in, &d.odds.change
	if t == nil || in.decide(&change[0]) {
		t = d.nextTrack(t)
	}
	if t == nil {
		return nil, 0
	}
	if t.source == nil && in.decide(&change[1]) {
		t.source = d.otherTrack()
	}
	if in.decide(&change[2]) {
		d.attrs(t)
	}
	if in.decide(&change[3]) {
		for c := range Channels {
			if t.active>>c&1 == 0 && in.decide(d.stirredOdds(more, c)) {
				more |= 1 << c
			}
		}
	}
	return t, more
}

func (d *Decoder) nextTrack(expected *track) *track {
	in, own := &d.in, d.stream.tracks
	if expected != nil && expected.next != nil && in.decide(&d.odds.skipped) {
		return expected.next
	}
	if !in.decide(&d.odds.newTrack[index(expected == nil)]) {
		if n := in.number(&d.odds.track); n < len(own) {
			return own[n]
		}
		return nil
	}
	if d.tracks.n == maxTracks {
		in.fail(errLimit)
		return nil
	}
	isSource := in.decide(&d.odds.isSource)
	var like *track
	if d.tracks.n > 0 {
		like = d.otherTrack()
	}
	return d.addTrack(d.key(like.key()), like, isSource)
}

// otherTrack reads the number of a track that has a sample. It returns nil only after a fault.
func (d *Decoder) otherTrack() *track {
	n := int64(d.named) + 1 + unzigzag(uint64(d.in.number(&d.odds.relative)))
	if n < 1 || n > int64(d.tracks.n) || d.tracks.items[n-1].count == 0 {
		d.in.fail(errSymbol)
		return nil
	}
	d.named = int(n)
	return d.tracks.items[n-1]
}

func (d *Decoder) attrs(t *track) {
	in, changed, a := &d.in, &d.odds.attr, &t.attrs
	if in.decide(&changed[0]) {
		a.Kind = string(d.bytes())
	}
	if in.decide(&changed[1]) {
		a.Name = string(d.bytes())
	}
	if in.decide(&changed[2]) {
		t.setExtra(d.rowExtra(t))
	}
	if in.decide(&changed[3]) {
		t.setLife(a.Life + unzigzag(in.wide(&d.odds.life)))
	}
	if in.decide(&changed[4]) {
		a.Flags ^= in.wide(&d.odds.flags)
	}
}

func (d *Decoder) rowExtra(t *track) string {
	if t.source == nil || !d.in.decide(&d.odds.sourceExtra) {
		return d.extra(&t.extra)
	}
	return t.source.pastExtra(d.in.upTo(&d.odds.extraBack, min(t.source.extraChanges, keptExtras)))
}
