package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/export"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func exportCommand() *cobra.Command {
	var dir string
	var design designFlag
	cmd := &cobra.Command{
		Use: "export FILE... -o FOLDER", Short: "Write sessions, shots, corrections, glitches and findings as Parquet tables", Args: cli.Args(1, -1),
		Long: `Export writes five Parquet tables, each a folder inside FOLDER: sessions, shots, corrections, glitches and findings.

Running it again adds only what is new. It is safe to kill, and several may write to one folder at once.`,
		Example: "  replay export playtests/ -o tables\n  duckdb -c \"SELECT cause, count(*) FROM 'tables/shots/*.parquet' WHERE disputed GROUP BY cause\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir == "" || dir == "-" {
				return cli.Usage(cmd, errors.New("name the folder of the tables with -o"))
			}
			if slices.Contains([]string{".csv", ".json", ".jsonl", ".parquet"}, strings.ToLower(filepath.Ext(dir))) {
				return cli.Usage(cmd, errors.New("-o names a folder of Parquet tables: for one file of rows, use replay shots with --csv or --json"))
			}
			paths, err := expand(cmd, args)
			if err != nil {
				return err
			}
			return exportFiles(cmd, paths, dir, design)
		},
	}
	cmd.Flags().StringVarP(&dir, "out", "o", "", "the `folder` of the tables, which is made if need be")
	design.add(cmd)
	return cmd
}

func exportFiles(cmd *cobra.Command, paths []string, dir string, design designFlag) error {
	folder, err := export.Open(dir)
	if err != nil {
		return err
	}
	var pending []string
	for _, path := range paths {
		done, err := folder.IsDone(path)
		if err != nil {
			return err
		}
		if !done {
			pending = append(pending, path)
		}
	}
	old, rows := len(paths)-len(pending), map[string]int{}
	encode := func(r *record.Reader) (*export.Encoded, error) { return export.Encode(r, design...) }
	err = inParallel(cmd, pending, encode, func(path string, e *export.Encoded) error {
		isNew, err := folder.Add(path, e)
		if isNew {
			for table, n := range e.Rows {
				rows[table] += n
			}
		} else if err == nil {
			old++
		}
		return err
	})
	added := ""
	for _, kind := range explain.Kinds() {
		added += fmt.Sprintf(", %d %s", rows[kind.Names()], kind.Noun(rows[kind.Names()]))
	}
	p := printer{out: cmd.OutOrStdout()}
	p.line("%s: added %s, with %s and %s. Already there: %s.", dir, plural(rows["sessions"], "session"),
		strings.TrimPrefix(added, ", "), plural(rows["findings"], "finding"), plural(old, "file"))
	return cmp.Or(p.err, err)
}
