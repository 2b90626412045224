package tracelog

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// containerLog undoes the log formats of Docker and of Kubernetes, which both cut a long line into pieces.
type containerLog struct {
	pieces    [2][]byte // of the unfinished lines of stdout and stderr
	endsLines bool      // a Docker record has ended in a newline, so one that does not is a piece
}

// dockerPiece is the size at which Docker cuts a line, less what a character cut in two may take.
const dockerPiece = 16<<10 - 4

var kubernetesHead = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\S+ (stdout|stderr) ([PF]) `)

// unwrap reports whether Docker or Kubernetes wrote the line, and if so returns what the program printed.
// The text is nil if the line is a piece that a later one completes, and otherwise valid until the next call.
func (l *containerLog) unwrap(line []byte) (text []byte, ok bool) {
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
	if partial && len(*pieces) <= MaxLine {
		return nil, true
	}
	*pieces = append(*pieces, '\n')
	text, *pieces = *pieces, (*pieces)[:0]
	return text, true
}

// dockerRecord returns the text of one of Docker's records, and the name of its stream. For any other line the stream is nil.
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

// takeUnfinished returns the pieces of the lines that never ended, and forgets them.
func (l *containerLog) takeUnfinished() []byte {
	text := slices.Concat(l.pieces[0], l.pieces[1])
	l.pieces = [2][]byte{}
	return text
}

// printedLine returns the next line as the game printed it, without what a container's log adds.
// The line is valid until the next call. The last one may come together with io.EOF.
func (r *lineReader) printedLine() ([]byte, error) {
	for {
		r.buf = r.buf[:0]
		err := r.noteCut(r.readLine())
		if len(r.buf) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return r.container.takeUnfinished(), err
		}
		text, unwrapped := r.container.unwrap(r.buf)
		if !unwrapped {
			return r.buf, err
		}
		r.fromContainer = true
		if text != nil {
			return text, err
		}
	}
}
