package main

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/record/explain"
)

// printSmoothness gives each client's share of time without glitches, and what became of its snapshots.
func printSmoothness(p *printer, tallies []*explain.Tally) {
	rows := [][]string{{"CLIENT", "SMOOTH", "NETWORK'S SHARE OF THE REST", "SNAPSHOTS", "LOST", "LATE", "DOUBLED", "OUT OF ORDER"}}
	for _, t := range tallies {
		row := []string{cmp.Or(t.Client.String(), "all"), "-", "-", "-", "-", "-", "-", "-"}
		if s := t.Smoothness; s != nil {
			row[1] = fmt.Sprintf("%.1f%%", math.Floor(1000*s.Smooth)/10)
			if s.Smooth < 1 {
				row[2] = fmt.Sprintf("%.0f%%", 100*s.Network)
			}
		}
		if c := t.Snapshots; c != nil {
			for i, n := range []int{c.Received, c.Lost, c.Late, c.Doubled, c.OutOfOrder} {
				row[3+i] = fmt.Sprint(n)
			}
		}
		if t.Smoothness != nil || t.Snapshots != nil {
			rows = append(rows, row)
		}
	}
	p.section(rows)
}
