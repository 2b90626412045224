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
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func statsCommand() *cobra.Command {
	var pick selection
	var asJSON bool
	cmd := &cobra.Command{
		Use: "stats FILE...", Short: "Sum up recordings by client, and find systematic faults", Args: cli.Args(1, -1),
		Example: "  replay stats match.hsr\n  replay stats playtests/ --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := expand(cmd, args)
			if err != nil {
				return err
			}
			var all explain.Total
			p, units := &printer{out: cmd.OutOrStdout()}, map[string]bool{}
			err = inParallel(cmd, paths, explain.Summarize, func(path string, s *explain.Stats) error {
				s.Clients = slices.DeleteFunc(s.Clients, func(t *explain.Tally) bool { return !pick.wants(t.Client) })
				s.Findings = slices.DeleteFunc(s.Findings, func(f explain.Finding) bool { return !pick.wants(f.Client) })
				s.Total = explain.Sum(s.Clients...)
				pick.warnIfNone(cmd, path, len(s.Clients), "no")
				units[s.Units] = true
				if asJSON {
					p.json(struct {
						File string `json:"file"`
						*explain.Stats
					}{path, s})
				} else {
					all.Add(s, func(explain.Share) {})
					printStats(p, path, s)
				}
				return p.err
			})
			if len(paths) > 1 && !asJSON {
				total, repeats := all.Tally()
				if len(units) > 1 { // pixels and metres do not add up
					total.ViewError = nil
					if total.Corrections != nil {
						total.Corrections.Distance = nil
					}
				}
				p.line("All %d files", len(paths))
				printTallies(p, []*explain.Tally{total}, "")
				printBreakdowns(p, total)
				printCorrectionTallies(p, []*explain.Tally{total}, "")
				if repeats > 0 {
					p.line("  A shot that is in several files counts once, which leaves out %s.", plural(repeats, "repeat"))
				}
			}
			return cmp.Or(p.err, err)
		},
	}
	pick.addClient(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a file")
	return cmd
}

func printStats(p *printer, path string, s *explain.Stats) {
	p.line("%s", path)
	tallies := slices.DeleteFunc(slices.Clone(s.Clients), func(t *explain.Tally) bool { return t.Bots > 0 && t.Bots == t.Shots })
	bots := len(s.Clients) - len(tallies)
	botShots := s.Total.Shots - explain.Sum(tallies...).Shots
	if len(tallies) != 1 {
		tallies = append(tallies, explain.Sum(tallies...))
	}
	printTallies(p, tallies, s.Units)
	if bots > 0 {
		p.line("  Left out: %s that the server fired for %s.", plural(botShots, "shot"), plural(bots, "bot"))
		p.line("")
	}
	printBreakdowns(p, s.Total)
	printCorrectionTallies(p, tallies, s.Units)
	if s.Total.Compared == 0 {
		p.line("  No shot has both a frame and a verdict, so screen and server could not be compared.")
	}
	if len(s.Findings) == 0 && (s.Total.Compared > 0 || explained(s.Total.Corrections)) {
		p.line("  No systematic fault found.")
	}
	for i, f := range s.Findings {
		if i == 0 {
			p.paragraph("  ", "Finding: "+f.Summary)
			printCommand(p, path, &f)
		} else {
			p.line("  Finding: client %v: %s%s.", f.Client, f.Text, cost(f))
		}
	}
	p.line("")
}

// explained reports whether there are corrections, and the recording has the evidence for most.
func explained(t *explain.CorrectionTally) bool {
	return t != nil && 2*t.Causes[explain.NoEvidence] < t.Count
}

func cost(f explain.Finding) string {
	if f.Disputes == nil || f.Correction != nil {
		return ""
	}
	return " (" + plural(*f.Disputes, "dispute") + ")"
}

// plainWord is what means the same to every shell.
var plainWord = regexp.MustCompile(`^[\w./][\w./:+-]*$`)

// printCommand prints the one that opens a finding's example, unless that would need quoting.
func printCommand(p *printer, path string, f *explain.Finding) {
	var flag, number string
	var at time.Duration
	if s := f.Example; s != nil {
		flag, number, at = "--shot", s.Number(), s.Time()
	} else if c := f.Correction; c != nil {
		flag, number, at = "--correction", fmt.Sprint(c.Input), c.T
	}
	if !plainWord.MatchString(path) || !plainWord.MatchString(f.Client.String()) || !plainWord.MatchString(number) {
		return
	}
	p.line("")
	p.line("    replay explain %s --client %v %s %s --at %s", path, f.Client, flag, number, explain.Clock(at))
	p.line("")
}

func printCorrectionTallies(p *printer, tallies []*explain.Tally, units string) {
	rows := [][]string{{"CLIENT", "CORRECTIONS", "A MINUTE", strings.TrimSuffix("SIZE, "+units, ", ") + " p50/p90/p99", "CAUSES"}}
	for _, t := range tallies {
		c := t.Corrections
		if c == nil {
			continue
		}
		var causes []string
		for _, cause := range explain.CorrectionCauses() {
			if n := c.Causes[cause]; n > 0 {
				causes = append(causes, fmt.Sprint(n, " ", cause))
			}
		}
		rate := "-"
		if c.PerMinute > 0 || c.Count == 0 {
			rate = fmt.Sprintf("%.1f", c.PerMinute)
		}
		rows = append(rows, []string{cmp.Or(t.Client.String(), "all"), fmt.Sprint(c.Count), rate, spread(c.Distance, false), cmp.Or(strings.Join(causes, ", "), "none")})
	}
	if len(rows) > 1 {
		p.table("  ", rows)
		p.line("")
	}
}

func printBreakdowns(p *printer, t *explain.Tally) {
	for i, counts := range []map[string]explain.Breakdown{t.Weapons, t.Parts} {
		if len(counts) == 0 {
			continue
		}
		rows := [][]string{{[]string{"WEAPON", "PART"}[i], "SHOTS", "HIT ON SCREEN", "HIT", "DISPUTES"}}
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			b := counts[name]
			rows = append(rows, []string{name, fmt.Sprint(b.Shots), fmt.Sprint(b.HitsOnScreen), fmt.Sprint(b.Hits), fmt.Sprint(b.Disputes)})
		}
		p.table("  ", rows)
		p.line("")
	}
}

func printTallies(p *printer, tallies []*explain.Tally, units string) {
	counts := [][]string{{"CLIENT", "SHOTS", "HIT", "MISS", "REFUSED", "NO VERDICT", "HIT WITHOUT REWIND", "DISPUTES"}}
	spreads := [][]string{{"CLIENT", "AGE, ticks p50/p90/p99", strings.TrimSuffix("VIEW ERROR, "+units, ", ") + " p50/p90/p99", "BUFFER, ticks p1/p50/p99"}}
	for _, t := range tallies {
		var disputes []string
		for _, cause := range explain.Causes() {
			if n := t.Disputes[cause]; n > 0 {
				disputes = append(disputes, fmt.Sprint(n, " ", cause))
			}
		}
		row := []string{cmp.Or(t.Client.String(), "all")}
		for _, n := range []int{t.Shots, t.Verdicts[record.Hit], t.Verdicts[record.Miss], t.Verdicts[record.Refused], t.Verdicts[explain.None], t.HitsWithoutRewind} {
			row = append(row, fmt.Sprint(n))
		}
		counts = append(counts, append(row, cmp.Or(strings.Join(disputes, ", "), "none")))
		spreads = append(spreads, []string{row[0], spread(t.Age, false), spread(t.ViewError, false), spread(t.Buffer, true)})
	}
	p.table("  ", counts)
	p.line("")
	p.table("  ", spreads)
	p.line("")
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
