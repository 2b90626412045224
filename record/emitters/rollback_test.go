package emitters

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

var sameID = cmp.Comparer(func(a, b record.ID) bool { return a == b })

func TestEveryEmitterRecordsARollback(t *testing.T) {
	const (
		inputs record.Extra = `{"alice":{"fire":true},"bob":3}`
		// A double cannot hold the seed.
		state record.Extra = `{"seed":9007199254740993,"ships":[{"pos":[0.5,-2],"alive":false,"target":null},{"name":"Zoë"}],` +
			`"shots":[],"odd":[NaN,-Infinity]}`
	)
	alice := record.Text("alice")
	want := []any{
		record.Load{Client: alice, Tick: -1, State: state, Resync: true},
		record.Step{Client: alice, Inputs: inputs, State: state, Predicted: `["bob"]`, Hash: record.Int(uint32(4000000000)),
			Entities: []record.Entity{{ID: record.Int(1), Pos: geom.Vec{Y: 1}, Radius: 0.5}}},
		record.Load{Client: alice, Tick: -1, State: state},
		record.Step{Client: alice, Inputs: inputs, State: state},
		record.Some[int64](-1),
		"gap", "gap", "gap",
	}
	// Some emitters escape what is not ASCII.
	unescape := cmp.Transformer("unescape", func(e record.Extra) string { return strings.ReplaceAll(string(e), `\u00eb`, "ë") })
	anyZeros := cmpopts.IgnoreFields(record.Entity{}, "Zeros")
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		problems := play(t, d.scene(t, "rollback", trace))
		if !slices.EqualFunc(problems, []string{"state: is missing", "state: must be an object", "holds itself"}, strings.Contains) {
			t.Errorf("reported:\n%s", strings.Join(problems, "\n"))
		}
		if diff := cmp.Diff(want, rollbackEvents(t, trace), unescape, sameID, anyZeros); diff != "" {
			t.Error(diff)
		}
	})
}

// rollbackEvents returns a trace's steps and loads, what each frame confirmed, and the type of any other event.
func rollbackEvents(t *testing.T, trace string) (all []any) {
	t.Helper()
	for event := range open(t, trace).Events() {
		custom, _ := event.(record.Custom)
		if step, ok := custom.Step(); ok {
			all = append(all, step)
		} else if load, ok := custom.Load(); ok {
			all = append(all, load)
		} else if frame, ok := event.(record.Frame); ok {
			all = append(all, frame.Confirmed())
		} else {
			all = append(all, event.Type())
		}
	}
	return all
}

func TestStateAndInputsKeepEveryBit(t *testing.T) {
	want, input := hardNumbers(t)
	want = append(want, math.Copysign(0, -1))
	input = binary.NativeEndian.AppendUint64(input, 1<<63)
	file := filepath.Join(t.TempDir(), "numbers")
	if err := os.WriteFile(file, input, 0o600); err != nil {
		t.Fatal(err)
	}
	forEach(t, append(onWine(), drivers...), func(t *testing.T, d driver) {
		trace := newTrace(t)
		cmd := d.scene(t, "bits", trace)
		cmd.Stdin = bytes.NewReader(input)
		cmd.Env = append(cmd.Env, "NUMBERS="+file)
		play(t, cmd)
		steps := events(t, trace)[1:]
		if len(steps) != len(want) {
			t.Fatalf("wrote %d steps of %d", len(steps), len(want))
		}
		for i, step := range steps {
			inInputs := step["inputs"].(map[string]any)["x"].(float64)
			inState := step["state"].(map[string]any)["x"].([]any)[0].(float64)
			if bits := math.Float64bits(want[i]); math.Float64bits(inInputs) != bits || math.Float64bits(inState) != bits {
				t.Fatalf("%v became %v and %v", want[i], inInputs, inState)
			}
		}
	})
}

// An object in a state must show all its fields, unrounded, and nothing that differs between two equal games.
func TestObjectsOfEachLanguageInAState(t *testing.T) {
	wants := map[string]record.Step{
		csharp.name: {
			Inputs: `{"1:2":7}`,
			State:  `{"mass":3,"Pos":{"x":0.10000000149011612,"y":0,"z":0},"Tags":["a","b"],"OnHit":null,"Day":"Sunday"}`,
		},
		gdscript.name: {
			Inputs: `{"1":[7]}`,
			State: `{"ship":{"pose":{"x":{"x":1,"y":0},"y":{"x":0,"y":1},"origin":{"x":0.100000001490116119,"y":3}},` +
				`"turn":{"x":0,"y":0,"z":0,"w":1}},"box":{"position":{"x":1,"y":2},"size":{"x":3,"y":4}},` +
				`"place":{"basis":{"x":{"x":1,"y":0,"z":0},"y":{"x":0,"y":1,"z":0},"z":{"x":0,"y":0,"z":1}},"origin":{"x":0,"y":0,"z":0}}}`,
		},
		javascript.name: {
			Inputs: `{"alice":[0.10000000149011612]}`,
			State:  `{"ship":{"x":0.1,"y":2,"tags":["a","b"]},"point":{"x":1,"y":2},"bytes":[7],"owners":[[{"id":1},"bob"]]}`,
		},
		python.name: {
			Inputs: `{"1:2":[1]}`,
			State:  `{"ship":{"tags":["a","b","c","d"],"third":"1/3","callback":"function","handle":"object","x":0.1},"unread":"list_iterator","luck":2575569746}`,
		},
	}
	forEach(t, []driver{csharp, gdscript, javascript, python}, func(t *testing.T, d driver) {
		want := wants[d.name]
		want.Client = record.Text("alice")
		if diff := cmp.Diff([]any{want}, rollbackEvents(t, playMatch(t, d, "state")), sameID); diff != "" {
			t.Error(diff)
		}
	})
}
