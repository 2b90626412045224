package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record/check"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check FILE", Short: "Say whether a game is recorded rightly, and what more it could record", Args: oneGame,
		Long: `Check is for someone who has just added the calls to a game. It lists what the recording has, what
each missing piece would add, and each mistake with its place and its fix.

The exit code is 1 for a mistake of recording, and 0 for a sound recording, even of a faulty game.
Where the evidence cannot tell a mistake from a fault, it reports a doubt, says both, and exits with 0.`,
		Example: "  replay check game.jsonl\n  ./game | replay check -",
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := open(args[0])
			if err != nil {
				return err
			}
			report, err := check.Read(r.Reader)
			if err := cmp.Or(err, r.Close()); err != nil {
				return err
			}
			named := struct {
				File string `json:"file"`
				*check.Report
			}{r.Name(), report}
			err = answer(cmd, named, func(p *printer) { printReport(p, r.Name(), report) })
			return cmp.Or(err, failedUnless(report.OK))
		},
	}
	cmd.Flags().Bool("json", false, "print one JSON object")
	return cmd
}

func oneGame(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return cli.Usage(cmd, errors.New("check takes one file: join the files of a server and its clients with replay merge first"))
	}
	return cli.Args(1, 1)(cmd, args)
}

// printReport ends with the mistakes and the verdict, which is where a terminal leaves the eye.
func printReport(p *printer, name string, r *check.Report) {
	var has [][]string
	for _, piece := range r.Has {
		has = withPiece(has, piece)
	}
	var missing [][]string
	for _, piece := range r.Missing {
		missing = append(missing, []string{piece.Name, piece.Adds})
	}
	var warnings [][]string
	for _, warning := range r.Warnings {
		warnings = append(warnings, []string{warning})
	}
	section := func(heading string, rows [][]string) {
		if len(rows) > 0 {
			p.line("%s", heading)
			p.columns("  ", rows)
			p.line("")
		}
	}
	section("The recording has:", has)
	section("It could also have:", missing)
	section("The reader warns that it:", warnings)
	for _, problem := range r.Mistakes {
		printProblem(p, "Mistake", problem)
	}
	for _, problem := range r.Doubts {
		printProblem(p, "Doubt", problem)
	}

	doubts := ""
	if len(r.Doubts) > 0 {
		doubts = ", with " + plural(len(r.Doubts), "doubt")
	}
	if r.OK {
		p.judged("ok", "%s: ok: no mistake of recording found%s.", name, doubts)
	} else {
		p.judged("FAILED", "%s: FAILED: %s of recording%s.", name, plural(len(r.Mistakes), "mistake"), doubts)
	}
}

// withPiece gives each type of event a row, such as "verdict  40, with rewind_tick, rewound".
func withPiece(rows [][]string, piece check.Piece) [][]string {
	event, field, isField := strings.Cut(piece.Name, ".")
	if !isField {
		return append(rows, []string{event, fmt.Sprint(piece.Count)})
	}
	for _, row := range rows {
		if row[0] != event {
			continue
		}
		if !strings.Contains(row[1], "with") {
			field = "with " + field
		}
		row[1] += ", " + field
		return rows
	}
	return append(rows, []string{event, "with " + field})
}

func printProblem(p *printer, heading string, problem check.Problem) {
	p.judged(heading, "%s: %s.", heading, problem.Title)
	rows := [][]string{{"Seen", problem.Text}, {"Where", problem.Place.String()}, {"Fix", problem.Fix}}
	if !problem.IsMistake() {
		rows = append(rows, []string{"Or", problem.Or})
	}
	p.columns("  ", rows)
	p.line("")
}

// pointToCheck keeps the figures of a recording with mistakes from being taken at their word.
func pointToCheck(p *printer, path string, problems []check.Problem) {
	if len(problems) == 0 {
		return
	}
	if !plainWord.MatchString(path) {
		path = "FILE"
	}
	p.paragraph("  ", check.Summary(problems)+" The figures and findings above may come from that, and not from the game. See:")
	p.line("")
	p.line("    replay check %s", path)
	p.line("")
}
