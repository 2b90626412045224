package rollback

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
	"github.com/hindsight/hindsight/record/internal/words"
)

// mostLines is how many a table of an account has.
const mostLines = 16

// table lays out lines of printable cells under their headings, which come first.
func table(lines [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, cells := range lines[:min(len(lines), mostLines+1)] {
		_, _ = fmt.Fprintln(w, "  "+strings.Join(cells, "\t"))
	}
	_ = w.Flush()
	if left := len(lines) - 1 - mostLines; left > 0 {
		fmt.Fprintf(&text, "  and %d more\n", left)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// compared is one field or input of a desync, with the JSON that each of its Sides has there.
type compared struct {
	Field  string
	Values []string // "" where a side lacks it
}

// states returns each of the Fields side by side.
func (d *Desync) states() []compared {
	all := d.compare(func(side *Side) record.Extra { return side.State })
	all = slices.DeleteFunc(all, func(c compared) bool { return !slices.Contains(d.Fields, c.Field) })
	slices.SortFunc(all, func(a, b compared) int { return slices.Index(d.Fields, a.Field) - slices.Index(d.Fields, b.Field) })
	return all
}

// compare returns the values that differ in one part of the sides.
func (d *Desync) compare(part func(*Side) record.Extra) (all []compared) {
	seen := map[string]bool{}
	for _, other := range d.Sides[1:] {
		for difference := range steps.Differences(part(&d.Sides[0]), part(&other)) {
			c := compared{Field: difference.Path.String()}
			if seen[c.Field] || len(all) == 4*mostFields {
				continue
			}
			seen[c.Field] = true
			for i := range d.Sides {
				c.Values = append(c.Values, difference.Path.In(part(&d.Sides[i])))
			}
			all = append(all, c)
		}
	}
	return all
}

func (d *Desync) fieldTable() string {
	headings := []string{"FIELD"}
	for _, side := range d.Sides {
		headings = append(headings, words.Short(side.Label))
	}
	lines := [][]string{headings}
	add := func(prefix string, all []compared) {
		for _, c := range all {
			cells := []string{prefix + name(c.Field)}
			for _, json := range c.Values {
				cells = append(cells, value(json))
			}
			lines = append(lines, cells)
		}
	}
	add("input ", d.compare(func(side *Side) record.Extra { return side.Inputs }))
	add("", d.states())
	return table(lines)
}

// spreadTable has a line for each tick at which the difference grew or shrank, and for the last.
func (d *Desync) spreadTable() string {
	lines := [][]string{{"TICK", "FIELDS THAT DIFFER", "FOR THE FIRST TIME"}}
	for i, s := range d.Spread {
		if s.New != nil || i == len(d.Spread)-1 || i > 0 && s.Fields != d.Spread[i-1].Fields {
			lines = append(lines, []string{fmt.Sprint(s.Tick), fmt.Sprint(s.Fields), some(s.New, 4)})
		}
	}
	if d.Healed.Set {
		lines = append(lines, []string{fmt.Sprint(d.Healed.Value), "0", ""})
	}
	return table(lines)
}

func (r *Rollback) guessTable() string {
	lines := [][]string{{"TICK", "PLAYER", "GUESSED", "THEN"}}
	for _, g := range r.Guesses {
		lines = append(lines, []string{fmt.Sprint(g.Tick), words.Short(g.Player), value(g.Guessed), value(g.Real)})
	}
	return table(lines)
}

func (r *Rollback) changeTable() string {
	lines := [][]string{{"FIELD", "TICK", "DRAWN", "BECAME"}}
	for _, c := range r.Changes {
		lines = append(lines, []string{name(c.Field), fmt.Sprint(c.Tick), value(c.Drawn), value(c.Became)})
	}
	return table(lines)
}
