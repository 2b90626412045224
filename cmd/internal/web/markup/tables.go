package markup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
)

func classOf(column viewmodel.Column, tone viewmodel.Tone) string {
	return strings.TrimSpace(when(column.Numbers, "numbers ") + when(column.Wraps, "prose ") + string(tone))
}

func (w *writer) table(t *viewmodel.Table) {
	hasActions := slices.ContainsFunc(t.Rows, func(r viewmodel.Row) bool { return r.Actions != nil })
	// Tab stops at one row only, since Up and Down go through the others.
	stop := max(0, slices.IndexFunc(t.Rows, func(r viewmodel.Row) bool { return r.Chosen }))
	w.open("table", "aria-label", t.Name)
	w.open("thead")
	w.open("tr")
	for _, column := range t.Columns {
		if column.Heading == "" {
			w.element("td", "")
		} else {
			w.element("th", column.Heading, "scope", "col", "class", classOf(column, ""))
		}
	}
	if hasActions {
		w.element("td", "")
	}
	w.close("tr")
	w.close("thead")
	w.open("tbody")
	for i := range t.Rows {
		w.row(t, &t.Rows[i], i == stop)
	}
	w.close("tbody")
	w.close("table")
}

// row makes the first cell of one that opens a button, so that the keyboard reaches it.
func (w *writer) row(t *viewmodel.Table, row *viewmodel.Row, tabStop bool) {
	w.open("tr", "data-command", row.Command.Name, "data-value", row.Command.Value, "title", row.Tip, "aria-current", when(row.Chosen, "true"))
	for i, cell := range row.Cells {
		w.open("td", "class", classOf(t.Columns[i], cell.Tone))
		switch {
		case i == 0 && row.Branch != "":
			w.branch(row)
		case i == 0 && row.Command.Name != "":
			w.open("button", "type", "button", "class", "opens", "tabindex", when(!tabStop, "-1"))
			w.icon(row.Icon)
			w.text(cell.Text)
			w.close("button")
		default:
			w.text(cell.Text)
		}
		w.close("td")
	}
	if row.Actions != nil {
		w.within("td", func() { w.group("Actions", "actions", row.Actions) })
	}
	w.close("tr")
}

// branch writes the first cell of a row in a tree, which is a button if the row can be opened or closed.
func (w *writer) branch(row *viewmodel.Row) {
	class := "field depth-" + strconv.Itoa(row.Indent())
	if row.Branch == viewmodel.Leaf {
		w.element("span", row.Cells[0].Text, "class", class)
	} else {
		w.element("button", row.Cells[0].Text, "type", "button", "class", class, "aria-expanded", strconv.FormatBool(row.Branch == viewmodel.Open))
	}
}

// scrolled writes a table in a box that the keyboard can scroll, for a screen that is too small for it.
func (w *writer) scrolled(t *viewmodel.Table) {
	w.within("div", func() { w.table(t) }, "class", "scrolled", "tabindex", "0", "role", "group", "aria-label", t.Name)
}

func (w *writer) lists(lists *viewmodel.Lists) {
	if lists == nil {
		return
	}
	w.open("div", "class", "bar")
	w.group("Lists", "", lists.Tabs)
	w.group("Next", "last", lists.Next)
	w.close("div")
	if lists.Searchable {
		w.open("form", "class", "bar filters", "role", "search", "data-submit", viewmodel.OpenRow)
		for i := range lists.Filters {
			w.control(&lists.Filters[i])
		}
		w.open("input", "type", "search", "id", "search", "aria-label", "Search", "placeholder", "Search", "title", viewmodel.SearchHint+"  [/]",
			"autocomplete", "off", "data-command", viewmodel.Search, "value", lists.Search)
		w.close("form")
	}
	w.open("div", "class", "rows")
	more := func(c *viewmodel.Control) {
		w.open("div", "class", "more")
		if c != nil {
			w.control(c)
		}
		w.close("div")
	}
	more(lists.Earlier)
	if lists.Empty != "" {
		w.element("p", lists.Empty, "class", "quiet empty")
	} else {
		w.table(&lists.Table)
	}
	more(lists.Later)
	w.close("div")
}

func (w *writer) inspector(name string, card *viewmodel.Inspector) {
	if card == nil {
		return
	}
	w.open("div", "class", "bar")
	w.element("h2", card.Table.Name)
	w.group(name, "last", card.Controls)
	w.close("div")
	if card.Empty != "" {
		w.element("p", card.Empty, "class", "quiet")
	} else {
		w.scrolled(&card.Table)
	}
}
