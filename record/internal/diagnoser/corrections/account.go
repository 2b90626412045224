package corrections

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// Headline tells the story to the player, with no jargon.
func (c *Correction) Headline() string {
	cause := c.Hedge(entryOf(c.Cause).Headline)
	if c.Field != "" {
		cause = fmt.Sprintf("%s: %s was %s for you and %s for the server.", strings.TrimSuffix(cause, "."), words.Short(c.Field), words.Short(c.ClientValue), words.Short(c.ServerValue))
	}
	return cause + " You were pulled " + words.Length(c.Distance(), c.setup.Units) + " from where you had predicted."
}

// Advice says what to look at in the game's code.
func (c *Correction) Advice() string {
	advice := entryOf(c.Cause).Advice
	if advice == nothingToMend && c.Proof == incident.Likely {
		return "If so, there is nothing to mend: the client could not have known."
	}
	return c.setup.Advise(advice, c.Client, string(c.Cause), "")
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
		return words.PlaceTo(m.Pos, 1000)
	}
	for _, in := range c.Inputs {
		apart, note := "", ""
		if in.Predicted != nil && in.Applied != nil && !in.Repeat {
			apart = words.Distance(in.Apart, "")
		}
		switch {
		case in.Applied == nil:
			note = "never applied"
		case in.Repeat:
			note = "applied again"
		case in.Parted && c.Field != "":
			note = fmt.Sprintf("%s: %s against %s", words.Short(c.Field), words.Short(c.ClientValue), words.Short(c.ServerValue))
		case in.Applied.Outside != "":
			note = words.Short(in.Applied.Outside)
		case in.Applied.Tied != "" && c.Cause == Contact:
			note = "tied"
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
	fmt.Fprintf(&b, "Correction %d of client %s, at %s (%s)\n\n%s\n\n", c.Input, words.Short(c.Client.String()), words.Clock(c.T), c.Label(string(c.Cause)),
		words.Lead(c.Headline(), c.Advice(), c.Explanation))
	fmt.Fprintf(&b, "  From  %s\n  To    %s\n", words.PlaceTo(c.From, 1000), words.PlaceTo(c.To, 1000))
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
		fmt.Fprintf(&b, "  and %s up to %d\n", words.Counted(c.Later, "more input"), c.Input)
	}
	return b.String()
}
