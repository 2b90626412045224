package record

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// traceText undoes a trace's compression and encoding, and cuts it into lines.
// An object that is spread over lines, or is an item of one big array, counts as a line.
type traceText struct {
	in      *bufio.Reader
	buf     []byte
	line    int  // where the last text returned began
	passed  int  // newlines read
	started bool // the session has been read, so no array can begin
	inArray bool
	cut     bool // the compressed stream or the array breaks off
	overrun bool // a line was too long, and the rest of it is still to come

	runtime   runtimeLog
	unwrapped bool   // the last text returned came out of a runtime's log
	whole     []byte // an object of several lines
	held      []byte // a line that was read too far
	heldLine  int
}

var errLongLine = errors.New("the line is longer than 16 MiB")

// OpenText returns a text file as plain UTF-8, however a trace may be saved: under gzip or zstd, in UTF-16, or with a BOM.
func OpenText(src io.Reader) (io.Reader, error) { return plainText(bufio.NewReader(src)) }

func newTraceText(in *bufio.Reader) (*traceText, error) {
	in, err := plainText(in)
	return &traceText{in: in}, err
}

func plainText(in *bufio.Reader) (*bufio.Reader, error) {
	through := func(r io.Reader) { in = bufio.NewReaderSize(r, 1<<16) }
	switch head, _ := in.Peek(4); {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		r, err := gzip.NewReader(in)
		if err != nil {
			return nil, errors.New("the gzip header is cut short or damaged")
		}
		through(r)
	case string(head) == "\x28\xb5\x2f\xfd" || len(head) == 4 && string(head[1:]) == "\x2a\x4d\x18":
		r, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20), zstd.WithDecoderLowmem(true))
		if err != nil {
			return nil, err
		}
		through(r)
	}
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
	case string(head) == "\xff\xfe" || head[0] != 0 && head[1] == 0:
		through(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(in))
	case string(head) == "\xfe\xff" || head[0] == 0 && head[1] != 0:
		through(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(in))
	}
	if head, _ := in.Peek(3); string(head) == "\ufeff" {
		_, _ = in.Discard(3) // they are buffered
	}
	return in, nil
}

// next returns the next line, valid until the next call, or io.EOF. It can go on after errLongLine.
func (t *traceText) next() ([]byte, error) {
	line, err := t.held, error(nil)
	if len(line) > 0 {
		t.held, t.line = nil, t.heldLine
	} else {
		line, err = t.start()
	}
	if err == nil && !t.inArray {
		line, err = t.wholeObject(line)
	}
	switch err = t.ended(err); {
	case err == nil, errors.Is(err, io.EOF) && len(line) > 0: // the next call reports the end
		return line, nil
	case errors.Is(err, io.EOF):
		t.cut = t.cut || t.inArray
	}
	return nil, err
}

// start reads a line, an item of an array, or one of the array's brackets, for which it returns no text.
func (t *traceText) start() ([]byte, error) {
	t.buf, t.unwrapped = t.buf[:0], false
	c, err := t.skipBlank()
	if err != nil {
		return t.runtime.leftOver(), err
	}
	t.line = t.passed + 1
	switch {
	case t.overrun:
	case c == '[' && !t.started && !t.inArray && t.opensArray(), c == ']' && t.inArray:
		t.inArray = c == '['
		_, err = t.in.Discard(1)
		return nil, err
	case c == '{' && t.inArray:
		err = t.readObject()
		return t.buf, err
	}
	return t.printedLine()
}

// ended turns a compressed stream that breaks off into an ordinary end.
func (t *traceText) ended(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		t.cut, t.in = true, bufio.NewReader(bytes.NewReader(nil))
		return io.EOF
	}
	return err
}

// skipBlank returns the next byte that is not blank, without consuming it.
func (t *traceText) skipBlank() (byte, error) {
	for range maxEventSize {
		c, err := t.in.ReadByte()
		switch {
		case err != nil:
			return 0, err
		case c == '\n':
			t.passed++
			t.overrun = false
		case c != ' ' && c != '\t' && c != '\r' && c != ',':
			return c, t.in.UnreadByte()
		}
	}
	t.line = t.passed + 1
	return 0, errors.New("more than 16 MiB of blank space")
}

// atEnd reports whether only blank space is left.
func (t *traceText) atEnd() bool {
	if len(t.held) > 0 {
		return false
	}
	_, err := t.skipBlank()
	return errors.Is(t.ended(err), io.EOF)
}

// opensArray tells "[{" from a log line such as "[12:00:01] ready".
func (t *traceText) opensArray() bool {
	for n := 2; ; n++ {
		ahead, err := t.in.Peek(n)
		if err != nil {
			return false
		}
		if c := ahead[n-1]; c > ' ' {
			return c == '{'
		}
	}
}

func (t *traceText) readLine() error {
	for {
		part, err := t.in.ReadSlice('\n')
		skipped := t.overrun
		if err == nil {
			t.passed++
			t.overrun = false
		}
		if !skipped {
			t.buf = append(t.buf, part...)
		}
		if len(t.buf) > maxEventSize {
			t.overrun = err != nil
			return errLongLine
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// readObject reads up to the brace that closes the first one.
func (t *traceText) readObject() error {
	depth, quoted, escaped := 0, false, false
	for len(t.buf) <= maxEventSize {
		c, err := t.in.ReadByte()
		if err != nil {
			return err
		}
		t.buf = append(t.buf, c)
		switch {
		case c == '\n':
			t.passed++
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = c != '"', c == '\\'
		case c == '"':
			quoted = true
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return nil
			}
		}
	}
	return errLongLine
}
