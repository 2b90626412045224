package rollback

import (
	"cmp"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// settings are those of match.mjs.
type settings struct {
	Folder   string  `json:"folder"`
	Peers    int     `json:"peers"`
	Seconds  int     `json:"seconds"`
	Fault    string  `json:"fault"`
	Loss     float64 `json:"loss"`
	SyncTest bool    `json:"syncTest"`
	Resync   bool    `json:"resync"`
}

// parting is where the peers' results first differ.
type parting struct {
	Tick   int
	Field  string
	Values map[string]any
}

type rollback struct {
	Client      string
	Tick, Depth int
}

// match has what the games themselves know, as witness.mjs prints it, and the files that were recorded.
type match struct {
	Confirmed, Resyncs        int
	Desync                    *parting
	EndsAlike, HashesDiffered bool
	Rollbacks                 []rollback

	traces []string
	merged string
}

type desync struct {
	parting
	Client, Cause, Detail, Proof, Explanation string
}

func play(t *testing.T, s settings) (m match) {
	t.Helper()
	s.Folder, s.Seconds = t.TempDir(), 3
	text, err := json.Marshal(s)
	check(t, err)
	check(t, json.Unmarshal([]byte(run(t, command(t, "node", "witness.mjs", string(text)))), &m))
	m.traces, err = filepath.Glob(filepath.Join(s.Folder, "*.jsonl"))
	check(t, err)
	if len(m.traces) != s.Peers || m.Confirmed < 150 || len(m.Rollbacks) < 10 {
		t.Fatalf("the match has %d files and %d rollbacks, and got to tick %d", len(m.traces), len(m.Rollbacks), m.Confirmed)
	}
	m.merged = filepath.Join(t.TempDir(), "match.hsr")
	run(t, command(t, "replay", slices.Concat([]string{"merge", "-o", m.merged}, m.traces)...))
	return m
}

// rows returns what a command of replay lists for a file.
func rows[Row any](t *testing.T, list, file string) (all []Row) {
	t.Helper()
	for line := range strings.Lines(run(t, command(t, "replay", list, "--json", file))) {
		var row Row
		check(t, json.Unmarshal([]byte(line), &row))
		all = append(all, row)
	}
	return all
}

// findings returns the kind and the detail of each.
func findings(t *testing.T, file string) (all []string) {
	t.Helper()
	var stats struct {
		Findings []struct{ Kind, Detail string }
	}
	check(t, json.Unmarshal([]byte(run(t, command(t, "replay", "stats", "--json", file))), &stats))
	for _, f := range stats.Findings {
		all = append(all, f.Kind+"/"+f.Detail)
	}
	return all
}

func sorted(rollbacks []rollback) []rollback {
	return slices.SortedStableFunc(slices.Values(rollbacks), func(a, b rollback) int { return cmp.Compare(a.Client, b.Client) })
}

func TestAHealthyMatchHasNoDesync(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]settings{
		"two peers":   {Peers: 2},
		"three peers": {Peers: 3},
		"lossy":       {Peers: 3, Loss: 0.15},
		"sync test":   {Peers: 2, SyncTest: true},
		"resync":      {Peers: 3, Resync: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s.Fault = "none"
			m := play(t, s)
			// The resync comes while the host has a wrong guess, which it never corrects. So there only the end is alike.
			if s.Resync != (m.Desync != nil) || !m.EndsAlike || m.HashesDiffered || s.Resync != (m.Resyncs > 0) {
				t.Fatalf("the games know %+v", m)
			}
			if got := rows[desync](t, "desyncs", m.merged); got != nil {
				t.Errorf("the desyncs are %+v", got)
			}
			if got := findings(t, m.merged); got != nil {
				t.Errorf("the findings are %v", got)
			}
			if got, want := sorted(rows[rollback](t, "rollbacks", m.merged)), sorted(m.Rollbacks); !slices.Equal(got, want) {
				t.Errorf("the rollbacks are\n%v\nbut the library made\n%v", got, want)
			}
			run(t, command(t, "replay", "verify", m.merged))
			run(t, command(t, "replay", "check", m.merged))
		})
	}
}

func TestEachPlantedCauseIsNamed(t *testing.T) {
	t.Parallel()
	for name, planted := range map[string]struct {
		settings
		cause, detail, proof string
	}{
		"start":               {settings{Fault: "start", Peers: 2}, "start", "", "shown"},
		"inputs":              {settings{Fault: "inputs", Peers: 3}, "inputs", "", "shown"},
		"unsaved":             {settings{Fault: "unsaved", Peers: 2}, "unsaved", "", "shown"},
		"unsaved, of three":   {settings{Fault: "unsaved", Peers: 3, Loss: 0.1}, "unsaved", "", "shown"},
		"unrepeatable":        {settings{Fault: "unrepeatable", Peers: 2, SyncTest: true}, "unrepeatable", "", "shown"},
		"peers":               {settings{Fault: "peers", Peers: 2}, "peers", "", "shown"},
		"peers, of three":     {settings{Fault: "peers", Peers: 3, SyncTest: true}, "peers", "", "shown"},
		"peers, and a resync": {settings{Fault: "peers", Peers: 2, SyncTest: true, Resync: true}, "peers", "", "shown"},
		"rounding":            {settings{Fault: "rounding", Peers: 2, SyncTest: true}, "peers", "rounding", "shown"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := play(t, planted.settings)
			got := rows[desync](t, "desyncs", m.merged)
			if m.Desync == nil || got == nil {
				t.Fatalf("the games part at %+v, and the desyncs are %+v", m.Desync, got)
			}
			want := desync{*m.Desync, got[0].Client, planted.cause, planted.detail, planted.proof, got[0].Explanation}
			if !reflect.DeepEqual(got[0], want) {
				t.Errorf("got  %+v\nwant %+v", got[0], want)
			}
			// The input is garbled on its way to green, and the other two agree.
			if planted.Fault == "inputs" && got[0].Client != "" && got[0].Client != "green" {
				t.Errorf("it blames %s: %s", got[0].Client, got[0].Explanation)
			}
			if got := findings(t, m.merged); !slices.Contains(got, "desync/"+planted.cause) {
				t.Errorf("the findings are %v", got)
			}
			out, err := command(t, "replay", "verify", m.merged).CombinedOutput()
			if _, failed := errors.AsType[*exec.ExitError](err); !failed || !strings.Contains(string(out), "desync") {
				t.Errorf("verify gave %v:\n%s", err, out)
			}
		})
	}
}

func TestOnePeerWithASyncTestShowsItsOwnFaults(t *testing.T) {
	t.Parallel()
	for fault, field := range map[string]string{"unsaved": "dashRest", "unrepeatable": "apples.0.pos"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			m := play(t, settings{Fault: fault, Peers: 2, SyncTest: true})
			got := rows[desync](t, "desyncs", m.traces[0])
			if got == nil || got[0].Cause != fault || got[0].Proof != "shown" || !strings.Contains(got[0].Field, field) {
				t.Errorf("the desyncs are %+v", got)
			}
		})
	}
}

// The same flags are in recordings/generate. So this also shows that a match goes the same way on every run.
func TestTheGallerysDesyncComesFromTheExample(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run(t, command(t, "node", "main.mjs", "--fault", "unsaved", "--seconds", "3", "--folder", folder))
	merged := filepath.Join(t.TempDir(), "desync.hsr")
	run(t, command(t, "replay", "merge", filepath.Join(folder, "red.jsonl"), filepath.Join(folder, "green.jsonl"), "-o", merged))
	kept, err := filepath.Abs("../../../recordings/desync.hsr")
	check(t, err)
	run(t, command(t, "replay", "diff", merged, kept))
}
