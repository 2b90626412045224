package record

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

// OpenText returns a text file as plain UTF-8, however a trace may be saved: under gzip or zstd, in UTF-16, or with a BOM.
func OpenText(src io.Reader) (io.Reader, error) { return tracelog.PlainText(bufio.NewReader(src)) }

// trace reads the events of a trace. Its scanner finds them in the text, and it makes the repairs that need their types.
type trace struct {
	log    *tracelog.Scanner
	parser parser
	parsed Event // from the last object that the scanner offered

	session  Session
	repeated int // the line of a repeat of the session, until the next time shows that the run goes on
	now      Opt[time.Duration]
	defaults defaults
	ids      idCheck

	held Event // read, and waiting behind a gap
	gave bool  // the last event given was a gap of the reader's own
}

func openTrace(in *bufio.Reader) (*trace, Session, error) {
	t := &trace{parser: parser{allowed: ^tracelog.Oddities(0)}}
	var err error
	t.log, err = tracelog.NewScanner(in, namesInLogs, t)
	if err != nil {
		return nil, Session{}, err
	}
	first, err := t.event()
	cut := t.log.FirstCut()
	switch {
	case errors.Is(err, io.EOF) && cut > 0: // there is no telling whether it was foreign
		return nil, Session{}, &tracelog.LineError{Line: cut, Err: errors.New(`it is cut short before the end of a "session" event`)}
	case errors.Is(err, io.EOF):
		return nil, Session{}, fmt.Errorf(`%w: it has no whole "session" event`, ErrForeign)
	case err != nil:
		return nil, Session{}, err
	}
	session, ok := first.(Session)
	switch {
	case !ok && cut > 0:
		return nil, Session{}, &tracelog.LineError{Line: cut, Err: errors.New(`it is cut short, and no whole "session" event comes before the others: write to a file, as loggers limit their lines`)}
	case !ok:
		return nil, Session{}, &tracelog.LineError{Line: t.log.Line(), Err: fmt.Errorf(`a trace must start with a "session" event, not %.40q`, first.Type())}
	}
	t.session = session
	return t, session, nil
}

// next returns the next event, after a gap if lines were lost before it.
func (t *trace) next() (Event, error) {
	event, err := t.held, error(nil)
	t.held, t.gave = nil, false
	if event == nil {
		event, err = t.timedEvent()
	}
	if refusal := t.log.Refusal(); refusal != nil {
		return nil, refusal
	}
	if t.log.Lost > 0 && (err == nil || errors.Is(err, io.EOF)) {
		end := t.now.Value
		if err == nil {
			end = event.Time()
		}
		t.held, t.gave = event, true
		return t.gapForLost(min(t.now.Or(end), end), end), nil
	}
	if err != nil {
		return nil, err
	}
	t.now = Some(event.Time())
	return event, nil
}

// restartMargin is how far the clock may go back across a repeated session, as it does when threads write out of order.
const restartMargin = 250 * time.Millisecond

// timedEvent returns the next event that is no repeat of the session.
func (t *trace) timedEvent() (Event, error) {
	for {
		event, err := t.event()
		if err != nil {
			return nil, err
		}
		switch e := event.(type) {
		case Session:
			if key := firstDifference(t.session, e); key != "" {
				return nil, secondRun(t.log.Line(), fmt.Sprintf("with another %.40q", key))
			}
			t.log.Note(tracelog.SessionAgain, t.log.Line())
			t.repeated = t.log.Line()
			continue
		case Custom:
			if e.Untimed {
				e.T = t.now.Value
				return e, nil
			}
		}
		if t.repeated > 0 && t.now.Set && event.Time() < t.now.Value-restartMargin {
			return nil, secondRun(t.repeated, "after which the clock starts again")
		}
		t.repeated = 0
		return event, nil
	}
}

func secondRun(line int, sign string) error {
	return &tracelog.LineError{Line: line, Err: fmt.Errorf(`a second "session", %s: give each run and each machine a file of its own`, sign)}
}

// firstDifference returns a key in which two sessions differ, or "". A logger's time stamp does not count.
func firstDifference(a, b Session) string {
	fields := func(s Session) (all [][2]string) {
		s.Extra = s.Extra.without(func(key loosejson.Value) bool { return key.IsKey("t", "time", "ts", "timestamp", "@timestamp", "@t") })
		for key, value := range Extra(AppendJSON(nil, s)).Fields {
			all = append(all, [2]string{key, value})
		}
		return all
	}
	ours, theirs := fields(a), fields(b)
	inOurs, inTheirs := map[[2]string]bool{}, map[[2]string]bool{}
	for _, field := range ours {
		inOurs[field] = true
	}
	for _, field := range theirs {
		inTheirs[field] = true
	}
	for _, field := range slices.Concat(ours, theirs) {
		if !inOurs[field] || !inTheirs[field] {
			return cmp.Or(field[0], `""`)
		}
	}
	return ""
}

// Quick implements [tracelog.Parser].
func (t *trace) Quick(line []byte) (rest []byte, ok bool) {
	t.parser.found = 0
	t.parsed, rest = t.parser.quickEvent(line)
	return rest, t.parsed != nil
}

// Parse implements [tracelog.Parser].
func (t *trace) Parse(object loosejson.Value) (custom, untimed bool, err error) {
	t.parser.found = 0
	t.parsed, err = t.parser.event(object)
	e, custom := t.parsed.(Custom)
	return custom, e.Untimed, err
}

// event returns the next event. It makes the repairs that depend on the events before, and counts all of the event's oddities.
func (t *trace) event() (Event, error) {
	found, err := t.log.Scan()
	if err != nil {
		return nil, err
	}
	found |= t.parser.found
	event, respelt := respell(t.parsed, t.log.Seen|found)
	event, dropped := t.defaults.drop(event)
	if dropped {
		found |= tracelog.DefaultValue
	}
	if e, ok := event.(Custom); ok {
		if e.Known() != "step" && strings.Contains(string(e.Extra), `"entities":[`) {
			found |= tracelog.StrayEntities
		}
		if _, err := e.Mesh(); err != nil {
			found |= tracelog.BadMesh
			t.log.MeshError = cmp.Or(t.log.MeshError, err)
		}
	}
	t.log.Note(found|respelt|t.ids.check(event), t.log.Line())
	return event, nil
}

func (t *trace) warnings() (all []Warning) {
	t.log.Warnings(func(text string, damage bool) { all = append(all, Warning{Text: text, Damage: damage}) })
	return all
}

// Strict makes a trace's reader stop with an error at whatever it would otherwise repair, skip or warn of.
// Call it before reading. If the lines up to the session had any such thing, Next returns that error.
func (r *Reader) Strict() {
	if r.trace != nil {
		r.trace.log.Strict = true
	}
}

// SkipBadLines makes a trace's reader go on after a line that it cannot understand, as it does after one that
// a logger has cut. It tells report of each, with its place and cause, and gives an unrecovered [Gap] in its place.
// Use it where the input cannot be mended and read again, such as a game that is running.
func (r *Reader) SkipBadLines(report func(error)) {
	if r.trace != nil {
		r.trace.log.OnBadLine = func(err error) { report(named(r.name, err)) }
	}
}

// Line returns the line of a trace at which the last event, or bad line, began. For a recording it is 0.
func (r *Reader) Line() int {
	if r.trace == nil {
		return 0
	}
	return r.trace.log.Line()
}
