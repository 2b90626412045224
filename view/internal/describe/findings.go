package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
)

func (ls *Lists) describeFindings(out *viewmodel.Lists) {
	out.Total, out.Empty = len(ls.Index.Findings), "No systematic fault was found."
	out.Table = viewmodel.Table{Name: "Findings", Columns: []viewmodel.Column{{Heading: "Faults that recur, the most harmful first", Wraps: true}}}
	for row, f := range ls.Index.Findings {
		f.Summary = strings.Replace(f.Summary, "For client ", "For "+ls.Index.ClientNoun()+" ", 1)
		text := viewmodel.Text{Text: f.Summary}
		switch {
		case f.ByDesign:
			text = viewmodel.Text{Text: "By design: " + f.Summary, Tone: viewmodel.Quiet}
		case f.Proof != "":
			text.Text = capital(string(f.Proof)) + ": " + f.Summary
		}
		out.Table.Rows = append(out.Table.Rows, viewmodel.Row{Cells: []viewmodel.Text{text}, Chosen: row == ls.row, Command: rowCommand(viewmodel.OpenRow, row)})
	}
}

// OpenFinding goes to the example of a finding, by its number. The lists then have only what the finding is about.
func (ls *Lists) OpenFinding(number int) {
	if number < 0 || number >= len(ls.Index.Findings) {
		return
	}
	f := &ls.Index.Findings[number]
	ls.ClearSearch()
	ls.GoToFinding(f)
	for _, l := range ls.Lists {
		l.Show, l.Cause = "", ""
	}
	ls.Filter.Finding = f
	ls.Refilter()
	ls.turnToMatches()
}

// OpenChosenFinding reports whether one is chosen.
func (ls *Lists) OpenChosenFinding() bool {
	chosen := ls.shown() == findingsTab && ls.row >= 0
	if chosen {
		ls.OpenFinding(ls.row)
	}
	return chosen
}

// Finding states the chosen client's first finding as surely as its proof allows. One that is by design does not look like a fault.
func Finding(m *model.Model) (_ viewmodel.Notice, ok bool) {
	number := slices.IndexFunc(m.Index.Findings, func(f explain.Finding) bool { return f.Client == m.Client || f.Kind == explain.DesyncKind.Name })
	if number < 0 || m.IsReport() {
		return viewmodel.Notice{}, false
	}
	f := &m.Index.Findings[number]
	text, tone := f.Text, viewmodel.Fault
	if f.Proof == incident.Likely {
		text = "it may be that " + text
	}
	switch {
	case f.ByDesign:
		text, tone = "By design: "+text, viewmodel.Quiet
	case f.Proof != "":
		text = fmt.Sprintf("Finding, %s: %s", f.Proof, text)
	default:
		text = "Finding: " + text
	}
	list := &viewmodel.Control{Label: "List", Tip: "list only what this finding is about", Command: rowCommand(viewmodel.OpenFinding, number)}
	return viewmodel.Notice{Text: viewmodel.Text{Text: text + ".", Tone: tone}, Action: list}, true
}
