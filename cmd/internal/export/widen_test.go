package export

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

// releasedTables was exported by a release, from history.hsr and pulled.hsr of releasedFiles.
const (
	releasedTables = "testdata/released"
	releasedFiles  = "../../e2e/testdata/released/"
)

// contentsOf returns a file's schema, and its rows as the columns' values by name.
func contentsOf(path string) (schema string, rows []map[string]any) {
	data := must(os.ReadFile(path))
	file := must(parquet.OpenFile(bytes.NewReader(data), int64(len(data))))
	for _, row := range must(parquet.ReadFile[any](path)) {
		rows = append(rows, row.(map[string]any))
	}
	return file.Schema().String(), rows
}

func TestAReleasesFolderTakesFurtherExports(t *testing.T) {
	dir, fresh := t.TempDir(), t.TempDir()
	check(os.CopyFS(dir, os.DirFS(releasedTables)))
	paths := []string{releasedFiles + "history.hsr", releasedFiles + "pulled.hsr", withAll}
	if decoded := must(run(dir, paths...)); decoded != 1 {
		t.Errorf("%d files were decoded, and only one is new", decoded)
	}
	must(Open(fresh))
	for _, table := range tables {
		want, _ := contentsOf(filepath.Join(fresh, table.name, "schema.parquet"))
		for _, path := range must(filepath.Glob(filepath.Join(dir, table.name, "*.parquet"))) {
			if got, _ := contentsOf(path); got != want {
				t.Errorf("%s has the columns\n%s\nwant\n%s", path, got, want)
			}
		}
		for _, path := range must(filepath.Glob(filepath.Join(releasedTables, table.name, "*.parquet"))) {
			_, was := contentsOf(path)
			_, now := contentsOf(filepath.Join(dir, table.name, filepath.Base(path)))
			if diff := cmp.Diff(filled(was), filled(now)); diff != "" {
				t.Errorf("the rows of %s changed:\n%s", path, diff)
			}
		}
	}
	proved := 0
	for _, row := range rowsOf[correctionRow](dir, "corrections") {
		if row.Proof != nil {
			proved++
		}
	}
	if proved == 0 {
		t.Error("no new row has a proof")
	}
}

// filled leaves out each null and each empty list.
func filled(rows []map[string]any) []map[string]any {
	for _, row := range rows {
		for name, value := range row {
			if list, isList := value.([]any); value == nil || isList && len(list) == 0 {
				delete(row, name)
			}
		}
	}
	return rows
}
