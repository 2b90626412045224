package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff A B", Short: "Show the first difference between two recordings, and the verdicts that changed", Args: cli.Args(2, 2),
		Example: "  replay diff before.hsr after.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			return withFiles(cmd, args, func(files []*record.Reader) error {
				c, err := edit.Diff(files[0], files[1])
				if err != nil {
					return err
				}
				err = answer(cmd, c, func(p *printer) { printComparison(p, c) })
				return cmp.Or(err, failedUnless(c.Session == nil && c.First == nil))
			})
		},
	}
	cmd.Flags().Bool("json", false, "print one JSON object")
	return cmd
}

func printComparison(p *printer, c *edit.Comparison) {
	if c.Session != nil {
		p.block("", "The sessions differ (-A +B):\n"+c.Session.Diff)
	}
	if c.First == nil {
		p.line("The events are the same.")
		return
	}
	p.block("", "The first event that differs (-A +B) is "+c.First.String())
	p.line("%s changed.", plural(len(c.Verdicts), "verdict"))
	rows := [][]string{{"CLIENT", "SHOT", "A", "B"}}
	for _, v := range c.Verdicts {
		shot := v.Shot.String()
		if v.Pellet != nil {
			shot += fmt.Sprint(".", *v.Pellet)
		}
		if v.Leg != nil {
			shot += fmt.Sprint(", leg ", *v.Leg)
		}
		rows = append(rows, []string{v.Client.String(), shot, v.A, v.B})
	}
	if len(c.Verdicts) > 0 {
		p.table("", rows)
	}
}
