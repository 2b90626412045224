package tracelog

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Parser turns JSON objects into events. It keeps the last one that it parsed, for the caller of [Scanner.Scan].
type Parser interface {
	// Quick is a short cut for the usual line. It parses the built-in event that the line starts with, and returns
	// what follows it. If it reports false, which it may for any line, the object is given to Parse.
	Quick(line []byte) (rest []byte, ok bool)
	// Parse parses a valid JSON object. It reports whether that is an event of a type that is
	// not built in, and whether such an event lacks a time. Either may also be a logger's record.
	Parse(object loosejson.Value) (custom, untimed bool, err error)
}

// Scanner picks the events out of a trace, among whatever else an engine prints. It holds one line at a time.
type Scanner struct {
	Account
	// Strict makes Scan fail once anything has been odd or lost.
	Strict bool
	// OnBadLine, unless nil or Strict is set, is told of each event that is not valid. Scan then goes on, where it would have failed.
	OnBadLine func(error)

	lines  lineReader
	parser Parser

	rest      []byte   // what is left to read of the line, or of the text that a logger wrapped
	outer     [][]byte // what follows each wrapper that rest is inside, the innermost last
	wholeLine bool     // nothing has been taken from rest yet
	found     Oddities // what it has taken so far to get at the events of this line
}

// NewScanner returns a scanner of a trace in any form that [PlainText] takes.
func NewScanner(in *bufio.Reader, names *Names, parser Parser) (*Scanner, error) {
	in, err := PlainText(in)
	return &Scanner{lines: lineReader{in: in, names: names}, parser: parser}, err
}

// Line returns the line at which the last event, or bad line, began.
func (s *Scanner) Line() int { return s.lines.line }

// Refusal returns the error that a strict scanner stops with, or nil. Scan checks it
// before each event, so a caller that notes an event's oddities checks it again afterwards.
func (s *Scanner) Refusal() error {
	if !s.Strict {
		return nil
	}
	return s.firstFault()
}

// Scan reads on until the parser holds the next event, and returns what it took to find it, which the caller
// should Note along with the oddities of its values. The error is io.EOF at the end, and otherwise a [LineError].
//
// The first event is taken to be the session. Before it, an object with a type of its own is more likely to be noise.
func (s *Scanner) Scan() (Oddities, error) {
	for {
		if err := s.Refusal(); err != nil {
			return 0, err
		}
		var isEvent bool
		var err error
		s.rest = bytes.Trim(s.rest, " \t\r\n,\x00\x1e\ufeff")
		switch last := len(s.outer) - 1; {
		case len(s.rest) > 0:
			isEvent, err = s.takeObject()
		case last >= 0:
			s.rest, s.outer = s.outer[last], s.outer[:last]
		default:
			err = s.nextLine()
			if err != nil && !errors.Is(err, errLongLine) {
				return 0, s.end(err)
			}
		}

		switch {
		case isEvent:
			s.lines.pastSession = true
			return s.found, nil
		case err == nil:
		case errors.Is(err, errCut) && len(s.rest) == 0 && len(s.outer) == 0 && s.lines.atEnd():
			s.CutAt = s.Line()
		case errors.Is(err, errCut):
			s.lose(&s.cut, s.Line())
		case s.OnBadLine != nil && !s.Strict:
			s.lose(&s.bad, s.Line())
			s.OnBadLine(&LineError{s.Line(), err})
		default:
			return 0, &LineError{s.Line(), err}
		}
	}
}

func (s *Scanner) nextLine() (err error) {
	s.rest, err = s.lines.next()
	s.wholeLine, s.found = true, 0
	if s.lines.fromContainer {
		s.found = Wrapped
	}
	return err
}

// end returns the error for Scan when no more lines can be read, and notes if the input broke off.
func (s *Scanner) end(err error) error {
	if !errors.Is(err, io.EOF) {
		return &LineError{s.Line(), err}
	}
	if s.lines.cut && s.CutAt == 0 {
		s.CutAt = s.Line()
	}
	return io.EOF
}

// takeObject consumes rest up to the end of its first object, and reports whether that is an event.
// An error means that it was meant as one. Noise is neither, and nor is a wrapper, whose contents become rest.
func (s *Scanner) takeObject() (isEvent bool, err error) {
	line, wholeLine := s.rest, s.wholeLine
	s.rest, s.wholeLine = nil, false
	if line[0] != '{' {
		at := objectStart.FindIndex(line)
		if at == nil {
			s.noteNoise()
			return false, nil
		}
		if line[at[1]-2] == '\\' && s.unwrap(unquoteAround(line, at[0])) {
			return false, nil
		}
		s.found |= Prefixed
		line = line[at[0]:]
	}

	if wholeLine { // and only then, since a line may hold a whole trace, which Quick would copy for each event
		if rest, ok := s.parser.Quick(line); ok {
			s.rest = rest
			return true, nil
		}
	}
	object, rest, err := loosejson.Scan(line)
	if errors.Is(err, loosejson.ErrTrailingComma) {
		s.found |= TrailingComma
		line = loosejson.WithoutTrailingCommas(line)
		object, rest, err = loosejson.Scan(line)
	}
	if err != nil {
		return false, s.judgeInvalid(line, err)
	}
	s.rest = rest
	return s.judgeObject(object)
}

// judgeObject parses a valid JSON object, and decides what it is. The results are those of takeObject.
func (s *Scanner) judgeObject(object loosejson.Value) (isEvent bool, err error) {
	custom, untimed, err := s.parser.Parse(object)
	switch {
	case err == nil && !custom:
		return true, nil
	case err == nil && !untimed && (s.lines.pastSession || !cluesOf(object).hasLoggerKey):
		return true, nil
	case s.unwrap(s.lines.names.eventInside(object)):
		return false, nil
	case err != nil && cluesOf(object).meantAsEvent(s.bare()):
		return false, err
	case err == nil && s.lines.pastSession && (s.found&Prefixed == 0 || cluesOf(object).hasTime):
		return true, nil // the game's own, with no time
	case err == nil && cluesOf(object).hasEventKey && cluesOf(object).hasTime:
		return true, nil // a session with a mistyped type, which the caller's error then names
	}
	s.noteNoise()
	return false, nil
}

// judgeInvalid takes text that is not valid JSON, for the reason err. It returns nil if the text is noise, errCut if it is
// an event that was cut short, and otherwise err. If another event starts inside a cut one, reading goes on there.
func (s *Scanner) judgeInvalid(line []byte, err error) error {
	if at := s.lines.names.eventStart.FindIndex(line[1:]); at != nil {
		line, s.rest = line[:1+at[0]], line[1+at[0]:]
	}
	switch cut := !loosejson.Closes(line); {
	case s.mayBeForeign() && !firstMember.Match(line): // a picture or a program has stray braces too
		s.noteNoise()
		return nil
	case !s.lines.names.looksLikeEvent(line) && (!cut || !s.bare() || loggerWords.Match(line)):
		s.noteNoise()
		return nil
	case cut && !errors.Is(err, loosejson.ErrTooDeep):
		return errCut
	}
	s.rest = nil
	return err
}

// mayBeForeign reports whether the input has so far had only what is no event.
func (s *Scanner) mayBeForeign() bool { return !s.lines.pastSession && s.Seen&LogLine != 0 }

// bare reports whether the line has had no prefix and no wrapper.
func (s *Scanner) bare() bool { return s.found&(Prefixed|Wrapped) == 0 }

// unwrap makes text that a logger has wrapped the next to be read, ahead of rest. It reports false if there is no text.
func (s *Scanner) unwrap(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	s.rest, s.outer = text, append(s.outer, s.rest)
	s.found |= Wrapped
	return true
}

// noteNoise counts text that is no event, unless its line is already counted as having a prefix.
func (s *Scanner) noteNoise() {
	if s.linesWith(Prefixed).last != s.Line() {
		s.Note(LogLine, s.Line())
	}
}
