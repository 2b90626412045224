package rollback

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Desync is the start of a stretch in which the peers' final results differ. In one peer's
// file alone, it is the first step that shows a cause of such a stretch.
type Desync struct {
	Tick int64
	// T is when the last of the Sides came about.
	T time.Duration
	// Client is the peer that shows the cause, or that differs from all the others. It is zero if there is no such peer.
	// Peer is the one that it is listed under, which is Client or else one of those that differ.
	Client, Peer record.ID
	// Alone says that the Sides are two states of one peer.
	Alone bool
	Sides []Side
	// Fields has the paths in which two of the sides differ, such as "pucks.1.vel.0". Field is the first, and Values has it for each side.
	Fields []string
	Field  string
	Values Values
	// Spread has an entry for each tick from Tick on, for up to 60 more. Healed is the next tick, if the peers agreed again in it.
	Spread []Spread
	Healed record.Opt[int64]

	Cause  incident.Cause
	Detail incident.Detail
	incident.Certainty
	// Explanation gives the evidence in a few plain sentences, safe to print.
	Explanation string

	from, to time.Duration
}

// Side is one of the states that a desync compares.
type Side struct {
	// Label is the peer's ID. If the desync is Alone, it is "stepped" and "loaded", or "first" and "second".
	Label         string
	Client        record.ID
	T             time.Duration
	State, Inputs record.Extra
	Entities      []record.Entity // nil unless the step has them
}

// Spread is how far a desync had got at one tick.
type Spread struct {
	Tick   int64
	Fields int      // how many differ
	New    []string // those that had not differed before
}

// Value is what one side has in a field.
type Value struct {
	Of   string // the side's Label
	JSON string // empty if the side lacks the field
}

// Values is written in JSON as an object, by side.
type Values []Value

// MarshalJSON leaves out a side that lacks the field, and writes a number such as NaN as text.
func (values Values) MarshalJSON() ([]byte, error) {
	object := map[string]any{}
	for _, v := range values {
		if json.Valid([]byte(v.JSON)) {
			object[v.Of] = json.RawMessage(v.JSON)
		} else if v.JSON != "" {
			object[v.Of] = v.JSON
		}
	}
	return json.Marshal(object)
}

// String is the same JSON, for a cell of a table.
func (values Values) String() string {
	text, _ := values.MarshalJSON() // every value in it is valid
	return string(text)
}

// describe is like "12 on peer p1 and 9 on peer p2".
func (values Values) describe() string {
	var order []string
	peers := map[string][]string{}
	for _, v := range values {
		if peers[v.JSON] == nil {
			order = append(order, v.JSON)
		}
		peers[v.JSON] = append(peers[v.JSON], words.Short(v.Of))
	}
	for i, text := range order {
		noun := "peer"
		if len(peers[text]) > 1 {
			noun = "peers"
		}
		order[i] = fmt.Sprintf("%s on %s %s", value(text), noun, words.List(peers[text]))
	}
	if len(order) < len(values) { // so that the "and" between two peers is not taken for this one
		return strings.Join(order, ", and ")
	}
	return words.List(order)
}

// DesyncKind is that of the incidents whose Facts are a *Desync.
var DesyncKind = &incident.Kind{
	Name:             "desync",
	Summary:          "List every time that the peers of a rollback game parted, with the field and the cause",
	Causes:           desyncCauses,
	NamesItsFindings: true,
	Table: &incident.Table{
		Headings: []string{"CLIENT", "TICK", "TIME", "FIELD", "CAUSE", "WHY"},
		Faults:   "to mend",
		Blank:    desyncRow{},
		Row:      func(in *incident.Incident, file string) any { return in.Facts.(*Desync).row(file) },
		Cells: func(in *incident.Incident) []string {
			d, client := in.Facts.(*Desync), "-"
			if !d.Client.IsZero() {
				client = d.Client.String()
			}
			return []string{client, in.Number, words.Clock(d.T), name(d.Field), in.Starred(), d.Explanation}
		},
	},
	// It names no client, since which of two is listed depends on the order of their IDs, and a report may rename them.
	Clip: func(in *incident.Incident) record.Clip {
		d := in.Facts.(*Desync)
		return record.Clip{From: min(d.from, in.From), To: max(d.to, in.To), Kind: "desync", Number: in.Number}
	},
}

// desyncRow is a desync as a line of JSON or CSV.
type desyncRow struct {
	File        string          `json:"file,omitempty"`
	Tick        int64           `json:"tick"`
	T           float64         `json:"t"`
	Client      record.ID       `json:"client,omitzero"`
	Field       string          `json:"field"`
	Values      Values          `json:"values"`
	Cause       incident.Cause  `json:"cause"`
	Detail      incident.Detail `json:"detail,omitempty"`
	Proof       incident.Proof  `json:"proof,omitempty"`
	Rivals      incident.Causes `json:"rivals,omitempty"`
	Next        string          `json:"next,omitempty"`
	Explanation string          `json:"explanation"`
}

func (d *Desync) row(file string) desyncRow {
	return desyncRow{
		File: file, Tick: d.Tick, T: words.Seconds(d.T), Client: d.Client, Field: d.Field, Values: d.Values,
		Cause: d.Cause, Detail: d.Detail, Proof: d.Proof, Rivals: d.Rivals, Next: d.Next, Explanation: d.Explanation,
	}
}

// Incident returns it in the form that every kind of diagnosis shares. Its Number is its tick.
func (d *Desync) Incident() *incident.Incident {
	return &incident.Incident{
		Kind: DesyncKind, Client: d.Peer, T: d.T, Number: strconv.FormatInt(d.Tick, 10), Cause: d.Cause, Detail: d.Detail,
		Certainty: d.Certainty, Fault: true, Explanation: d.Explanation, From: d.T - margin/2, To: d.T + margin/2, Facts: d,
	}
}

// Headline tells the story to the player.
func (d *Desync) Headline() string { return d.Hedge(DesyncKind.Entry(d.Cause, d.Detail).Headline) }

// Advice says what to look at in the game's code.
func (d *Desync) Advice() string { return DesyncKind.Entry(d.Cause, d.Detail).Advice }

// Account is everything about the desync, as plain text: the fields that differ, and how that spread.
func (d *Desync) Account() string {
	title := fmt.Sprintf("Desync at tick %d, at %s (%s)", d.Tick, words.Clock(d.T), d.Label(d.Incident().Standing()))
	parts := []string{title, words.Lead(d.Headline(), d.Advice(), d.Explanation), d.fieldTable()}
	if d.Spread != nil {
		parts = append(parts, d.spreadTable())
	}
	return strings.Join(parts, "\n\n") + "\n"
}
