package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/fleet"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/check"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// statsOptions is the flags of stats.
type statsOptions struct {
	pick              selection
	design            designFlag
	by                []string
	asJSON, onlyTotal bool
}

func statsCommand() *cobra.Command {
	var o statsOptions
	cmd := &cobra.Command{
		Use: "stats FILE...", Short: "Sum up recordings by client or by any field, and find systematic faults", Args: cli.Args(1, -1),
		Example: "  replay stats match.hsr\n  replay stats playtests/ --by build,latency\n  replay stats playtests/ --total --json",
		RunE:    o.run,
	}
	o.pick.addClient(cmd)
	o.design.add(cmd)
	addBy(cmd, &o.by, nil, "print only the total, in groups")
	cmd.Flags().BoolVar(&o.onlyTotal, "total", false, "print only the total of all files, and their findings")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print one JSON object a file or, with --by or --total, one for all")
	return cmd
}

func addBy(cmd *cobra.Command, by *[]string, usual []string, what string) {
	cmd.Flags().StringSliceVar(by, "by", usual, what+": by "+strings.Join(fleet.OwnFields, ", ")+", or any `field` of the session, such as build or map")
	cli.Choice(cmd, "by", append([]string{"build"}, fleet.OwnFields...)...)
}

// overview is all that stats says of several files together.
type overview struct {
	fleet.Totals
	Unreadable int              `json:"unreadable"`
	By         []string         `json:"by,omitempty"`
	Groups     []*fleet.Group   `json:"groups,omitempty"`
	FindingsBy []string         `json:"findings_by,omitempty"`
	Findings   []*fleet.Finding `json:"findings"`
}

func (o *statsOptions) run(cmd *cobra.Command, args []string) error {
	paths, err := expand(cmd, args)
	if err != nil {
		return err
	}
	if err := fleet.CheckFields(o.by, paths); err != nil {
		return err
	}
	p := &printer{out: cmd.OutOrStdout()}
	eachFile := !o.onlyTotal && len(o.by) == 0
	groups, ranking, lines := fleet.NewGroups(o.by), fleet.NewRanking(o.by), fileLines{printer: p, early: map[int]fileLine{}}
	census := fleet.NewCensus(paths, func(f *fleet.File) {
		ranking.Add(f)
		if len(o.by) > 0 {
			groups.Add(f)
		}
		if eachFile && o.asJSON {
			lines.add(f)
		}
	})
	// A recording is checked in the same pass, since mistakes in it would spoil its figures.
	type checked struct {
		fleet.Recording
		problems []check.Problem
	}
	read := func(r *record.Reader) (checked, error) {
		checker := check.New(r.Session())
		r.Watch(checker.Add)
		r.AddByDesign(o.design...)
		rec, err := fleet.Read(r, len(paths) == 1)
		return checked{rec, checker.Problems()}, err
	}
	err = inParallel(cmd, paths, read, func(path string, rec checked) error {
		o.keepClient(cmd, path, rec.Stats)
		if eachFile && !o.asJSON {
			printStats(p, path, rec.Stats, unitOf(rec.Session.TickRate))
			pointToCheck(p, path, rec.problems)
		} else if len(rec.problems) > 0 {
			cli.Say(cmd, "warning: %s: %s See replay check.", path, check.Summary(rec.problems))
		}
		census.Add(path, rec.Recording)
		return p.err
	})
	totals := census.Close()
	all := overview{totals, len(paths) - totals.Files, o.by, groups.All(), ranking.By, ranking.All()}
	switch {
	case eachFile && (o.asJSON || len(paths) == 1), totals.Files == 0:
	case o.asJSON:
		p.json(all)
	default:
		printOverview(p, &all)
	}
	return cmp.Or(p.err, err)
}

// keepClient leaves out the clients that were not asked for.
func (o *statsOptions) keepClient(cmd *cobra.Command, path string, s *explain.Stats) {
	s.Clients = slices.DeleteFunc(s.Clients, func(t *explain.Tally) bool { return !o.pick.wants(t.Client) })
	s.Findings = slices.DeleteFunc(s.Findings, func(f explain.Finding) bool { return !o.pick.wants(f.Client) })
	s.Total = explain.Sum(s.Clients...)
	o.pick.warnIfNone(cmd, path, len(s.Clients), "no")
}

type fileLine struct {
	File string `json:"file"`
	*explain.Stats
	Repeats int `json:"repeats"` // those of its shots that another file has too, and that a total counts there
}

// fileLines prints each file's JSON in the order of the files, although their repeats come to be known in another.
type fileLines struct {
	*printer
	early map[int]fileLine
	next  int
}

func (l *fileLines) add(f *fleet.File) {
	l.early[f.Index] = fileLine{f.Path, f.Stats, f.Repeats}
	for ; l.early[l.next].Stats != nil; l.next++ {
		l.json(l.early[l.next])
		delete(l.early, l.next)
	}
}

func printStats(p *printer, path string, s *explain.Stats, ticks tickUnit) {
	p.line("%s", path)
	tallies := slices.DeleteFunc(slices.Clone(s.Clients), func(t *explain.Tally) bool { return t.Bots > 0 && t.Bots == t.Shots })
	bots := len(s.Clients) - len(tallies)
	botShots := s.Total.Shots - explain.Sum(tallies...).Shots
	if len(tallies) != 1 {
		tallies = append(tallies, explain.Sum(tallies...))
	}
	hasShots := s.DesyncScope == nil || s.Total.Shots > 0
	if hasShots {
		printTallies(p, tallies, s.Units, ticks)
	}
	if bots > 0 {
		p.line("  Left out: %s that the server fired for %s.", plural(botShots, "shot"), plural(bots, "bot"))
		p.line("")
	}
	printBreakdowns(p, s.Total)
	printIncidentTallies(p, tallies, s.Units)
	if s.DesyncScope != nil {
		p.paragraph("  ", s.DesyncScope.Text)
	}
	if s.Total.Compared == 0 && hasShots {
		p.line("  No shot has both a frame and a verdict, so screen and server could not be compared.")
	}
	if len(s.Findings) == 0 && !hasShots && s.DesyncScope.Checked > 0 {
		p.line("  No desync found there.")
	} else if len(s.Findings) == 0 && hasShots && (s.Total.Compared > 0 || explained(s.Total)) {
		p.line("  No systematic fault found.")
		if len(s.Total.Disputes) > 0 {
			p.line("  The disputes are the ordinary price of latency, or too few of one kind. replay shots --disputed lists them.")
		}
	}
	endsBlank := false
	for i, f := range s.Findings {
		if i == 0 {
			p.paragraph("  ", "Finding: "+f.Summary)
			endsBlank = printCommand(p, path, &f)
		} else {
			p.line("  Finding: For client %v, %s", f.Client, f.Brief(cost(f)))
			endsBlank = false
		}
	}
	if !endsBlank {
		p.line("")
	}
}

// explained reports whether there are incidents of some kind other than shots, and the recording has the evidence for most of them.
func explained(total *explain.Tally) bool {
	return slices.ContainsFunc(explain.Kinds(), func(kind *incident.Kind) bool {
		t := fleet.TallyOf(total, kind)
		return t != nil && 2*(t.Causes[explain.NoEvidence]+t.Causes[explain.Unexplained]) < t.Count
	})
}

func cost(f explain.Finding) string {
	if f.Disputes == nil || fleet.KindOf(&f) != explain.ShotKind {
		return ""
	}
	return plural(*f.Disputes, "dispute")
}

// plainWord is what means the same to every shell.
var plainWord = regexp.MustCompile(`^[\w./][\w./:+-]*$`)

// printCommand prints the one that opens a finding's example or, if it has none, the moment at which it began.
// It prints nothing if that would need quoting, and reports whether it printed.
func printCommand(p *printer, path string, f *explain.Finding) bool {
	verb, picked, number, at := "replay", "", "0", time.Duration(f.From*float64(time.Second))
	if in := f.Incident; in != nil {
		verb, number, at = "replay explain", in.Number, in.T
		picked = " --" + in.Kind.Name + " " + number
	}
	if !plainWord.MatchString(path) || !plainWord.MatchString(f.Client.String()) || !plainWord.MatchString(number) {
		return false
	}
	p.line("")
	if f.Incident == nil || !f.Incident.Kind.ByTime {
		picked += " --at " + explain.Clock(at)
	}
	p.line("    %s %s --client %v%s", verb, path, f.Client, picked)
	p.line("")
	return true
}

// printIncidentTallies prints a table for each kind that the tallies have, other than shots.
func printIncidentTallies(p *printer, tallies []*explain.Tally, units string) {
	for _, kind := range explain.Kinds() {
		rows := [][]string{{"CLIENT", strings.ToUpper(kind.Names()), "A MINUTE", strings.TrimSuffix("SIZE, "+units, ", ") + " p50/p90/p99", "CAUSES"}}
		for _, t := range tallies {
			c := fleet.TallyOf(t, kind)
			if c == nil {
				continue
			}
			rate := "-"
			if c.PerMinute > 0 || c.Count == 0 {
				rate = fmt.Sprintf("%.1f", c.PerMinute)
			}
			rows = append(rows, []string{cmp.Or(t.Client.String(), "all"), fmt.Sprint(c.Count), rate, spread(c.Distance, false), listCauses(c.Causes, kind)})
		}
		p.section(rows)
	}
	printSmoothness(p, tallies)
}

func printBreakdowns(p *printer, t *explain.Tally) {
	for i, counts := range []map[string]explain.Breakdown{t.Weapons, t.Parts} {
		rows := [][]string{{[]string{"WEAPON", "PART"}[i], "SHOTS", "HIT ON SCREEN", "HIT", "DISPUTES"}}
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			b := counts[name]
			onScreen, disputes := fmt.Sprint(b.HitsOnScreen), fmt.Sprint(b.Disputes)
			if t.Compared == 0 && b.Disputes == 0 {
				disputes = "-"
			}
			if t.Compared == 0 && b.HitsOnScreen == 0 {
				onScreen = "-"
			}
			rows = append(rows, []string{name, fmt.Sprint(b.Shots), onScreen, fmt.Sprint(b.Hits), disputes})
		}
		p.section(rows)
	}
}

func printTallies(p *printer, tallies []*explain.Tally, units string, ticks tickUnit) {
	heading := func(name, unit, shares string) string { return strings.TrimSuffix(name+", "+unit, ", ") + " " + shares }
	counts := [][]string{{"CLIENT", "SHOTS", "HIT", "MISS", "REFUSED", "NO VERDICT", "HIT WITHOUT REWIND", "DISPUTES"}}
	spreads := [][]string{{"CLIENT", heading("AGE", ticks.name, "p50/p90/p99"), heading("VIEW ERROR", units, "p50/p90/p99"), heading("BUFFER", ticks.name, "p1/p50/p99")}}
	for _, t := range tallies {
		row := []string{cmp.Or(t.Client.String(), "all")}
		for _, n := range []int{t.Shots, t.Verdicts[record.Hit], t.Verdicts[record.Miss], t.Verdicts[record.Refused], t.Verdicts[explain.None], t.HitsWithoutRewind} {
			row = append(row, fmt.Sprint(n))
		}
		if t.TestedWithoutRewind == 0 && t.Shots > 0 {
			row[len(row)-1] = "-"
		}
		disputes := listCauses(t.Disputes, explain.ShotKind)
		if t.Shots > 0 && t.Compared == 0 && len(t.Disputes) == 0 {
			disputes = "-"
		}
		counts = append(counts, append(row, disputes))
		spreads = append(spreads, []string{row[0], spread(ticks.scale(t.Age), false), spread(t.ViewError, false), spread(ticks.scale(t.Buffer), true)})
	}
	p.section(counts)
	p.section(spreads)
}

// listCauses is like "3 history, 1 ray", in the order of the kind's table.
func listCauses(counts map[explain.Cause]int, kind *incident.Kind) string {
	var listed []string
	for _, entry := range kind.Causes {
		if n := counts[explain.Cause(entry.Cause)]; n > 0 {
			listed = append(listed, fmt.Sprint(n, " ", entry.Cause))
		}
	}
	return cmp.Or(strings.Join(listed, ", "), "none")
}

// spread shows the end of a distribution that hurts: the high one, or for a buffer the low one.
func spread(p *explain.Percentiles, low bool) string {
	if p == nil {
		return "-"
	}
	a, b := p.P50, p.P90
	if low {
		a, b = p.P1, p.P50
	}
	return explain.Distance(a, "") + " / " + explain.Distance(b, "") + " / " + explain.Distance(p.P99, "")
}
