package view

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	shotsTab = iota
	correctionsTab
	findingsTab
	notesTab
)

// tabs returns those that the recording has a use for.
func (b *sidebar) tabs() []int {
	if len(b.index.corrections) == 0 {
		return []int{shotsTab, findingsTab, notesTab}
	}
	return []int{shotsTab, correctionsTab, findingsTab, notesTab}
}

const rowHeight = 19

// sidebar is the lists, with the explanation of what is selected under them.
type sidebar struct {
	*state
	*widgets
	editNote, deleteNote func(i int)

	tab               int
	row               int // the finding or note chosen, or -1
	scroll, whyScroll float64
	reveal            bool // scroll to the selection at the next draw
}

// newSidebar returns one that lists the shots. The buttons of a note call editNote and deleteNote.
func newSidebar(m *state, w *widgets, editNote, deleteNote func(i int)) *sidebar {
	return &sidebar{state: m, widgets: w, editNote: editNote, deleteNote: deleteNote}
}

// showChoice turns to the list that has the selected shot or correction.
func (b *sidebar) showChoice(another bool) {
	if another {
		b.whyScroll, b.reveal = 0, true
	}
	if b.correction != nil {
		b.tab = correctionsTab
	} else if b.tab == correctionsTab {
		b.open(shotsTab)
	}
}

// revealChoice scrolls the list to the selection at the next draw.
func (b *sidebar) revealChoice() { b.reveal = true }

// showFiltered turns to the shots, unless the corrections are on show and the filter applies to them too.
func (b *sidebar) showFiltered(correctionsToo bool) {
	if !correctionsToo || b.tab != correctionsTab {
		b.tab = shotsTab
	}
}

// showFindings turns to the findings.
func (b *sidebar) showFindings() { b.open(findingsTab) }

// showNote turns to the notes, and chooses one of them, or none for -1.
func (b *sidebar) showNote(i int) {
	b.open(notesTab)
	b.row = i
}

// chosenNote returns the index of the note that is chosen in the list, or -1.
func (b *sidebar) chosenNote() int {
	if b.tab != notesTab || b.row >= len(b.notes) {
		return -1
	}
	return b.row
}

// nextTab turns to the next list.
func (b *sidebar) nextTab() { b.open(cycle(b.tabs(), b.tab, 1)) }

// scrollWhy scrolls the explanation.
func (b *sidebar) scrollWhy(by float64) { b.whyScroll += by }

func (b *sidebar) open(tab int) { b.tab, b.row, b.scroll, b.reveal = tab, -1, 0, true }

// show scrolls a list of a height so that part of it is in view, if that was asked for.
func (b *sidebar) show(top, bottom, height float64) {
	if b.reveal {
		b.scroll, b.reveal = min(max(b.scroll, bottom+rowHeight-height), top-min(rowHeight, (height-bottom+top)/2)), false
	}
}

// draw draws the tabs, the list and the explanation.
func (b *sidebar) draw(r ui.Rect) {
	b.list.Fill(r.CutLeft(1), rule)
	bar := r.CutTop(28).Inset(6, 4)
	names := []string{
		fmt.Sprintf("Shots %d", len(b.listed)), fmt.Sprintf("Corrections %d", len(b.listedCorrections)),
		fmt.Sprintf("Findings %d", len(b.index.findings)), fmt.Sprintf("Notes %d", len(b.notes)),
	}
	for _, tab := range b.tabs() {
		name := names[tab]
		b.button(bar.CutLeft(small.Width(name)+22).Inset(2, 0), name, "[Tab]", b.tab == tab, func() { b.open(tab) })
	}
	for _, name := range []string{"Next dispute", "Next"} {
		if small.Width(name)+20 <= bar.W {
			b.keyButton(bar.CutRight, name, "d", "the next shot on which screen and server disagree", false)
			break
		}
	}

	list := r.CutTop(24 + rowHeight*math.Floor(max(3, min((r.H-330)/rowHeight, 0.4*r.H/rowHeight))))
	switch b.tab {
	case shotsTab:
		b.drawFilters(list.CutTop(24))
		b.drawShotList(list)
	case correctionsTab:
		b.drawFilters(list.CutTop(24))
		b.drawCorrectionList(list)
	default:
		b.drawTextList(list)
	}
	b.list.Fill(r.CutTop(5).Inset(0, 2), rule)
	r.CutLeft(10)
	b.scrolled(r, &b.whyScroll, b.drawWhy)
}

func (b *sidebar) highlight(row ui.Rect, selected bool) {
	if selected {
		b.list.Fill(row, chosen)
	} else if b.list.Visible(row).Contains(b.pointer) {
		b.list.Fill(row, raised)
	}
}

// stepList goes to the next row of the list on show or, with a direction of -1, to the one before.
func (b *sidebar) stepList(direction int) {
	if b.tab == shotsTab {
		b.stepShots(direction, func(*explain.Shot) bool { return true }, "shot")
		return
	}
	if b.tab == correctionsTab {
		b.stepCorrections(direction)
		return
	}
	if rows := b.textRows(); len(rows) > 0 {
		b.row, b.reveal = max(0, min(b.row+direction, len(rows)-1)), true
		rows[b.row].open()
	}
}
