package steps

import (
	"encoding/json"
	"strings"
)

// This file cuts JSON into its members without checking it. On text that is no JSON it gives nonsense, but it always ends.

// member is one field of an object, or one item of a list, which has no key.
type member struct{ key, value string }

// split appends the members of an object or a list.
func split(members []member, text string) []member {
	isObject := text[0] == '{'
	for i := 1; i < len(text); i++ {
		var m member
		if isObject {
			end := skipText(text, skipSpace(text, i))
			m.key = unquote(text[skipSpace(text, i):end])
			i = min(skipSpace(text, end)+1, len(text)) // past the colon
		}
		start := skipSpace(text, i)
		i = endOfValue(text, skipLongObject(text, start))
		m.value = strings.TrimRight(text[start:i], space)
		if m.value == "" {
			break
		}
		members = append(members, m)
	}
	return members
}

const space = " \t\r\n"

func skipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// skipText returns the index after the quoted text that starts at i.
func skipText(text string, i int) int {
	for i++; i < len(text); i++ {
		if text[i] == '"' {
			return i + 1
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// skipLongObject returns the index after the object that starts at i, or i if it is not one or cannot be skipped quickly.
// It leaps from brace to brace. One is in a text if an odd number of quotes came before it, as long as none is escaped.
func skipLongObject(text string, i int) int {
	const long = 512
	if len(text)-i < long || text[i] != '{' {
		return i
	}
	depth, quotes, at := 0, 0, i
	pass := func(length, step int) { // over some text, and the brace after it
		quotes += strings.Count(text[at:at+length], `"`)
		at += length + 1
		if quotes%2 == 0 {
			depth += step
		}
	}
	for at == i || depth > 0 {
		closing := at + strings.IndexByte(text[at:], '}')
		if closing < at {
			return i
		}
		for opening := strings.IndexByte(text[at:closing], '{'); opening >= 0; opening = strings.IndexByte(text[at:closing], '{') {
			pass(opening, 1)
		}
		pass(closing-at, -1)
	}
	if strings.Contains(text[i:at], `\`) {
		return i
	}
	return at
}

// endOfValue returns the index of the comma or the closing bracket that follows the value at i, or that ends there.
func endOfValue(text string, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = skipText(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

func unquote(quoted string) string {
	if len(quoted) >= 2 && !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil {
		return quoted
	}
	return text
}
