package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// usage is what one run of a program took.
type usage struct {
	seconds float64 // of CPU, user and system
	wall    time.Duration
	peakMB  float64 // resident; 0 without Linux's /proc
}

func run(b *testing.B, program string, args ...string) usage {
	return watch(exec.CommandContext(b.Context(), program, args...))
}

func watch(cmd *exec.Cmd) (u usage) {
	start := time.Now()
	check(cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		// The peak that wait reports would be this process's own, which a child inherits.
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
			var kB float64
			must(fmt.Sscan(rest, &kB))
			u.peakMB = kB * 1024 / 1e6
		}
		select {
		case err := <-ended:
			check(err)
			u.wall = time.Since(start)
			u.seconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return u
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// BenchmarkCommands runs replay itself on large matches.
func BenchmarkCommands(b *testing.B) {
	folder := b.TempDir()
	replay := filepath.Join(folder, "replay")
	check(exec.CommandContext(b.Context(), "go", "build", "-o", replay, "../../../cmd/replay").Run())
	match := func(crates, shots int) string {
		file := must(os.Create(filepath.Join(folder, fmt.Sprint(crates, "-", shots, ".hsr"))))
		check(Barrage(crates).Record(file, time.Duration(shots)*time.Second/400))
		check(file.Close())
		return file.Name()
	}
	plain := match(0, 100_000)
	for _, c := range []struct {
		name string
		args []string
	}{
		{"stats", []string{"stats", plain}},
		{"stats-with-scenery", []string{"stats", match(5000, 100_000)}},
		{"stats-of-a-million", []string{"stats", match(0, 1_000_000)}},
		{"explain-one", []string{"explain", plain, "--client", "2", "--shot", "12000"}},
		{"shots", []string{"shots", plain, "--json"}},
		{"verify", []string{"verify", plain}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var u usage
			for b.Loop() {
				u = run(b, replay, c.args...)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(u.seconds, "cpu-s")
			b.ReportMetric(u.peakMB, "peak-MB")
		})
	}
}
