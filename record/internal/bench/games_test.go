package bench

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

var otherTraces = flag.String("traces", "", "a pattern of .jsonl.gz files for BenchmarkRealGames, in place of the project's")

// printedGame is a trace as a game that we did not write printed it.
type printedGame struct {
	text    []byte
	session record.Session
	events  []record.Event
}

func readPrinted(path string) (g printedGame) {
	g.text = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
	r := must(record.NewReader(bytes.NewReader(g.text), path))
	for e := range r.Events() {
		g.events = append(g.events, record.Clone(e))
	}
	check(r.Err())
	g.session = r.Session()
	return g
}

func (g *printedGame) recordedSize() float64 {
	var file bytes.Buffer
	hindsight.write(&file, replayed(g.session, g.events, new(time.Duration)), 0)
	return float64(file.Len())
}

// zstdSize is that of the game's own text under the zstd program.
func (g *printedGame) zstdSize(tb testing.TB, level string) float64 {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "zstd", level, "-c")
	cmd.Stdin = bytes.NewReader(g.text)
	return float64(len(must(cmd.Output())))
}

func godotTraces() (paths []string) {
	for _, name := range []string{"hitscan-animation-not-rewound", "prediction-healthy", "projectile-healthy"} {
		paths = append(paths, "../../testdata/games/"+name+".jsonl.gz")
	}
	return paths
}

func TestSizeTargetsOfRealGames(t *testing.T) {
	openArena := must(filepath.Glob("testdata/*.jsonl.gz"))
	if len(openArena) == 0 {
		t.Fatal("found no traces")
	}
	for target, paths := range map[float64][]string{2.5: openArena, 4.5: godotTraces()} {
		for _, path := range paths {
			g := readPrinted(path)
			if ratio := g.zstdSize(t, "-3") / g.recordedSize(); ratio < target {
				t.Errorf("%s is %.2f times smaller than its text under zstd, want %g", path, ratio, target)
			}
		}
	}
}

func BenchmarkRealGames(b *testing.B) {
	paths := append(must(filepath.Glob("testdata/*.jsonl.gz")), godotTraces()...)
	if *otherTraces != "" {
		paths = must(filepath.Glob(*otherTraces))
	}
	for _, path := range paths {
		var metrics map[string]float64
		b.Run(strings.TrimSuffix(filepath.Base(path), ".jsonl.gz"), func(b *testing.B) {
			if metrics == nil {
				metrics = measurePrinted(b, readPrinted(path))
			}
			for unit, value := range metrics {
				b.ReportMetric(value, unit)
			}
		})
	}
}

func measurePrinted(b *testing.B, g printedGame) map[string]float64 {
	b.Helper()
	size, zstd3 := g.recordedSize(), g.zstdSize(b, "-3")
	costs := measure(g.session, g.events, jsonLines, hindsight)
	return map[string]float64{
		"ns/op": 0, "text-kB": float64(len(g.text)) / 1e3, "zstd3-kB": zstd3 / 1e3, "zstd19-kB": g.zstdSize(b, "-19") / 1e3,
		"parquet-kB": float64(parquetSize(g.events)) / 1e3, "hindsight-kB": size / 1e3,
		"x-smaller": zstd3 / size, "x-write": costs[0].write / costs[1].write, "x-read": costs[0].read / costs[1].read,
	}
}
