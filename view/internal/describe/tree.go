package describe

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

const (
	// membersAtOnce is how many members of an object or a list are shown at first, and how many more each time that more are asked for.
	membersAtOnce = 40
	// usualRows is how long the tree may get by branches that open by themselves.
	usualRows = 120
	// smallState is the length of JSON up to which every branch starts open.
	smallState = 600
)

// Tree shows the state of a rollback game, and remembers what the user has opened in it.
type Tree struct {
	*model.Model
	// Shown, if someone has switched it, says whether the tree is on the screen.
	Shown record.Opt[bool]
	// Live asks for each peer's newest state in place of the confirmed one.
	Live bool

	opened map[string]bool // by path; a branch that is absent is open if it has a difference
	more   map[string]int  // by path, how many members beyond membersAtOnce are shown
}

// NewTree returns one with nothing opened.
func NewTree(m *model.Model) *Tree {
	return &Tree{Model: m, opened: map[string]bool{}, more: map[string]int{}}
}

// Use carries out the command of a row.
func (t *Tree) Use(c viewmodel.Command) {
	if c.Name == viewmodel.MoreFields {
		t.more[c.Value] += membersAtOnce
	} else {
		t.opened[c.Value] = c.Name == viewmodel.OpenField
	}
}

// Describe returns the tree, with a column for each side.
func (t *Tree) Describe(now *model.Moment) *viewmodel.Inspector {
	states := t.States(now, t.Live)
	card := &viewmodel.Inspector{Table: viewmodel.Table{Name: states.Title, Columns: []viewmodel.Column{{Heading: "field"}, {Heading: "differs"}}}}
	if !t.AtSides() {
		card.Controls = append(card.Controls, widget.KeyToggle("Guesses", "L", "show each peer's newest state, in place of the confirmed one", t.Live))
	}
	card.Controls = append(card.Controls, widget.SignButton("×", "Close the state", "S"))
	for _, side := range states.Sides {
		card.Table.Columns = append(card.Table.Columns, viewmodel.Column{Heading: side.Name})
	}
	t.addMembers(&card.Table, states.Root(), 0, len(states.Sides) > 0 && len(states.Sides[0].State) <= smallState)
	if len(card.Table.Rows) == 0 {
		card.Table.Name, card.Empty = "State", "No state is recorded here."
	}
	return card
}

func (t *Tree) addMembers(table *viewmodel.Table, parent *model.Field, depth int, small bool) {
	members := parent.Members()
	shown := membersAtOnce
	if !small && parent.Differing > 0 && depth > 0 { // its equal members would push the other differences out of sight
		shown = min(shown, parent.Differing+2)
	}
	shown = min(len(members), shown+t.more[parent.Path])
	for _, f := range members[:shown] {
		key := f.Key
		for len(f.Members()) == 1 { // a chain of single members takes one row
			f = f.Members()[0]
			key += "." + f.Key
		}
		open, chosen := t.opened[f.Path]
		if !chosen {
			open = (small || f.Differing > 0) && len(table.Rows) < usualRows
		}
		table.Rows = append(table.Rows, fieldRow(f, key, depth, open))
		if open {
			t.addMembers(table, f, depth+1, small)
		}
	}
	if rest := members[shown:]; len(rest) > 0 {
		differing := 0
		for _, f := range rest {
			differing += f.Differing
		}
		row := viewmodel.Row{Depth: depth, Branch: viewmodel.Closed, Cells: make([]viewmodel.Text, len(table.Columns))}
		row.Cells[0] = viewmodel.Text{Text: fmt.Sprint(len(rest), " more"), Tone: viewmodel.Quiet}
		row.Cells[1] = differsMark(differing, true)
		row.Command = viewmodel.Command{Name: viewmodel.MoreFields, Value: parent.Path}
		table.Rows = append(table.Rows, row)
	}
}

func fieldRow(f *model.Field, key string, depth int, open bool) viewmodel.Row {
	isBranch := len(f.Members()) > 0
	mark := differsMark(f.Differing, isBranch)
	row := viewmodel.Row{Depth: depth, Branch: viewmodel.Leaf, Tip: model.Cut(f.Path, 300)}
	row.Cells = []viewmodel.Text{{Text: model.Cut(key, 36), Tone: mark.Tone}, mark}
	for _, json := range f.Values {
		cell := viewmodel.Text{Text: model.ValueText(json), Tone: mark.Tone}
		switch {
		case !isBranch:
			row.Tip += "\n" + model.Cut(json, 120)
		case strings.HasPrefix(json, "{"):
			cell = viewmodel.Text{Text: "{…}", Tone: viewmodel.Quiet}
		case strings.HasPrefix(json, "["):
			cell = viewmodel.Text{Text: "[…]", Tone: viewmodel.Quiet}
		}
		row.Cells = append(row.Cells, cell)
	}
	if isBranch && open {
		row.Branch, row.Command = viewmodel.Open, viewmodel.Command{Name: viewmodel.CloseField, Value: f.Path}
	} else if isBranch {
		row.Branch, row.Command = viewmodel.Closed, viewmodel.Command{Name: viewmodel.OpenField, Value: f.Path}
	}
	return row
}

// differsMark is the sign of a value that differs, or that with the number of such values in a branch.
func differsMark(count int, isBranch bool) viewmodel.Text {
	switch {
	case count == 0:
		return viewmodel.Text{}
	case isBranch:
		return viewmodel.Text{Text: fmt.Sprint("≠ ", count), Tone: viewmodel.Fault}
	}
	return viewmodel.Text{Text: "≠", Tone: viewmodel.Fault}
}
