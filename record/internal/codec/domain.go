package codec

import "math"

// domain is a set of floats, numbered in order. A residual is a difference of
// such numbers, so a game that only ever writes float32s or hundredths does not
// pay for the float64s in between.
type domain uint8

const (
	anyFloat64   domain = iota
	anyFloat32          // as the doubles that they equal
	shortFloat32        // float32s as the shortest decimals that stand for them
	nineDigits          // float32s as %.9g prints them
	whole               // the first of the fixed-point domains, in the order of steps
	firstBinary  = whole + 13
	domains      = whole + domain(len(steps))
)

// steps are the fixed-point domains as steps to a unit.
var steps = [...]float64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1 << 4, 1 << 8, 1 << 10, 1 << 12, 1 << 16}

// bySparseness lists the fixed-point domains, the coarsest first.
var bySparseness = [...]domain{0, 1, 13, 2, 14, 3, 15, 16, 4, 17, 5, 6, 7, 8, 9, 10, 11, 12}

// tens are the powers of ten that a float64 holds exactly.
var tens = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}

// nearest rounds to a whole number, and a half to the even one, for |x| < 2^51.
func nearest(x float64) float64 { return float64(x+3<<51) - 3<<51 }

// number returns that of the member nearest to x, or 0 if x is far outside.
func (d domain) number(x float64) int64 {
	switch {
	case d == anyFloat64:
		return ordinal(x)
	case d >= whole:
		return scaled(x, steps[d-whole])
	}
	return ordinal32(x)
}

func ordinal(x float64) int64 {
	n := int64(math.Float64bits(x))
	return n ^ (n >> 63 & math.MaxInt64)
}

func ordinal32(x float64) int64 {
	if !(math.Abs(x) <= math.MaxFloat32) {
		return 0
	}
	n := int32(math.Float32bits(float32(x)))
	return int64(n ^ (n >> 31 & math.MaxInt32))
}

func scaled(x, scale float64) int64 {
	x = float64(x * scale)
	if !(math.Abs(x) < 1<<51) {
		return 0
	}
	return int64(nearest(x))
}

func (d domain) member(n int64) float64 {
	switch {
	case d == anyFloat64:
		return math.Float64frombits(uint64(n ^ (n >> 63 & math.MaxInt64)))
	case d >= whole:
		return float64(n) / steps[d-whole]
	}
	bits := uint32(int32(n) ^ (int32(n) >> 31 & math.MaxInt32))
	single, exponent := math.Float32frombits(bits), int(bits>>23&0xFF)
	x := float64(single)
	if d == anyFloat32 || exponent < 87 || exponent > 149 {
		return definite(x)
	}
	// Decimals with this many places lie further apart than the float32s around x, and those with one more do not.
	places := (150 - exponent) * 1233 >> 12
	if d == nineDigits {
		short := func(more int) int { return index(math.Abs(x)*tens[places+more] < 1e8) }
		return toPlaces(x, places+1+short(1)+short(2))
	}
	if short := toPlaces(x, places); float32(short) == single {
		return short
	}
	return toPlaces(x, places+1)
}

func toPlaces(x float64, places int) float64 { return nearest(float64(x*tens[places])) / tens[places] }

func (d domain) holds(x float64) bool { return same(d.member(d.number(x)), x) }

// sparsest returns the sparsest domain that holds both x and y.
func sparsest(x, y float64) domain {
	both := func(d domain) bool { return d.holds(x) && d.holds(y) }
	floating, densest := anyFloat64, float64(1<<44)
	for d := anyFloat32; d <= nineDigits; d++ {
		if both(d) {
			floating, densest = d, 1<<21 // past that a fixed point is about as dense, so a fit would be luck
			break
		}
	}
	for _, d := range bySparseness {
		if math.Abs(x)*steps[d] > densest {
			break
		}
		if both(whole + d) {
			return whole + d
		}
	}
	return floating
}

func same(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }

// definite turns NaN, whose bits differ between CPUs, into zero.
func definite(x float64) float64 {
	if x != x {
		return 0
	}
	return x
}
