package loosejson

import "strconv"

// Cursor checks and reads text in one pass, where Scan and the methods of Value take several. It knows only
// the usual forms. A method that reports false has met another, and leaves the cursor anywhere: go back with Seek.
type Cursor struct{ scanner }

// NewCursor returns a cursor at b[offset].
func NewCursor(b []byte, offset int) Cursor { return Cursor{scanner{b: b, i: offset}} }

// Offset returns the index of the next byte.
func (c *Cursor) Offset() int { return c.i }

// Seek returns to an earlier Offset.
func (c *Cursor) Seek(offset int) { c.i = offset }

// Eat passes over any space and then want, if that is next.
func (c *Cursor) Eat(want byte) bool {
	if c.i < len(c.b) && c.b[c.i] == want {
		c.i++
		return true
	}
	return c.eat(want)
}

// Key reads a key, still quoted, and its colon.
func (c *Cursor) Key() (Value, bool) {
	if !c.Eat('"') {
		return nil, false
	}
	b, start := c.b, c.i-1
	for i := c.i; i < len(b) && b[i] >= ' ' && b[i] < 0x80 && b[i] != '\\'; i++ {
		if b[i] == '"' {
			c.i = i + 1
			return b[start:c.i], c.Eat(':')
		}
	}
	return nil, false
}

// Value reads any value, which stands inside depth others.
func (c *Cursor) Value(depth int) (Value, bool) {
	c.space()
	start := c.i
	if c.value(depth) != nil {
		return nil, false
	}
	return c.b[start:c.i], true
}

// exactPowers are the powers of ten that a float64 holds without rounding.
var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// maxDigits is how many decimal digits always fit a uint64.
const maxDigits = 19

// digits appends the digits at b[i] to n, and returns the index after them.
func digits(b []byte, i int, n uint64) (uint64, int) {
	for ; i < len(b) && b[i]-'0' <= 9; i++ {
		n = 10*n + uint64(b[i]-'0')
	}
	return n, i
}

// Float reads a number that has no exponent, to the same bits as [Value.Float].
func (c *Cursor) Float() (float64, bool) {
	c.space()
	b, start := c.b, c.i
	first := start
	if first < len(b) && b[first] == '-' {
		first++
	}
	mantissa, end := digits(b, first, 0)
	whole, decimals := end-first, 0
	if whole == 0 || whole > 1 && b[first] == '0' || end == len(b) {
		return 0, false
	}
	if b[end] == '.' {
		point := end
		mantissa, end = digits(b, point+1, mantissa)
		decimals = end - point - 1
		if decimals == 0 || end == len(b) {
			return 0, false
		}
	}
	c.i = end
	if b[end]|0x20 == 'e' {
		return 0, false
	}
	if whole+decimals > maxDigits || mantissa > 1<<53 {
		x, err := strconv.ParseFloat(string(b[start:end]), 64)
		return x, err == nil
	}
	// Both numbers are exact, so the quotient is rounded once, and rightly.
	x := float64(int64(mantissa)) / exactPowers[decimals]
	if first > start {
		x = -x
	}
	return x, true
}

// Floats reads a list of at most four such numbers into xs. It returns how many, or 0 for any other form.
func (c *Cursor) Floats(xs *[4]float64) int {
	if !c.Eat('[') {
		return 0
	}
	for n := range xs {
		x, ok := c.Float()
		if !ok {
			return 0
		}
		xs[n] = x
		if c.Eat(',') {
			continue
		}
		if c.Eat(']') {
			return n + 1
		}
		return 0
	}
	return 0
}

// Natural reads a whole number from 0 up that fits an int64, written as its digits alone.
func (c *Cursor) Natural() (int64, bool) {
	c.space()
	start := c.i
	n, end := digits(c.b, start, 0)
	c.i = end
	count := end - start
	plain := end < len(c.b) && c.b[end] != '.' && c.b[end]|0x20 != 'e'
	return int64(n), plain && count > 0 && count < maxDigits && (count == 1 || c.b[start] != '0')
}
