package explain

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Correction is the diagnosis of one time that reconciling moved a player.
type Correction struct {
	record.Correction
	Cause Cause
	// Explanation is two plain sentences, safe to print.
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

	setup    *setup
	newest   record.Opt[int64] // the client's input when it was corrected
	apart    float64           // the steps at Began
	ordinary bool              // it is a price of latency that no code could avoid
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

// Distance returns how far the player was moved.
func (c *Correction) Distance() float64 { return c.From.Dist(c.To) }

// Fault reports whether the game could have avoided it. A push, a respawn, bumping
// into someone who moves, or a distance within the session's tolerance is none.
func (c *Correction) Fault() bool {
	return !c.ordinary && !(c.setup.tolerance.Set && c.Distance() <= c.setup.tolerance.Value)
}

// Advice says what to look at in the game's code.
func (c *Correction) Advice() string {
	if c.ordinary {
		return Pushed.Advice()
	}
	return c.Cause.Advice()
}

// CorrectionRow is a Correction as a row of a table, and as its JSON. The fields
// are also the columns of the CSV, in this order, so a new one goes at the end.
type CorrectionRow struct {
	File        string    `json:"file,omitempty"`
	Client      record.ID `json:"client"`
	T           float64   `json:"t"`
	Input       int64     `json:"input"`
	Distance    *float64  `json:"distance,omitempty"`
	Cause       Cause     `json:"cause"`
	Began       *int64    `json:"began,omitempty"`
	Field       string    `json:"field,omitempty"`
	Fault       bool      `json:"fault"`
	Explanation string    `json:"explanation"`
}

// Row returns the correction's row.
func (c *Correction) Row() CorrectionRow {
	return CorrectionRow{
		Client: c.Client, T: seconds(c.T), Input: c.Input, Distance: pointer(finite(c.Distance())), Cause: c.Cause,
		Began: pointer(c.Began), Field: c.Field, Fault: c.Fault(), Explanation: c.Explanation,
	}
}

// MarshalJSON writes the correction's Row.
func (c *Correction) MarshalJSON() ([]byte, error) { return json.Marshal(c.Row()) }

func (c *Correction) values() string {
	text := fmt.Sprintf("%s is %s on the client and %s on the server", short(c.Field), short(c.ClientValue), short(c.ServerValue))
	ours, isNumber := strconv.ParseFloat(c.ClientValue, 64)
	theirs, alsoNumber := strconv.ParseFloat(c.ServerValue, 64)
	if isNumber == nil && alsoNumber == nil {
		text += ", which is " + Distance(math.Abs(ours-theirs), "") + " apart"
	}
	return text
}

var numberInJSON = regexp.MustCompile(`-?\d+(\.\d+)?([eE][+-]?\d+)?`)

// sameValue compares two JSON values. Their numbers may be printed differently, or be float32 on one side.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	form := func(s string) string { return strings.ReplaceAll(numberInJSON.ReplaceAllString(s, "0"), " ", "") }
	return form(a) == form(b) && slices.EqualFunc(numberInJSON.FindAllString(a, -1), numberInJSON.FindAllString(b, -1), func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		whole := x == math.Trunc(x) && y == math.Trunc(y) // such as a mask of buttons
		return x == y || !whole && math.Abs(x-y) <= float64(1e-6*max(math.Abs(x), math.Abs(y)))
	})
}

// Table lays the two sides' inputs side by side, under a heading: the input, each side's position
// after it, how far the two steps are apart, and what differed. It is nil if there are no inputs.
func (c *Correction) Table() [][5]string {
	if c.Inputs == nil {
		return nil
	}
	rows := [][5]string{{"input", "client", "server", "steps apart", ""}}
	position := func(m *record.Move) string {
		if m == nil {
			return "-"
		}
		return placeTo(m.Pos, 1000)
	}
	for _, in := range c.Inputs {
		apart, note := "", ""
		if in.Predicted != nil && in.Applied != nil && !in.Repeat {
			apart = Distance(in.Apart, "")
		}
		switch {
		case in.Applied == nil:
			note = "never applied"
		case in.Repeat:
			note = "applied again"
		case in.Applied.Outside != "":
			note = short(in.Applied.Outside)
		case in.Parted && c.Field != "":
			note = fmt.Sprintf("%s: %s against %s", short(c.Field), short(c.ClientValue), short(c.ServerValue))
		case in.Parted && c.Cause == Teleport:
			note = "another life"
		}
		switch {
		case in.Again:
			note = strings.TrimSpace(note + "  <- they part again")
		case in.Parted:
			note = strings.TrimSpace(note + "  <- they part here")
		}
		rows = append(rows, [5]string{strconv.FormatInt(in.Number, 10), position(in.Predicted), position(in.Applied), apart, note})
	}
	return rows
}

// Account returns everything about the correction as plain text, safe to print.
func (c *Correction) Account() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Correction %d of client %s, at %s (cause: %s)\n\n%s\n\n", c.Input, short(c.Client.String()), Clock(c.T), c.Cause,
		lead(c.Headline(), c.Advice(), c.Explanation))
	fmt.Fprintf(&b, "  From  %s\n  To    %s\n", placeTo(c.From, 1000), placeTo(c.To, 1000))
	if rows := c.Table(); rows != nil {
		fmt.Fprint(&b, "\nEach side's position after each input. A step is measured from that side's own position before it.\n\n")
		var lines strings.Builder
		table := tabwriter.NewWriter(&lines, 0, 0, 2, ' ', 0)
		for _, row := range rows {
			fmt.Fprintf(table, "  %s\n", strings.Join(row[:], "\t"))
		}
		_ = table.Flush() // into memory
		for line := range strings.Lines(lines.String()) {
			b.WriteString(strings.TrimRight(line, " \n") + "\n")
		}
	}
	if c.Later > 0 {
		fmt.Fprintf(&b, "  and %s up to %d\n", counted(c.Later, "more input"), c.Input)
	}
	return b.String()
}
