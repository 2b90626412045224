package describe

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/internal/model"
)

// This file words the desyncs and the rollbacks of a game without a server.

// mostRows is how many a table of an explanation has.
const mostRows = 24

// addSection adds a table of some lines under their headings, unless there are no lines. It counts those that it has no room for.
func addSection(why *viewmodel.Why, name, note string, headings []string, lines [][]string, total int) {
	if len(lines) == 0 {
		return
	}
	section := viewmodel.Section{Table: viewmodel.Table{Name: name}, Note: note}
	for _, heading := range headings {
		section.Table.Columns = append(section.Table.Columns, viewmodel.Column{Heading: heading})
	}
	for _, cells := range lines[:min(len(lines), mostRows)] {
		row := rowOf(cells, false)
		row.Tip = strings.Join(cells, "\n")
		section.Table.Rows = append(section.Table.Rows, row)
	}
	if left := total - len(section.Table.Rows); left > 0 {
		section.Note = strings.TrimSpace(fmt.Sprintf("And %d more. %s", left, note))
	}
	why.Sections = append(why.Sections, section)
}

// addDesync adds the fields that differ, the inputs, and how the difference spread.
func addDesync(why *viewmodel.Why, m *model.Model, d *explain.Desync) {
	why.Title = fmt.Sprintf("The peers part at tick %d, in %s", d.Tick, model.Cut(d.Field, 60))
	if d.Alone {
		why.Title = fmt.Sprintf("%s disagrees with itself at tick %d, in %s", model.PeerName(d.Peer), d.Tick, model.Cut(d.Field, 60))
	}
	states := model.States{Sides: model.Alike(m.DesyncSides()), Marked: true, Desync: d}
	addDifferences(why, "Fields that differ", "Field", &states)
	addInputs(why, m, d)
	addSpread(why, d)
}

// addInputs adds each input that the sides of a desync stepped with and do not share.
func addInputs(why *viewmodel.Why, m *model.Model, d *explain.Desync) {
	sides := m.DesyncSides()
	for i := range sides {
		sides[i].State = d.Sides[i].Inputs
	}
	addDifferences(why, "Inputs that differ", "Input", &model.States{Sides: model.Alike(sides), Marked: true})
}

// addDifferences adds a table of the values in which some states differ.
func addDifferences(why *viewmodel.Why, name, heading string, states *model.States) {
	headings := []string{heading}
	for _, side := range states.Sides {
		headings = append(headings, side.Name)
	}
	var lines [][]string
	root := states.Root()
	for _, f := range root.Differences(mostRows) {
		cells := []string{model.Cut(f.Path, 36)}
		for _, json := range f.Values {
			cells = append(cells, model.ValueText(json))
		}
		lines = append(lines, cells)
	}
	addSection(why, name, "", headings, lines, root.Differing)
}

// addSpread has a row for each tick at which the difference grew or shrank, and for the last.
func addSpread(why *viewmodel.Why, d *explain.Desync) {
	var lines [][]string
	for i, s := range d.Spread {
		if s.New == nil && i > 0 && i < len(d.Spread)-1 && s.Fields == d.Spread[i-1].Fields {
			continue
		}
		var names []string
		for _, field := range s.New[:min(len(s.New), 4)] {
			names = append(names, model.Cut(field, 36))
		}
		if left := len(s.New) - len(names); left > 0 {
			names = append(names, fmt.Sprint(left, " more"))
		}
		lines = append(lines, []string{fmt.Sprint(s.Tick), fmt.Sprint(s.Fields), strings.Join(names, ", ")})
	}
	note := ""
	if d.Healed.Set {
		note = fmt.Sprintf("They agree again at tick %d.", d.Healed.Value)
	}
	addSection(why, "How it spread", note, []string{"Tick", "Fields differing", "For the first time"}, lines, len(lines))
	if lines != nil {
		model.Last(why.Sections).Table.Columns[2].Wraps = true
	}
}

// addRollback adds the guesses that were wrong, and what they changed.
func addRollback(why *viewmodel.Why, r *explain.Rollback) {
	why.Title = fmt.Sprintf("%s went back to tick %d at %s, to a depth of %d", model.PeerName(r.Client), r.Tick, explain.Clock(r.T), r.Depth)
	var guesses, changes [][]string
	for _, g := range r.Guesses {
		guesses = append(guesses, []string{fmt.Sprint(g.Tick), model.Cut(g.Player, 24), model.ValueText(g.Guessed), model.ValueText(g.Real)})
	}
	for _, c := range r.Changes {
		changes = append(changes, []string{model.Cut(c.Field, 36), fmt.Sprint(c.Tick), model.ValueText(c.Drawn), model.ValueText(c.Became)})
	}
	const note = "Where the real input had not yet come, the last column is a newer guess."
	addSection(why, "Guessed and real inputs", note, []string{"Tick", "Player", "Guessed", "Real"}, guesses, len(guesses))
	addSection(why, "Fields that changed", "", []string{"Field", "Tick", "Drawn", "Became"}, changes, len(changes))
}

// Scope says how much was checked in a rollback game that has no desync, so that none is not mistaken for proof.
func Scope(m *model.Model) (_ viewmodel.Notice, ok bool) {
	scope := m.Index.Scope
	if !scope.Set || m.IsReport() || len(m.ListOf(explain.DesyncKind).All) > 0 {
		return viewmodel.Notice{}, false
	}
	text := viewmodel.Text{Text: "No desync was found. " + scope.Value.Text}
	if 2*scope.Value.Checked < scope.Value.Of {
		text.Tone = viewmodel.Warning
	}
	return viewmodel.Notice{Text: text}, true
}
