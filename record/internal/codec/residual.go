package codec

import "math/bits"

// A residual is most of a recording's bits and of the codec's time, so it bypasses the arithmetic
// coder. Its bit length is a Rice code of how far that is from the usual one, and its bits follow.

// gauge follows the residuals of one number.
type gauge struct {
	usual   uint16 // their bit length, in eighths; 0 before the first
	spread  uint8  // their ranks, in quarters
	history uint8  // a bit for each value, the newest lowest: it was not predicted exactly
}

const (
	// longRun is the number of zeros in a Rice code after which the bit length is spelled out, in lengthBits.
	longRun    = 8
	lengthBits = 7
	// escapeLength stands for no residual, but an escape.
	escapeLength = 0
)

func (g *gauge) length() int { return int(g.usual+4) >> 3 }

// order is how many low bits of a rank are written as they are.
func (g *gauge) order() uint { return uint(index(g.spread > 4) + index(g.spread > 13)) }

// rank numbers the bit lengths from 1 up by their distance from the usual one, the shorter first.
func rank(length, usual int) int {
	off := length - usual
	return min(off<<1^off>>8, usual-1+max(off, usual-1))
}

func unrank(rank, usual int) int {
	length := usual + (rank>>1 ^ -(rank & 1))
	if rank > 2*(usual-1) {
		length = rank + 1
	}
	return length
}

func (g *gauge) exact() { g.history <<= 1 }

func (g *gauge) note(length, rank int) {
	g.history = g.history<<1 | 1
	if g.usual == 0 {
		g.usual, g.spread = uint16(8*length), 12
		return
	}
	g.usual = (g.usual + uint16(8*length) + 1) / 2
	g.spread += uint8(min(rank, 12)) - (g.spread+2)/4
}

func magnitude(r int64) uint64 { return uint64((r ^ r>>63) - r>>63) }

func bitLength(r int64) int { return bits.Len64(magnitude(r)) }

// spell writes a bit length without a rank, or escapeLength.
func (w *blockWriter) spell(g *gauge, length int) {
	zeros := uint(longRun * index(g.usual > 0))
	w.bits(uint64(length)<<zeros, zeros+lengthBits)
}

// residual writes a number that is not zero, and returns its bit length.
func (w *blockWriter) residual(g *gauge, r int64) int {
	length, order := bitLength(r), g.order()
	n := rank(length, g.length())
	if zeros := uint(n) >> (order & 3); g.usual > 0 && zeros < longRun {
		w.bits((uint64(n)&(1<<(order&3)-1)<<1|1)<<zeros, zeros+1+order)
	} else {
		w.spell(g, length)
	}
	// The top bit is known, so the sign takes its place.
	top := uint(length-1) & 63
	w.bits(magnitude(r)&^(1<<top)|uint64(r)>>63<<top, uint(length))
	g.note(length, n)
	return length
}

// residual reads one, or returns escapeLength.
func (r *blockReader) residual(g *gauge) (residual int64, length int) {
	code, order, usual := r.peek(), g.order()&3, g.length()
	var n int
	zeros := uint(bits.TrailingZeros64(code | 1<<longRun))
	if g.usual > 0 && zeros < longRun {
		n = int(zeros<<order) | int(code>>(zeros+1))&(1<<order-1)
		length = unrank(n, usual)
		r.used += zeros + 1 + order
	} else {
		zeros = uint(longRun * index(g.usual > 0))
		length = int(code >> zeros & (1<<lengthBits - 1))
		n = rank(length, usual)
		r.used += zeros + lengthBits
	}
	if length > 64 {
		r.fail(errSymbol)
	}
	if length > 64 || length == escapeLength {
		return 0, escapeLength
	}
	top := uint(length-1) & 63
	u := r.bits(uint(length))
	negative := -int64(u >> top)
	g.note(length, n)
	return (int64(u|1<<top) ^ negative) - negative, length
}
