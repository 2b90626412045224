package loosejson

import (
	"bytes"
	"iter"
)

// This file looks at text that Scan has refused, or has yet to see whole.

// stringEnd returns the index after the string that opens at b[i], or -1 if it does not close.
func stringEnd(b []byte, i int) int {
	for i++; i < len(b); i++ {
		switch b[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

// outsideStrings ranges over the bytes of b that are in no string, up to one that does not close.
func outsideStrings(b []byte) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for i := 0; 0 <= i && i < len(b); {
			if b[i] == '"' {
				i = stringEnd(b, i)
				continue
			}
			if !yield(i, b[i]) {
				return
			}
			i++
		}
	}
}

// Closes reports whether the object that b starts with has its closing brace, whatever else is wrong with it.
func Closes(b []byte) bool {
	depth := 0
	for _, c := range outsideStrings(b) {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return true
		}
	}
	return false
}

// Follow reads one line of an object that is spread over several. It takes and returns the number of braces
// that are open, and stops after the one that closes the last. ok is false if the line is not made of JSON's tokens.
func Follow(line []byte, open int) (stillOpen, end int, ok bool) {
	for end < len(line) {
		switch c := line[end]; {
		case c == '"':
			end = stringEnd(line, end)
			if end < 0 {
				return 0, 0, false
			}
		case c == '{':
			open++
			end++
		case c == '}':
			open--
			end++
			if open <= 0 {
				return 0, end, true
			}
		case c == '[' || c == ']' || c == ',' || c == ':' || isSpace(c):
			end++
		default:
			start := end
			end = wordEnd(line, start)
			// With its zeros, what follows a decimal comma would end the object here, and never be named.
			if word := Value(line[start:end]); !word.scalar() && len(bytes.Trim(word, "0123456789")) > 0 {
				return 0, 0, false
			}
		}
	}
	return open, end, true
}

// WithoutTrailingCommas returns a copy of b with a space for each comma before a closing bracket.
func WithoutTrailingCommas(b []byte) []byte {
	mended := bytes.Clone(b)
	for i, c := range outsideStrings(b) {
		next := scanner{b: b, i: i + 1}
		if c == ',' && (next.eat(']') || next.eat('}')) {
			mended[i] = ' '
		}
	}
	return mended
}
