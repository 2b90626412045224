// Package loosejson reads JSON as games print it. Unlike encoding/json it takes
// NaN and Infinity, keeps numbers as their digits, and hands out values as
// slices of the input, so that unknown ones can be kept to the byte.
package loosejson

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"unicode/utf8"
)

// MaxDepth is how deeply values may nest.
const MaxDepth = 64

// ErrCutShort is the error for input that ends inside a value.
var ErrCutShort = errors.New("the line ends in the middle of an event")

// ErrTooDeep is the error for values that nest more than MaxDepth deep.
var ErrTooDeep = fmt.Errorf("values are nested more than %d deep", MaxDepth)

// ErrTrailingComma is the error for a comma before a closing bracket.
var ErrTrailingComma = errors.New("not valid JSON: a comma before a closing bracket")

// Value is the text of one valid value, with no space around it.
type Value []byte

// Scan checks the value that b starts with, and returns it and what follows.
func Scan(b []byte) (v Value, rest []byte, err error) {
	s := scanner{b: b}
	s.space()
	start := s.i
	if err := s.value(0); err != nil {
		return nil, nil, err
	}
	return b[start:s.i], b[s.i:], nil
}

type scanner struct {
	b []byte
	i int
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) space() {
	for s.i < len(s.b) && isSpace(s.b[s.i]) {
		s.i++
	}
}

// eat skips space, and then c if it is next.
func (s *scanner) eat(c byte) bool {
	if s.space(); s.i < len(s.b) && s.b[s.i] == c {
		s.i++
		return true
	}
	return false
}

func (s *scanner) expected(what string) error {
	if s.i >= len(s.b) {
		return ErrCutShort
	}
	near := s.b[max(0, s.i-12):min(len(s.b), s.i+12)]
	if s.i >= 2 && isDigit(s.b[s.i]) && s.b[s.i-1] == ',' && isDigit(s.b[s.i-2]) {
		return fmt.Errorf("a decimal comma near %+q: print numbers with a point, in the invariant locale", near)
	}
	return fmt.Errorf("not valid JSON: expected %s near %+q", what, near)
}

func (s *scanner) value(depth int) error {
	switch {
	case depth >= MaxDepth:
		return ErrTooDeep
	case s.eat('{'):
		return s.list('}', func() error {
			if !s.eat('"') {
				return s.expected("a key in double quotes")
			}
			if err := s.text(); err != nil {
				return err
			}
			if !s.eat(':') {
				return s.expected("a colon")
			}
			return s.value(depth + 1)
		})
	case s.eat('['):
		return s.list(']', func() error { return s.value(depth + 1) })
	case s.eat('"'):
		return s.text()
	}
	start := s.i
	s.i = wordEnd(s.b, s.i)
	if Value(s.b[start:s.i]).scalar() {
		return nil
	}
	if s.i < len(s.b) {
		s.i = start
	}
	return s.expected("a value")
}

func (s *scanner) list(closer byte, item func() error) error {
	if s.eat(closer) {
		return nil
	}
	for {
		if err := item(); err != nil {
			return err
		}
		if s.eat(closer) {
			return nil
		}
		if !s.eat(',') {
			return s.expected("a comma or " + string(closer))
		}
		if s.eat(closer) {
			return ErrTrailingComma
		}
	}
}

// text checks a string whose opening quote has been read.
func (s *scanner) text() error {
	start, plain := s.i-1, true
	for ; s.i < len(s.b); s.i++ {
		switch c := s.b[s.i]; {
		case c == '"':
			s.i++
			if quoted := s.b[start:s.i]; !plain && !utf8.Valid(quoted) {
				return fmt.Errorf("the text %.40q is not UTF-8: save the trace as UTF-8 or UTF-16", quoted)
			} else if !plain && !json.Valid(quoted) {
				return fmt.Errorf("not valid JSON: a bad escape or a control character in %.40q", quoted)
			}
			return nil
		case c == '\\':
			s.i, plain = s.i+1, false
		case c < ' ' || c >= utf8.RuneSelf:
			plain = false
		}
	}
	return ErrCutShort
}

func wordEnd(b []byte, i int) int {
	for i < len(b) && b[i] != ',' && b[i] != ']' && b[i] != '}' && !isSpace(b[i]) {
		i++
	}
	return i
}

// skip returns the next value of text that is known to be valid.
func (s *scanner) skip() Value {
	s.space()
	b, start := s.b, s.i
	if c := b[start]; c != '"' && c != '{' && c != '[' {
		s.i = wordEnd(b, start)
		return b[start:s.i]
	}
	for i, depth := start, 0; ; i++ {
		switch b[i] {
		case '"':
			for i++; b[i] != '"'; i++ {
				if b[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		default:
			continue
		}
		if depth == 0 {
			s.i = i + 1
			return b[start:s.i]
		}
	}
}

// Items ranges over the items of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for s := (scanner{b: v, i: 1}); !s.eat(']') && yield(s.skip()); {
			s.eat(',')
		}
	}
}

// Members ranges over the keys, still quoted, and the values of an object.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for s := (scanner{b: v, i: 1}); !s.eat('}'); s.eat(',') {
			key := s.skip()
			if s.eat(':'); !yield(key, s.skip()) {
				return
			}
		}
	}
}

// AppendCompact appends v without the space between its tokens.
func (v Value) AppendCompact(b []byte) []byte {
	b = slices.Grow(b, len(v))
	for s := (scanner{b: v}); s.i < len(v); s.space() {
		if v[s.i] == '"' {
			b = append(b, s.skip()...)
		} else {
			b, s.i = append(b, v[s.i]), s.i+1
		}
	}
	return b
}
