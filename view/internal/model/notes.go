package model

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// Note is a person's remark at a moment.
type Note struct {
	T    time.Duration
	Text string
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
