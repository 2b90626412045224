package bench

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

var productionTrace = flag.String("production", "", "a trace of a minute, in which client 2 has a shot 120, to measure in place of Production")

// writeTrace prints a game, and returns how many bytes that takes.
func writeTrace(out io.Writer, g Game, length time.Duration) (size int64) {
	w := bufio.NewWriterSize(out, 1<<20)
	var line []byte
	write := func(e record.Event) {
		line = append(record.AppendJSON(line[:0], e), '\n')
		size += int64(must(w.Write(line)))
	}
	write(g.Session)
	g.Play(length, write)
	check(w.Flush())
	return size
}

// best is the quickest of three runs.
func best(b *testing.B, program string, args ...string) usage {
	b.Helper()
	runs := []usage{run(b, program, args...), run(b, program, args...), run(b, program, args...)}
	return slices.MinFunc(runs, func(a, b usage) int { return int(a.wall - b.wall) })
}

// BenchmarkProduction runs replay on a minute of a large game, and on ten. The baseline is zstd unpacking the minute's trace.
func BenchmarkProduction(b *testing.B) {
	folder := b.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	replay := in("replay")
	check(exec.CommandContext(b.Context(), "make", "-s", "-C", "../../..", "wasm").Run())
	check(exec.CommandContext(b.Context(), "go", "build", "-tags", "web", "-o", replay, "../../../cmd/replay").Run())
	trace := *productionTrace
	if trace == "" {
		trace = in("minute.jsonl")
		file := must(os.Create(trace))
		writeTrace(file, Production(AsEntities), time.Minute)
		check(file.Close())
	}
	run(b, replay, "import", trace, "-o", in("minute.hsr"))
	run(b, "zstd", "-q", trace, "-o", in("minute.zst"))
	long := must(os.Create(in("ten.hsr")))
	check(Production(AsEntities).Record(long, 10*time.Minute))
	check(long.Close())

	shot := []string{"--client", "2", "--shot", "120"}
	for _, c := range []struct {
		command string
		flags   []string
	}{
		{"stats", nil},
		{"explain", shot},
		{"render", slices.Concat(shot, []string{"--force", "-o", in("shot.png")})},
		{"report", slices.Concat(shot, []string{"--force", "-o", in("shot.html")})},
	} {
		b.Run(c.command, func(b *testing.B) {
			on := func(file string) []string { return slices.Concat([]string{c.command, in(file)}, c.flags) }
			for b.Loop() {
				baseline := best(b, "zstd", "-q", "-d", in("minute.zst"), "-o", os.DevNull)
				minute, ten := best(b, replay, on("minute.hsr")...), run(b, replay, on("ten.hsr")...)
				oneCore := best(b, "env", slices.Concat([]string{"GOMAXPROCS=1", replay}, on("minute.hsr"))...)
				b.ReportMetric(baseline.wall.Seconds(), "zstd-s")
				b.ReportMetric(minute.wall.Seconds(), "s")
				b.ReportMetric(minute.wall.Seconds()/baseline.wall.Seconds(), "×zstd")
				b.ReportMetric(oneCore.wall.Seconds(), "one-core-s")
				b.ReportMetric(minute.peakMB, "peak-MB")
				b.ReportMetric(ten.wall.Seconds(), "ten-minutes-s")
				b.ReportMetric(ten.peakMB, "ten-minutes-peak-MB")
			}
			b.ReportMetric(0, "ns/op")
		})
	}

	// The game prints as fast as the pipe takes it. To keep up with a real one, the recorder must need less than all of a core.
	b.Run("flight-recorder", func(b *testing.B) {
		for b.Loop() {
			for _, minutes := range []time.Duration{1, 3} {
				cmd := exec.CommandContext(b.Context(), replay, "import", "-", "--last", "30s", "--save-on", "end,glitch", "-o", in("flight.hsr"))
				pipe := must(cmd.StdinPipe())
				go func() {
					writeTrace(pipe, Production(AsEntities), minutes*time.Minute)
					check(pipe.Close())
				}()
				u := watch(cmd)
				b.ReportMetric(100*u.seconds/(minutes*time.Minute).Seconds(), fmt.Sprintf("%%-of-a-core-%dmin", minutes))
				b.ReportMetric(u.peakMB, fmt.Sprintf("peak-MB-%dmin", minutes))
			}
		}
		b.ReportMetric(0, "ns/op")
	})
}

// BenchmarkLeanTrace has the full trace of the same match as its baseline.
func BenchmarkLeanTrace(b *testing.B) {
	for b.Loop() {
		full, lean := writeTrace(io.Discard, Production(AsParts), time.Minute), writeTrace(io.Discard, Production(Lean), time.Minute)
		b.ReportMetric(float64(full)/1e6, "full-MB")
		b.ReportMetric(float64(lean)/1e6, "lean-MB")
		b.ReportMetric(float64(full)/float64(lean), "×smaller")
	}
	b.ReportMetric(0, "ns/op")
}
