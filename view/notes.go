package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
)

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration `json:"t_ns"`
	Text string        `json:"text"`
}

// SetNotes replaces the notes, including any that the recording holds.
func (v *Viewer) SetNotes(notes []Note) {
	v.notes, v.ownNotes = nil, true
	for _, n := range notes {
		v.notes = append(v.notes, remark(n))
	}
	slices.SortStableFunc(v.notes, func(a, b remark) int { return cmp.Compare(a.T, b.T) })
}

// Notes returns the notes, never nil.
func (v *Viewer) Notes() []Note {
	notes := []Note{}
	for _, n := range v.notes {
		notes = append(notes, Note(n))
	}
	return notes
}

// askNote edits note i, or for -1 a new one at the cursor. An empty note is deleted.
func (v *Viewer) askNote(i int) {
	note := Note{T: v.cursor.t}
	if i >= 0 {
		note = Note(v.notes[i])
	}
	v.playback.playing = false
	v.prompt = &prompt{title: "Note at " + explain.Clock(note.T), text: []rune(note.Text), accept: func(text string) error {
		v.replaceNote(i, Note{note.T, text})
		return nil
	}}
	v.prompt.caret = len(v.prompt.text)
}

func (v *Viewer) replaceNote(i int, note Note) {
	notes := v.Notes()
	if i >= 0 {
		notes = slices.Delete(notes, i, i+1)
	}
	if note.Text != "" {
		notes = append(notes, note)
	}
	if i >= 0 || note.Text != "" {
		v.SetNotes(notes)
		v.sidebar.showNote(slices.Index(v.notes, remark(note)))
		v.effects = append(v.effects, SaveNotes{v.Notes()})
	}
}

func (v *Viewer) changeNote(remove bool) {
	i := slices.IndexFunc(v.notes, func(n remark) bool { return n.T == v.cursor.t })
	if row := v.sidebar.chosenNote(); row >= 0 && v.notes[row].T == v.cursor.t {
		i = row
	}
	switch {
	case i < 0:
		v.Say("There is no note at the cursor: choose one in the Notes list.", false)
	case remove:
		v.replaceNote(i, Note{})
	default:
		v.askNote(i)
	}
}
