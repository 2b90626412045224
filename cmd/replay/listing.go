package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/screen"
	"github.com/hindsight/hindsight/record"
)

// listing prints the shots or the corrections of some files while it reads them: as a table, as JSON or as CSV.
type listing[Item, Row any] struct {
	pick    selection
	noun    string
	each    func(*record.Reader, func(Item)) error
	client  func(Item) record.ID
	wanted  func(Item) bool
	starred func(Item) bool
	row     func(item Item, file string) Row

	headings []string
	cells    func(Item) []string
	stars    string // what a star in the table means

	asJSON, asCSV bool
}

// page is a run of one file's rows. A table is laid out page by page, each under its headings.
type page struct {
	text []byte
	rows [][]string
	// These count the whole file so far.
	ofClient, listed, starred int
}

const pageRows = 2000

func (l *listing[Item, Row]) addFlags(cmd *cobra.Command) {
	l.pick.addClient(cmd)
	cmd.Flags().BoolVar(&l.asJSON, "json", false, "print one JSON object a "+l.noun)
	cmd.Flags().BoolVar(&l.asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
}

func (l *listing[Item, Row]) print(cmd *cobra.Command, args []string) error {
	paths, err := expand(cmd, args)
	if err != nil {
		return err
	}
	p := &printer{out: cmd.OutOrStdout()}
	if l.asCSV {
		p.err = csv.NewWriter(p).WriteAll([][]string{csvHeader[Row]()})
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
			l.pick.warnIfNone(cmd, path, pg.ofClient, "no "+l.noun+" of")
		}
		// Each page is one write, so that Ctrl-C leaves no half of a row.
		text := bytes.NewBuffer(pg.text)
		table := printer{out: text, screen: new(p.on())}
		if len(pg.rows) > 0 {
			table.table("", append([][]string{slices.Clone(l.headings)}, pg.rows...))
		}
		if last && !l.asJSON && !l.asCSV {
			table.line("%s: %s, %d %s (*)", path, plural(pg.listed, l.noun), pg.starred, l.stars)
		}
		_, _ = p.Write(text.Bytes()) // p keeps the error
		return p.err
	})
}

// read sends each full page of a file, and returns the last.
func (l *listing[Item, Row]) read(r *record.Reader, file string, send func(page)) (page, error) {
	var pg page
	var text bytes.Buffer
	p := &printer{out: &text, screen: new(screen.Screen)}
	sheet := csv.NewWriter(p)
	turn := func() page {
		sheet.Flush()
		full := pg
		full.text, pg.rows = bytes.Clone(text.Bytes()), nil
		text.Reset()
		return full
	}
	err := l.each(r, func(item Item) {
		if !l.pick.wants(l.client(item)) {
			return
		}
		pg.ofClient++
		if !l.wanted(item) {
			return
		}
		if pg.listed > 0 && pg.listed%pageRows == 0 {
			send(turn())
		}
		pg.listed++
		if l.starred(item) {
			pg.starred++
		}
		switch {
		case l.asJSON:
			p.json(l.row(item, file))
		case l.asCSV:
			_ = sheet.Write(csvRow(l.row(item, file))) // into memory
		default:
			pg.rows = append(pg.rows, l.cells(item))
		}
	})
	return turn(), cmp.Or(err, p.err)
}
