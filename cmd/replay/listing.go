package main

import (
	"cmp"
	"encoding/csv"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/record"
)

// listing prints the shots or the corrections of some files: as a table, as JSON or as CSV.
type listing[Item, Row any] struct {
	diagnose func(*record.Reader) ([]Item, error)
	choose   func(path string, all []Item) []Item
	row      func(item Item, file string) Row
	table    func(p *printer, path string, items []Item)

	asJSON, asCSV bool
}

func (l *listing[Item, Row]) addFlags(cmd *cobra.Command, noun string) {
	cmd.Flags().BoolVar(&l.asJSON, "json", false, "print one JSON object a "+noun)
	cmd.Flags().BoolVar(&l.asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
}

func (l *listing[Item, Row]) print(cmd *cobra.Command, args []string) error {
	paths, err := expand(cmd, args)
	if err != nil {
		return err
	}
	p, out := bufferedPrinter(cmd.OutOrStdout())
	sheet := csv.NewWriter(out)
	if l.asCSV {
		p.err = sheet.Write(csvHeader[Row]())
	}
	return inParallel(cmd, paths, l.diagnose, func(path string, all []Item) error {
		items := l.choose(path, all)
		switch {
		case l.asJSON:
			file := path
			if len(args) == 1 && path == args[0] { // so that a trace, its import and its clips give equal rows
				file = ""
			}
			for _, item := range items {
				p.json(l.row(item, file))
			}
		case l.asCSV:
			for _, item := range items {
				p.err = cmp.Or(p.err, sheet.Write(csvRow(l.row(item, path))))
			}
			sheet.Flush()
		default:
			l.table(p, path, items)
		}
		return cmp.Or(p.err, sheet.Error(), out.Flush())
	})
}
