package v1

import (
	"encoding/binary"
	"errors"
)

// An integer's symbol is its bit length plus this much for each factor of 1000
// taken out, since times in nanoseconds are often whole micro- or milliseconds.
const symThousand = 65

var (
	errShort   = errors.New("a column ends too soon")
	errPadding = errors.New("a block has bytes that no record uses")
)

// columnReader reads one block. After an error it returns zeros.
type columnReader struct {
	cols [columns][]byte
	used [columns]int // bytes, but bits of colBits
	err  error
}

func (r *columnReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *columnReader) start(block []byte) {
	var sizes [columns]uint64
	r.cols, r.used, r.err = [columns][]byte{}, [columns]int{}, nil
	for i := range sizes {
		size, n := binary.Uvarint(block)
		if n <= 0 {
			r.fail(errShort)
			return
		}
		sizes[i], block = size, block[n:]
	}
	for i, size := range sizes {
		if size > uint64(len(block)) {
			r.fail(errShort)
			return
		}
		r.cols[i], block = block[:size], block[size:]
	}
	if len(block) > 0 {
		r.fail(errPadding)
	}
}

// ended reports whether the last record has been read. By then every column
// must be used up, or a tiny file could make a reader unpack gigabytes for nothing.
func (r *columnReader) ended() bool {
	if r.used[colRecords] < len(r.cols[colRecords]) {
		return false
	}
	for i, col := range &r.cols {
		if used := r.used[i]; used < len(col) && i != colBits || (used+7)/8 < len(col) && i == colBits {
			r.fail(errPadding)
		}
	}
	return true
}

func (r *columnReader) byte(col int) byte {
	if i := r.used[col]; i < len(r.cols[col]) {
		r.used[col]++
		return r.cols[col][i]
	}
	r.fail(errShort)
	return 0
}

func (r *columnReader) uvarint(col int) uint64 {
	u, n := binary.Uvarint(r.cols[col][r.used[col]:])
	if n <= 0 {
		r.fail(errShort)
		return 0
	}
	r.used[col] += n
	return u
}

func (r *columnReader) bytes() []byte {
	size := r.uvarint(colText)
	rest := r.cols[colText][r.used[colText]:]
	if size > uint64(len(rest)) {
		r.fail(errShort)
		return nil
	}
	r.used[colText] += int(size)
	return rest[:size]
}

// residual reads the rest of a number whose bit length is known.
func (r *columnReader) residual(length byte) int64 {
	if length < 2 {
		return -int64(length)
	}
	n, at := uint(length-1), uint(r.used[colBits])
	r.used[colBits] += int(n)
	if r.used[colBits] > 8*len(r.cols[colBits]) {
		r.used[colBits] = 0
		r.fail(errShort)
		return 0
	}
	window := r.cols[colBits][at/8:]
	if len(window) < 9 {
		var padded [9]byte
		copy(padded[:], window)
		window = padded[:]
	}
	u := binary.LittleEndian.Uint64(window)>>(at%8) | uint64(window[8])<<(64-at%8)
	return unzigzag(u&(1<<n-1) | 1<<n)
}

func (r *columnReader) integer(col int) int64 {
	symbol := r.byte(col)
	if symbol == 0 {
		return 0
	}
	n := r.residual(symbol % symThousand)
	for range symbol / symThousand {
		n *= 1000
	}
	return n
}
