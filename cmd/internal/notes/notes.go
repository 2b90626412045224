// Package notes keeps people's notes apart from a recording, which is therefore never written to.
//
// A viewer saves a [Change], never its whole list, so several viewers can work on the same notes.
// [Kept.Apply] is the one rule for that, whether the notes are in a file or in a browser.
//
// The file is PATH.notes.json. If that belongs to another match that once had the
// path, this match's notes are in PATH.SUM.notes.json, and neither loses any.
package notes

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

// Kept is the stored notes of one recording. As JSON it is a notes file.
//
// A recording may also have notes inside it, which are called built in. They are
// copied into Notes by the first save after they were read, so that they can be edited and deleted.
type Kept struct {
	// Notes is nil if nothing has been stored.
	Notes []edit.Note `json:"notes"`
	// Taken lists the built-in notes that have been copied so far. Any other one still counts.
	// It is nil once the whole recording has been read, and Notes then takes the place of them all.
	Taken []edit.Note `json:"built_in_taken,omitzero"`
}

// Complete reports whether Notes takes the place of every built-in note.
func (k Kept) Complete() bool { return k.Notes != nil && k.Taken == nil }

// Edit is one thing that a person did. To change a note's text removes one note and adds another.
type Edit struct {
	Removed []edit.Note `json:"removed,omitempty"`
	Added   []edit.Note `json:"added,omitempty"`
}

// Between returns the edit that turns one list into another.
func Between(before, after []edit.Note) Edit {
	return Edit{Removed: without(before, after), Added: without(after, before)}
}

// Change is what a viewer saves.
type Change struct {
	Edits []Edit `json:"edits,omitempty"`
	// BuiltIn is the built-in notes that the viewer has read.
	BuiltIn []edit.Note `json:"built_in,omitempty"`
	// ReadAll says that the recording is finished and has been read to its end, so that no more can come.
	ReadAll bool `json:"read_all,omitempty"`
}

// Apply returns the notes after a change, in order of time. A note that is already there is not
// added again, so a change can safely be sent twice when it is not known whether it arrived.
func (k Kept) Apply(c Change) Kept {
	next := Kept{Notes: append([]edit.Note{}, k.Notes...)}
	if !k.Complete() {
		fresh := without(c.BuiltIn, k.Taken)
		next.Notes = append(next.Notes, without(fresh, next.Notes)...)
		next.Taken = append([]edit.Note{}, slices.Concat(k.Taken, fresh)...)
	}
	for _, e := range c.Edits {
		if next.Taken != nil {
			// What is removed but is not there may be a built-in note that this viewer has yet to read.
			unread := without(e.Removed, slices.Concat(next.Notes, next.Taken))
			next.Taken = append(next.Taken, unread...)
		}
		next.Notes = without(next.Notes, e.Removed)
		next.Notes = append(next.Notes, without(e.Added, next.Notes)...)
	}
	if c.ReadAll {
		next.Taken = nil
	}
	slices.SortStableFunc(next.Notes, func(a, b edit.Note) int { return cmp.Compare(a.T, b.T) })
	return next
}

// without returns notes less one for each of others. It never returns nil.
func without(notes, others []edit.Note) []edit.Note {
	toDrop := map[edit.Note]int{}
	for _, other := range others {
		toDrop[other]++
	}
	left := []edit.Note{}
	for _, note := range notes {
		if toDrop[note] > 0 {
			toDrop[note]--
		} else {
			left = append(left, note)
		}
	}
	return left
}

// FromEvent returns the built-in note that an event is, if it is one.
func FromEvent(e record.Event) (edit.Note, bool) {
	custom, ok := e.(record.Custom)
	if !ok || custom.Known() != "note" {
		return edit.Note{}, false
	}
	return edit.Note{T: custom.T, Text: custom.Extra.Get("text"), About: custom.Extra.Get("about_incident")}, true
}

// Opener returns a new reader of a recording, at its start.
type Opener func() (*record.Reader, error)

// List returns the notes that take the place of a recording's own in a copy of it, or nil if nothing is stored.
// Unless the notes are Complete, it reads the whole recording to find the built-in ones.
func (k Kept) List(open Opener) ([]edit.Note, error) {
	if k.Notes == nil || k.Complete() {
		return k.Notes, nil
	}
	r, err := open()
	if err != nil {
		return nil, err
	}
	r.SkipBadLines(func(error) {}) // since a copy may go on after them
	var builtIn []edit.Note
	for e := range r.Events() { // an error ends the copy at the same place, and is reported there
		if note, ok := FromEvent(e); ok {
			builtIn = append(builtIn, note)
		}
	}
	return k.Apply(Change{BuiltIn: builtIn}).Notes, r.Close()
}
