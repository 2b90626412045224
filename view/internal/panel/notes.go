package panel

import (
	"slices"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// NoteActions are what the buttons of a note do.
type NoteActions struct {
	Edit, Delete, Restore func(model.Note)
}

// ShowNote turns to the notes, and chooses a row. A list that is on show stays where it is for a deletion, under the pointer.
func (b *Sidebar) ShowNote(row model.NoteRow) {
	if b.tab != notesTab || !row.Deleted {
		b.open(notesTab)
	}
	b.row = slices.Index(b.NoteRows(), row)
}

// ChosenNote returns the row that is chosen in the list of notes, if one is.
func (b *Sidebar) ChosenNote() (model.NoteRow, bool) {
	if b.tab != notesTab || b.row < 0 {
		return model.NoteRow{}, false
	}
	rows := b.NoteRows()
	if b.row >= len(rows) {
		return model.NoteRow{}, false
	}
	return rows[b.row], true
}

// KeepChosenNote returns a function that chooses the same note again, after others have come or gone.
func (b *Sidebar) KeepChosenNote() (restore func()) {
	row, chosen := b.ChosenNote()
	return func() {
		if chosen {
			b.row = slices.Index(b.NoteRows(), row)
		}
	}
}

func (b *Sidebar) noteRows() (rows []textRow) {
	for _, n := range b.NoteRows() {
		row := textRow{text: explain.Clock(n.T) + "  " + n.Text, color: widget.Ink}
		row.open = func(bool) { b.MoveTo(model.Cursor{T: n.T}) }
		row.buttons = func(r ui.Rect) { b.drawNoteButtons(r, n) }
		if n.Deleted {
			row.color = widget.Dim
		}
		rows = append(rows, row)
	}
	return rows
}

// drawNoteButtons puts no button where Delete was, so that a double click on it does nothing more than one click.
func (b *Sidebar) drawNoteButtons(r ui.Rect, n model.NoteRow) {
	left, right := r.CutLeft(40), r.CutRight(48)
	if n.Deleted {
		b.Button(left, "Undo", "bring this note back", false, func() { b.noteActions.Restore(n.Note) })
		b.LabelCentered(right, "deleted", widget.Small, widget.Dim)
		b.OnClick(right, "", func() {})
		return
	}
	b.Button(left, "Edit", "[Enter]", false, func() { b.noteActions.Edit(n.Note) })
	b.Button(right, "Delete", "[Delete]", false, func() { b.noteActions.Delete(n.Note) })
}
