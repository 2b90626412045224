package describe

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

const everyone = "all"

func (ls *Lists) describeFilters(out *viewmodel.Lists) {
	l := ls.List()
	if l == nil {
		return
	}
	next := "Next fault"
	if l == ls.Shots {
		next = "Next dispute"
	} else if model.IsOfPeers(l.Kind) {
		next = "Next desync"
	}
	out.Next = []viewmodel.Control{widget.KeyButton(next, "d", "the next "+ls.Faults().FaultName()+ls.Reword(" of any client"))}
	out.Searchable, out.Search = true, ls.Filter.Search

	switch f := ls.Filter; {
	case f.Finding != nil:
		out.Filters = append(out.Filters, viewmodel.Control{
			Kind: viewmodel.Toggle, On: true, Label: "Finding: " + f.Finding.Kind + " ×",
			Tip: "Only what this finding is about is listed.  [Escape]", Command: viewmodel.Command{Name: viewmodel.ClearSearch},
		})
	case f.Search == "" && len(ls.Index.Order) > 1: // a search looks at every client
		whose := menu(ls.Reword("Clients"), viewmodel.FilterWhose, "", "u")
		whose.Options = []viewmodel.Option{{Label: ls.Reword("This client")}, {Label: ls.Reword("All clients"), Value: everyone}}
		if f.Everyone {
			whose.Command.Value = everyone
		}
		out.Filters = append(out.Filters, whose)
	}
	if len(l.Shows()) > 1 {
		out.Filters = append(out.Filters, showMenu(l))
	}
	out.Filters = append(out.Filters, causeMenu(l))
}

func menu(label, command, value, key string) viewmodel.Control {
	return viewmodel.Control{
		Kind: viewmodel.Menu, Label: label, Tip: "filter the list  [" + key + "]",
		Command: viewmodel.Command{Name: command, Value: value}, On: value != "",
	}
}

var showLabels = map[string]string{"hit": "Hits", "miss": "Misses", "none": "No verdict"}

func showMenu(l *model.List) viewmodel.Control {
	c := menu("Show", viewmodel.FilterShow, l.Show, "v")
	c.Options = []viewmodel.Option{{Label: "All " + l.Kind.Names()}}
	for _, show := range l.Shows()[1:] {
		c.Options = append(c.Options, viewmodel.Option{Label: cmp.Or(showLabels[show], capital(show)), Value: show})
	}
	return c
}

func causeMenu(l *model.List) viewmodel.Control {
	c := menu("Cause", viewmodel.FilterCause, string(l.Cause), "k")
	c.Options = []viewmodel.Option{{Label: "Any cause"}}
	for _, cause := range l.CausesPresent()[1:] {
		c.Options = append(c.Options, viewmodel.Option{Label: model.CauseWords(l.Kind, cause) + " (" + string(cause) + ")", Value: string(cause)})
	}
	return c
}

// filtered turns to the list that a filter is about to change.
func (ls *Lists) filtered() *model.List {
	if ls.List() == nil {
		ls.open(slices.Index(ls.Lists, ls.Nearest()))
	}
	return ls.List()
}

// SetFilter makes the choice of one of the filters' menus.
func (ls *Lists) SetFilter(c viewmodel.Command) {
	switch l := ls.filtered(); c.Name {
	case viewmodel.FilterWhose:
		ls.Filter.Everyone = c.Value == everyone
	case viewmodel.FilterShow:
		l.Show = c.Value
	default:
		l.Cause = incident.Cause(c.Value)
	}
	ls.Refilter()
}

// StepFilter makes the next choice of one of those menus.
func (ls *Lists) StepFilter(name string) {
	switch l := ls.filtered(); name {
	case viewmodel.FilterWhose:
		ls.Filter.Everyone = !ls.Filter.Everyone
	case viewmodel.FilterShow:
		l.Show = model.Cycle(l.Shows(), l.Show, 1)
	default:
		l.Cause = model.Cycle(l.CausesPresent(), l.Cause, 1)
	}
	ls.Refilter()
}

// Search narrows every list of incidents to those that match a text.
func (ls *Lists) Search(text string) {
	ls.filtered()
	if text != ls.Filter.Search {
		ls.Filter.Search = text
		ls.Refilter()
		ls.turnToMatches()
	}
}

// turnToMatches turns to the first list that has a match, unless the one on show has.
func (ls *Lists) turnToMatches() {
	hasMatch := func(l *model.List) bool { return l != nil && len(l.Listed) > 0 }
	if tab := slices.IndexFunc(ls.Lists, hasMatch); tab >= 0 && !hasMatch(ls.List()) {
		ls.open(tab)
	}
}

// ClearSearch ends the search, and the filter of a finding.
func (ls *Lists) ClearSearch() {
	if ls.Filter.Search != "" || ls.Filter.Finding != nil {
		ls.Filter.Search, ls.Filter.Finding = "", nil
		ls.Refilter()
	}
}
