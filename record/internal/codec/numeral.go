package codec

import (
	"bytes"
	"math"
	"strconv"
)

// numeral is a number in an extra that appendNumeral would print again to the letter.
type numeral struct {
	x      float64
	size   int   // of its text
	places uint8 // decimals
	padded bool  // the last of which is a zero
}

// exactDigits is how many significant digits always come back from a float64 as they went in.
const exactDigits = 15

func isDigit(c byte) bool { return c-'0' < 10 }

// scan reads the longest numeral that text starts with, and reports whether there is one. If not, size is 0.
// What no numeral can hold, such as an exponent or needless digits, is left for the pieces after it.
func (n *numeral) scan(text string) bool {
	*n = numeral{}
	start := index(text != "" && text[0] == '-')
	if start == len(text) || !isDigit(text[start]) {
		return false
	}
	// A long numeral is whole, or else it is cut to the digits that are sure to be exact.
	var digits, sure uint64
	point, end, sureEnd := -1, start, start
	for ; end < len(text) && end-start < len(tens); end++ {
		c := text[end]
		if c == '.' && point < 0 && end+1 < len(text) && isDigit(text[end+1]) && end+1-start < len(tens) {
			point = end
			continue
		}
		if !isDigit(c) || end > start && point < 0 && digits == 0 || digits >= 1e17 {
			break
		}
		digits = 10*digits + uint64(c-'0')
		if digits < 1e15 {
			sure, sureEnd = digits, end+1
		}
	}
	if digits != sure && n.scanLong(text[:end], point) {
		return true
	}
	n.size = sureEnd
	if point >= 0 && point < sureEnd {
		n.places, n.padded = uint8(sureEnd-point-1), sure%10 == 0
	}
	n.x = float64(sure) / tens[n.places]
	if start > 0 {
		n.x = math.Copysign(n.x, -1)
	}
	return true
}

// scanLong takes all of a text if it is the shortest for its float64.
func (n *numeral) scanLong(text string, point int) bool {
	var buffer [32]byte
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || string(strconv.AppendFloat(buffer[:0], x, 'f', -1, 64)) != text {
		return false
	}
	n.x, n.size = x, len(text)
	if point >= 0 {
		n.places = uint8(len(text) - point - 1)
	}
	return true
}

// appendNumeral appends the shortest decimal that reads as x, with zeros added up to some places.
// likely is a domain that may hold x, which saves time.
func appendNumeral(b []byte, x float64, likely domain, places int) []byte {
	start := len(b)
	if n := likely.number(x); likely >= whole && likely < firstBinary && magnitude(n) < 1e15 && same(likely.member(n), x) {
		b = appendFixed(b, n, int(likely-whole))
	} else {
		b = strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	if places == 0 {
		return b
	}
	point := bytes.IndexByte(b[start:], '.')
	if point < 0 {
		point, b = len(b)-start, append(b, '.')
	}
	for len(b)-start-point <= places {
		b = append(b, '0')
	}
	return b
}

// appendFixed appends n / 10^places, without trailing zeros.
func appendFixed(b []byte, n int64, places int) []byte {
	u := magnitude(n)
	for ; places > 0 && u%10 == 0; places-- {
		u /= 10
	}
	var buffer [exactDigits + 3]byte
	i := len(buffer)
	for written := 0; u > 0 || written <= places; written++ {
		if written == places && places > 0 {
			i--
			buffer[i] = '.'
		}
		i--
		buffer[i], u = '0'+byte(u%10), u/10
	}
	if n < 0 {
		b = append(b, '-')
	}
	return append(b, buffer[i:]...)
}
