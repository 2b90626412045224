package describe

import (
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
)

func (ls *Lists) describeNotes(out *viewmodel.Lists) {
	rows := ls.NoteRows()
	out.Total, out.Empty = len(rows), "No notes. Press n to add one at the cursor."
	out.Table = viewmodel.Table{Name: "Notes", Columns: []viewmodel.Column{{Heading: "Time"}, {Heading: "Note", Wraps: true}}}
	for i, n := range rows {
		text := viewmodel.Text{Text: explain.Printable(n.Text)}
		actions := []viewmodel.Control{
			{Label: "Edit", Tip: "[Enter]", Command: rowCommand(viewmodel.EditNote, i)},
			{Label: "Delete", Tip: "[Delete]", Command: rowCommand(viewmodel.DeleteNote, i)},
		}
		if n.Deleted { // no button that acts is put where Delete was, so that a double click does no more than one click
			text.Tone = viewmodel.Quiet
			actions = []viewmodel.Control{{Label: "Undo", Tip: "bring this note back", Command: rowCommand(viewmodel.RestoreNote, i)}, {Label: "deleted"}}
		}
		out.Table.Rows = append(out.Table.Rows, viewmodel.Row{
			Cells:  []viewmodel.Text{{Text: explain.Clock(n.T), Tone: viewmodel.Quiet}, text},
			Chosen: i == ls.row, Command: rowCommand(viewmodel.OpenRow, i), Actions: actions,
		})
	}
}

// ShowNote turns to the notes, and chooses a row. A list that is on show stays where it is for a deletion, under the pointer.
func (ls *Lists) ShowNote(row model.NoteRow) {
	if ls.tab != notesTab || !row.Deleted {
		ls.open(notesTab)
	}
	ls.row = slices.Index(ls.NoteRows(), row)
}

// ChosenNote returns the row that is chosen in the list of notes, if one is.
func (ls *Lists) ChosenNote() (model.NoteRow, bool) {
	rows := ls.NoteRows()
	if ls.shown() != notesTab || ls.row < 0 || ls.row >= len(rows) {
		return model.NoteRow{}, false
	}
	return rows[ls.row], true
}

// KeepChosenNote returns a function that chooses the same note again, after others have come or gone.
func (ls *Lists) KeepChosenNote() (restore func()) {
	row, chosen := ls.ChosenNote()
	return func() {
		if chosen {
			ls.row = slices.Index(ls.NoteRows(), row)
		}
	}
}
