package colyseus

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkRoomOf16 plays each way in turn, five times, and reports the medians of the room's CPU time for one step.
func BenchmarkRoomOf16(b *testing.B) {
	const microsAStep = 1e6 / 60
	modes := []string{"plain", "recorded", "handed"}
	micros := map[string][]float64{}
	for b.Loop() {
		for range 5 {
			for _, mode := range modes {
				figure, err := strconv.ParseFloat(strings.TrimSpace(run(b, command(b, "node", "bench.mjs", mode, "15"))), 64)
				check(b, err)
				micros[mode] = append(micros[mode], figure)
			}
		}
	}
	median := func(mode string) float64 { return slices.Sorted(slices.Values(micros[mode]))[len(micros[mode])/2] }
	b.ReportMetric(0, "ns/op")
	for _, mode := range modes {
		b.Logf("%s: %.0f", mode, micros[mode])
		b.ReportMetric(median(mode), mode+"-µs/step")
		if mode != "plain" {
			b.ReportMetric(100*(median(mode)-median("plain"))/microsAStep, mode+"-%")
		}
	}
}
