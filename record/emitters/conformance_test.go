package emitters

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

// playMatch returns the trace of the match, which must have given no problem.
func playMatch(t *testing.T, d driver, scene string) string {
	t.Helper()
	trace := newTrace(t)
	if problems := play(t, d.scene(t, scene, trace)); problems != nil {
		t.Errorf("reported %q", problems)
	}
	return trace
}

// events returns a trace's events in a form that ignores the order of keys and the spelling of numbers.
func events(t *testing.T, path string) (all []map[string]any) {
	t.Helper()
	for _, line := range lines(t, path) {
		var event map[string]any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		all = append(all, event)
	}
	return all
}

func TestEveryEmitterRecordsTheSameMatch(t *testing.T) {
	want := events(t, playMatch(t, python, "match"))
	if text := want[len(want)-2]["text"]; text != "Zoë \"\\\n\x01😀" {
		t.Errorf("the mark is %q", text)
	}
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := playMatch(t, d, "match")
		if diff := cmp.Diff(want, events(t, trace)); diff != "" {
			t.Errorf("the events differ from Python's:\n%.3000s", diff)
		}
		if diff := cmp.Diff([]string{
			"1 rifle: hit head, seen hit head: agreed",
			"2 shotgun: hit torso, seen hit torso: agreed",
			"2 shotgun: miss , seen miss : agreed",
			"3 rifle: miss , seen hit head: rewind_time",
			"4 rifle: miss , seen miss : agreed", // the wall
			"5 rocket: hit , seen hit : agreed",
			"6 laser: hit torso, seen hit torso: effect",
			"correction 70: pushed",
		}, rows(t, trace)); diff != "" {
			t.Error(diff)
		}
	})
}

func rows(t *testing.T, trace string) (all []string) {
	t.Helper()
	r := open(t, trace)
	shots, err := explain.Shots(r)
	if err != nil || len(r.Warnings()) > 0 {
		t.Fatal(err, r.Warnings())
	}
	for _, shot := range shots {
		row := shot.Row()
		all = append(all, fmt.Sprintf("%v %s: %s %s, seen %s %s: %s", row.Shot, row.Weapon, row.Verdict, row.Part, row.OnScreen, row.SeenPart, row.Cause))
	}
	corrections, err := explain.Corrections(open(t, trace))
	if err != nil {
		t.Fatal(err)
	}
	for _, correction := range corrections {
		all = append(all, fmt.Sprintf("correction %d: %s", correction.Input, correction.Cause))
	}
	return all
}

func TestJavaScriptKeepsTheTraceWhereThereAreNoFiles(t *testing.T) {
	t.Parallel()
	if diff := cmp.Diff(lines(t, playMatch(t, javascript, "match")), lines(t, playMatch(t, javascript, "browser"))); diff != "" {
		t.Error(diff)
	}
}

func TestABadValueIsReportedOnceAndLeavesAGap(t *testing.T) {
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		problems := play(t, d.scene(t, "mistakes", trace))
		causes := []string{"pos: must be two or three", "rot: must be radians", "at most 16384", "client: is missing",
			"must be hit, miss or refused", "Session", "Shot", "the format's own field", "16 MiB", "in seconds"}
		if !slices.EqualFunc(problems, causes, strings.Contains) {
			t.Errorf("reported:\n%s", strings.Join(problems, "\n"))
		}
		var types []string
		for _, event := range events(t, trace) {
			types = append(types, event["type"].(string))
		}
		if want := "session" + strings.Repeat(" gap", 3*8+2) + " mark"; strings.Join(types, " ") != want {
			t.Errorf("wrote %s", types)
		}
	})
}

func TestLimbsRepeatTheLastFrame(t *testing.T) {
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		wantOneProblem(t, play(t, d.scene(t, "lean", trace)), "left out a bad limbs")
		var got []string
		for event := range open(t, trace).Events() {
			text := event.Type()
			if frame, ok := event.(record.Frame); ok {
				text = fmt.Sprint(frame.Client, " ", frame.RenderTick, " ", frame.Camera().Value.FOV.Value)
				for _, e := range frame.Entities {
					text += fmt.Sprintf(" %v%s:%v", e.ID, e.Part(), e.Radius)
				}
			}
			got = append(got, text)
		}
		if diff := cmp.Diff([]string{
			"gap", "alice 1 60 1:0.5 7:0", "tick", "alice 1 60 7head:0.25 7torso:0.25 1:0.5 7:0", "alice 1 60 1:0.5 7:0",
			"alice 2 0", "alice 2 0 7head:0.25",
		}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func wantOneProblem(t *testing.T, problems []string, start string) {
	t.Helper()
	if len(problems) != 1 || !strings.HasPrefix(problems[0], start) {
		t.Errorf("reported %q", problems)
	}
}

func TestAFullDiskIsReportedOnce(t *testing.T) {
	forEach(t, drivers, func(t *testing.T, d driver) {
		trace := newTrace(t)
		cmd := d.scene(t, "flood", trace)
		limited := command(t, append([]string{"sh", "-c", `trap '' XFSZ; ulimit -f 40; exec "$@"`, "sh"}, cmd.Args...)...)
		limited.Env, limited.Dir = cmd.Env, cmd.Dir
		wantOneProblem(t, play(t, limited), "the trace ends here")

		r, ticks := open(t, trace), 0
		for range r.Events() {
			ticks++
		}
		if r.Err() != nil || ticks < 20 || ticks >= 500 {
			t.Errorf("%d ticks are left: %v", ticks, r.Err())
		}
	})
}

// leavingReader makes package exec close its end of the pipe once the first bytes have come.
type leavingReader struct{}

func (leavingReader) Write([]byte) (int, error) { return 0, errReaderLeft }

func TestAClosedPipeIsReportedOnce(t *testing.T) {
	// Godot opens only regular files.
	forEach(t, []driver{c, cpp, csharp, javascript, python}, func(t *testing.T, d driver) {
		cmd := d.scene(t, "flood", "-")
		cmd.Stdout = leavingReader{}
		wantOneProblem(t, play(t, cmd), "the trace ends here")
	})
}

func TestAFileThatCannotBeMadeIsReportedOnce(t *testing.T) {
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		wantOneProblem(t, play(t, d.scene(t, "match", filepath.Join(t.TempDir(), "no", "match.jsonl"))), "nothing is recorded")
	})
}

func TestEachRunGetsAFileAndLosesNothingHoweverItEnds(t *testing.T) {
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		play(t, d.scene(t, "flood", trace))
		if err := d.scene(t, "crash", trace).Run(); err == nil {
			t.Error("the game did not crash")
		}
		first, second := lines(t, trace), lines(t, strings.TrimSuffix(trace, ".jsonl")+"-2.jsonl")
		if len(first) != 501 || len(second) != 2 {
			t.Errorf("the files have %d and %d lines", len(first), len(second))
		}
	})
}

// hardNumbers returns doubles that are easily printed wrong, and their bytes for a driver to read.
func hardNumbers(t *testing.T) ([]float64, []byte) {
	t.Helper()
	luck := rand.New(rand.NewPCG(1, 2))
	want := []float64{0, 0.1, 0.3, 1e15, math.MaxFloat64, math.SmallestNonzeroFloat64}
	for exponent := -12; exponent <= 56; exponent++ {
		power := math.Ldexp(1, exponent)
		want = append(want, power, math.Nextafter(power, 0), math.Nextafter(power, 2*power))
		for range 50 {
			x := power * (1 + luck.Float64())
			want = append(want, x, -x, float64(float32(x)), math.Round(x*1000)/1000)
		}
	}
	for len(want) < 20000 { // of every size
		if x := math.Float64frombits(luck.Uint64()); !math.IsNaN(x) {
			want = append(want, x, math.Float64frombits(luck.Uint64N(1<<luck.IntN(54))))
		}
	}
	input, err := binary.Append(nil, binary.NativeEndian, want)
	if err != nil {
		t.Fatal(err)
	}
	return want, input
}

// C and C# print numbers with code of their own.
func TestNumbersReadBackExactly(t *testing.T) {
	want, input := hardNumbers(t)
	forEach(t, append([]driver{c, csharp}, onWine()...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		cmd := d.scene(t, "numbers", trace)
		cmd.Stdin = bytes.NewReader(input)
		play(t, cmd)
		var got []float64
		for _, event := range events(t, trace)[1:] {
			got = append(got, event["x"].(float64))
		}
		if !slices.Equal(want, got) {
			t.Errorf("%.2000s", cmp.Diff(want, got))
		}
	})
}
