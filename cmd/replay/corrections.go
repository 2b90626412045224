package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record/explain"
)

func correctionsCommand() *cobra.Command {
	var pick selection
	var onlyFaults bool
	var causes []string
	var least float64
	list := listing[*explain.Correction, explain.CorrectionRow]{diagnose: explain.Corrections, table: printCorrections}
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
	list.choose = func(path string, all []*explain.Correction) []*explain.Correction {
		all = slices.DeleteFunc(all, func(c *explain.Correction) bool { return !pick.wants(c.Client) })
		pick.warnIfNone(cmd, path, len(all), "no correction of")
		return slices.DeleteFunc(all, func(c *explain.Correction) bool {
			return onlyFaults && !c.Fault() || c.Distance() < least || causes != nil && !slices.Contains(causes, string(c.Cause))
		})
	}
	list.row = func(c *explain.Correction, file string) explain.CorrectionRow {
		row := c.Row()
		row.File = file
		return row
	}
	pick.addClient(cmd)
	list.addFlags(cmd, "correction")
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

func printCorrections(p *printer, path string, all []*explain.Correction) {
	rows, faults := [][]string{{"CLIENT", "INPUT", "TIME", "DISTANCE", "BEGAN", "CAUSE", "WHY"}}, 0
	for _, c := range all {
		began, cause := "-", string(c.Cause)
		if c.Began.Set {
			began = fmt.Sprint(c.Began.Value)
		}
		if c.Fault() {
			cause += " *"
			faults++
		}
		rows = append(rows, []string{c.Client.String(), fmt.Sprint(c.Input), explain.Clock(c.T), explain.Distance(c.Distance(), ""), began, cause, c.Explanation})
	}
	if len(all) > 0 {
		p.table("", rows)
	}
	p.line("%s: %s, %d that the game could have avoided (*)", path, plural(len(all), "correction"), faults)
}
