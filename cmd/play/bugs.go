package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/hindsight/hindsight/cmd/internal/screen"
	"github.com/hindsight/hindsight/sim"
)

// listBugs is the value of --bug that plants none, and names them all.
const listBugs = "list"

func bugChoices() []string {
	names := []string{listBugs}
	for _, bug := range sim.Bugs() {
		names = append(names, bug.Name)
	}
	return names
}

func printBugs(out io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, bug := range sim.Bugs() {
		fmt.Fprintf(table, "%s\t%s\n", bug.Name, bug.Description)
	}
	_ = table.Flush() // into memory
	_, err := io.WriteString(out, screen.Of(out).Fit(text.String()))
	return err
}
