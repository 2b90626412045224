package incident

import (
	"cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Table is how the incidents of one kind are listed.
type Table struct {
	// Headings and Cells are the columns for a terminal. Cells may hold raw text from the recording.
	Headings []string
	Cells    func(*Incident) []string
	// Faults completes "3 ..." under the table, for those that are marked with a star.
	Faults string
	// Row returns a struct whose fields are the JSON, and the columns of the CSV. Blank is its zero value.
	Row   func(in *Incident, file string) any
	Blank any
}

// Row is the row of a kind that has no Table of its own.
type Row struct {
	File        string    `json:"file,omitempty"`
	Client      record.ID `json:"client"`
	T           float64   `json:"t"`
	Number      string    `json:"number"`
	Distance    *float64  `json:"distance,omitempty"`
	Cause       Cause     `json:"cause"`
	Detail      Detail    `json:"detail,omitempty"`
	Fault       bool      `json:"fault"`
	Explanation string    `json:"explanation"`
	Proof       Proof     `json:"proof,omitempty"`
	Also        Causes    `json:"also,omitempty"`
	Rivals      Causes    `json:"rivals,omitempty"`
	Next        string    `json:"next,omitempty"`
}

// Listing returns the kind's Table, or else the one with the columns that every incident has.
func (k *Kind) Listing() *Table { return cmp.Or(k.Table, &plainTable) }

var plainTable = Table{
	Headings: []string{"CLIENT", "NUMBER", "TIME", "DISTANCE", "CAUSE", "WHY"},
	Faults:   "that the game could have avoided",
	Blank:    Row{},
	Cells: func(in *Incident) []string {
		size := "-"
		if in.Size.Set {
			size = words.Distance(in.Size.Value, "")
		}
		return []string{in.Client.String(), in.Number, words.Clock(in.T), size, in.Starred(), in.Evidence()}
	},
	Row: func(in *Incident, file string) any { return in.Row(file) },
}

// Row returns the columns that every incident has, whatever the Table of its kind.
func (in *Incident) Row(file string) Row {
	row := Row{
		File: file, Client: in.Client, T: words.Seconds(in.T), Number: in.Number,
		Cause: in.Cause, Detail: in.Detail, Fault: in.Fault, Explanation: in.Explanation,
		Proof: in.Proof, Also: in.Also, Rivals: in.Rivals, Next: in.Next,
	}
	if in.Size.Set {
		row.Distance = new(in.Size.Value)
	}
	return row
}

// Starred is Standing, followed by a question mark if that is only likely, and by a star if the incident is a Fault.
func (in *Incident) Starred() string {
	text := in.Standing()
	if in.Proof == Likely {
		text += "?"
	}
	if in.Fault {
		text += " *"
	}
	return text
}
