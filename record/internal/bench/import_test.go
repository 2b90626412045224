package bench

import (
	"bufio"
	"flag"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
)

var importedTrace = flag.String("import", "", "the trace for BenchmarkImport, in place of the shooter's")

// BenchmarkImport compares the wall time of importing a trace with that of the zstd program on one thread.
// They take turns, so that a busy spell of the machine falls on all, and each keeps its best.
func BenchmarkImport(b *testing.B) {
	path := *importedTrace
	if path == "" {
		path = shooterTrace(b)
	}
	withReader := func(use func(*record.Reader) error) error {
		r := must(record.Open(path))
		defer func() { _ = r.Close() }() // only read
		return use(r)
	}
	runs := []func() error{
		func() error {
			return exec.CommandContext(b.Context(), "zstd", "-3", "--single-thread", "-c", path).Run()
		},
		func() error { return withReader(readToEnd) },
		func() error { return withReader(importToNowhere) },
	}
	best := []float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for range 5 {
		for i, run := range runs {
			start := time.Now()
			if err := run(); err != nil {
				b.Fatal(err)
			}
			best[i] = min(best[i], time.Since(start).Seconds())
		}
	}
	for unit, value := range map[string]float64{
		"ns/op": 0, "MB": float64(must(os.Stat(path)).Size()) / 1e6,
		"zstd-s": best[0], "parse-s": best[1], "import-s": best[2], "x-zstd": best[2] / best[0],
	} {
		b.ReportMetric(value, unit)
	}
}

func readToEnd(r *record.Reader) error {
	for e := range r.Events() {
		touched += float64(e.Time())
	}
	return r.Err()
}

func importToNowhere(r *record.Reader) error {
	_, err := edit.Import(io.Discard, edit.Input{Reader: r})
	return err
}

func shooterTrace(b *testing.B) (path string) {
	path = filepath.Join(b.TempDir(), "shooter.jsonl")
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	write := func(e record.Event) { must(out.Write(append(record.AppendJSON(out.AvailableBuffer(), e), '\n'))) }
	write(Shooter.Session)
	Shooter.Play(2*time.Minute, write)
	if out.Flush() != nil || file.Close() != nil {
		b.Fatal("cannot write", path)
	}
	return path
}
