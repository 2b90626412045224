package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration `json:"t_ns"`
	Text string        `json:"text"`
	// About names the incident that was on show when it was written, or is empty.
	About string `json:"about_incident,omitempty"`
}

// SetNotes replaces the notes, including any that the recording holds.
func (v *Viewer) SetNotes(notes []Note) {
	defer v.lists.KeepChosenNote()()
	v.model.Notes, v.ownNotes = nil, true
	for _, n := range notes {
		v.model.AddNote(model.Note(n))
	}
}

// SetNotesWarning shows why the notes are not saved. Unlike a message from Say, it stays until it is set to "".
func (v *Viewer) SetNotesWarning(text string) { v.notesWarning = text }

// Notes returns the notes, never nil.
func (v *Viewer) Notes() []Note {
	notes := []Note{}
	for _, n := range v.model.Notes {
		notes = append(notes, Note(n))
	}
	return notes
}

// askNote edits a note or, if that has no text, adds one at its time. To leave a note empty deletes it.
func (v *Viewer) askNote(old model.Note) {
	v.model.Playback.Playing = false
	title := "Note at " + explain.Clock(old.T)
	if old.About != "" {
		title += ", about " + explain.Printable(old.About)
	}
	v.prompt = &prompt{title: title, field: widget.NewField(old.Text), long: true, accept: func(text string) error {
		if text == "" {
			v.deleteNote(old)
			return nil
		}
		v.model.RemoveNote(old)
		v.addNote(model.Note{T: old.T, Text: text, About: old.About})
		if v.prompt.field.Overflowed() {
			v.Say(fmt.Sprintf("The note is cut at %d characters. Put the rest in another.", widget.MaxField), true)
		}
		return nil
	}}
}

func (v *Viewer) addNote(note model.Note) {
	v.model.AddNote(note)
	v.lists.ShowNote(model.NoteRow{Note: note})
	v.effects = append(v.effects, SaveNotes{v.Notes()})
}

func (v *Viewer) deleteNote(note model.Note) {
	if v.model.DeleteNote(note) {
		v.lists.ShowNote(model.NoteRow{Note: note, Deleted: true})
		v.Say("Deleted the note. Press U to bring it back.", false)
		v.effects = append(v.effects, SaveNotes{v.Notes()})
	}
}

func (v *Viewer) undoDelete() {
	if note, ok := v.model.LastDeleted(); ok {
		v.addNote(note)
	} else {
		v.Say("No note has been deleted.", false)
	}
}

// changeNote edits or deletes the note at the cursor. Of several there, it takes the one that is chosen in the list.
func (v *Viewer) changeNote(remove bool) {
	row, found := v.lists.ChosenNote()
	if !found || row.T != v.model.Cursor.T {
		i := slices.IndexFunc(v.model.Notes, func(n model.Note) bool { return n.T == v.model.Cursor.T })
		if i < 0 {
			v.Say("There is no note at the cursor: choose one in the Notes list.", false)
			return
		}
		row = model.NoteRow{Note: v.model.Notes[i]}
	}
	switch {
	case row.Deleted:
		v.Say("That note is deleted. Press U to bring it back.", false)
	case remove:
		v.deleteNote(row.Note)
	default:
		v.askNote(row.Note)
	}
}

// useNoteButton carries out the command of a button in a row of the notes.
func (v *Viewer) useNoteButton(name string, row int) {
	rows := v.model.NoteRows()
	if row < 0 || row >= len(rows) || rows[row].Deleted != (name == viewmodel.RestoreNote) {
		return // the row has changed since it was shown
	}
	switch note := rows[row].Note; name {
	case viewmodel.EditNote:
		v.askNote(note)
	case viewmodel.DeleteNote:
		v.deleteNote(note)
	default:
		v.addNote(note)
	}
}
