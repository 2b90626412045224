package panel

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// StartSearch gives the keyboard to the search field.
func (b *Sidebar) StartSearch() {
	b.Searching = true
	b.ShowFiltered(true)
}

// TypeInSearch narrows the lists at each key. Enter keeps the search and goes to its first match, and Escape ends it.
func (b *Sidebar) TypeInSearch(e ui.Event) {
	b.search.Edit(e)
	key := ""
	if e.Action == ui.KeyDown {
		key = e.Key
	}
	if key == "Escape" {
		b.search = widget.Field{}
	}
	if text := b.search.String(); text != b.Filter.Search {
		b.Filter.Search = text
		b.Refilter()
		b.turnToMatches()
	}
	switch key {
	case "Escape":
		b.Searching = false
	case "Up":
		b.StepList(-1)
	case "Down":
		b.StepList(1)
	case "Enter":
		b.Searching = false
		if l := b.list(); l != nil && len(l.Listed) > 0 {
			b.Select(l.Listed[0])
		}
	}
}

// turnToMatches turns to the first list that has a match, unless several have and the tab on show is not an empty list.
func (b *Sidebar) turnToMatches() {
	matching := slices.DeleteFunc(slices.Clone(b.Lists), func(l *model.List) bool { return len(l.Listed) == 0 })
	if len(matching) == 1 || len(matching) > 1 && b.list() != nil && len(b.list().Listed) == 0 {
		b.open(slices.Index(b.Lists, matching[0]))
	}
}

// ClearFilters ends the search, and the filter of a finding.
func (b *Sidebar) ClearFilters() {
	if b.Filter.Search != "" || b.Filter.Finding != nil {
		b.search, b.Filter.Search, b.Filter.Finding = widget.Field{}, "", nil
		b.Refilter()
	}
}

func (b *Sidebar) drawFilters(bar ui.Rect) {
	bar.CutBottom(4)
	bar = bar.Inset(6, 0)
	f := b.Filter
	switch {
	case f.Finding != nil:
		text := widget.Small.Elide("finding: "+f.Finding.Kind, bar.W/2) + "  ×"
		b.Button(bar.CutLeft(widget.Small.Width(text)+18).Inset(2, 0), text, "Only what this finding is about is listed.  [Escape]", true, b.ClearFilters)
	case b.Searching || f.Search != "":
		b.Label(bar.CutLeft(widget.Small.Width("all clients")+10).Inset(2, 0), "all clients", widget.Small, widget.Dim)
	default:
		whose := map[bool]string{false: "this client", true: "all clients"}[f.Everyone]
		b.KeyButton(bar.CutLeft, whose, "u", "list this client's shots, or everyone's", f.Everyone)
	}
	if idle := f.Finding == nil && !b.Searching && f.Search == ""; b.tab == shotsTab {
		if idle || f.Verdict != "" {
			b.KeyButton(bar.CutLeft, "verdict: "+cmp.Or(f.Verdict, "any"), "v", "filter by verdict", f.Verdict != "")
		}
		if idle || f.Cause != "" {
			b.KeyButton(bar.CutLeft, "cause: "+cmp.Or(string(f.Cause), "any"), "k", "filter by cause", f.Cause != "")
		}
	}
	if f.Search != "" {
		b.Button(bar.CutRight(24).Inset(2, 0), "×", "end the search  [Escape]", false, b.ClearFilters)
	}
	if bar.W < 50 {
		return
	}
	hint := "Search: cause, weapon, part, player, note"
	if widget.Small.Width(hint)+24 > bar.W {
		hint = "Search"
	}
	b.Field(bar.Inset(2, 0), &b.search, widget.Small, hint, b.Searching)
	b.OnClick(bar, "search by cause, weapon, part, player or note  [/]", b.StartSearch)
}
