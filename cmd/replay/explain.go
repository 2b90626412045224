package main

import (
	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func explainCommand() *cobra.Command {
	var pick selection
	cmd := &cobra.Command{
		Use: "explain FILE (--shot N | --correction INPUT)", Short: "Explain one shot or one correction, step by step", Args: cli.Args(1, 1),
		Example: "  replay explain match.hsr --shot 12 --client 3\n  replay explain match.hsr --shot 12 --pellet 4\n  replay explain match.hsr --client 3 --correction 1207",
		RunE: func(cmd *cobra.Command, args []string) error {
			return withSeekable(cmd, args[0], func(r *record.Reader) error {
				found, err := pick.findQuickly(r)
				if err != nil {
					return err
				}
				around, err := findNearby(r, found.Incident)
				if err != nil {
					return err
				}
				p := printer{out: cmd.OutOrStdout()}
				switch shot, isShot := found.Facts.(*explain.Shot); {
				case !isShot:
					p.account("", found.Facts.Account())
				case pick.pellet != "":
					p.account(string(shot.Verdict), shot.Account())
				default:
					p.account(string(shot.Verdict), found.pellets.Account(shot))
				}
				around.print(&p)
				return p.err
			})
		},
	}
	pick.addIncident(cmd)
	pick.addNear(cmd)
	return cmd
}
