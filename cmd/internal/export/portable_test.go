package export

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

func TestTablesHaveOnlyEncodingsThatEveryEngineReads(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(releasedTables)))
	must(run(dir, withAll))
	portable := []format.Encoding{format.Plain, format.RLE, format.RLEDictionary}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "*.parquet"))) {
		data := must(os.ReadFile(path))
		for _, group := range must(parquet.OpenFile(bytes.NewReader(data), int64(len(data)))).Metadata().RowGroups {
			for _, column := range group.Columns {
				for _, pages := range column.MetaData.EncodingStats {
					if !slices.Contains(portable, pages.Encoding) || pages.PageType == format.DataPageV2 {
						t.Errorf("%s: %v has %+v", path, column.MetaData.PathInSchema, pages)
					}
				}
			}
		}
	}
}

func TestNaNIsNull(t *testing.T) {
	const events = `
{"type":"tick","t":1,"tick":60,"entities":[{"id":7,"pos":[X,0],"radius":1}]}
{"type":"frame","t":1,"client":1,"render_tick":X,"entities":[{"id":7,"pos":[X,0],"radius":1}]}
{"type":"shot","t":1,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":X}
{"type":"verdict","t":1.1,"client":1,"shot":1,"tick":66,"verdict":"miss","rewind_tick":X}
{"type":"correction","t":2,"client":1,"input":1,"from":[X,0],"to":[0,0]}
`
	for _, x := range []string{"NaN", "null", "2"} {
		dir := t.TempDir()
		path := filepath.Join(t.TempDir(), "game.jsonl")
		trace := []byte(`{"type":"session","version":1,"tick_rate":60,"interp_ticks":X,"max_rewind_ticks":X}` + events)
		check(os.WriteFile(path, bytes.ReplaceAll(trace, []byte("X"), []byte(x)), 0o600))
		must(run(dir, path))
		for _, file := range must(filepath.Glob(filepath.Join(dir, "*", "*.parquet"))) {
			_, rows := contentsOf(file)
			for _, row := range rows {
				for name, value := range row {
					if number, ok := value.(float64); ok && math.IsNaN(number) {
						t.Errorf("with %s, %s is NaN", x, name)
					}
				}
			}
		}
		if s := rowsOf[sessionRow](dir, sessions)[0]; (s.InterpTicks != nil) != (x == "2") || s.Fields["tick_rate"] != "60" {
			t.Errorf("with %s, got %+v", x, s)
		}
	}
}

func TestAReleasesNaNBecomesNull(t *testing.T) {
	var released bytes.Buffer
	check(parquet.Write(&released, []sessionRow{{InterpTicks: new(math.NaN()), MaxRewindTicks: new(12.0)}}))
	today := must(widen[sessionRow](released.Bytes()))
	row := must(parquet.Read[sessionRow](bytes.NewReader(today), int64(len(today))))[0]
	if row.InterpTicks != nil || *row.MaxRewindTicks != 12 {
		t.Errorf("got %+v", row)
	}
	if must(widen[sessionRow](today)) != nil {
		t.Error("it would be rewritten at every export")
	}
}
