package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// writePeers prints a match of two peers with 201 fields of state, which part ten seconds before its end. It returns their traces.
func writePeers(folder string, minutes int) (traces []string) {
	game := testmatch.Melee{Peers: 2, Props: 18, Ticks: 3600 * minutes, Fault: "peers", At: 3600*minutes - 600}
	files := map[string]*os.File{}
	for _, peer := range []string{"p1", "p2"} {
		traces = append(traces, filepath.Join(folder, fmt.Sprint(peer, "-", minutes, ".jsonl")))
		files[peer] = must(os.Create(traces[len(traces)-1]))
		must(files[peer].Write(append(record.AppendJSON(nil, testmatch.MeleeSession), '\n')))
	}
	game.Play(func(e record.Event) { must(files[testmatch.PeerOf(e)].Write(append(record.AppendJSON(nil, e), '\n'))) })
	for _, file := range files {
		check(file.Close())
	}
	return traces
}

// BenchmarkDesync finds the desync in ten minutes of a rollback game, and in one. The baseline is zstd unpacking the ten minutes' traces.
func BenchmarkDesync(b *testing.B) {
	folder := b.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	replay := in("replay")
	check(exec.CommandContext(b.Context(), "go", "build", "-o", replay, "../../../cmd/replay").Run())
	short, traces := writePeers(folder, 1), writePeers(folder, 10)
	run(b, replay, "merge", short[0], short[1], "-o", in("one.hsr"))
	merging := run(b, replay, "merge", traces[0], traces[1], "-o", in("ten.hsr"))
	run(b, "zstd", "-q", "-19", "-T0", traces[0], traces[1])
	if rows := string(must(exec.CommandContext(b.Context(), replay, "desyncs", "--json", in("ten.hsr")).Output())); !strings.HasPrefix(rows, `{"tick":35400,`) {
		b.Fatalf("got %s", rows)
	}
	megabytes := func(paths ...string) (sum float64) {
		for _, path := range paths {
			sum += float64(must(os.Stat(path)).Size()) / 1e6
		}
		return sum
	}
	for b.Loop() {
		baseline := best(b, "zstd", "-q", "-t", traces[0]+".zst", traces[1]+".zst")
		one, ten := best(b, replay, "desyncs", in("one.hsr")), best(b, replay, "desyncs", in("ten.hsr"))
		b.ReportMetric(baseline.wall.Seconds(), "zstd-s")
		b.ReportMetric(ten.wall.Seconds(), "s")
		b.ReportMetric(ten.wall.Seconds()/baseline.wall.Seconds(), "×zstd")
		b.ReportMetric(one.peakMB, "one-minute-peak-MB")
		b.ReportMetric(ten.peakMB, "peak-MB")
	}
	b.ReportMetric(merging.wall.Seconds(), "merge-s")
	b.ReportMetric(megabytes(traces...), "traces-MB")
	b.ReportMetric(megabytes(traces[0]+".zst", traces[1]+".zst"), "zstd19-MB")
	b.ReportMetric(megabytes(in("ten.hsr")), "recording-MB")
	b.ReportMetric(0, "ns/op")
}
