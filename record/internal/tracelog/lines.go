package tracelog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// MaxLine is the most bytes that a line may have, also after pieces have been joined. It bounds a Scanner's memory.
const MaxLine = 16 << 20

var errLongLine = errors.New("the line is longer than 16 MiB")

// lineReader cuts plain text into lines. An object that is spread over several lines counts as
// one, and so does each item of a trace that is written as one JSON array.
type lineReader struct {
	in       *bufio.Reader
	buf      []byte // the line being read
	newlines int    // how many have been read
	skipping bool   // a line was too long, and the rest of it is still to be discarded

	line          int  // the number, from 1, of the line at which the last result of next began
	fromContainer bool // the last result of next came out of a container's log

	pastSession bool // the trace has begun, so a "[" can no longer open an array of events
	inArray     bool
	cut         bool // the compressed stream or the array ended early

	container containerLog
	joined    []byte // an object of several lines
	held      []byte // text that was read past the end of such an object, and is the next line
	heldLine  int    // the number of that line
	names     *Names
}

// next returns the next line, which may be empty and is valid until the next call, or io.EOF.
// After errLongLine it can be called again, and goes on with the line after the long one.
func (r *lineReader) next() ([]byte, error) {
	line, err := r.held, error(nil)
	if len(line) > 0 {
		r.held, r.line = nil, r.heldLine
	} else {
		line, err = r.firstLine()
	}
	if err == nil && !r.inArray {
		line, err = r.joinObject(line)
	}
	err = r.noteCut(err)
	switch {
	case err == nil, errors.Is(err, io.EOF) && len(line) > 0: // the next call reports the end
		return line, nil
	case errors.Is(err, io.EOF):
		r.cut = r.cut || r.inArray
	}
	return nil, err
}

// firstLine reads one printed line, or one item of an array. For a bracket of that array it returns no text.
func (r *lineReader) firstLine() ([]byte, error) {
	r.buf, r.fromContainer = r.buf[:0], false
	c, err := r.skipBlank()
	if err != nil {
		return r.container.takeUnfinished(), err
	}
	r.line = r.newlines + 1
	switch {
	case r.skipping:
	case c == '[' && !r.pastSession && !r.inArray && r.opensArray(), c == ']' && r.inArray:
		r.inArray = c == '['
		_, err = r.in.Discard(1)
		return nil, err
	case c == '{' && r.inArray:
		err = r.readObject()
		return r.buf, err
	}
	return r.printedLine()
}

// noteCut turns the error of a compressed stream that ends early into io.EOF, and sets cut. It returns other errors unchanged.
func (r *lineReader) noteCut(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		r.cut, r.in = true, bufio.NewReader(bytes.NewReader(nil))
		return io.EOF
	}
	return err
}

// skipBlank consumes white space and commas, and returns the byte after them without consuming it.
func (r *lineReader) skipBlank() (byte, error) {
	for range MaxLine {
		c, err := r.in.ReadByte()
		switch {
		case err != nil:
			return 0, err
		case c == '\n':
			r.newlines++
			r.skipping = false
		case c != ' ' && c != '\t' && c != '\r' && c != ',':
			return c, r.in.UnreadByte()
		}
	}
	r.line = r.newlines + 1
	return 0, errors.New("more than 16 MiB of blank space")
}

// atEnd reports whether only blank space is left.
func (r *lineReader) atEnd() bool {
	if len(r.held) > 0 {
		return false
	}
	_, err := r.skipBlank()
	return errors.Is(r.noteCut(err), io.EOF)
}

// opensArray tells [{" from a log line such as "[12:00:01] ready", and from stray bytes in a file of another kind.
func (r *lineReader) opensArray() bool {
	inObject := false
	for n := 2; ; n++ {
		ahead, err := r.in.Peek(n)
		if err != nil {
			return inObject && r.line == 1
		}
		switch c := ahead[n-1]; {
		case c <= ' ':
		case inObject:
			return c == '"' || r.line == 1
		case c != '{':
			return false
		default:
			inObject = true
		}
	}
}

// readLine appends the input up to and including the next newline to buf.
func (r *lineReader) readLine() error {
	for {
		part, err := r.in.ReadSlice('\n')
		skipped := r.skipping
		if err == nil {
			r.newlines++
			r.skipping = false
		}
		if !skipped {
			r.buf = append(r.buf, part...)
		}
		if len(r.buf) > MaxLine {
			r.skipping = err != nil
			return errLongLine
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// readObject appends to buf the object that the input starts with, up to its closing brace.
func (r *lineReader) readObject() error {
	depth, quoted, escaped := 0, false, false
	for len(r.buf) <= MaxLine {
		c, err := r.in.ReadByte()
		if err != nil {
			return err
		}
		r.buf = append(r.buf, c)
		switch {
		case c == '\n':
			r.newlines++
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = c != '"', c == '\\'
		case c == '"':
			quoted = true
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth == 0 {
				return nil
			}
		}
	}
	return errLongLine
}
