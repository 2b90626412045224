// Package panel paints the view model in a window: the lists, the explanation and the inspector.
package panel

import (
	"math"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/describe"
	"github.com/hindsight/hindsight/view/internal/widget"
	"github.com/hindsight/hindsight/view/ui"
)

// A row of incidents is one line of text and its padding.
const (
	rowPadding = 1
	rowHeight  = 19
)

// Sidebar is the lists, with the explanation of what is selected under them.
type Sidebar struct {
	*widget.Screen
	lists *describe.Lists

	// Searching says that the search field has the keyboard.
	Searching bool
	search    widget.Field

	scroll   float64
	revealed int // the lists' Reveals when the chosen row was last brought into view
	// WhyScroll is how far the explanation is scrolled.
	WhyScroll float64
}

// NewSidebar returns one for some lists.
func NewSidebar(lists *describe.Lists, w *widget.Screen) *Sidebar {
	return &Sidebar{Screen: w, lists: lists}
}

// Draw draws the tabs, the list and the explanation, which may be nil.
func (b *Sidebar) Draw(r ui.Rect, why *viewmodel.Why) {
	defer b.List.Clip(r)()
	b.List.Fill(r.CutLeft(1), widget.Rule)
	r.CutTop(2)
	b.drawLists(&r)
	r.CutLeft(10)
	b.Scrolled(r, &b.WhyScroll, func(r *ui.Rect) {
		if why != nil {
			drawWhy(b.Screen, r, why)
		} else if len(b.lists.ListsInUse()) > 0 {
			r.CutTop(8)
			b.Paragraph(r, viewmodel.NothingSelected, widget.Normal, widget.Dim)
		}
	})
}

func (b *Sidebar) drawLists(r *ui.Rect) {
	rows := b.rowsFor(r.H)
	if chosen := b.lists.Chosen(); b.lists.List() != nil {
		b.reveal(float64(chosen)*rowHeight, float64(chosen+1)*rowHeight, rows*rowHeight)
	}
	lists := b.lists.Describe(int(b.scroll/rowHeight), int(rows)+2)
	if lists == nil {
		return
	}
	tabs := b.Flow(r, widget.BarHeight)
	tabs.Left(lists.Tabs...)
	tabs.Right(lists.Next...)
	if lists.Searchable {
		b.drawFilters(r, lists)
	}
	b.drawList(r.CutTop(widget.LineHeight(widget.Small)+rowPadding+rows*rowHeight), lists)
	b.List.Fill(r.CutTop(5).Inset(0, 2), widget.Rule)
}

// rowsFor returns how many rows of a list to show in a height. The explanation gets the rest.
func (b *Sidebar) rowsFor(height float64) float64 {
	rows := math.Floor(max(2, min(height-380, 0.3*height)/rowHeight))
	if b.lists.Load.Done && !b.lists.Load.Following && b.lists.List() != nil {
		longest := 1
		for _, l := range b.lists.Lists {
			longest = max(longest, len(l.All))
		}
		if l := b.lists.List(); l.Kind == explain.DesyncKind { // which are few, and have much to explain
			longest = max(2, len(l.All))
		}
		rows = min(rows, float64(longest))
	}
	return rows
}

// reveal scrolls a list of a height so that a part of it is in view, if that has been asked for.
func (b *Sidebar) reveal(top, bottom, height float64) {
	if b.revealed == b.lists.Reveals {
		return
	}
	above := 0.0 // a row to show before it, if there is room for one on each side
	if height >= bottom-top+2*rowHeight {
		above = rowHeight
	}
	b.scroll = max(0, min(max(b.scroll, bottom+rowHeight-height), top-above))
	b.revealed = b.lists.Reveals
}

func (b *Sidebar) drawList(r ui.Rect, lists *viewmodel.Lists) {
	if lists.Total == 0 {
		b.LabelCentered(r, lists.Empty, widget.Normal, widget.Dim)
		return
	}
	rows := lists.Table.Rows
	t := newTable(b.Screen, &lists.Table, widget.Normal, rowPadding, r.W-22)
	t.drawHeadings(new(r.CutTop(widget.LineHeight(widget.Small)+rowPadding).Inset(8, 0)))
	top := 0.0
	for i := 0; i < len(rows) && !rows[i].Chosen; i++ {
		top += t.heightOf(&rows[i])
	}
	if chosen := b.lists.Chosen(); chosen >= 0 && chosen < len(rows) {
		b.reveal(top, top+t.heightOf(&rows[chosen]), r.H)
	} else {
		b.reveal(0, 0, r.H)
	}
	b.Scrolled(r, &b.scroll, func(r *ui.Rect) {
		*r = r.Inset(7, 0)
		r.CutTop(float64(lists.First) * rowHeight)
		for i := range rows {
			t.drawRow(r, &rows[i])
		}
		r.CutTop(float64(lists.Total-lists.First-len(rows)) * rowHeight)
	})
}

func (b *Sidebar) drawFilters(r *ui.Rect, lists *viewmodel.Lists) {
	bar := b.Flow(r, widget.BarHeight)
	bar.Left(lists.Filters...)
	bar.Need(100)
	if b.search.String() != lists.Search {
		b.search = widget.NewField(lists.Search)
	}
	if lists.Search != "" {
		bar.Right(viewmodel.Control{Sign: "×", Tip: "end the search  [Escape]", Command: viewmodel.Command{Name: viewmodel.ClearSearch}})
	}
	b.Field(bar.Line.Inset(2, 2), &b.search, widget.Small, "Search", b.Searching)
	b.OnClick(bar.Line, viewmodel.SearchHint+"  [/]", func() { b.Run(viewmodel.Command{Name: "/"}) })
}

// TypeInSearch narrows the lists at each key. Enter keeps the search and goes to its first match, and Escape ends it.
func (b *Sidebar) TypeInSearch(e ui.Event) {
	b.search.Edit(e)
	b.lists.Search(b.search.String())
	if e.Action != ui.KeyDown {
		return
	}
	switch e.Key {
	case "Up", "Down":
		b.Run(viewmodel.Command{Name: e.Key})
	case "Escape":
		b.Searching = false
		b.lists.Search("")
	case "Enter":
		b.Searching = false
		b.lists.OpenRow(0)
	}
}

// StartSearch gives the keyboard to the search field.
func (b *Sidebar) StartSearch() {
	b.Searching, b.search = true, widget.NewField(b.lists.Filter.Search)
	b.lists.Search(b.lists.Filter.Search)
}
