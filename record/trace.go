package record

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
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

// errCut is the fault of an event whose end a logger has cut off, or another thread has written into.
var errCut = errors.New("the line ends in the middle of an event")

// trace picks the events out of JSON Lines, among whatever else an engine prints.
type trace struct {
	text   *traceText
	parser parser
	rest   []byte   // of the line being read
	outer  [][]byte // what follows each wrapper that rest is inside
	around oddities // what it took to get rest out of its line
	fresh  bool     // rest is a whole line

	strict bool
	report func(error) // unless nil, bad lines are skipped

	session  Session
	repeated int // the line of a repeat of the session, until the next time shows that the run goes on
	now      Opt[time.Duration]
	defaults defaults
	ids      idCheck
	repairs  repairs

	losses losses
	cutAt  int   // the last line, if it was cut short
	held   Event // read, and waiting behind a gap
	gave   bool  // the last event given was a gap of the reader's own
}

func openTrace(in *bufio.Reader) (*trace, Session, error) {
	text, err := newTraceText(in)
	if err != nil {
		return nil, Session{}, err
	}
	t := &trace{text: text, parser: parser{allowed: ^oddities(0)}}
	first, err := t.event()
	cut := cmp.Or(t.losses.cut.first, t.cutAt)
	switch {
	case errors.Is(err, io.EOF) && cut > 0: // there is no telling whether it was foreign
		return nil, Session{}, &lineError{cut, errors.New(`it is cut short before the end of a "session" event`)}
	case errors.Is(err, io.EOF):
		return nil, Session{}, fmt.Errorf(`%w: it has no whole "session" event`, ErrForeign)
	case err != nil:
		return nil, Session{}, err
	}
	session, ok := first.(Session)
	switch {
	case !ok && cut > 0:
		return nil, Session{}, &lineError{cut, errors.New(`it is cut short, and no whole "session" event comes before the others: write to a file, as loggers limit their lines`)}
	case !ok:
		return nil, Session{}, &lineError{text.line, fmt.Errorf(`a trace must start with a "session" event, not %.40q`, first.Type())}
	}
	text.started = true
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
	if refusal := t.refusal(); refusal != nil {
		return nil, refusal
	}
	if t.losses.pending > 0 && (err == nil || errors.Is(err, io.EOF)) {
		end := t.now.Value
		if err == nil {
			end = event.Time()
		}
		t.held, t.gave = event, true
		return t.losses.gap(min(t.now.Or(end), end), end), nil
	}
	if err != nil {
		return nil, err
	}
	t.now = Some(event.Time())
	return event, nil
}

// refusal returns the error that a strict reader stops with, or nil.
func (t *trace) refusal() error {
	if !t.strict {
		return nil
	}
	if cut := cmp.Or(t.losses.cut.first, t.cutAt); cut > 0 {
		return cmp.Or[error](t.repairs.refusal(), &lineError{cut, errCut})
	}
	return t.repairs.refusal()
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
				return nil, secondRun(t.text.line, fmt.Sprintf("with another %.40q", key))
			}
			t.repairs.add(1<<sessionAgain, t.text.line)
			t.repeated = t.text.line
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
	return &lineError{line, fmt.Errorf(`a second "session", %s: give each run and each machine a file of its own`, sign)}
}

// firstDifference returns a key in which two sessions differ, or "". A logger's time stamp does not count.
func firstDifference(a, b Session) string {
	fields := func(s Session) (all [][2]string) {
		s.Extra = s.Extra.without(func(key loosejson.Value) bool { return isAmong(key, stampKeys) || isAmong(key, []string{"t"}) })
		for key, value := range Extra(AppendJSON(nil, s)).Fields {
			all = append(all, [2]string{key, value})
		}
		return all
	}
	ours, theirs := fields(a), fields(b)
	for _, field := range slices.Concat(ours, theirs) {
		if !slices.Contains(ours, field) || !slices.Contains(theirs, field) {
			return cmp.Or(field[0], `""`)
		}
	}
	return ""
}

// event returns the next event, repaired. It passes over log lines, and counts the lines that are lost.
func (t *trace) event() (Event, error) {
	for {
		if refusal := t.refusal(); refusal != nil {
			return nil, refusal
		}
		var e Event
		var err error
		t.rest = bytes.Trim(t.rest, " \t\r\n,\x00\x1e\ufeff")
		switch last := len(t.outer) - 1; {
		case len(t.rest) > 0:
			e, err = t.take()
		case last >= 0:
			t.rest, t.outer = t.outer[last], t.outer[:last]
		default:
			err = t.nextLine()
			if err != nil && !errors.Is(err, errLongLine) {
				return nil, t.end(err)
			}
		}

		switch line := t.text.line; {
		case e != nil:
			return t.mend(e), nil
		case err == nil:
		case errors.Is(err, errCut) && len(t.rest) == 0 && len(t.outer) == 0 && t.text.atEnd():
			t.cutAt = line
		case errors.Is(err, errCut):
			t.losses.add(&t.losses.cut, line)
		case t.report != nil && !t.strict:
			t.losses.add(&t.losses.bad, line)
			t.report(&lineError{line, err})
		default:
			return nil, &lineError{line, err}
		}
	}
}

func (t *trace) nextLine() (err error) {
	t.rest, err = t.text.next()
	t.fresh, t.around = true, 0
	if t.text.unwrapped {
		t.around.add(wrapped)
	}
	return err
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

// take consumes the first object of the line. It returns nil if that is no event.
func (t *trace) take() (Event, error) {
	line, fresh := t.rest, t.fresh
	t.rest, t.fresh = nil, false
	if line[0] != '{' {
		at := objectStart.FindIndex(line)
		if at == nil {
			t.noise()
			return nil, nil
		}
		if line[at[1]-2] == '\\' && t.unwrap(unquoteAround(line, at[0]), nil) {
			return nil, nil
		}
		t.around.add(prefixed)
		line = line[at[0]:]
	}

	t.parser.found = 0
	if fresh { // and only then, since a line may hold a whole trace, which this would copy for each event
		if e, rest := t.parser.quickEvent(line); e != nil {
			t.rest = rest
			return e, nil
		}
		t.parser.found = 0
	}
	object, rest, err := loosejson.Scan(line)
	if errors.Is(err, loosejson.ErrTrailingComma) {
		t.around.add(trailingComma)
		line = loosejson.WithoutTrailingCommas(line)
		object, rest, err = loosejson.Scan(line)
	}
	if err != nil {
		return nil, t.broken(line, err)
	}
	t.rest = rest
	e, err := t.parser.event(object)
	custom, isCustom := e.(Custom)
	switch {
	case err == nil && !isCustom:
		return e, nil
	case err == nil && !custom.Untimed && (t.text.started || !cluesOf(object).logged):
		return e, nil
	case t.unwrap(eventInside(object), rest):
		return nil, nil
	case err != nil && cluesOf(object).meantAsEvent(t.bare()):
		return nil, err
	case err == nil && t.text.started && (t.around&(1<<prefixed) == 0 || cluesOf(object).timed):
		return e, nil // the game's own, with no time
	case err == nil && cluesOf(object).telling && cluesOf(object).timed:
		return e, nil // a session with a mistyped type, which the error then names
	}
	t.noise()
	return nil, nil
}

// bare reports whether the text in hand had no prefix and no wrapper.
func (t *trace) bare() bool { return t.around&(1<<prefixed|1<<wrapped) == 0 }

// unwrap makes the text that a logger has wrapped the next to be read, if there is any.
func (t *trace) unwrap(text, rest []byte) bool {
	if len(text) == 0 {
		return false
	}
	t.rest, t.outer = text, append(t.outer, rest)
	t.around.add(wrapped)
	return true
}

// broken returns what is wrong with text that is not valid JSON, or nil if it is a log line.
// If another event starts inside one that was cut, reading goes on there.
func (t *trace) broken(line []byte, err error) error {
	if at := eventStart.FindIndex(line[1:]); at != nil {
		line, t.rest = line[:1+at[0]], line[1+at[0]:]
	}
	switch cut := !loosejson.Closes(line); {
	case !looksLikeEvent(line) && (!cut || !t.bare() || loggerWords.Match(line)):
		t.noise()
		return nil
	case cut && !errors.Is(err, loosejson.ErrTooDeep):
		return errCut
	}
	t.rest = nil
	return err
}

// noise counts text that is no event: a line of its own, or what follows an event.
func (t *trace) noise() {
	if t.repairs.tallies[prefixed].last != t.text.line {
		t.repairs.add(1<<logLine, t.text.line)
	}
}

// mend makes the repairs that depend on the events before, and counts all of an event's oddities.
func (t *trace) mend(event Event) Event {
	found := t.around | t.parser.found
	event, respelt := respell(event, t.repairs.seen|found)
	event, dropped := t.defaults.drop(event)
	if dropped {
		found.add(defaultValue)
	}
	if e, ok := event.(Custom); ok {
		if strings.Contains(string(e.Extra), `"entities":[`) {
			found.add(strayEntities)
		}
		if _, err := e.Mesh(); err != nil {
			found.add(badMesh)
			t.repairs.meshFault = cmp.Or(t.repairs.meshFault, err)
		}
	}
	t.repairs.add(found|respelt|t.ids.check(event), t.text.line)
	return event
}

func (t *trace) warnings() []Warning {
	all := append(t.repairs.warnings(), t.losses.warnings()...)
	if t.cutAt > 0 {
		all = append(all, Warning{Text: fmt.Sprintf("the last line is cut short: the trace breaks off at line %d", t.cutAt), Damage: true})
	}
	return all
}
