package record

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// This file puts together what a container's runtime or a pretty-printer has spread over several lines.

// runtimeLog undoes the log formats of Docker and of Kubernetes, which both cut a long line into pieces.
type runtimeLog struct {
	pieces    [2][]byte // of the unfinished lines of stdout and stderr
	endsLines bool      // its lines keep their newline, so one without is a piece
}

// dockerPiece is the size at which Docker cuts a line, less what a character cut in two may take.
const dockerPiece = 16<<10 - 4

var kubernetesHead = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\S+ (stdout|stderr) ([PF]) `)

// unwrap returns what the program printed, and ok, if a runtime wrote the line. For a piece it returns nil.
func (l *runtimeLog) unwrap(line []byte) (text []byte, ok bool) {
	var stream []byte
	var partial bool
	switch {
	case bytes.HasPrefix(line, []byte(`{"log":`)):
		text, stream = dockerRecord(line)
		if stream == nil {
			return nil, false
		}
		ended := bytes.HasSuffix(text, []byte("\n"))
		l.endsLines = l.endsLines || ended
		partial = !ended && (l.endsLines || len(text) >= dockerPiece)
	case line[0] == '{': // the usual line, which is not worth a search
		return nil, false
	default:
		head := kubernetesHead.FindSubmatch(line)
		if head == nil {
			return nil, false
		}
		text, stream, partial = line[len(head[0]):], head[1], head[2][0] == 'P'
		if partial {
			text = bytes.TrimSuffix(text, []byte("\n"))
		}
	}

	pieces := &l.pieces[0]
	if string(stream) == "stderr" {
		pieces = &l.pieces[1]
	}
	*pieces = append(*pieces, text...)
	if partial && len(*pieces) <= maxEventSize {
		return nil, true
	}
	*pieces = append(*pieces, '\n')
	text, *pieces = *pieces, (*pieces)[:0]
	return text, true
}

// dockerRecord returns a nil stream if the line is none of Docker's.
func dockerRecord(line []byte) (text, stream []byte) {
	object, _, err := loosejson.Scan(line)
	if err != nil {
		return nil, nil
	}
	for key, value := range object.Members() {
		switch string(key) {
		case `"log"`:
			text, _ = value.Text()
		case `"stream"`:
			stream, _ = value.Text()
		}
	}
	return text, stream
}

// leftOver returns the pieces of a line that never ended, once.
func (l *runtimeLog) leftOver() []byte {
	text := slices.Concat(l.pieces[0], l.pieces[1])
	l.pieces = [2][]byte{}
	return text
}

// printedLine returns the next line as the game printed it. It is valid until the next call.
func (t *traceText) printedLine() ([]byte, error) {
	for {
		t.buf = t.buf[:0]
		err := t.ended(t.readLine())
		if len(t.buf) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return t.runtime.leftOver(), err
		}
		text, unwrapped := t.runtime.unwrap(t.buf)
		if !unwrapped {
			return t.buf, err
		}
		t.unwrapped = true
		if text != nil {
			return text, err
		}
	}
}

// openObject returns where an object starts that goes on after the line, and how many braces are open, or 0.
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

func startsWithKey(line []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(`"`))
}

// hasPrefixLike reports whether a line starts with a logger's prefix, whose numbers may have moved on.
func hasPrefixLike(line, prefix []byte) bool {
	if len(line) < len(prefix) {
		return false
	}
	counts := func(c byte) bool { return c == ' ' || '0' <= c && c <= '9' }
	for i, c := range prefix {
		if line[i] != c && (!counts(c) || !counts(line[i])) {
			return false
		}
	}
	return true
}

// wholeObject returns a line together with those that its object goes on over. It stops early at
// a line that cannot be part of the object, so that one which was cut costs no other event.
func (t *traceText) wholeObject(line []byte) ([]byte, error) {
	start, open := openObject(line)
	if open == 0 {
		return line, nil
	}
	t.whole = append(t.whole[:0], line...)
	// A lone brace has its keys on the next lines, each of which may repeat the logger's prefix.
	lone := len(bytes.TrimSpace(line[start:])) == 1
	prefix, flush := 0, false
	for n := 0; len(t.whole) <= maxEventSize; n++ {
		number := t.passed + 1
		line, err := t.printedLine()
		if n == 0 && lone && hasPrefixLike(line, t.whole[:start]) {
			prefix = start
		}
		body := line
		if hasPrefixLike(line, t.whole[:prefix]) {
			body = line[prefix:]
		}
		if n == 0 && lone {
			flush = bytes.HasPrefix(body, []byte(`"`))
		}
		var end int
		var ok bool
		open, end, ok = loosejson.Follow(body, open)
		// Unless nothing is indented, a brace at the margin starts the next event.
		anew := bytes.HasPrefix(body, []byte("{")) && (!flush || eventStart.Match(body))
		if !ok || anew || n == 0 && lone && !startsWithKey(body) && len(bytes.TrimSpace(body)) > 0 {
			t.hold(line, number)
			return t.whole, err
		}
		t.whole = append(t.whole, body[:end]...)
		if open == 0 || err != nil {
			t.hold(body[end:], number)
			return t.whole, err
		}
	}
	return nil, errLongLine
}

// hold keeps a line that was read too far for the next call of next.
func (t *traceText) hold(line []byte, number int) {
	t.held, t.heldLine = bytes.Clone(bytes.TrimLeft(line, " \t\r\n,")), number
}
