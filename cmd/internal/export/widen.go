package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/hindsight/hindsight/cmd/internal/cli"
)

// widenTable gives the files of an earlier release today's encodings and columns, with nothing in the new ones. SQL engines take
// a table's columns from one of its files, and then fail on a file that has fewer, or drop those that another has more.
// The schema file comes last, so it tells whether there is anything to do, and the next run completes what a killed one left.
func (f *Folder) widenTable(t table, entries []os.DirEntry) error {
	schema := f.path(t.name, schemaFile)
	if wider, err := widened(t, schema); wider == nil {
		return err
	}
	for _, entry := range entries {
		session, isTable := strings.CutSuffix(entry.Name(), ".parquet")
		if !isTable || session == schemaFile || strings.HasPrefix(session, cli.DraftPrefix) {
			continue
		}
		if err := widenFile(t, filepath.Join(f.dir, t.name, entry.Name())); err != nil {
			return err
		}
	}
	if err := f.sync(t.name); err != nil {
		return err
	}
	return widenFile(t, schema)
}

func widenFile(t table, path string) error {
	wider, err := widened(t, path)
	if wider == nil {
		return err
	}
	return cli.WriteFile(path, true, func(w io.Writer) error {
		_, err := w.Write(wider)
		return err
	})
}

// widened is table.widen for the file at a path, which another export may have withdrawn.
func widened(t table, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = t.widen(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot bring %s up to date: %w (move it away, or export to a new folder)", path, err)
	}
	return data, nil
}

// widen leaves a file alone unless its columns are Row's or the first few of them, so that it never drops a column of somebody else's.
func widen[Row any](data []byte) ([]byte, error) {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	has, wants := file.Schema().Fields(), parquet.SchemaOf(new(Row)).Fields()
	_, isPortable := file.Lookup(portableKey)
	if len(has) == len(wants) && isPortable {
		return nil, nil
	}
	if len(has) > len(wants) || !slices.EqualFunc(has, wants[:len(has)], func(a, b parquet.Field) bool { return a.Name() == b.Name() }) {
		return nil, nil
	}
	var wider bytes.Buffer
	w := newWriter[Row](&wider)
	if _, err := parquet.CopyRows(w, padded{parquet.NewReader(file), len(file.Schema().Columns()), len(w.Schema().Columns())}); err != nil {
		return nil, err
	}
	err = w.Close()
	return wider.Bytes(), err
}

// padded reads rows with a null in each further column, and in place of each NaN.
// The library's own conversion would put an empty text in a missing list.
type padded struct {
	rows       parquet.RowReader
	has, wants int // how many columns
}

func (p padded) ReadRows(rows []parquet.Row) (int, error) {
	n, err := p.rows.ReadRows(rows)
	for i := range rows[:n] {
		for j, value := range rows[i] {
			mayBeNull := value.DefinitionLevel() > 0
			if mayBeNull && value.Kind() == parquet.Double && math.IsNaN(value.Double()) {
				rows[i][j] = parquet.NullValue().Level(0, 0, value.Column())
			}
		}
		for column := p.has; column < p.wants; column++ {
			rows[i] = append(rows[i], parquet.NullValue().Level(0, 0, column))
		}
	}
	return n, err
}
