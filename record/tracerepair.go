package record

import (
	"fmt"
	"math/bits"
)

// oddity is something in a trace that is not as the format has it, but does not stop reading.
type oddity uint8

const (
	logLine oddity = iota
	prefixed
	wrapped
	sessionAgain
	trailingComma
	quotedNumber
	oddFlag
	nullNumber
	emptyList
	vectorText
	vectorKeys
	defaultValue
	nonFinite
	mixedID
	repeatedID
	badMesh
	strayEntities
	oddityCount
)

// oddityTexts say what was done about each, and what --strict calls it.
var oddityTexts = [oddityCount]struct{ done, found string }{
	logLine:       {"skipped text that is no event", "text that is no event"},
	prefixed:      {"skipped a prefix before the event", "a prefix before the event"},
	wrapped:       {"took the event out of a logger's own record", "an event inside a logger's own record"},
	sessionAgain:  {"skipped a repeat of the session", "a repeat of the session"},
	trailingComma: {"skipped a comma before a closing bracket", "a comma before a closing bracket"},
	quotedNumber:  {"read a number in quotes", "a number in quotes"},
	oddFlag:       {"read 0, 1 or text as false or true", "0, 1 or text for false or true"},
	nullNumber:    {"read null as NaN", "null for a number"},
	emptyList:     {"read {} or null as an empty list", "{} or null for a list"},
	vectorText:    {"read a vector from text, which engines often round,", "a vector as text"},
	vectorKeys:    {"left out a vector's other keys", "a vector with other keys than its axes"},
	defaultValue:  {"took a serialiser's default, such as a range of 0, for an absent field", "a serialiser's default, such as a range of 0"},
	nonFinite:     {"read NaN or Infinity", "NaN or Infinity"},
	mixedID:       {"read an ID both as a number and in quotes, which are two IDs,", "an ID that is also given with or without quotes"},
	repeatedID:    {"read two entities with one ID", "two entities with one ID"},
	badMesh:       {"kept, but cannot use, a mesh", "a mesh that cannot be used"},
	strayEntities: {`kept, but cannot use, "entities" in an event that is no tick, snapshot or frame`, `"entities" in an event that is no tick, snapshot or frame`},
}

// oddities is a set of them.
type oddities uint32

func (s *oddities) add(o oddity) { *s |= 1 << o }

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

// lines says how many lines it has counted, and where.
func (t *tally) lines() string {
	if t.count == 1 {
		return fmt.Sprintf("1 line, line %d", t.first)
	}
	return fmt.Sprintf("%d lines, the first being line %d", t.count, t.first)
}

// repairs is the account of a trace's oddities.
type repairs struct {
	seen      oddities
	tallies   [oddityCount]tally
	meshFault error // the first
}

func (r *repairs) add(found oddities, line int) {
	r.seen |= found
	for ; found != 0; found &= found - 1 {
		r.tallies[bits.TrailingZeros32(uint32(found))].add(line)
	}
}

func (r *repairs) warnings() (all []Warning) {
	for o, t := range r.tallies {
		done := oddityTexts[o].done
		if oddity(o) == badMesh {
			done += fmt.Sprintf(" (%v)", r.meshFault)
		}
		if t.count > 0 {
			all = append(all, Warning{Text: done + " on " + t.lines()})
		}
	}
	return all
}

// refusal returns the first oddity as an error, or nil if there has been none.
func (r *repairs) refusal() error {
	var first *lineError
	for o, t := range r.tallies {
		if t.count > 0 && (first == nil || t.first < first.line) {
			first = &lineError{t.first, fmt.Errorf("strict reading refuses %s", oddityTexts[o].found)}
		}
	}
	if first == nil {
		return nil
	}
	return first
}

// Strict makes a trace's reader stop with an error at whatever it would otherwise repair, skip or warn of.
// Call it before reading. If the lines up to the session had any such thing, Next returns that error.
func (r *Reader) Strict() {
	if r.trace != nil {
		r.trace.strict = true
	}
}

// SkipBadLines makes a trace's reader go on after a line that it cannot understand, as it does after one that
// a logger has cut. It tells report of each, with its place and cause, and gives an unrecovered [Gap] in its place.
// Use it where the input cannot be mended and read again, such as a game that is running.
func (r *Reader) SkipBadLines(report func(error)) {
	if r.trace != nil {
		r.trace.report = func(err error) { report(named(r.name, err)) }
	}
}

// Line returns the line of a trace at which the last event, or bad line, began. For a recording it is 0.
func (r *Reader) Line() int {
	if r.trace == nil {
		return 0
	}
	return r.trace.text.line
}
