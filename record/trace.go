package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// lineError is a fault at a line of a trace.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

// trace picks the events out of JSON Lines, among whatever else an engine prints.
type trace struct {
	text   *traceText
	parser parser
	rest   []byte // of the line being read
	now    time.Duration

	logLines, prefixed, nonFinite, misspelt tally
	badMeshes                               tally
	meshFault                               error // the first
	ids                                     idCheck
	cutAt                                   int // the line that was cut short
}

// tally counts the lines with one oddity.
type tally struct{ count, first, last int }

func (t *tally) add(line int) {
	if t.count == 0 {
		t.first = line
	}
	if line != t.last {
		t.count, t.last = t.count+1, line
	}
}

func openTrace(in *bufio.Reader) (*trace, Session, error) {
	text, err := newTraceText(in)
	if err != nil {
		return nil, Session{}, err
	}
	t := &trace{text: text}
	first, err := t.event()
	switch {
	case errors.Is(err, io.EOF) && t.cutAt > 0: // there is no telling whether it was foreign
		return nil, Session{}, &lineError{t.cutAt, errors.New(`it is cut short before the end of a "session" event`)}
	case errors.Is(err, io.EOF):
		return nil, Session{}, fmt.Errorf(`%w: it has no whole "session" event`, ErrForeign)
	case err != nil:
		return nil, Session{}, err
	}
	session, ok := first.(Session)
	if !ok {
		return nil, Session{}, &lineError{text.line, fmt.Errorf(`a trace must start with a "session" event, not %.40q`, first.Type())}
	}
	text.started = true
	return t, session, nil
}

func (t *trace) next() (Event, error) {
	event, err := t.event()
	if err != nil {
		return nil, err
	}
	switch e := event.(type) {
	case Session:
		return nil, &lineError{t.text.line, errors.New(`a second "session": give each run a file of its own`)}
	case Custom:
		if strings.Contains(string(e.Extra), `"entities":[`) {
			t.misspelt.add(t.text.line)
		}
		if _, err := e.Mesh(); err != nil {
			t.badMeshes.add(t.text.line)
			t.meshFault = cmp.Or(t.meshFault, err)
		}
		if e.Untimed {
			e.T = t.now
			event = e
		}
	}
	t.now = event.Time()
	t.ids.check(event, t.text.line)
	return event, nil
}

func (t *trace) event() (Event, error) {
	for {
		if t.rest = bytes.Trim(t.rest, " \t\r\n,\x00\x1e\ufeff"); len(t.rest) == 0 {
			var err error
			if t.rest, err = t.text.next(); err != nil {
				return nil, t.end(err)
			}
			continue
		}
		e, err := t.take()
		switch {
		case errors.Is(err, loosejson.ErrCutShort) && t.text.atEnd():
			t.cutAt = t.text.line
		case err != nil:
			return nil, &lineError{t.text.line, err}
		case e != nil:
			if t.parser.nonFinite {
				t.nonFinite.add(t.text.line)
			}
			return e, nil
		}
	}
}

func (t *trace) end(err error) error {
	if !errors.Is(err, io.EOF) {
		return &lineError{t.text.line, err}
	}
	if t.text.cut && t.cutAt == 0 {
		t.cutAt = t.text.line
	}
	return io.EOF
}

var (
	objectStart = regexp.MustCompile(`\{\s*["']`)
	// eventLike tells a broken event from a log line that happens to hold JSON.
	eventLike = regexp.MustCompile(`(?i)["']type["']\s*:\s*["'](session|tick|snapshot|frame|shot|verdict|mark)["']|["'](t|entities|render_?tick|tick_?rate)["']\s*:`)
)

// take consumes the first event of the line. It returns nil for a log line.
func (t *trace) take() (Event, error) {
	line := t.rest
	t.rest = nil
	if line[0] != '{' {
		at := objectStart.FindIndex(line)
		if at == nil || !eventLike.Match(line[at[0]:]) {
			t.noise()
			return nil, nil
		}
		t.prefixed.add(t.text.line)
		line = line[at[0]:]
	}

	object, rest, err := loosejson.Scan(line)
	if err != nil {
		if !eventLike.Match(line) && !errors.Is(err, loosejson.ErrCutShort) {
			t.noise()
			return nil, nil
		}
		return nil, err
	}
	t.rest = rest
	e, err := t.parser.event(object)
	if errors.Is(err, errNoType) && !eventLike.Match(object) && !bytes.Contains(bytes.ToLower(object), []byte(`"tick"`)) {
		t.noise()
		return nil, nil
	}
	return e, err
}

// noise counts text that is no event: a line of its own, or what follows an event.
func (t *trace) noise() {
	if t.prefixed.last != t.text.line {
		t.logLines.add(t.text.line)
	}
}

func (t *trace) warnings() []Warning {
	var all []Warning
	for _, odd := range []struct {
		tally
		what string
	}{
		{t.logLines, "skipped text that is no event"},
		{t.prefixed, "skipped a prefix before the event"},
		{t.nonFinite, "read NaN or Infinity"},
		{t.ids.mixed, `read an ID both as a number and in quotes, which are two IDs,`},
		{t.ids.repeated, "read two entities with one ID"},
		{t.badMeshes, fmt.Sprintf("kept, but cannot use, a mesh (%v)", t.meshFault)},
		{t.misspelt, `kept, but cannot use, "entities" in an event that is no tick, snapshot or frame`},
	} {
		switch {
		case odd.count == 1:
			all = append(all, Warning{Text: fmt.Sprintf("%s on 1 line, line %d", odd.what, odd.first)})
		case odd.count > 1:
			all = append(all, Warning{Text: fmt.Sprintf("%s on %d lines, the first being line %d", odd.what, odd.count, odd.first)})
		}
	}
	if t.cutAt > 0 {
		all = append(all, Warning{Text: fmt.Sprintf("the last line is cut short: the trace breaks off at line %d", t.cutAt), Damage: true})
	}
	return all
}
