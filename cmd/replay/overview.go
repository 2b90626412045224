package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/fleet"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// This file prints what is true of many files together.

func printOverview(p *printer, all *overview) {
	if all.Unreadable > 0 {
		p.line("%d of %d files (%d could not be read)", all.Files, all.Files+all.Unreadable, all.Unreadable)
	} else {
		p.line("All %s", plural(all.Files, "file"))
	}
	if len(all.By) > 0 {
		printGroups(p, all.By, all.Groups)
	} else {
		printTallies(p, []*explain.Tally{all.Total}, "", unitOf(all.TickRates...))
		printBreakdowns(p, all.Total)
		printIncidentTallies(p, []*explain.Tally{all.Total}, "")
	}
	if all.Repeats > 0 {
		p.line("  A shot that is in several files counts once, which leaves out %s.", plural(all.Repeats, "repeat"))
	}
	if all.Total.Bots > 0 {
		p.line("  The counts include %s that the server fired for bots, which cannot be disputed.", plural(all.Total.Bots, "shot"))
	}
	if all.Total.Compared == 0 && all.Total.Shots > all.Total.Bots {
		p.line("  No shot has both a frame and a verdict. If each side has its own file, join them with replay merge.")
	}
	if len(all.Findings) > 0 {
		p.line("Findings in %s, the costliest first", plural(all.Matches, "match"))
		printRanking(p, all.FindingsBy, all.Findings)
	} else if all.Total.Compared > 0 || explained(all.Total) {
		p.line("  No systematic fault found in %s.", plural(all.Matches, "match"))
	}
}

// keyRow starts a row of a table of groups.
func keyRow(key fleet.Key, cells ...string) (row []string) {
	for _, value := range key {
		row = append(row, cmp.Or(value, "(none)"))
	}
	return append(row, cells...)
}

func headings(by []string, more ...string) (row []string) {
	for _, field := range by {
		row = append(row, strings.ToUpper(field))
	}
	return append(row, more...)
}

func disputeRate(g *fleet.Group) string {
	if g.Checked == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(g.Disputed)/float64(g.Checked))
}

func sumOf(causes map[explain.Cause]int) (sum int) {
	for _, n := range causes {
		sum += n
	}
	return sum
}

func correctionRate(g *fleet.Group) string {
	if g.Minutes == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", float64(sumOf(g.Corrections))/g.Minutes)
}

func printGroups(p *printer, by []string, groups []*fleet.Group) {
	shots := [][]string{headings(by, "MATCHES", "SHOTS", "HIT", "REFUSED", "CHECKED", "DISPUTED", "RATE", "DISPUTES")}
	corrections := [][]string{headings(by, "MATCHES", "CORRECTIONS", "A MINUTE", "CAUSES")}
	for _, g := range groups {
		if g.Shots > 0 {
			shots = append(shots, keyRow(g.Key, fmt.Sprint(g.Matches), fmt.Sprint(g.Shots), fmt.Sprint(g.Verdicts[record.Hit]),
				fmt.Sprint(g.Verdicts[record.Refused]), fmt.Sprint(g.Checked), fmt.Sprint(g.Disputed), disputeRate(g), listCauses(g.Disputes, explain.ShotKind)))
		}
		if count := sumOf(g.Corrections); count > 0 || g.Minutes > 0 {
			corrections = append(corrections, keyRow(g.Key, fmt.Sprint(g.Matches), fmt.Sprint(count), correctionRate(g), listCauses(g.Corrections, explain.CorrectionKind)))
		}
	}
	p.section(shots)
	p.section(corrections)
	for _, kind := range explain.Kinds() {
		rows := [][]string{headings(by, "MATCHES", strings.ToUpper(kind.Names()), "CAUSES")}
		for _, g := range groups {
			if causes := g.Incidents[kind.Names()]; causes != nil {
				rows = append(rows, keyRow(g.Key, fmt.Sprint(g.Matches), fmt.Sprint(sumOf(causes)), listCauses(causes, kind)))
			}
		}
		p.section(rows)
	}
}

func printRanking(p *printer, by []string, findings []*fleet.Finding) {
	for i, f := range findings {
		name := f.Kind
		if f.Detail != "" {
			name += "/" + string(f.Detail)
		}
		if f.Weapon != "" {
			name += " of the " + f.Weapon
		}
		if f.ByDesign {
			name += ", by design"
		}
		if f.Proof == incident.Likely {
			name = "may be " + name
		}
		p.line("  %d. %s: %s.%s", i+1, name, costOf(f, &f.Cost), places(by, f))
		p.paragraph("     ", fmt.Sprintf("For client %v of %s, %s", f.Worst.Client, f.File, f.Worst.Brief("")))
		if !printCommand(p, f.File, &f.Worst) {
			p.line("     Open %s.", exampleOf(&f.Worst))
		}
	}
}

func exampleOf(f *explain.Finding) string {
	if in := f.Incident; in != nil {
		return fmt.Sprintf("%s %s, at %s", in.Kind.Name, in.Number, explain.Clock(in.T))
	}
	return fmt.Sprintf("it at %.0f s", f.From)
}

func costOf(f *fleet.Finding, c *fleet.Cost) string {
	switch kind := fleet.KindOf(&f.Worst); {
	case kind != explain.ShotKind:
		return fmt.Sprintf("%d %s in %s", c.Disputes, kind.Noun(c.Disputes), plural(c.Matches, "match"))
	case f.Worst.Disputes != nil:
		return plural(c.Disputes, "dispute") + " in " + plural(c.Matches, "match")
	}
	return plural(c.Matches, "match")
}

// places says in which groups a fault was found.
func places(by []string, f *fleet.Finding) string {
	const most = 3
	if len(by) == 0 {
		return ""
	}
	var listed []string
	for _, place := range f.Groups[:min(len(f.Groups), most)] {
		values := keyRow(place.Key)
		if len(f.Groups) == 1 {
			for i, field := range by {
				values[i] = field + " " + values[i]
			}
			return " Only in " + strings.Join(values, " and ") + "."
		}
		listed = append(listed, strings.Join(values, " and ")+" ("+costOf(f, &place.Cost)+")")
	}
	if len(f.Groups) > most {
		listed = append(listed, fmt.Sprintf("and %d more", len(f.Groups)-most))
	}
	return fmt.Sprintf(" By %s: %s.", strings.Join(by, " and "), strings.Join(listed, ", "))
}
