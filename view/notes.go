package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration `json:"t_ns"`
	Text string        `json:"text"`
}

// SetNotes replaces the notes, including any that the recording holds.
func (v *Viewer) SetNotes(notes []Note) {
	v.model.Notes, v.ownNotes = nil, true
	for _, n := range notes {
		v.model.Notes = append(v.model.Notes, model.Note(n))
	}
	slices.SortStableFunc(v.model.Notes, func(a, b model.Note) int { return cmp.Compare(a.T, b.T) })
}

// Notes returns the notes, never nil.
func (v *Viewer) Notes() []Note {
	notes := []Note{}
	for _, n := range v.model.Notes {
		notes = append(notes, Note(n))
	}
	return notes
}

// askNote edits note i, or for -1 a new one at the cursor. An empty note is deleted.
func (v *Viewer) askNote(i int) {
	note := Note{T: v.model.Cursor.T}
	if i >= 0 {
		note = Note(v.model.Notes[i])
	}
	v.model.Playback.Playing = false
	v.prompt = &prompt{title: "Note at " + explain.Clock(note.T), field: widget.NewField(note.Text), accept: func(text string) error {
		v.replaceNote(i, Note{note.T, text})
		return nil
	}}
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
		v.sidebar.ShowNote(slices.Index(v.model.Notes, model.Note(note)))
		v.effects = append(v.effects, SaveNotes{v.Notes()})
	}
}

func (v *Viewer) changeNote(remove bool) {
	i := slices.IndexFunc(v.model.Notes, func(n model.Note) bool { return n.T == v.model.Cursor.T })
	if row := v.sidebar.ChosenNote(); row >= 0 && v.model.Notes[row].T == v.model.Cursor.T {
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
