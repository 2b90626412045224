package describe

import (
	"cmp"
	"strconv"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
	"github.com/hindsight/hindsight/view/internal/widget"
)

func (ls *Lists) describeIncidents(out *viewmodel.Lists, l *model.List, first, count int) {
	out.Total = len(l.Listed)
	out.First = max(0, min(first, out.Total-count))
	out.Empty = "No " + l.Kind.Name + " passes the filters and the search."
	if len(l.All) == 0 {
		out.Empty = "The recording has no " + l.Kind.Names() + "."
	}
	if len(l.All) == 0 && l.Kind == explain.DesyncKind {
		out.Empty = "No desync was found."
	}
	out.Table = viewmodel.Table{Name: capital(l.Kind.Names()), Columns: ls.columnsOf(l.Kind)}
	for row := out.First; row < min(out.First+count, out.Total); row++ {
		in := l.Listed[row]
		out.Table.Rows = append(out.Table.Rows, viewmodel.Row{
			Icon: widget.IncidentIcon(in), Cells: ls.cellsOf(in), Tip: causeTip(in),
			Chosen: in == ls.Selected, Command: rowCommand(viewmodel.OpenRow, row),
		})
	}
}

// columnsOf gives a shot its outcome on each side, a desync its field, a rollback its depth, and any other kind its size.
func (ls *Lists) columnsOf(kind *incident.Kind) []viewmodel.Column {
	columns := []viewmodel.Column{{Heading: capital(kind.Name)}}
	if ls.Filter.AllClients() {
		columns = append(columns, viewmodel.Column{Heading: ls.Reword("Client")})
	}
	columns = append(columns, viewmodel.Column{Heading: "Time"})
	switch kind {
	case explain.ShotKind:
		columns = append(columns, viewmodel.Column{Heading: "Screen"}, viewmodel.Column{Heading: "Server"})
	case explain.DesyncKind:
		columns = append(columns, viewmodel.Column{Heading: "Field"})
	case explain.RollbackKind:
		columns = append(columns, viewmodel.Column{Heading: "Depth", Numbers: true}, viewmodel.Column{Heading: "Moved", Numbers: true})
	default:
		columns = append(columns, viewmodel.Column{Heading: "Size", Numbers: true})
	}
	return append(columns, viewmodel.Column{Heading: "Cause"})
}

func (ls *Lists) cellsOf(in *incident.Incident) []viewmodel.Text {
	cells := []viewmodel.Text{{Text: explain.Printable(model.NameOf(in))}}
	add := func(text string, tone viewmodel.Tone) {
		cells = append(cells, viewmodel.Text{Text: explain.Printable(text), Tone: tone})
	}
	if ls.Filter.AllClients() {
		add(in.Client.String(), "")
	}
	add(explain.Clock(in.T), viewmodel.Quiet)
	if rollback, ok := in.Facts.(*explain.Rollback); ok {
		add(strconv.Itoa(rollback.Depth), "")
	}
	switch shot, isShot := in.Facts.(*explain.Shot); {
	case isShot:
		add(cmp.Or(shot.SeenPart(), string(shot.OnScreen)), widget.VerdictTone(shot.OnScreen))
		add(cmp.Or(shot.Part(), string(shot.Verdict)), widget.VerdictTone(shot.Verdict))
	case in.Kind == explain.DesyncKind:
		add(model.Cut(in.Facts.(*explain.Desync).Field, 24), "")
	case in.Size.Set:
		add(ls.Dist(in.Size.Value), "")
	default:
		add("", "")
	}
	cause, tone := model.CauseWords(in.Kind, in.Cause), viewmodel.Quiet
	if in.Proof == incident.Likely {
		cause += model.LikelyMark
	}
	if in.Fault {
		tone = viewmodel.Fault
	}
	add(cause, tone)
	return cells
}

// causeTip gives the identifier of a row's cause, and explains the mark of one that is only likely.
func causeTip(in *incident.Incident) string {
	if in.Proof == incident.Likely {
		return "Likely (" + model.LikelyMark + "): the cause may be " + in.Standing()
	}
	return in.Standing()
}
