package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/screen"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// listing prints one kind of incident while it reads the files: as a table, as JSON or as CSV.
type listing struct {
	kind          *incident.Kind
	table         *incident.Table
	asJSON, asCSV bool

	// These leave incidents out.
	pick        selection
	onlyFaults  bool
	causes      []string
	minDistance float64
}

// listCommand returns the command that lists a kind, which is named by the kind's plural.
func listCommand(kind *incident.Kind) *cobra.Command {
	l := &listing{kind: kind, table: kind.Listing()}
	cmd := &cobra.Command{
		Use: kind.Names() + " FILE...", Short: kind.Summary, Args: cli.Args(1, -1), RunE: l.print,
		Example: "  replay " + kind.Names() + " match.hsr --faults",
	}
	l.pick.addClient(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&l.asJSON, "json", false, "print one JSON object a "+kind.Name)
	flags.BoolVar(&l.asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	faults := "only those " + l.table.Faults
	switch kind {
	case explain.ShotKind:
		cmd.Example = "  replay shots match.hsr --disputed\n  replay shots recordings --csv > shots.csv"
		flags.BoolVar(&l.onlyFaults, "disputed", false, "only the shots on which screen and server disagree")
		return cmd
	case explain.CorrectionKind:
		cmd.Example += "\n  replay corrections recordings --cause movement --min-distance 0.5 --csv"
		faults += ": no pushes, respawns or bumps"
	case explain.DesyncKind:
		cmd.Example = "  replay desyncs match.hsr\n  replay desyncs recordings --cause unsaved --json"
	case explain.RollbackKind:
		cmd.Example = "  replay rollbacks match.hsr --client p1 --min-distance 10"
		faults = "only those that are faults, which no rollback is"
	}
	flags.BoolVar(&l.onlyFaults, "faults", false, faults)
	flags.StringSliceVar(&l.causes, "cause", nil, "only those with one of these causes")
	flags.Float64Var(&l.minDistance, "min-distance", 0, "only those that moved the player at least this far")
	return cmd
}

// leavesOut reports whether a filter other than --client rejects an incident. One of unknown size may be of any size.
func (l *listing) leavesOut(in *incident.Incident) bool {
	return l.onlyFaults && !in.Fault ||
		in.Size.Set && in.Size.Value < l.minDistance ||
		l.causes != nil && !slices.Contains(l.causes, string(in.Cause))
}

// page is a run of one file's rows. A table is laid out page by page, each under its headings.
type page struct {
	text []byte
	rows [][]string
	// These count the whole file so far.
	ofClient, listed, starred, likely int
	scope                             record.Opt[incident.Scope] // on the last page
}

const pageRows = 2000

func (l *listing) print(cmd *cobra.Command, args []string) error {
	if err := checkCauses("--cause", l.causes, l.kind); err != nil {
		return err
	}
	paths, err := expand(cmd, args)
	if err != nil {
		return err
	}
	p := &printer{out: cmd.OutOrStdout()}
	if l.asCSV {
		p.err = csv.NewWriter(p).WriteAll([][]string{csvHeader(l.table.Blank)})
	}
	read := func(r *record.Reader, send func(page)) (page, error) {
		file := r.Name()
		if file == "stdin" && slices.Contains(paths, "-") {
			file = "-"
		}
		if l.asJSON && len(args) == 1 && file == args[0] { // so that a trace, its import and its clips give equal rows
			file = ""
		}
		return l.read(r, file, send)
	}
	return inParts(cmd, paths, read, func(path string, pg page, last bool) error {
		if last {
			l.pick.warnIfNone(cmd, path, pg.ofClient, "no "+l.kind.Name+" of")
		}
		// Each page is one write, so that Ctrl-C leaves no half of a row.
		text := bytes.NewBuffer(pg.text)
		table := printer{out: text, screen: new(p.on())}
		if len(pg.rows) > 0 {
			table.table("", append([][]string{slices.Clone(l.table.Headings)}, pg.rows...))
		}
		if last && !l.asJSON && !l.asCSV {
			l.sumUp(&table, path, pg)
		} else if pg.scope.Value.Doubt {
			cli.Say(cmd, "warning: %s: %s", path, pg.scope.Value.Text)
		}
		_, _ = p.Write(text.Bytes()) // p keeps the error
		return p.err
	})
}

// sumUp prints the lines under a file's table.
func (l *listing) sumUp(p *printer, path string, pg page) {
	starred := ""
	if l.table.Faults != "" {
		starred = fmt.Sprintf(", %d %s (*)", pg.starred, l.table.Faults)
	}
	p.line("%s: %d %s%s", path, pg.listed, l.kind.Noun(pg.listed), starred)
	if pg.likely > 0 {
		p.line("A ? marks a cause that is likely but not shown, as in %d of these. WHY says what to record in order to decide.", pg.likely)
	}
	if pg.scope.Set {
		p.block("", pg.scope.Value.Text)
	} else if l.kind == explain.DesyncKind {
		p.line(`There are no "step" events, so there was nothing to check.`)
	}
}

// read sends each full page of a file, and returns the last.
func (l *listing) read(r *record.Reader, file string, send func(page)) (page, error) {
	var pg page
	var text bytes.Buffer
	p := &printer{out: &text, screen: new(screen.Screen)}
	sheet := csv.NewWriter(p)
	ticks := unitOf(r.Session().TickRate)
	turn := func() page {
		sheet.Flush()
		full := pg
		full.text, pg.rows = bytes.Clone(text.Bytes()), nil
		text.Reset()
		return full
	}
	analyzer := explain.NewAnalyzerOf(r.Session(), l.kind)
	analyzer.StreamIncidents(func(in *incident.Incident) {
		if !l.pick.wants(in.Client) {
			return
		}
		pg.ofClient++
		if l.leavesOut(in) {
			return
		}
		if pg.listed > 0 && pg.listed%pageRows == 0 {
			send(turn())
		}
		pg.listed++
		if in.Fault {
			pg.starred++
		}
		if in.Proof == incident.Likely {
			pg.likely++
		}
		switch {
		case l.asJSON:
			p.json(l.table.Row(in, file))
		case l.asCSV:
			_ = sheet.Write(csvRow(l.table.Row(in, file))) // into memory
		default:
			pg.rows = append(pg.rows, l.cells(in, ticks))
		}
	}, l.kind)
	for event := range r.Events() {
		analyzer.Add(event)
	}
	if r.Err() == nil {
		analyzer.Finish()
		pg.scope = analyzer.Scope(l.kind)
	}
	return turn(), cmp.Or(r.Err(), p.err)
}

// cells returns a row of the table. A game without ticks gets the age of a shot in ms.
func (l *listing) cells(in *incident.Incident, ticks tickUnit) []string {
	cells := l.table.Cells(in)
	if s, isShot := in.Facts.(*explain.Shot); isShot && s.Age.Set && ticks.name == "ms" {
		cells[slices.Index(l.table.Headings, "AGE")] = fmt.Sprintf("%.0f ms", s.Age.Value*ticks.perTick)
	}
	return cells
}

// checkCauses fails if a flag names a cause that none of some kinds has.
func checkCauses(flag string, given []string, kinds ...*incident.Kind) error {
	var known []string
	for _, kind := range kinds {
		for _, entry := range kind.Causes {
			if !slices.Contains(known, string(entry.Cause)) {
				known = append(known, string(entry.Cause))
			}
		}
	}
	for _, cause := range given {
		if !slices.Contains(known, cause) {
			return fmt.Errorf("%s: %q is none of the causes %v", flag, cause, known)
		}
	}
	return nil
}
