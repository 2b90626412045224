package export

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

const (
	shooting = "../../../record/testdata/games/hitscan-animation-not-rewound.jsonl.gz"
	pulled   = "../../../record/testdata/games/prediction-ramp.jsonl.gz"
	withAll  = "../../../recordings/rubber-band.hsr"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// run exports files, and returns how many of them it had to decode.
func run(dir string, paths ...string) (decoded int, err error) {
	f := must(Open(dir))
	for _, path := range paths {
		if must(f.IsDone(path)) {
			continue
		}
		decoded++
		r := must(record.Open(path))
		e := must(Encode(r))
		check(r.Close())
		if _, err := f.Add(path, e); err != nil {
			return decoded, err
		}
	}
	return decoded, nil
}

func rowsOf[Row any](dir, table string) (rows []Row) {
	for _, path := range must(filepath.Glob(filepath.Join(dir, table, "*.parquet"))) {
		rows = append(rows, must(parquet.ReadFile[Row](path))...)
	}
	return rows
}

// census counts each table's rows by session.
func census(dir string) map[[2]string]int {
	counts := map[[2]string]int{}
	for _, t := range tables {
		for _, row := range rowsOf[origin](dir, t.name) {
			counts[[2]string{t.name, row.Session}]++
		}
	}
	return counts
}

func wantSame(t *testing.T, dir string, paths ...string) {
	t.Helper()
	fresh := t.TempDir()
	must(run(fresh, paths...))
	if diff := cmp.Diff(census(fresh), census(dir)); diff != "" || len(census(fresh)) == 0 {
		t.Errorf("the tables are not those of one export:\n%s", diff)
	}
}

func textOf(path string) []byte {
	file := must(os.Open(path))
	defer func() { check(file.Close()) }()
	return must(io.ReadAll(must(record.OpenText(file))))
}

func TestTablesHaveTheDiagnosis(t *testing.T) {
	dir := t.TempDir()
	must(run(dir, shooting))
	r := must(record.Open(shooting))
	shots := must(explain.Shots(r))
	check(r.Close())
	rows := rowsOf[shotRow](dir, "shots")
	if len(rows) != len(shots) {
		t.Fatalf("%d rows of %d shots", len(rows), len(shots))
	}
	for i, row := range rows {
		want := shots[i].Row()
		if !cmp.Equal(
			[]any{row.Shot, row.Pellet, row.T, row.Cause, row.Disputed, row.Margin, row.Part == nil, row.Explanation},
			[]any{want.Shot.String(), want.Pellet, want.T, string(want.Cause), want.Disputed, want.Margin, want.Part == "", want.Explanation},
		) {
			t.Fatalf("got %+v, want %+v", row, want)
		}
	}
	s, f := rowsOf[sessionRow](dir, sessions)[0], rowsOf[findingRow](dir, "findings")[0]
	if s.Shots != int64(len(shots)) || s.Fields["up"] != "y" || s.Holds != "match" || f.Kind != "history" || f.Shot == nil || f.Session != s.Session {
		t.Errorf("got %+v and %+v", s, f)
	}
	if !exists(filepath.Join(dir, "corrections/schema.parquet")) {
		t.Error("a query of the empty table would fail")
	}
	must(run(dir, pulled))
	if rows := rowsOf[correctionRow](dir, "corrections"); len(rows) != 83 || rows[0].Cause != "movement" || !rows[0].Fault {
		t.Errorf("got %+v", rows)
	}
}

func TestRareEventsTellRecordingsApartInAnyCase(t *testing.T) {
	for name, want := range map[string]bool{"correction": true, "Correction": true, "IMPACT": true, "move": false} {
		if got := tellsApart(record.Custom{Name: name}, 1); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestOnlyWhatIsNewIsAdded(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	must(run(dir, shooting))
	copied, unpacked := filepath.Join(elsewhere, "copy.gz"), filepath.Join(elsewhere, "unpacked.jsonl")
	check(os.WriteFile(copied, must(os.ReadFile(shooting)), 0o600))
	check(os.WriteFile(unpacked, textOf(shooting), 0o600))
	if n := must(run(dir, shooting, copied, unpacked, pulled)); n != 2 {
		t.Errorf("it decoded %d files, but only two have new bytes", n)
	}
	wantSame(t, dir, shooting, pulled)
}

func TestAFileThatGrewReplacesItsRows(t *testing.T) {
	dir, path := t.TempDir(), filepath.Join(t.TempDir(), "live.jsonl")
	text := textOf(shooting)
	for _, size := range []int{len(text) / 3, len(text) / 2, len(text)} {
		check(os.WriteFile(path, text[:size], 0o600))
		must(run(dir, path))
		wantSame(t, dir, path)
	}
	// Another match under the old name is no growth.
	check(os.WriteFile(path, textOf(pulled), 0o600))
	must(run(dir, path))
	wantSame(t, dir, shooting, pulled)
}

func TestARunThatStopsAtAnyStepIsMendedByTheNext(t *testing.T) {
	for _, stop := range []string{"shots", "corrections", "findings", sessions, receiptsDir} {
		dir := t.TempDir()
		f := must(Open(dir))
		must(f.IsDone(withAll))
		r := must(record.Open(withAll))
		e := must(Encode(r))
		check(r.Close())
		check(os.RemoveAll(filepath.Join(dir, stop)))
		if _, err := f.Add(withAll, e); err == nil {
			t.Fatalf("it did not stop at %s", stop)
		}
		if seen := exists(f.path(sessions, e.session)); seen != (stop == receiptsDir) {
			t.Errorf("stopped at %s, the session is there: %v", stop, seen)
		}
		must(run(dir, withAll))
		wantSame(t, dir, withAll)
	}
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	must(Open(dir))
	old, recent := filepath.Join(dir, "shots", cli.DraftPrefix+"old"), filepath.Join(dir, "shots", cli.DraftPrefix+"recent")
	check(os.WriteFile(old, nil, 0o600))
	check(os.WriteFile(recent, nil, 0o600))
	check(os.Chtimes(old, time.Time{}, time.Now().Add(-2*abandoned)))
	must(Open(dir))
	if exists(old) || !exists(recent) {
		t.Errorf("old: %v, recent: %v", exists(old), exists(recent))
	}
}

func TestSeveralExportersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { must(run(dir, withAll, pulled)) })
	}
	all.Wait()
	wantSame(t, dir, withAll, pulled)
}

func TestEachTableIsOnTheDiskBeforeTheNextStep(t *testing.T) {
	f := must(Open(t.TempDir()))
	must(f.IsDone(withAll))
	r := must(record.Open(withAll))
	e := must(Encode(r))
	check(r.Close())
	var synced []string
	f.syncFolder = func(path string) error {
		table := filepath.Base(path)
		synced = append(synced, table)
		if !exists(f.path(table, e.session)) || len(must(f.list(receiptsDir))) > 0 {
			t.Errorf("%s was synced before its file was there, or after the receipt", table)
		}
		return nil
	}
	must(f.Add(withAll, e))
	if diff := cmp.Diff([]string{"shots", "corrections", "findings", sessions}, synced); diff != "" {
		t.Error(diff)
	}
}
