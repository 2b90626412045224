package steps

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
)

func TestDifferences(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{`{"a":1,"b":[1,2]}`, ` { "b" : [ 1.0 , 2e0 ] , "a" : 1 }`[1:], ``},
		{`{"é":"é","z":0,"n":NaN}`, `{"\u00e9":"\u00e9","z":-0,"n":nan}`, ``},
		{`{"b":1,"a":1}`, `{"a":2,"b":3}`, `b 1 3; a 1 2`},
		{`{"pucks":[{"vel":[1,2]},{"vel":[3,4]}]}`, `{"pucks":[{"vel":[1,2]},{"vel":[5,4]}]}`, `pucks.1.vel.0 3 5`},
		{`{"l":[{"x":1}]}`, `{"l":[{"x":1},{"x":2,"y":[]}]}`, `l.1.x  2; l.1.y  []`},
		{`{"l":[{"x":1}]}`, `{"l":[{"x":1,"d":{"e":1}}]}`, `l.0.d.e  1 (l.*.d)`},
		{`{"on":true}`, `{"on":1}`, `on true 1 (on)`},
		{`{"l":[]}`, `{"l":{}}`, `l [] {} (l)`},
		{`{"held":null}`, `{"held":{"id":3}}`, `held.id  3`},
		{`{"held":null}`, `{}`, `held null  (held)`},
		{`{"seed":9007199254740993}`, `{"seed":9007199254740992}`, `seed 9007199254740993 9007199254740992`},
		{`{"x":0.1}`, `{"x":0.10000000000000002}`, `x 0.1 0.10000000000000002`},
		{`{"s":"a\"},{","t":1}`, `{"s":"a\"},{","t":2}`, `t 1 2`},
	} {
		var got []string
		for d := range Differences(record.Extra(c.a), record.Extra(c.b)) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s %s (%s)", d.Path, d.A, d.B, d.Shape), " ()"))
			if d.Path.In(record.Extra(c.b)) != d.B {
				t.Errorf("%s is not %s in %s", d.Path, d.B, c.b)
			}
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s against %s: got %q, want %q", c.a, c.b, got, c.want)
		}
	}
}

func TestRoundingIsOnlyOfFloats(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"100.5", "100.50001"}: true, {"100", "100.00001"}: true, {"100.5", "100.501"}: false,
		{"10000001", "10000002"}: false, {"0", "1e-20"}: false, {`"1.5"`, `"1.5000001"`}: false,
	} {
		if d := (Difference{A: pair[0], B: pair[1]}); d.IsRounding() != want {
			t.Errorf("%v: got %v", pair, !want)
		}
	}
}

func randomValue(rng *rand.Rand, depth int, letters string) any {
	text := func() string { return letters[rng.IntN(len(letters)):][:1] + letters[rng.IntN(len(letters)):] }
	switch choice := rng.IntN(4); {
	case depth > 0 && choice <= 1:
		object := map[string]any{}
		for range rng.IntN(12) {
			object[text()] = randomValue(rng, depth-1, letters)
		}
		return object
	case depth > 0 && choice == 2:
		return []any{randomValue(rng, depth-1, letters), text()}
	}
	return rng.Float64()
}

func TestSplitAgreesWithTheStandardLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		letters := []string{`a{},:[]`, `a{}"\`}[i%2]
		text, _ := json.Marshal(map[string]any{"a": randomValue(rng, 4, letters), "b": randomValue(rng, 4, letters)})
		var want map[string]json.RawMessage
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		if got := split(nil, string(text)); !slices.Equal(got, []member{{"a", string(want["a"])}, {"b", string(want["b"])}}) {
			t.Fatalf("%s: got %q", text, got)
		}
	}
}

func FuzzAnyTextIsTheSameAsItself(f *testing.F) {
	for _, seed := range []string{`{`, `{"a`, `{"a":`, `{"a":[1,{`, `{"\`, `{,,}`, `{"tick":1,"state":` + strings.Repeat(`{"a":`, 200)} {
		f.Add(seed, `{"a":[1,{"b":2}]}`)
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		Read(record.Custom{Name: "step", Client: record.Int(1), Extra: record.Extra(a)})
		for d := range Differences(record.Extra(a), record.Extra(b)) {
			if a == b {
				t.Fatalf("%v", d)
			}
		}
	})
}

func TestReadAgreesWithTheTypedAccessors(t *testing.T) {
	step := record.Step{
		Client: record.Text("p1"), Tick: 7, Inputs: `{"p1":1,"2":0}`, Predicted: record.ListOf(record.Int(2)), State: `{"x":1}`,
		Entities: []record.Entity{{ID: record.Int(1)}}, Hash: record.Int(9),
	}
	e, ok := Read(step.Event())
	if !ok || e.IsLoad || e.Tick != 7 || e.State != step.State || e.Inputs != step.Inputs || e.Hash != "9" || !e.Guessed("2") || e.Guessed("p1") || len(e.Entities()) != 1 {
		t.Errorf("got %+v", e)
	}
	load := record.Load{Client: step.Client, Tick: -1, State: `{"x":1}`, Resync: true}
	if e, ok := Read(load.Event()); !ok || !e.IsLoad || e.Tick != -1 || !e.Resync || e.State != load.State {
		t.Errorf("got %+v", e)
	}
	if again, ok := load.Event().Load(); !ok || again != load {
		t.Errorf("got %+v", again)
	}
	for _, own := range []record.Extra{`{"tick":3,"foot":"left"}`, `{"tick":3,"state":"running"}`, `{"tick":1.5,"inputs":{},"state":{}}`} {
		if _, ok := Read(record.Custom{Name: "step", Client: step.Client, Extra: own}); ok {
			t.Errorf("%s is taken for a step", own)
		}
	}
}
