package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/compare"
	"github.com/hindsight/hindsight/cmd/internal/fleet"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// comparison is all that compare prints.
type comparison struct {
	compare.Result
	Unreadable   int              `json:"unreadable"`
	By           []string         `json:"by"`
	GroupsBefore []*fleet.Group   `json:"groups_before"`
	GroupsAfter  []*fleet.Group   `json:"groups_after"`
	NewFindings  []*fleet.Finding `json:"new_findings"` // of kinds that BEFORE has none of
}

func compareCommand() *cobra.Command {
	var by []string
	var design designFlag
	var needData bool
	cmd := &cobra.Command{
		Use: "compare BEFORE AFTER", Short: "Tell whether one build's matches are worse than another's, beyond chance", Args: cli.Args(2, 2),
		Long: `Compare gives the change in disputes, corrections, glitches and their causes from BEFORE to AFTER, each a file or a folder.
It compares players of about the same latency, and needs at least three matches on each side.

The exit code is 1 only if AFTER is worse beyond chance, which equal builds are at most 5% of the time.
It is 2 if a file cannot be read, and otherwise 0.`,
		Example: "  replay compare monday/ tuesday/\n  replay compare monday/ tuesday/ --by map --require-data",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := readComparison(cmd, args[0], args[1], by, design)
			if err != nil {
				return err
			}
			switch err := answer(cmd, c, func(p *printer) { printBuilds(p, args, c) }); {
			case err != nil:
				return err
			case c.Unreadable > 0:
				return cli.Exit{Code: 2}
			case c.Verdict == compare.TooLittle && needData:
				return errors.New("there is too little data to compare")
			}
			return failedUnless(c.Verdict != compare.Worse)
		},
	}
	design.add(cmd)
	addBy(cmd, &by, []string{"latency"}, "show both sides in groups")
	cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.Flags().BoolVar(&needData, "require-data", false, "exit with 2, not 0, if there is too little data to tell")
	return cmd
}

// side is the recordings of one build.
type side struct {
	sample     compare.Sample
	groups     *fleet.Groups
	ranking    *fleet.Ranking
	unreadable int
}

func readSide(cmd *cobra.Command, paths, by []string, design designFlag) (*side, error) {
	s := &side{groups: fleet.NewGroups(by), ranking: fleet.NewRanking(by)}
	census := fleet.NewCensus(paths, func(f *fleet.File) {
		s.sample.Add(f)
		if f.Holds != explain.Excerpt {
			s.groups.Add(f)
			s.ranking.Add(f)
		}
	})
	read := func(r *record.Reader) (fleet.Recording, error) {
		r.AddByDesign(design...)
		return fleet.Read(r, len(paths) == 1)
	}
	err := inParallel(cmd, paths, read, func(path string, rec fleet.Recording) error {
		census.Add(path, rec)
		return nil
	})
	totals := census.Close()
	s.unreadable = len(paths) - totals.Files
	if totals.Files > 0 && err == (cli.Exit{Code: 2}) { //nolint:errorlint // just this one says that the other files were read
		return s, nil
	}
	return s, err
}

func readComparison(cmd *cobra.Command, beforePath, afterPath string, by []string, design designFlag) (*comparison, error) {
	beforePaths, err := expand(cmd, []string{beforePath})
	if err != nil {
		return nil, err
	}
	afterPaths, err := expand(cmd, []string{afterPath})
	if err != nil {
		return nil, err
	}
	if err := fleet.CheckFields(by, slices.Concat(beforePaths, afterPaths)); err != nil {
		return nil, err
	}
	before, err := readSide(cmd, beforePaths, by, design)
	if err != nil {
		return nil, err
	}
	after, err := readSide(cmd, afterPaths, by, design)
	if err != nil {
		return nil, err
	}
	return &comparison{
		Result: compare.Compare(&before.sample, &after.sample), Unreadable: before.unreadable + after.unreadable,
		By: by, GroupsBefore: before.groups.All(), GroupsAfter: after.groups.All(), NewFindings: after.ranking.Without(before.ranking),
	}, nil
}

func printBuilds(p *printer, paths []string, c *comparison) {
	var sides [][]string
	for i, o := range []compare.Overview{c.Before, c.After} {
		text := fmt.Sprintf("%s, %s, %s to compare", plural(o.Matches, "match"), plural(o.Players, "player"), plural(o.Checked, "shot"))
		if o.Latency != nil {
			text += fmt.Sprintf(", a mean round trip of %.0f ms", *o.Latency)
		}
		sides = append(sides, []string{[]string{"BEFORE", "AFTER"}[i], paths[i] + ": " + text})
	}
	p.columns("", sides)
	p.line("")
	printChanges(p, c.Changes)
	printGroupsSideBySide(p, c)
	if len(c.NewFindings) > 0 {
		p.line("Findings that only AFTER has, at any latency")
		printRanking(p, nil, c.NewFindings)
	}
	if len(c.ByDesign) > 0 {
		p.line("By design, and left out of both sides' rates: %s.", strings.Join(c.ByDesign, ", "))
	}
	if n := c.Before.Clips + c.After.Clips; n > 0 {
		p.line("Left out: %s, since a clip or report is no fair sample.", plural(n, "file"))
	}
	if n := c.Before.Untimed + c.After.Untimed; n > 0 {
		p.line("Nothing shows the latency of %s, so they are compared only with each other.", plural(n, "player"))
	}
	if c.Before.Checked < c.Before.Judged/2 || c.After.Checked < c.After.Judged/2 {
		p.line("Most shots cannot be checked against a screen. If each side has its own file, join them with replay merge.")
	}
	if c.Unreadable > 0 {
		p.line("%s could not be read.", plural(c.Unreadable, "file"))
	}
	p.paragraph("", conclusion(&c.Result))
}

func nameOf(c compare.Change) string {
	if c.Cause == "" {
		return c.Measure
	}
	return c.Measure + " (" + string(c.Cause) + ")"
}

func printChanges(p *printer, changes []compare.Change) {
	rows := [][]string{{"MEASURE", "BEFORE", "AFTER", "CHANGE", "INTERVAL", "LEVEL", "RESULT"}}
	for _, c := range changes {
		number := func(format string, x *float64) string {
			switch {
			case x == nil:
				return "?"
			case c.Per == compare.PerShot:
				return fmt.Sprintf(format+"%%", 100**x)
			}
			return fmt.Sprintf(format, *x)
		}
		name := c.Measure
		if c.Cause != "" {
			name += ": " + string(c.Cause)
		} else if c.Per == compare.PerMinute {
			name += " a minute"
		}
		result := strings.ReplaceAll(string(c.Verdict), "_", " ")
		if !c.Gates {
			result += " (no gate)"
		}
		rows = append(rows, []string{
			name, number("%.2f", c.Before), number("%.2f", c.After), number("%+.2f", c.Change),
			number("%+.2f", c.Low) + " to " + number("%+.2f", c.High), fmt.Sprintf("%g%%", math.Round(1000*c.Confidence)/10), result,
		})
	}
	if len(changes) > 0 {
		p.table("  ", rows)
		p.line("  CHANGE and its INTERVAL compare players of about the same latency. BEFORE and AFTER are as counted.")
		p.line("")
	}
}

// printGroupsSideBySide shows for whom it changed. These are plain counts, which decide nothing.
func printGroupsSideBySide(p *printer, c *comparison) {
	all := slices.Concat(c.GroupsBefore, c.GroupsAfter)
	slices.SortFunc(all, func(a, b *fleet.Group) int { return a.Key.Compare(b.Key) })
	all = slices.CompactFunc(all, func(a, b *fleet.Group) bool { return a.Key.Compare(b.Key) == 0 })
	rows := [][]string{headings(c.By, "DISPUTED BEFORE", "AFTER", "CORRECTIONS A MINUTE BEFORE", "AFTER")}
	for _, g := range all {
		cells := []string{"-", "-", "-", "-"}
		for side, groups := range [][]*fleet.Group{c.GroupsBefore, c.GroupsAfter} {
			i, found := slices.BinarySearchFunc(groups, g.Key, func(g *fleet.Group, key fleet.Key) int { return g.Key.Compare(key) })
			if !found {
				continue
			}
			if groups[i].Checked > 0 {
				cells[side] = fmt.Sprintf("%s of %d", disputeRate(groups[i]), groups[i].Checked)
			}
			cells[2+side] = correctionRate(groups[i])
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "-" }) {
			rows = append(rows, keyRow(g.Key, cells...))
		}
	}
	if !slices.ContainsFunc(all, func(g *fleet.Group) bool { return g.Minutes > 0 }) {
		for i := range rows {
			rows[i] = rows[i][:len(c.By)+2]
		}
	}
	p.section(rows)
}

func conclusion(r *compare.Result) string {
	var names []string
	lack := ""
	for _, c := range r.Changes {
		if c.Verdict == r.Verdict && c.Gates && (c.IsMain() || r.Verdict == compare.Worse) {
			names = append(names, nameOf(c))
			lack = cmp.Or(lack, c.Lack)
		}
	}
	switch {
	case r.Verdict == compare.Worse:
		return "AFTER is worse, beyond chance, in " + strings.Join(names, ", ") + "."
	case r.Verdict == compare.Better:
		return "AFTER is better, beyond chance, in " + strings.Join(names, " and ") + ", and worse in nothing."
	case r.Verdict == compare.NoChange:
		return "AFTER is not worse beyond chance. A change within the intervals cannot be ruled out."
	case names == nil:
		return "There is too little data to tell: no shot has a verdict, no client writes corrections, and glitches cannot be judged."
	}
	return "There is too little data to tell whether " + names[0] + " changed: " + lack + "."
}
