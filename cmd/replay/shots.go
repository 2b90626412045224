package main

import (
	"fmt"
	"slices"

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
				found, err := pick.findIn(r)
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
	var pick selection
	var onlyDisputed bool
	list := listing[*explain.Shot, explain.Row]{diagnose: explain.Shots, table: printShots}
	cmd := &cobra.Command{
		Use: "shots FILE...", Short: "List every shot with its verdict and cause", Args: cli.Args(1, -1),
		Example: "  replay shots match.hsr --disputed\n  replay shots recordings --csv > shots.csv",
		RunE:    list.print,
	}
	list.choose = func(path string, shots []*explain.Shot) []*explain.Shot {
		shots = slices.DeleteFunc(shots, func(s *explain.Shot) bool { return !pick.wants(s.Client) })
		pick.warnIfNone(cmd, path, len(shots), "no shot of")
		return slices.DeleteFunc(shots, func(s *explain.Shot) bool { return onlyDisputed && !s.Disputed.Value })
	}
	list.row = func(s *explain.Shot, file string) explain.Row {
		row := s.Row()
		row.File = file
		return row
	}
	pick.addClient(cmd)
	list.addFlags(cmd, "shot")
	cmd.Flags().BoolVar(&onlyDisputed, "disputed", false, "only the shots on which screen and server disagree")
	return cmd
}

func printShots(p *printer, path string, shots []*explain.Shot) {
	rows, disputed := [][]string{{"CLIENT", "SHOT", "TIME", "SEEN", "VERDICT", "NO REWIND", "AGE", "MARGIN", "CAUSE", "WHY"}}, 0
	for _, s := range shots {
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
			cause, disputed = cause+" *", disputed+1
		}
		rows = append(rows, []string{
			s.Client.String(), s.Number(), explain.Clock(s.Time()), orDash(string(s.OnScreen)), string(s.Verdict),
			orDash(string(s.WithoutRewind)), age, margin, cause, s.Explanation,
		})
	}
	if len(shots) > 0 {
		p.table("", rows)
	}
	p.line("%s: %s, %d disputed (*)", path, plural(len(shots), "shot"), disputed)
}
