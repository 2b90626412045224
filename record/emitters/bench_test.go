package emitters

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// measure plays the bench scene. It returns the microseconds that a tick takes through the emitter and through the
// usual encoder. C# adds the bytes that each allocates, and those that the emitter does for entities already made.
func measure(t testing.TB, d driver, ticks int) (figures []float64) {
	t.Helper()
	_, result, _ := strings.Cut(string(output(t, d.scene(t, "bench", newTrace(t), strconv.Itoa(ticks)))), "result ")
	for word := range strings.FieldsSeq(result) {
		figure, err := strconv.ParseFloat(word, 64)
		if err != nil {
			t.Fatal(err)
		}
		figures = append(figures, figure)
	}
	if len(figures) < 2 {
		t.Fatalf("the result is %q", result)
	}
	return figures
}

func TestCSharpAllocatesLittle(t *testing.T) {
	t.Parallel()
	if figures := measure(t, csharp, 100); figures[2] > 7<<10 || figures[4] > 512 {
		t.Errorf("a tick of 16 entities allocates %v bytes, of which writing it takes %v", figures[2], figures[4])
	}
}

func BenchmarkTickOf16Entities(b *testing.B) {
	const newtonsoft = "/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll"
	for _, d := range []driver{
		compiled("c-cJSON", "gcc -std=c99 -O2 -DBENCH"+cFlags+" -lcjson", "OUT"),
		compiled("csharp-Newtonsoft", "mcs -optimize -d:BENCH -r:System.Numerics -r:"+newtonsoft+csharpFlags+" testdata/Driver.cs", "mono OUT"),
		gdscript, javascript, python,
	} {
		b.Run(d.name, func(b *testing.B) {
			var figures []float64
			for b.Loop() {
				figures = measure(b, d, 10000)
			}
			b.ReportMetric(0, "ns/op")
			for i, figure := range figures {
				b.ReportMetric(figure, []string{"µs/tick", "usual-µs/tick", "B/tick", "usual-B/tick", "writing-B/tick"}[i])
			}
		})
	}
}

func BenchmarkGodotNodeTickOf16Characters(b *testing.B) {
	var micros float64
	for b.Loop() {
		_, result, _ := strings.Cut(string(output(b, copyProject(b, "testdata/scenes").command(b, "SCENE=bench"))), "result ")
		if _, err := fmt.Sscan(result, &micros); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(micros, "µs/tick")
}
