// Package describe words the lists, the explanation and the inspector as a view model. It draws nothing.
package describe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
)

// A tab is an index into the model's Lists, of which the shots' is the first, or one of the two below zero.
const (
	shotsTab    = 0
	findingsTab = -1
	notesTab    = -2
)

// Lists knows which list is on show, and which of its rows is chosen.
type Lists struct {
	*model.Model
	// Reveals counts the times that the chosen row was to be brought into view. Whoever scrolls the list watches it.
	Reveals int

	tab int
	row int // the finding or note chosen, or -1
}

// NewLists returns one that lists the shots.
func NewLists(m *model.Model) *Lists { return &Lists{Model: m, row: -1} }

// tabs returns those that the recording has a use for. A report needs none but to reach its other pellets and its notes.
func (ls *Lists) tabs() (tabs []int) {
	report := ls.IsReport()
	for tab, l := range ls.Lists {
		evenIfEmpty := tab == shotsTab && len(ls.ListsInUse()) == 0
		if ls.Index.Serverless() {
			evenIfEmpty = l.Kind == explain.DesyncKind
		}
		if len(l.All) > 1 || !report && (len(l.All) > 0 || evenIfEmpty) {
			tabs = append(tabs, tab)
		}
	}
	if !report {
		tabs = append(tabs, findingsTab)
	}
	if !report || len(ls.NoteRows()) > 0 {
		tabs = append(tabs, notesTab)
	}
	return tabs
}

// shown returns the tab on show.
func (ls *Lists) shown() int {
	if tabs := ls.tabs(); len(tabs) > 0 && !slices.Contains(tabs, ls.tab) {
		return tabs[0]
	}
	return ls.tab
}

// List returns the one on show, or nil if that is the findings or the notes.
func (ls *Lists) List() *model.List {
	if tab := ls.shown(); tab >= 0 {
		return ls.Lists[tab]
	}
	return nil
}

// Nearest returns the list on show or, beside the findings or the notes, that of the selected incident.
func (ls *Lists) Nearest() *model.List {
	switch {
	case ls.List() != nil:
		return ls.List()
	case ls.Selected != nil:
		return ls.ListOf(ls.Selected.Kind)
	case ls.Index.Serverless():
		return ls.ListOf(explain.DesyncKind)
	}
	return ls.Shots
}

// Faults returns the list whose faults to step through. It is the Nearest, unless that has the rollbacks, which are no fault.
func (ls *Lists) Faults() *model.List {
	if l := ls.Nearest(); l.Kind != explain.RollbackKind {
		return l
	}
	return ls.ListOf(explain.DesyncKind)
}

// title returns the text on a tab, such as "Shots 12".
func (ls *Lists) title(tab int) string {
	switch tab {
	case findingsTab:
		return fmt.Sprint("Findings ", len(ls.Index.Findings))
	case notesTab:
		return fmt.Sprint("Notes ", len(ls.Notes))
	}
	return fmt.Sprint(capital(ls.Lists[tab].Kind.Names()), " ", len(ls.Lists[tab].Listed))
}

// capital is for the viewer's own words, which are ASCII.
func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// Describe returns the lists, or nil if there is nothing to choose from. Of a list of
// incidents, which may be very long, it words only count rows from number first on.
func (ls *Lists) Describe(first, count int) *viewmodel.Lists {
	tabs := ls.tabs()
	if len(tabs) == 0 {
		return nil
	}
	out := &viewmodel.Lists{}
	for _, tab := range tabs {
		open := viewmodel.Command{Name: viewmodel.OpenTab, Value: strconv.Itoa(tab)}
		out.Tabs = append(out.Tabs, viewmodel.Control{Kind: viewmodel.Toggle, Label: ls.title(tab), Command: open, On: tab == ls.shown()})
	}
	switch l := ls.List(); {
	case l != nil:
		ls.describeIncidents(out, l, first, count)
	case ls.shown() == findingsTab:
		ls.describeFindings(out)
	default:
		ls.describeNotes(out)
	}
	if !ls.IsReport() {
		ls.describeFilters(out)
	}
	if out.Total > 0 {
		out.Empty = ""
	} else if !ls.Load.Done && ls.shown() != notesTab {
		out.Empty = "Reading…"
	}
	return out
}

// Chosen returns the number of the chosen row in the list on show, or -1.
func (ls *Lists) Chosen() int {
	if l := ls.List(); l != nil {
		return slices.Index(l.Listed, ls.Selected)
	}
	return ls.row
}

// ShowChoice turns to the list that has the selected incident. The findings and the notes stay on show.
func (ls *Lists) ShowChoice(another bool) {
	if ls.tab >= shotsTab {
		ls.tab = slices.Index(ls.Lists, ls.ListOf(ls.Selected.Kind))
	}
	if another {
		ls.Reveals++
	}
}

// OpenTab turns to a list, by the value of its tab's command.
func (ls *Lists) OpenTab(value string) {
	if tab, err := strconv.Atoi(value); err == nil && slices.Contains(ls.tabs(), tab) {
		ls.open(tab)
	}
}

// NextTab turns to the next list.
func (ls *Lists) NextTab() { ls.open(model.Cycle(ls.tabs(), ls.shown(), 1)) }

// Any reports whether there is a list at all.
func (ls *Lists) Any() bool { return len(ls.tabs()) > 0 }

// Several reports whether there is another list to turn to.
func (ls *Lists) Several() bool { return len(ls.tabs()) > 1 }

func (ls *Lists) open(tab int) {
	ls.tab, ls.row = tab, -1
	ls.Reveals++
}

func rowCommand(name string, row int) viewmodel.Command {
	return viewmodel.Command{Name: name, Value: strconv.Itoa(row)}
}

// OpenRow does what a click on a row of the list on show does. A finding's leads to the incidents that it is about.
func (ls *Lists) OpenRow(row int) {
	switch l := ls.List(); {
	case row < 0:
	case l != nil && row < len(l.Listed):
		ls.Select(l.Listed[row])
	case ls.shown() == findingsTab:
		ls.OpenFinding(row)
	case ls.shown() == notesTab && row < len(ls.NoteRows()):
		ls.row = row
		ls.GoToNote(ls.NoteRows()[row].Note)
	}
}

// StepList goes to the next row of the list on show or, with a direction of -1, to the one before.
func (ls *Lists) StepList(direction int) {
	step := func(count int) bool {
		ls.row = min(max(0, ls.row+direction), count-1)
		ls.Reveals++
		return count > 0
	}
	switch l := ls.List(); {
	case l != nil:
		ls.Step(l, direction)
	case ls.shown() == findingsTab && step(len(ls.Index.Findings)):
		ls.ClearSearch()
		ls.GoToFinding(&ls.Index.Findings[ls.row])
	case ls.shown() == notesTab && step(len(ls.NoteRows())):
		ls.OpenRow(ls.row)
	}
}
