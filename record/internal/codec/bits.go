package codec

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// A block has three parts. Text is left for zstd. Decisions, each a yes or a no, go
// through an arithmetic coder. Raw bits are those that no model could shorten.

// odds is what has been learnt about one decision. The zero value is even odds.
type odds struct {
	lean int16 // the chance of yes in 65536ths, less a half
	seen uint8
}

// Odds move a half of the way to the first outcome, and a 32nd once they have seen this many.
const settled = 15

func (o *odds) split(low, high uint32) uint32 {
	return low + uint32(uint64(high-low)*uint64(int32(o.lean)+1<<15)>>16)
}

// learn takes a mask that is all ones for yes. A branch here would be mispredicted as often as the data surprises.
func (o *odds) learn(yes uint32) {
	goal := int32(yes&0xFFC0) - 0x7FE0
	o.lean += int16((goal - int32(o.lean)) >> (paces[o.seen&settled] & 7))
	o.seen += uint8(index(o.seen < settled))
}

var paces = [settled + 1]uint8{1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 5}

// countOdds learn the bit length of a count, as a binary tree.
type countOdds [32]odds

// blockWriter builds one block.
type blockWriter struct {
	text, decisions, raw []byte
	low, high            uint32
	pending              uint64 // bits not yet in raw
	count                uint
}

func (w *blockWriter) start() {
	*w = blockWriter{text: w.text[:0], decisions: w.decisions[:0], raw: w.raw[:0], high: math.MaxUint32}
}

// decide writes a decision, and returns it.
func (w *blockWriter) decide(o *odds, yes bool) bool {
	low, high, mask := w.low, w.high, -uint32(index(yes))
	middle := o.split(low, high)
	low, high = low&mask|(middle+1)&^mask, middle&mask|high&^mask
	o.learn(mask)
	for low^high < 1<<24 {
		w.decisions = append(w.decisions, byte(low>>24))
		low, high = low<<8, high<<8|0xFF
	}
	w.low, w.high = low, high
	return yes
}

// bits writes u, which has no more than n bits.
func (w *blockWriter) bits(u uint64, n uint) {
	w.pending |= u << w.count
	w.count += n
	if w.count >= 64 {
		w.raw = binary.LittleEndian.AppendUint64(w.raw, w.pending)
		w.count -= 64
		w.pending = u >> (n - w.count)
	}
}

// choice writes one of len(tree) alternatives, a power of two.
func (w *blockWriter) choice(tree []odds, n int) {
	node := 1
	for bit := len(tree) / 2; bit > 0; bit /= 2 {
		node = 2*node + index(w.decide(&tree[node], n&bit != 0))
	}
}

// number writes a count below 2^31.
func (w *blockWriter) number(o *countOdds, n int) {
	length := bits.Len(uint(n))
	w.choice(o[:], length)
	if length > 1 {
		w.bits(uint64(n)&^(1<<(length-1)), uint(length-1))
	}
}

// wide writes any 64 bits, and few of them for a small number.
func (w *blockWriter) wide(o *countOdds, u uint64) {
	length := bits.Len64(u)
	w.number(o, length)
	if length > 1 {
		w.bits(u&^(1<<(length-1)), uint(length-1))
	}
}

func (w *blockWriter) size() int { return len(w.text) + len(w.decisions) + len(w.raw) }

// finish appends the block to b and starts the next. It also returns where the text ends.
func (w *blockWriter) finish(b []byte) (block []byte, textEnd int) {
	b = binary.AppendUvarint(b, uint64(len(w.text)))
	b = append(b, w.text...)
	textEnd = len(b)
	b = binary.AppendUvarint(b, uint64(len(w.decisions)+4))
	b = binary.BigEndian.AppendUint32(append(b, w.decisions...), w.low)
	b = binary.LittleEndian.AppendUint64(append(b, w.raw...), w.pending)
	b = b[:len(b)-8+int(w.count+7)/8]
	w.start()
	return b, textEnd
}

var (
	errShort   = errors.New("a block ends too soon")
	errPadding = errors.New("a block has bytes that no record uses")
	errLimit   = errors.New("a chunk is past the limits of the format")
	errSymbol  = errors.New("a symbol or an index is out of range")
)

// blockReader reads one block. After an error what it returns is in range, but means nothing.
type blockReader struct {
	text, decisions, raw []byte
	low, high, code      uint32
	next                 int  // byte of decisions
	used                 uint // bits of raw
	err                  error
}

func (r *blockReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *blockReader) start(block []byte) {
	*r = blockReader{high: math.MaxUint32, raw: block}
	r.text = r.part()
	r.decisions = r.part()
	for range 4 {
		r.shift()
	}
}

// part takes a length and that many bytes from the front of what is left of the block.
func (r *blockReader) part() []byte {
	size, n := binary.Uvarint(r.raw)
	if n <= 0 || size > uint64(len(r.raw)-n) {
		r.fail(errShort)
		return nil
	}
	part := r.raw[n:][:size]
	r.raw = r.raw[n:][size:]
	return part
}

// end checks that every part is used up, or a tiny file could make a reader unpack gigabytes for nothing.
func (r *blockReader) end() {
	if r.used > 8*uint(len(r.raw)) {
		r.fail(errShort)
	}
	if len(r.text) > 0 || r.next < len(r.decisions) || (r.used+7)/8 < uint(len(r.raw)) {
		r.fail(errPadding)
	}
}

func (r *blockReader) shift() {
	r.code <<= 8
	if r.next >= len(r.decisions) {
		r.fail(errShort)
		return
	}
	r.code |= uint32(r.decisions[r.next])
	r.next++
}

func (r *blockReader) decide(o *odds) bool {
	low, high := r.low, r.high
	middle := o.split(low, high)
	yes := r.code <= middle
	mask := -uint32(index(yes))
	low, high = low&mask|(middle+1)&^mask, middle&mask|high&^mask
	o.learn(mask)
	for low^high < 1<<24 {
		low, high = low<<8, high<<8|0xFF
		r.shift()
	}
	r.low, r.high = low, high
	return yes
}

// peek returns the next 64 raw bits. Those past the end are zeros.
func (r *blockReader) peek() uint64 {
	window, shift := r.raw[min(r.used/8, uint(len(r.raw))):], r.used%8
	if len(window) < 9 {
		var padded [9]byte
		copy(padded[:], window)
		window = padded[:]
	}
	return binary.LittleEndian.Uint64(window)>>shift | uint64(window[8])<<1<<(63-shift)
}

func (r *blockReader) bits(n uint) uint64 {
	u := r.peek() & (1<<n - 1)
	r.used += n
	if r.used > 8*uint(len(r.raw)) {
		r.fail(errShort)
	}
	return u
}

func (r *blockReader) choice(tree []odds) int {
	node := 1
	for node < len(tree) {
		node = 2*node + index(r.decide(&tree[node]))
	}
	return node - len(tree)
}

// ofLength reads the rest of a number whose bit length is known.
func (r *blockReader) ofLength(length int) uint64 {
	if length < 2 {
		return uint64(length)
	}
	return 1<<(length-1) | r.bits(uint(length-1))
}

func (r *blockReader) number(o *countOdds) int { return int(r.ofLength(r.choice(o[:]))) }

// upTo reads a number that may be no more than most.
func (r *blockReader) upTo(o *countOdds, most int) int {
	n := r.number(o)
	if n > most {
		r.fail(errSymbol)
		return 0
	}
	return n
}

func (r *blockReader) wide(o *countOdds) uint64 { return r.ofLength(r.upTo(o, 64)) }
