// Package panel draws the viewer's text: the lists, the explanation and the inspector.
package panel

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

const (
	shotsTab = iota
	correctionsTab
	findingsTab
	notesTab
)

// tabs returns those that the recording has a use for.
func (b *Sidebar) tabs() []int {
	if len(b.Index.Corrections) == 0 {
		return []int{shotsTab, findingsTab, notesTab}
	}
	return []int{shotsTab, correctionsTab, findingsTab, notesTab}
}

const rowHeight = 19

// Sidebar is the lists, with the explanation of what is selected under them.
type Sidebar struct {
	*model.Model
	*widget.Screen
	editNote, deleteNote func(i int)

	// Searching says that the search field has the keyboard.
	Searching bool
	search    widget.Field

	tab               int
	row               int // the finding or note chosen, or -1
	scroll, whyScroll float64
	reveal            bool // scroll to the selection at the next draw
}

// NewSidebar returns one that lists the shots. The buttons of a note call editNote and deleteNote.
func NewSidebar(m *model.Model, w *widget.Screen, editNote, deleteNote func(i int)) *Sidebar {
	return &Sidebar{Model: m, Screen: w, editNote: editNote, deleteNote: deleteNote}
}

// ShowChoice turns to the list that has the selected shot or correction.
func (b *Sidebar) ShowChoice(another bool) {
	if another {
		b.whyScroll, b.reveal = 0, true
	}
	if b.Correction != nil {
		b.tab = correctionsTab
	} else if b.tab == correctionsTab {
		b.open(shotsTab)
	}
}

// RevealChoice scrolls the list to the selection at the next draw.
func (b *Sidebar) RevealChoice() { b.reveal = true }

// ShowFiltered turns to the shots, unless the corrections are on show and the filter applies to them too.
func (b *Sidebar) ShowFiltered(correctionsToo bool) {
	if !correctionsToo || b.tab != correctionsTab {
		b.tab = shotsTab
	}
}

// ShowFinding goes to a finding's example. With filter, the lists then have only what the finding is about.
func (b *Sidebar) ShowFinding(f *explain.Finding, filter bool) {
	b.ClearFilters()
	b.SetClient(f.Client)
	b.MoveTo(model.Cursor{T: time.Duration(f.From * 1e9)})
	if f.Example != nil {
		b.SelectShot(cmp.Or(b.Find(f.Example), f.Example))
	} else if f.Correction != nil {
		b.SelectCorrection(b.FindCorrection(f.Correction))
	}
	if !filter {
		b.tab = findingsTab
		return
	}
	b.Filter.Finding, b.Filter.Verdict, b.Filter.Cause = f, "", ""
	b.Refilter()
	b.turnToMatches()
}

// OpenRow does what a click on the chosen finding would, and reports whether one is chosen.
func (b *Sidebar) OpenRow() bool {
	chosen := b.tab == findingsTab && b.row >= 0 && b.row < len(b.Index.Findings)
	if chosen {
		b.ShowFinding(&b.Index.Findings[b.row], true)
	}
	return chosen
}

// ShowNote turns to the notes, and chooses one of them, or none for -1.
func (b *Sidebar) ShowNote(i int) {
	b.open(notesTab)
	b.row = i
}

// ChosenNote returns the index of the note that is chosen in the list, or -1.
func (b *Sidebar) ChosenNote() int {
	if b.tab != notesTab || b.row >= len(b.Notes) {
		return -1
	}
	return b.row
}

// NextTab turns to the next list.
func (b *Sidebar) NextTab() { b.open(model.Cycle(b.tabs(), b.tab, 1)) }

// ScrollWhy scrolls the explanation.
func (b *Sidebar) ScrollWhy(by float64) { b.whyScroll += by }

func (b *Sidebar) open(tab int) { b.tab, b.row, b.scroll, b.reveal = tab, -1, 0, true }

// show scrolls a list of a height so that part of it is in view, if that was asked for.
func (b *Sidebar) show(top, bottom, height float64) {
	if b.reveal {
		above := 0.0 // a row to show before it, if there is room for one on each side
		if height >= bottom-top+2*rowHeight {
			above = rowHeight
		}
		b.scroll, b.reveal = min(max(b.scroll, bottom+rowHeight-height), top-above), false
	}
}

// Draw draws the tabs, the list and the explanation.
func (b *Sidebar) Draw(r ui.Rect) {
	b.List.Fill(r.CutLeft(1), widget.Rule)
	bar := r.CutTop(28).Inset(6, 4)
	names := []string{
		fmt.Sprintf("Shots %d", len(b.Listed)), fmt.Sprintf("Corrections %d", len(b.ListedCorrections)),
		fmt.Sprintf("Findings %d", len(b.Index.Findings)), fmt.Sprintf("Notes %d", len(b.Notes)),
	}
	for _, tab := range b.tabs() {
		name := names[tab]
		b.Button(bar.CutLeft(widget.Small.Width(name)+22).Inset(2, 0), name, "[Tab]", b.tab == tab, func() { b.open(tab) })
	}
	for _, name := range []string{"Next dispute", "Next"} {
		if widget.Small.Width(name)+20 <= bar.W {
			b.KeyButton(bar.CutRight, name, "d", "the next shot on which screen and server disagree", false)
			break
		}
	}

	list := r.CutTop(24 + rowHeight*b.rowsFor(r.H))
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
	b.List.Fill(r.CutTop(5).Inset(0, 2), widget.Rule)
	r.CutLeft(10)
	b.Scrolled(r, &b.whyScroll, b.drawWhy)
}

// rowsFor returns how many rows of a list to show in a height. The explanation gets the rest.
func (b *Sidebar) rowsFor(height float64) float64 {
	rows := math.Floor(max(2, min(3, height/120), min(height-330, 0.4*height)/rowHeight))
	if b.Load.Done && !b.Load.Following && (b.tab == shotsTab || b.tab == correctionsTab) { // as in a report, which has one
		rows = min(rows, float64(max(1, len(b.Index.Shots), len(b.Index.Corrections))))
	}
	return rows
}

func (b *Sidebar) highlight(row ui.Rect, selected bool) {
	if selected {
		b.List.Fill(row, widget.Chosen)
	} else if b.List.Visible(row).Contains(b.Pointer) {
		b.List.Fill(row, widget.Raised)
	}
}

// StepList goes to the next row of the list on show or, with a direction of -1, to the one before.
func (b *Sidebar) StepList(direction int) {
	if b.tab == shotsTab {
		b.StepShots(direction)
		return
	}
	if b.tab == correctionsTab {
		b.StepCorrections(direction)
		return
	}
	if rows := b.textRows(); len(rows) > 0 {
		b.row, b.reveal = max(0, min(b.row+direction, len(rows)-1)), true
		rows[b.row].open(false)
	}
}
