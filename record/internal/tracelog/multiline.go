package tracelog

import (
	"bytes"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// openObject looks for an object that continues on the next line. It returns where that starts,
// and how many braces are open at the end of the line. With no such object, open is 0.
func openObject(line []byte) (start, open int) {
	line = bytes.TrimRight(line, " \t\r\n")
	if len(line) == 0 || bytes.IndexByte([]byte("{[,"), line[len(line)-1]) < 0 {
		return 0, 0
	}
	start = len(line) - 1
	if at := objectStart.FindIndex(line); at != nil {
		start = at[0]
	} else if line[start] != '{' {
		return 0, 0
	}
	open, _, _ = loosejson.Follow(line[start:], 0)
	return start, open
}

// hasPrefixLike reports whether a line starts with a logger's prefix, in which
// digits and the spaces that pad them may differ, as those of a time stamp do.
func hasPrefixLike(line, prefix []byte) bool {
	if len(line) < len(prefix) {
		return false
	}
	varies := func(c byte) bool { return c == ' ' || '0' <= c && c <= '9' }
	for i, c := range prefix {
		if line[i] != c && (!varies(c) || !varies(line[i])) {
			return false
		}
	}
	return true
}

// joinObject returns the line joined with those on which its object continues. It stops before a
// line that cannot be part of the object, so that an object which was cut short costs no other event.
func (r *lineReader) joinObject(line []byte) ([]byte, error) {
	start, open := openObject(line)
	if open == 0 {
		return line, nil
	}
	r.joined = append(r.joined[:0], line...)
	// A brace with nothing after it has its keys on the next lines, each of which may repeat the logger's prefix.
	// The first of those lines shows whether they do, and whether they are indented.
	awaitsKey := len(bytes.TrimSpace(line[start:])) == 1
	prefix, unindented := 0, false
	for len(r.joined) <= MaxLine {
		number := r.newlines + 1
		line, err := r.printedLine()
		if awaitsKey && hasPrefixLike(line, r.joined[:start]) {
			prefix = start
		}
		body := line
		if hasPrefixLike(line, r.joined[:prefix]) {
			body = line[prefix:]
		}
		if awaitsKey {
			unindented = bytes.HasPrefix(body, []byte(`"`))
		}
		var end int
		var ok bool
		open, end, ok = loosejson.Follow(body, open)
		// Unless nothing is indented, a brace at the margin starts the next event.
		startsNext := bytes.HasPrefix(body, []byte("{")) && (!unindented || r.names.eventStart.Match(body))
		lacksKey := awaitsKey && len(bytes.TrimSpace(body)) > 0 && bytes.TrimLeft(body, " \t")[0] != '"'
		if !ok || startsNext || lacksKey {
			r.hold(line, number)
			return r.joined, err
		}
		awaitsKey = false
		r.joined = append(r.joined, body[:end]...)
		if open == 0 || err != nil {
			r.hold(body[end:], number)
			return r.joined, err
		}
	}
	return nil, errLongLine
}

// hold keeps text that is no part of the object, so that next returns it as the following line.
func (r *lineReader) hold(line []byte, number int) {
	r.held, r.heldLine = bytes.Clone(bytes.TrimLeft(line, " \t\r\n,")), number
}
