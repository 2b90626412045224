package describe

import (
	"cmp"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

// Why explains what is selected: the story in plain words, what to check, and then the evidence that bears on its cause.
// It returns nil if nothing is selected.
func Why(m *model.Model) *viewmodel.Why {
	in := m.Selected
	if in == nil {
		return nil
	}
	why := &viewmodel.Why{
		Icon: widget.IncidentIcon(in), Headline: m.Retell(in, in.Facts.Headline()), Cause: causeOf(m, in), Evidence: in.Evidence(),
		Controls: []viewmodel.Control{
			widget.KeyButton("Copy text", "y", "copy the explanation"),
			widget.KeyButton("Copy moment", "Y", "copy the command or the link that opens this moment again"),
		},
	}
	if !m.ByDesign(in) {
		why.Advice = in.Facts.Advice()
	}
	player, at := m.Retell(in, "You"), " at "+explain.Clock(in.T)
	name := viewmodel.Text{Text: capital(in.Kind.Name) + " " + explain.Printable(in.Number)}
	switch facts := in.Facts.(type) {
	case *explain.Shot:
		why.Title = shotTitle(player, facts)
		name.Text, name.Tone = name.Text+": "+explain.Printable(string(facts.Verdict)), widget.VerdictTone(facts.Verdict)
		addShot(why, m, facts)
	case *explain.Correction:
		why.Title, name.Text = player+" was moved by a correction"+at, "Correction at input "+in.Number
		why.Table = inputsOf(facts)
	case *explain.Glitch:
		why.Title = m.Motion().Name + " " + pastOf[facts.Look] + " on " + m.PlayerName(in.Client) + "'s screen from " +
			explain.Clock(in.T) + " to " + explain.Clock(in.T+in.Duration)
		name.Text = "Glitch: " + string(facts.Look)
	case *explain.Desync:
		name.Text = "Desync at tick " + in.Number
		addDesync(why, m, facts)
	case *explain.Rollback:
		name.Text = "Rollback to tick " + in.Number
		addRollback(why, facts)
	default:
		why.Title = player + " had this " + in.Kind.Name + at
	}
	why.Outcome = []viewmodel.Text{name}
	if in.Fault {
		why.Outcome = append(why.Outcome, viewmodel.Text{Text: m.ListOf(in.Kind).FaultWord(), Tone: viewmodel.Fault})
	}
	return why
}

var pastOf = map[explain.Look]string{explain.Freeze: "froze", explain.Jump: "jumped", explain.Judder: "juddered", explain.Vanish: "vanished"}

// shotTitle names the time at which the viewer shows the shot. It claims no aim for a shot that hit nobody on either side.
func shotTitle(shooter string, s *explain.Shot) string {
	title := shooter + " fired"
	switch target := cmp.Or(s.Seen.Entity, s.Tested.Entity); {
	case target == nil:
	case s.OnScreen == record.Hit || s.Verdict == record.Hit:
		title = shooter + " shot at " + explain.Name(target)
	default:
		title += ", nearest to " + explain.Name(target) + ","
	}
	title += " at " + explain.Clock(s.Time())
	switch start := model.StartOf(s); {
	case s.Flights != nil && s.Flights.Landed.Set:
		title += ", and it landed at " + explain.Clock(s.Flights.Landed.Value)
	case start != s.Time():
		title += ", and the deciding leg set out at " + explain.Clock(start)
	}
	return title
}

// causeOf states the cause as surely as its proof allows.
func causeOf(m *model.Model, in *incident.Incident) viewmodel.Cause {
	cause := viewmodel.Cause{Lead: "Cause:", Words: model.CauseWords(in.Kind, in.Cause), Identifier: in.Standing()}
	switch {
	case explain.Cause(in.Cause) == explain.Agreed || in.Kind == explain.RollbackKind:
		cause.Lead = "No fault:"
	case in.Proof == incident.Likely:
		cause.Lead = "Likely cause, not proved:"
	case in.Proof == incident.Shown:
		cause.Lead = "Cause, shown by the recording:"
	}
	var remarks []string
	for _, other := range in.Also.All() {
		remarks = append(remarks, "together with "+model.CauseWords(in.Kind, other)+" ("+string(other)+")")
	}
	if m.ByDesign(in) {
		remarks = append(remarks, "which is by design")
	}
	cause.Remark = strings.Join(remarks, ", ")
	return cause
}

// addShot adds the shot's age and its steps, where those bear on its cause, and its labelled lines.
func addShot(why *viewmodel.Why, m *model.Model, s *explain.Shot) {
	if s.Cause == explain.TooOld || s.Cause == explain.Clamped || s.Cause == explain.Agreed {
		why.Age = ageOf(m, s)
	}
	if s.StepsMatter() {
		why.Table = stepsOf(s)
		why.TableNote = "Derived: each step swaps one of the client's values for the server's. The margin is from the shot to the hitbox, below zero inside."
	}
	if s.Weapon != "" {
		why.Facts = append(why.Facts, viewmodel.Fact{Label: "Weapon", Text: explain.Printable(s.Weapon)})
	}
	if pellets := m.Evidence().Pellets; len(pellets) > 1 {
		why.Facts = append(why.Facts, viewmodel.Fact{Label: "Hits", Text: pellets.Summary()})
	}
	for _, fact := range s.Facts() {
		why.Facts = append(why.Facts, viewmodel.Fact{Label: fact.Label, Text: fact.Text})
	}
}

// rowOf makes a row to be read. One that is chosen is the one at fault.
func rowOf(texts []string, chosen bool) viewmodel.Row {
	row := viewmodel.Row{Chosen: chosen}
	for _, text := range texts {
		cell := viewmodel.Text{Text: text}
		if chosen {
			cell.Tone = viewmodel.Fault
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// stepsOf leaves out those that changed nothing.
func stepsOf(s *explain.Shot) *viewmodel.Table {
	walk := s.Walk()
	headings := walk[0]
	table := &viewmodel.Table{Name: "Steps", Rows: []viewmodel.Row{rowOf(walk[1][:], false)}, Columns: []viewmodel.Column{
		{Heading: headings[0]}, {Heading: headings[1], Numbers: true}, {Heading: headings[2], Numbers: true}, {Heading: headings[3], Wraps: true},
	}}
	for i, cells := range walk[2:] {
		if isCause := s.Steps[i].Cause == s.Cause; isCause || !s.Negligible(s.Steps[i]) {
			table.Rows = append(table.Rows, rowOf(cells[:], isCause))
		}
	}
	return table
}

// inputsOf lays the two sides' inputs side by side, and marks the one at which they parted. It returns nil if there are none.
func inputsOf(c *explain.Correction) *viewmodel.Table {
	rows := c.Table()
	if len(rows) == 0 {
		return nil
	}
	table := &viewmodel.Table{Name: "Inputs"}
	for _, heading := range rows[0] {
		table.Columns = append(table.Columns, viewmodel.Column{Heading: heading})
	}
	model.Last(table.Columns).Wraps = true
	for i, cells := range rows[1:] {
		table.Rows = append(table.Rows, rowOf(cells[:], c.Inputs[i].Parted))
	}
	return table
}
