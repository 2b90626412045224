package explain

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/diagnoser/corrections"
	"github.com/hindsight/hindsight/record/internal/diagnoser/glitches"
	"github.com/hindsight/hindsight/record/internal/diagnoser/rollback"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
)

// registration ties a kind of incident to the diagnoser that finds it.
type registration struct {
	kind  *incident.Kind
	start func(*diagnoser.Pass)
}

// diagnosers is all that run on a recording. A new one needs only its line here.
var diagnosers = []registration{
	{ShotKind, shots.Start},
	{CorrectionKind, corrections.Start},
	{GlitchKind, glitches.Start},
	{DesyncKind, rollback.StartDesyncs},
	{RollbackKind, rollback.StartRollbacks},
}

// Kinds returns every kind of incident that a recording can have.
func Kinds() []*incident.Kind {
	var kinds []*incident.Kind
	for _, d := range diagnosers {
		kinds = append(kinds, d.kind)
	}
	return kinds
}

// ShotKind is that of the incidents whose Facts are a *Shot.
var ShotKind = &incident.Kind{
	Name:    "shot",
	Summary: "List every shot with its verdict and cause",
	Causes:  shots.Causes,
	Table: &incident.Table{
		Headings: []string{"CLIENT", "SHOT", "TIME", "SEEN", "VERDICT", "NO REWIND", "AGE", "MARGIN", "CAUSE", "WHY"},
		Cells:    shotCells,
		Faults:   "disputed",
		Blank:    Row{},
		Row: func(in *incident.Incident, file string) any {
			row := in.Facts.(*Shot).Row()
			row.File = file
			return row
		},
	},
	Clip: func(in *incident.Incident) record.Clip {
		return record.Clip{From: in.T - time.Second, To: in.T + time.Second, Client: in.Client, Shot: in.Facts.(*Shot).ID}
	},
}

// CorrectionKind is that of the incidents whose Facts are a *Correction.
var CorrectionKind = &incident.Kind{
	Name:    "correction",
	Summary: "List every time that a player was pulled back, with its cause",
	Causes:  corrections.Causes,
	Table: &incident.Table{
		Headings: []string{"CLIENT", "INPUT", "TIME", "DISTANCE", "BEGAN", "CAUSE", "WHY"},
		Cells:    correctionCells,
		Faults:   "that the game could have avoided",
		Blank:    CorrectionRow{},
		Row: func(in *incident.Incident, file string) any {
			row := in.Facts.(*Correction).Row()
			row.File = file
			return row
		},
	},
	Clip: func(in *incident.Incident) record.Clip {
		return record.Clip{From: in.T, To: in.T + time.Millisecond, Client: in.Client, Correction: record.Some(in.Facts.(*Correction).Input)}
	},
}

func shotCells(in *incident.Incident) []string {
	s := in.Facts.(*Shot)
	age, margin := "-", "-"
	if s.Age.Set {
		age = fmt.Sprintf("%.1f", s.Age.Value)
	}
	if s.Tested.Known() {
		margin = Distance(s.Tested.Margin, "")
	}
	return []string{
		s.Client.String(), in.Number, Clock(in.T), cmp.Or(string(s.OnScreen), "-"), string(s.Verdict),
		cmp.Or(string(s.WithoutRewind), "-"), age, margin, in.Starred(), in.Evidence(),
	}
}

func correctionCells(in *incident.Incident) []string {
	c := in.Facts.(*Correction)
	began := "-"
	if c.Began.Set {
		began = fmt.Sprint(c.Began.Value)
	}
	return []string{c.Client.String(), in.Number, Clock(c.T), Distance(c.Distance(), ""), began, in.Starred(), c.Explanation}
}
