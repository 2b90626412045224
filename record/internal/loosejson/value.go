package loosejson

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v[0] == '[' }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return string(v) == "null" }

func (v Value) isBool() bool { return string(v) == "true" || string(v) == "false" }

// Bool returns v if it is true or false.
func (v Value) Bool() (value, ok bool) { return v[0] == 't', v.isBool() }

// Text returns the contents of v if it is a string. They may be part of v.
func (v Value) Text() ([]byte, bool) {
	if v[0] != '"' {
		return nil, false
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1], true
	}
	var s string
	err := json.Unmarshal(v, &s)
	return []byte(s), err == nil
}

// Float returns v if it is a number. NaN and the infinities may be bare or quoted.
func (v Value) Float() (float64, bool) {
	if text, ok := v.Text(); ok {
		return Value(text).nonFinite()
	}
	return v.number()
}

func (v Value) number() (float64, bool) {
	if x, ok := v.nonFinite(); ok {
		return x, true
	}
	x, err := strconv.ParseFloat(string(v), 64)
	return x, err == nil || math.IsInf(x, 0)
}

// Number returns any text as a number, if it is one that a Value could be.
func Number(text []byte) (float64, bool) {
	if !Value(text).scalar() {
		return 0, false
	}
	return Value(text).number()
}

// Unquoted returns the number in a string that holds nothing else, such as "12".
func (v Value) Unquoted() (Value, bool) {
	if len(v) < len(`"0"`) || v[0] != '"' {
		return nil, false
	}
	inner := Value(bytes.TrimSpace(v[1 : len(v)-1]))
	return inner, inner.IsNumeral()
}

// scalar reports whether any text is a number, true, false or null.
func (v Value) scalar() bool {
	_, special := v.nonFinite()
	return v.IsNumeral() || special || v.IsNull() || v.isBool()
}

// nonFinite knows the spellings of Python, JavaScript, C# and C.
func (v Value) nonFinite() (float64, bool) {
	switch string(v) {
	case "NaN", "nan", "-nan", "-nan(ind)":
		return math.NaN(), true
	case "Infinity", "+Infinity", "inf", "Inf", "+Inf":
		return math.Inf(1), true
	case "-Infinity", "-inf", "-Inf":
		return math.Inf(-1), true
	}
	return 0, false
}

// split takes a numeral apart. ok is false if v is none.
func (v Value) split() (negative bool, whole, fraction []byte, exponent int, ok bool) {
	rest := []byte(v)
	take := func(a, b byte) bool {
		found := len(rest) > 0 && (rest[0] == a || rest[0] == b)
		if found {
			rest = rest[1:]
		}
		return found
	}
	ok = true
	digits := func() []byte {
		n := 0
		for n < len(rest) && isDigit(rest[n]) {
			n++
		}
		run := rest[:n]
		rest, ok = rest[n:], ok && n > 0
		return run
	}
	negative = take('-', '-')
	// A leading zero is what is left of a decimal comma, as in [12,05].
	if whole = digits(); len(whole) > 1 && whole[0] == '0' {
		ok = false
	}
	if take('.', '.') {
		fraction = digits()
	}
	if take('e', 'E') {
		down := len(rest) > 0 && rest[0] == '-'
		take('+', '-')
		for _, d := range digits() {
			exponent = min(10*exponent+int(d-'0'), 1000)
		}
		if down {
			exponent = -exponent
		}
	}
	return negative, whole, fraction, exponent, ok && len(rest) == 0
}

// IsNumeral reports whether v is a number in digits, however large. NaN and Infinity are not.
func (v Value) IsNumeral() bool {
	_, _, _, _, ok := v.split()
	return ok
}

// Scaled returns v times 10^shift, rounded to an integer from its decimal
// digits and never through a float. ok is false if that does not fit a uint64.
func (v Value) Scaled(shift int) (magnitude uint64, negative, exact, ok bool) {
	negative, whole, fraction, exponent, ok := v.split()
	if !ok {
		return 0, false, false, false
	}
	point, count := len(whole)+exponent+shift, len(whole)+len(fraction)
	exact = true
	for i := range max(point, count) {
		var digit uint64
		if i < len(whole) {
			digit = uint64(whole[i] - '0')
		} else if i < count {
			digit = uint64(fraction[i-len(whole)] - '0')
		}
		switch {
		case i < point && magnitude > (math.MaxUint64-digit)/10:
			return 0, false, false, false
		case i < point:
			magnitude = 10*magnitude + digit
		case i == point && digit >= 5 && magnitude < math.MaxUint64:
			magnitude, exact = magnitude+1, false
		case digit != 0:
			exact = false
		}
	}
	return magnitude, negative && magnitude != 0, exact, true
}
