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
	// widen returns a file of an earlier release as it would be written today, or nil if it needs no change.
	widen func(file []byte) ([]byte, error)
}

// tables are in the order of writing. The session comes last, so whoever sees it sees all of its rows.
var tables = append(incidentTables(),
	newTable("findings", func(m *match) []explain.Finding { return m.stats.Findings }, (*match).findingRow),
	newTable(sessions, func(m *match) []*match { return []*match{m} }, func(m, _ *match) sessionRow { return m.sessionRow() }),
)

// incidentTables returns a table for each kind, named by its plural. A kind may have columns of its own.
func incidentTables() (all []table) {
	for _, kind := range explain.Kinds() {
		incidents := func(m *match) []*incident.Incident { return m.incidents[kind] }
		switch kind {
		case explain.ShotKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).shotRow))
		case explain.CorrectionKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).correctionRow))
		case explain.GlitchKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).glitchRow))
		case explain.DesyncKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).desyncRow))
		case explain.RollbackKind:
			all = append(all, newTable(kind.Names(), incidents, (*match).rollbackRow))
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

// portableKey marks, in its metadata, a file that has no NaN and only the encodings that every engine reads.
const portableKey = "hindsight.portable"

// newWriter keeps to Parquet's first kind of page, and to plain or dictionary encoding.
// The library's default for text is DELTA_LENGTH_BYTE_ARRAY, which not every engine reads.
func newWriter[Row any](file io.Writer) *parquet.GenericWriter[Row] {
	return parquet.NewGenericWriter[Row](file,
		parquet.Compression(&parquet.Zstd),
		parquet.MaxRowsPerRowGroup(rowsPerGroup),
		parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.KeyValueMetadata(portableKey, "1"),
	)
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
