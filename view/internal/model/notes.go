package model

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record/incident"
)

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration
	Text string
	// About names the incident that was selected when it was written, or empty.
	About string
}

// NoteRow is a row of the list of notes. A deleted note keeps its row, so that it can be
// brought back, and so that the second half of a double click does not land on the next note.
type NoteRow struct {
	Note
	Deleted bool
}

// deletedNote is one that was deleted in this viewer.
type deletedNote struct {
	Note
	rank int // how many rows of the same time were above it
}

// NoteRows returns the notes and the deleted ones, in order of time.
func (m *Model) NoteRows() []NoteRow {
	var rows []NoteRow
	for _, n := range m.Notes {
		rows = append(rows, NoteRow{Note: n})
	}
	byRank := func(a, b deletedNote) int { return cmp.Compare(a.rank, b.rank) }
	for _, d := range slices.SortedStableFunc(slices.Values(m.deleted), byRank) {
		first := sort.Search(len(rows), func(i int) bool { return rows[i].T >= d.T })
		end := sort.Search(len(rows), func(i int) bool { return rows[i].T > d.T })
		rows = slices.Insert(rows, min(first+d.rank, end), NoteRow{Note: d.Note, Deleted: true})
	}
	return rows
}

// AddNote puts a note after the others of its time. If it had been deleted, it no longer is.
func (m *Model) AddNote(n Note) {
	at := sort.Search(len(m.Notes), func(i int) bool { return m.Notes[i].T > n.T })
	m.Notes = slices.Insert(m.Notes, at, n)
	m.deleted = slices.DeleteFunc(m.deleted, func(d deletedNote) bool { return d.Note == n })
}

// RemoveNote removes a note and its row.
func (m *Model) RemoveNote(n Note) {
	if i := slices.Index(m.Notes, n); i >= 0 {
		m.Notes = slices.Delete(m.Notes, i, i+1)
	}
}

// DeleteNote removes a note and keeps its row. It reports whether there was such a note.
func (m *Model) DeleteNote(n Note) bool {
	rows := m.NoteRows()
	row := slices.Index(rows, NoteRow{Note: n})
	if row < 0 {
		return false
	}
	first := slices.IndexFunc(rows, func(r NoteRow) bool { return r.T == n.T })
	m.deleted = append(m.deleted, deletedNote{Note: n, rank: row - first})
	m.RemoveNote(n)
	return true
}

// LastDeleted returns the note that was deleted last, if any still is.
func (m *Model) LastDeleted() (Note, bool) {
	if last := Last(m.deleted); last != nil {
		return last.Note, true
	}
	return Note{}, false
}

// aboutOf names an incident in a note.
func aboutOf(in *incident.Incident) string {
	return in.Kind.Name + " " + in.Number + " of client " + in.Client.String()
}

// NewNote returns one without a text, at the cursor. It is about the incident on show, if there is one.
func (m *Model) NewNote() Note {
	n := Note{T: m.Cursor.T}
	if m.OnShow() {
		n.About = aboutOf(m.Selected)
	}
	return n
}

// GoToNote selects what a note was written about, and moves to its time.
func (m *Model) GoToNote(n Note) {
	if in := m.subjectOf(n); in != nil {
		m.Select(in)
	}
	m.MoveTo(Cursor{T: n.T})
}

// subjectOf returns the nearest incident that has a note's About, since a number may come round again.
// A note without one is taken to be about an incident only if it was written at that very moment.
func (m *Model) subjectOf(n Note) (nearest *incident.Incident) {
	const sameMoment = 50 * time.Millisecond
	for _, l := range m.Lists {
		for _, in := range l.All {
			apart := (in.T - n.T).Abs()
			fits := apart <= sameMoment
			if n.About != "" {
				fits = aboutOf(in) == n.About
			}
			if fits && (nearest == nil || apart < (nearest.T-n.T).Abs()) {
				nearest = in
			}
		}
	}
	return nearest
}
