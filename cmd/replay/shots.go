package main

import (
	"fmt"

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
			return withFile(cmd, args[0], func(r *record.Reader) error {
				found, err := pick.findQuickly(r)
				p := printer{out: cmd.OutOrStdout()}
				switch {
				case err != nil:
					return err
				case found.correction != nil:
					p.account("", found.correction.Account())
				case pick.pellet != "":
					p.account(string(found.shot.Verdict), found.shot.Account())
				default:
					p.account(string(found.shot.Verdict), found.pellets.Account(found.shot))
				}
				return p.err
			})
		},
	}
	pick.addShot(cmd)
	pick.addNear(cmd)
	return cmd
}

func shotsCommand() *cobra.Command {
	var onlyDisputed bool
	list := listing[*explain.Shot, explain.Row]{
		noun: "shot", stars: "disputed", cells: shotCells,
		headings: []string{"CLIENT", "SHOT", "TIME", "SEEN", "VERDICT", "NO REWIND", "AGE", "MARGIN", "CAUSE", "WHY"},
		each:     func(r *record.Reader, take func(*explain.Shot)) error { return explain.Each(r, take, nil) },
		client:   func(s *explain.Shot) record.ID { return s.Client },
		wanted:   func(s *explain.Shot) bool { return !onlyDisputed || s.Disputed.Value },
		starred:  func(s *explain.Shot) bool { return s.Disputed.Value },
	}
	list.row = func(s *explain.Shot, file string) explain.Row {
		row := s.Row()
		row.File = file
		return row
	}
	cmd := &cobra.Command{
		Use: "shots FILE...", Short: "List every shot with its verdict and cause", Args: cli.Args(1, -1),
		Example: "  replay shots match.hsr --disputed\n  replay shots recordings --csv > shots.csv",
		RunE:    list.print,
	}
	list.addFlags(cmd)
	cmd.Flags().BoolVar(&onlyDisputed, "disputed", false, "only the shots on which screen and server disagree")
	return cmd
}

func shotCells(s *explain.Shot) []string {
	age, margin, cause := "-", "-", string(s.Cause)
	if s.Age.Set {
		age = fmt.Sprintf("%.1f", s.Age.Value)
	}
	if s.Tested.Known() {
		margin = explain.Distance(s.Tested.Margin, "")
	}
	if s.Detail != "" {
		cause += "/" + string(s.Detail)
	}
	if s.Disputed.Value {
		cause += " *"
	}
	return []string{
		s.Client.String(), s.Number(), explain.Clock(s.Time()), orDash(string(s.OnScreen)), string(s.Verdict),
		orDash(string(s.WithoutRewind)), age, margin, cause, s.Explanation,
	}
}
