package explain

import (
	"encoding/json"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser/corrections"
	"github.com/hindsight/hindsight/record/internal/match"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Correction is the diagnosis of one time that reconciling moved a player.
type Correction struct {
	record.Correction
	Cause Cause
	// Certainty says whether the cause is shown or only likely, and then what else it may be.
	incident.Certainty
	// Explanation is a few plain sentences, safe to print.
	Explanation string
	// Began is the input at which the two sides parted.
	Began record.Opt[int64]
	// Field is the first key of the controls or the state that differed there, with each side's value.
	Field, ClientValue, ServerValue string
	// Where is the server's position at that input, for Movement.
	Where geom.Vec
	// Inputs starts at the last agreement. Later counts those after them, up to the correction's own, that it has no room for.
	Inputs []Input
	Later  int

	basis corrections.Basis
}

// Input is one input as each side had it. A side that did not is nil.
type Input struct {
	Number             int64
	Predicted, Applied *record.Move
	Apart              float64 // the two steps, each from its own start
	Repeat             bool    // the server had applied it before
	Parted             bool    // this is where the sides parted
	Again              bool    // they had parted like this at the input before too, which the last correction mended
}

// Incident returns the one whose Facts are this correction. For a Correction that a program has filled in itself, it makes one.
func (c *Correction) Incident() *incident.Incident {
	in := c.basis.Origin()
	if in == nil {
		in = c.internal().Incident()
		in.Kind, in.Facts = CorrectionKind, c
	}
	return in
}

// Distance returns how far the player was moved.
func (c *Correction) Distance() float64 { return c.From.Dist(c.To) }

// Fault reports whether the game could have avoided it. A push, a respawn, bumping
// into someone who moves, or a distance within the session's tolerance is none.
func (c *Correction) Fault() bool { return c.basis.Avoidable(c.Distance()) }

// Headline tells the story of a correction as a Shot's does.
func (c *Correction) Headline() string { return c.internal().Headline() }

// Advice says what to look at in the game's code.
func (c *Correction) Advice() string { return c.internal().Advice() }

// CorrectionRow is a Correction as a row of a table, and as its JSON. The fields
// are also the columns of the CSV, in this order, so a new one goes at the end.
type CorrectionRow struct {
	File        string          `json:"file,omitempty"`
	Client      record.ID       `json:"client"`
	T           float64         `json:"t"`
	Input       int64           `json:"input"`
	Distance    *float64        `json:"distance,omitempty"`
	Cause       Cause           `json:"cause"`
	Began       *int64          `json:"began,omitempty"`
	Field       string          `json:"field,omitempty"`
	Fault       bool            `json:"fault"`
	Explanation string          `json:"explanation"`
	Proof       incident.Proof  `json:"proof,omitempty"`
	Also        incident.Causes `json:"also,omitempty"`
	Rivals      incident.Causes `json:"rivals,omitempty"`
	Next        string          `json:"next,omitempty"`
}

// Row returns the correction's row.
func (c *Correction) Row() CorrectionRow {
	return CorrectionRow{
		Client: c.Client, T: words.Seconds(c.T), Input: c.Input, Distance: pointer(match.Finite(c.Distance())), Cause: c.Cause,
		Began: pointer(c.Began), Field: c.Field, Fault: c.Fault(), Explanation: c.Explanation,
		Proof: c.Proof, Also: c.Also, Rivals: c.Rivals, Next: c.Next,
	}
}

// MarshalJSON writes the correction's Row.
func (c *Correction) MarshalJSON() ([]byte, error) { return json.Marshal(c.Row()) }

// Table lays the two sides' inputs side by side, under a heading: the input, each side's position
// after it, how far the two steps are apart, and what differed. It is nil if there are no inputs.
func (c *Correction) Table() [][5]string { return c.internal().Table() }

// Account returns everything about the correction as plain text, safe to print.
func (c *Correction) Account() string { return c.internal().Account() }
