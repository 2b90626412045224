package export

import (
	"bytes"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// table is one folder of rows.
type table struct {
	name string
	// encode returns a match's rows as a Parquet file, and how many they are. For nil there are none.
	encode func(*match) ([]byte, int, error)
	// widen returns a file of an earlier release with the columns that it lacks, or nil if it needs none.
	widen func(file []byte) ([]byte, error)
}

// tables are in the order of writing. The session comes last, so whoever sees it sees all of its rows.
var tables = append(incidentTables(),
	newTable("findings", func(m *match) []explain.Finding { return m.stats.Findings }, (*match).findingRow),
	newTable(sessions, func(m *match) []*match { return []*match{m} }, func(m, _ *match) sessionRow { return m.sessionRow() }),
)

// incidentTables returns a table for each kind, named by its plural. Shots and corrections have columns of their own.
func incidentTables() (all []table) {
	for _, kind := range explain.Kinds() {
		incidents := func(m *match) []*incident.Incident { return m.incidents[kind] }
		switch kind {
		case explain.ShotKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).shotRow))
		case explain.CorrectionKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).correctionRow))
		default:
			all = append(all, newTable(kind.Names(), incidents, (*match).incidentRow))
		}
	}
	return all
}

const (
	rowsPerBatch = 1024
	rowsPerGroup = 64 * rowsPerBatch
)

func newWriter[Row any](file io.Writer) *parquet.GenericWriter[Row] {
	return parquet.NewGenericWriter[Row](file, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowsPerGroup))
}

func newTable[Item, Row any](name string, items func(*match) []Item, row func(*match, Item) Row) table {
	return table{name, func(m *match) ([]byte, int, error) {
		var all []Item
		if m != nil {
			all = items(m)
		}
		var file bytes.Buffer
		w := newWriter[Row](&file)
		var rows []Row
		for batch := range slices.Chunk(all, rowsPerBatch) {
			rows = rows[:0]
			for _, item := range batch {
				rows = append(rows, row(m, item))
			}
			if _, err := w.Write(rows); err != nil {
				return nil, 0, err
			}
		}
		err := w.Close()
		return file.Bytes(), len(all), err
	}, widen[Row]}
}
