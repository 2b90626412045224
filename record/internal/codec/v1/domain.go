package v1

import "math"

// domain is a set of floats, numbered in order. A residual is a difference of
// such numbers, so a game that only ever writes float32s or hundredths does not
// pay for the float64s in between.
type domain uint8

const (
	anyFloat64 domain = iota
	anyFloat32
	firstFixed
	domains = firstFixed + domain(len(steps))
)

// steps are the fixed-point domains as steps to a unit, coarsest first.
var steps = [...]float64{1, 10, 1 << 4, 100, 1 << 8, 1e3, 1 << 10, 1 << 12, 1e4, 1 << 16, 1e5, 1e6, 1e7, 1e8, 1e9}

// index returns the number of the member nearest to x, or 0 if x is far outside.
func (d domain) index(x float64) int64 {
	switch d {
	case anyFloat64:
		n := int64(math.Float64bits(x))
		return n ^ (n >> 63 & math.MaxInt64)
	case anyFloat32:
		if !(math.Abs(x) <= math.MaxFloat32) {
			return 0
		}
		n := int32(math.Float32bits(float32(x)))
		return int64(n ^ (n >> 31 & math.MaxInt32))
	}
	scaled := float64(x * steps[d-firstFixed])
	if !(math.Abs(scaled) < 1<<52) {
		return 0
	}
	return int64(math.Floor(scaled + 0.5))
}

func (d domain) value(n int64) float64 {
	switch d {
	case anyFloat64:
		return math.Float64frombits(uint64(n ^ (n >> 63 & math.MaxInt64)))
	case anyFloat32:
		n := int32(n)
		return float64(math.Float32frombits(uint32(n ^ (n >> 31 & math.MaxInt32))))
	}
	return float64(n) / steps[d-firstFixed]
}
