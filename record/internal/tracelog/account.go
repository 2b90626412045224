package tracelog

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
)

// LineError is an error at a line of a trace, counted from 1.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// errCut is the error of an event whose end a logger has cut off, or another thread has written into.
var errCut = errors.New("the line ends in the middle of an event")

// tally counts lines. They are added in order, and a line that is added twice counts once.
type tally struct{ count, first, last int }

func (t *tally) add(line int) {
	if t.count == 0 {
		t.first = line
	}
	if line != t.last {
		t.count, t.last = t.count+1, line
	}
}

func (t *tally) String() string {
	if t.count == 1 {
		return fmt.Sprintf("1 line, line %d", t.first)
	}
	return fmt.Sprintf("%d lines, the first being line %d", t.count, t.first)
}

// Account is what has been odd or lost in a trace so far. The zero Account is empty.
type Account struct {
	Seen      Oddities // all that have been noted
	MeshError error    // why the first BadMesh cannot be used
	// CutAt is the line at which the input breaks off, or 0. A game that is still running may yet finish that line.
	CutAt int
	// Lost counts the lost events that the caller has not dealt with, and LostFrom is
	// the line of the first of them. The caller sets Lost to 0 when it has.
	Lost     int64
	LostFrom int

	odd      [len(oddityTexts)]tally // the lines with each oddity
	cut, bad tally                   // the lines with a lost event: cut short before the input's end, or not valid
}

// Note counts oddities at a line.
func (a *Account) Note(found Oddities, line int) {
	a.Seen |= found
	for ; found != 0; found &= found - 1 {
		a.linesWith(found).add(line)
	}
}

// linesWith returns the tally of the first oddity in a set.
func (a *Account) linesWith(o Oddities) *tally { return &a.odd[bits.TrailingZeros32(uint32(o))] }

// lose counts a lost event at a line, under one of the two reasons.
func (a *Account) lose(reason *tally, line int) {
	reason.add(line)
	if a.Lost == 0 {
		a.LostFrom = line
	}
	a.Lost++
}

// FirstCut returns the first line with an event that is cut short, or 0.
func (a *Account) FirstCut() int { return cmp.Or(a.cut.first, a.CutAt) }

// Warnings calls warn with a sentence for each oddity, and then for each sort of loss. Only a loss is damage.
func (a *Account) Warnings(warn func(text string, damage bool)) {
	for i, lines := range a.odd {
		text := oddityTexts[i].warning
		if 1<<i == BadMesh {
			text += fmt.Sprintf(" (%v)", a.MeshError)
		}
		if lines.count > 0 {
			warn(text+" on "+lines.String(), false)
		}
	}
	if a.cut.count > 0 {
		warn("lost an event that is cut short, as by a logger's limit, on "+a.cut.String(), true)
	}
	if a.bad.count > 0 {
		warn("lost an event that is not valid on "+a.bad.String(), true)
	}
	if a.CutAt > 0 {
		warn(fmt.Sprintf("the last line is cut short: the trace breaks off at line %d", a.CutAt), true)
	}
}

// firstFault returns the earliest oddity as an error. If there is none it returns the earliest cut event, or nil.
func (a *Account) firstFault() error {
	var first *LineError
	for i, lines := range a.odd {
		if lines.count > 0 && (first == nil || lines.first < first.Line) {
			first = &LineError{lines.first, fmt.Errorf("strict reading refuses %s", oddityTexts[i].refusal)}
		}
	}
	if first != nil {
		return first
	}
	if a.FirstCut() > 0 {
		return &LineError{a.FirstCut(), errCut}
	}
	return nil
}
