package record

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/internal/registry"
)

func TestKnownNames(t *testing.T) {
	for name, want := range map[string]string{
		"move": "move", "Move": "move", "IMPACT": "impact", "Correction": "correction", "Mesh": "mesh",
		"join": "join", "leave": "leave", "change": "change", "note": "note",
		"Note": "", "Change": "", "moves": "", "packet": "", "": "",
	} {
		if got := (Custom{Name: name}).Known(); got != want {
			t.Errorf("%q is known as %q, want %q", name, got, want)
		}
	}
}

func TestTheRegistryHasTheFieldsOfTheSchemas(t *testing.T) {
	got := map[string][2]string{"entity": {"", strings.Join(registry.VitalInEntity, " ")}}
	for _, entry := range registry.Types {
		if entry.Role.IsDiagnosed() || entry.Vital != nil {
			got[entry.Name] = [2]string{strings.Join(entry.Needs, " "), strings.Join(entry.Vital, " ")}
		}
	}
	want := map[string][2]string{
		"entity":     {"", "radius capsule blocks ignored predicted"},
		"session":    {"version tick_rate", "interp_ticks max_rewind_ticks scenery tolerance tick_wrap by_design"},
		"verdict":    {"client shot tick verdict", "target rewind_tick rewound received origin render_tick pellet effect"},
		"shot":       {"client shot origin aim render_tick", "shooter weapon pellet radius pierce projectile effect"},
		"frame":      {"client render_tick entities", "confirmed"},
		"step":       {"client tick inputs state", "predicted"},
		"load":       {"client tick state", "resync"},
		"snapshot":   {"client tick entities", "dropped partial"},
		"tick":       {"tick entities"},
		"impact":     {"client shot verdict path"},
		"move":       {"client side input pos"},
		"correction": {"client input from to"},
		"mesh":       {"vertices triangles"},
	}
	for name := range want {
		if diff := cmp.Diff(want[name], got[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestATypeComesBeforeThoseWhoseFieldsItHas(t *testing.T) {
	for i, first := range registry.Types {
		for _, later := range registry.Types[i+1:] {
			lacks := map[string]bool{}
			for _, key := range first.Needs {
				lacks[key] = true
			}
			for _, key := range later.Needs {
				delete(lacks, key)
			}
			if first.Role.IsDiagnosed() && later.Role.IsDiagnosed() && len(lacks) == 0 {
				t.Errorf("check would take a mistyped %s for a %s", later.Name, first.Name)
			}
		}
	}
}

func TestRewriteMapsEveryIDAndTextOfTheDetails(t *testing.T) {
	mapping := Mapping{
		ID:    func(field string, _ ID) ID { return Text(field) },
		Text:  func(_, text string) string { return strings.ToUpper(text) },
		Extra: func(string, Extra) Extra { return "" },
	}
	for line, want := range map[string]string{
		`{"type":"Impact","client":1,"shot":2,"verdict":"hit","hits":[{"target":3,"part":"arm"}],"own":1}`: `{"shot":"shot","verdict":"hit","hits":[{"target":"target","part":"ARM"}],"kept":1}`,
		`{"type":"move","client":1,"side":"client","input":2,"pos":[1,2],"state":{"name":"Ann"}}`:          `{"side":"CLIENT","input":2,"pos":[1,2],"kept":1}`,
		`{"type":"verdict","t":1,"client":1,"shot":2,"tick":3,"verdict":"miss","weapon":"bow","own":1}`:    `{"weapon":"BOW","kept":1}`,
	} {
		event, err := ParseJSON([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		entry := registry.Find(event.Type())
		if got := entry.Rewrite(event, mapping, `{"kept":1}`); got != want || !entry.Fits(event) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
