// Package panel draws the viewer's text: the lists, the explanation and the inspector.
package panel

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// A tab is an index into the model's Lists, of which the shots' is the first, or one of the two below zero.
const (
	shotsTab    = 0
	findingsTab = -1
	notesTab    = -2
)

// tabs returns those that the recording has a use for.
func (b *Sidebar) tabs() (tabs []int) {
	for tab, l := range b.Lists {
		if tab == shotsTab || len(l.All) > 0 {
			tabs = append(tabs, tab)
		}
	}
	return append(tabs, findingsTab, notesTab)
}

// list returns the one on show, or nil if that is the findings or the notes.
func (b *Sidebar) list() *model.List {
	if b.tab < 0 {
		return nil
	}
	return b.Lists[b.tab]
}

// title returns the text on a tab, such as "Shots 12".
func (b *Sidebar) title(tab int) string {
	switch tab {
	case findingsTab:
		return fmt.Sprint("Findings ", len(b.Index.Findings))
	case notesTab:
		return fmt.Sprint("Notes ", len(b.Notes))
	}
	name := b.Lists[tab].Kind.Names()
	return fmt.Sprint(strings.ToUpper(name[:1]), name[1:], " ", len(b.Lists[tab].Listed))
}

const rowHeight = 19

// Sidebar is the lists, with the explanation of what is selected under them.
type Sidebar struct {
	*model.Model
	*widget.Screen
	noteActions NoteActions

	// Searching says that the search field has the keyboard.
	Searching bool
	search    widget.Field

	tab               int
	row               int // the finding or note chosen, or -1
	scroll, whyScroll float64
	reveal            bool // scroll to the selection at the next draw
}

// NewSidebar returns one that lists the shots.
func NewSidebar(m *model.Model, w *widget.Screen, notes NoteActions) *Sidebar {
	return &Sidebar{Model: m, Screen: w, noteActions: notes}
}

// ShowChoice turns to the list that has the selected incident. A shot leaves the findings or the notes on show.
func (b *Sidebar) ShowChoice(another bool) {
	if another {
		b.whyScroll, b.reveal = 0, true
	}
	if tab := slices.Index(b.Lists, b.ListOf(b.Selected.Kind)); tab > shotsTab {
		b.tab = tab
	} else if b.tab > shotsTab {
		b.open(shotsTab)
	}
}

// RevealChoice scrolls the list to the selection at the next draw.
func (b *Sidebar) RevealChoice() { b.reveal = true }

// ShowFiltered turns to the shots, unless another kind is on show and the filter applies to every kind.
func (b *Sidebar) ShowFiltered(everyKind bool) {
	if !everyKind || b.list() == nil {
		b.tab = shotsTab
	}
}

// ShowFinding goes to a finding's example. With filter, the lists then have only what the finding is about.
func (b *Sidebar) ShowFinding(f *explain.Finding, filter bool) {
	b.ClearFilters()
	b.GoToFinding(f)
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
	for _, tab := range b.tabs() {
		name := b.title(tab)
		b.Button(bar.CutLeft(widget.Small.Width(name)+22).Inset(2, 0), name, "[Tab]", b.tab == tab, func() { b.open(tab) })
	}
	for _, name := range []string{"Next dispute", "Next"} {
		if widget.Small.Width(name)+20 <= bar.W {
			b.KeyButton(bar.CutRight, name, "d", "the next shot on which screen and server disagree", false)
			break
		}
	}

	list := r.CutTop(24 + rowHeight*b.rowsFor(r.H))
	if l := b.list(); l != nil {
		b.drawFilters(list.CutTop(24))
		b.drawIncidentList(list, l)
	} else {
		b.drawTextList(list)
	}
	b.List.Fill(r.CutTop(5).Inset(0, 2), widget.Rule)
	r.CutLeft(10)
	b.Scrolled(r, &b.whyScroll, b.drawWhy)
}

// rowsFor returns how many rows of a list to show in a height. The explanation gets the rest.
func (b *Sidebar) rowsFor(height float64) float64 {
	rows := math.Floor(max(2, min(3, height/120), min(height-330, 0.4*height)/rowHeight))
	if b.Load.Done && !b.Load.Following && b.list() != nil { // as in a report, which has one
		longest := slices.MaxFunc(b.Lists, func(a, b *model.List) int { return len(a.All) - len(b.All) })
		rows = min(rows, float64(max(1, len(longest.All))))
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
	if l := b.list(); l != nil {
		b.Step(l, direction)
	} else if rows := b.textRows(); len(rows) > 0 {
		b.row, b.reveal = max(0, min(b.row+direction, len(rows)-1)), true
		rows[b.row].open(false)
	}
}
