package main

import (
	"fmt"
	"io"
	"text/tabwriter"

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
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, bug := range sim.Bugs() {
		fmt.Fprintf(table, "%s\t%s\n", bug.Name, bug.Description)
	}
	return table.Flush()
}
