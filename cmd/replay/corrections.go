package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func correctionsCommand() *cobra.Command {
	var onlyFaults bool
	var causes []string
	var least float64
	list := listing[*explain.Correction, explain.CorrectionRow]{
		noun: "correction", stars: "that the game could have avoided", cells: correctionCells,
		headings: []string{"CLIENT", "INPUT", "TIME", "DISTANCE", "BEGAN", "CAUSE", "WHY"},
		each:     func(r *record.Reader, take func(*explain.Correction)) error { return explain.Each(r, nil, take) },
		client:   func(c *explain.Correction) record.ID { return c.Client },
		starred:  (*explain.Correction).Fault,
	}
	cmd := &cobra.Command{
		Use: "corrections FILE...", Short: "List every time that a player was pulled back, with its cause", Args: cli.Args(1, -1),
		Example: "  replay corrections match.hsr --faults\n  replay corrections recordings --cause movement --min-distance 0.5 --csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCauses("--cause", causes, explain.CorrectionCauses()); err != nil {
				return err
			}
			return list.print(cmd, args)
		},
	}
	list.wanted = func(c *explain.Correction) bool {
		leftOut := onlyFaults && !c.Fault() || c.Distance() < least || causes != nil && !slices.Contains(causes, string(c.Cause))
		return !leftOut
	}
	list.row = func(c *explain.Correction, file string) explain.CorrectionRow {
		row := c.Row()
		row.File = file
		return row
	}
	list.addFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&onlyFaults, "faults", false, "only those that the game could have avoided: no pushes, respawns or bumps")
	flags.StringSliceVar(&causes, "cause", nil, "only those with one of these causes")
	flags.Float64Var(&least, "min-distance", 0, "only those that moved the player at least this far")
	return cmd
}

func checkCauses(flag string, given []string, known []explain.Cause) error {
	for _, cause := range given {
		if !slices.Contains(known, explain.Cause(cause)) {
			return fmt.Errorf("%s: %q is none of the causes %v", flag, cause, known)
		}
	}
	return nil
}

func correctionCells(c *explain.Correction) []string {
	began, cause := "-", string(c.Cause)
	if c.Began.Set {
		began = fmt.Sprint(c.Began.Value)
	}
	if c.Fault() {
		cause += " *"
	}
	return []string{c.Client.String(), fmt.Sprint(c.Input), explain.Clock(c.T), explain.Distance(c.Distance(), ""), began, cause, c.Explanation}
}
