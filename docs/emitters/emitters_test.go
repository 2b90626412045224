package emitters

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "PYTHONPATH=.", "PYTHONDONTWRITEBYTECODE=1"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, &stderr)
	}
	return out
}

func checkDriven(t *testing.T, path string) {
	t.Helper()
	const world = `[{"id":18446744073709551615,"name":"Zoë \"\\\u000a😀","pos":[1.5,2,1e-07],"rot":[0,0,0,1],"radius":0.5,"blocks":true}]`
	const want = `{"type":"session","version":1,"tick_rate":59.94,"units":"m"}
{"type":"tick","t":1.25,"tick":7,"entities":` + world + `}
{"type":"snapshot","t":1.25,"client":"alice","tick":7,"entities":` + world + `,"dropped":"stale"}
{"type":"frame","t":1.25,"client":"alice","render_tick":6.5,"entities":[{"id":1,"pos":[NaN,-Infinity],"vel":[0.1,-1234567.5]}]}
{"type":"shot","t":1.25,"client":"alice","shot":1,"origin":[0,0],"aim":[1,0.30000000000000004],"render_tick":6.5}
{"type":"verdict","t":1.25,"client":"alice","shot":1,"tick":7,"verdict":"hit","target":-3,"rewind_tick":6.5,"rewound":` + world + `}
{"type":"mark","t":1.25,"text":"look"}
{"type":"join","t":1.25,"hp":[1,2]}`
	r, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	got := record.AppendJSON(nil, r.Session())
	for e := range r.Events() {
		got = record.AppendJSON(append(got, '\n'), e)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" || r.Err() != nil || r.Close() != nil {
		t.Errorf("error %v\n%s", r.Err(), diff)
	}
}

func TestPython(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.jsonl")
	run(t, "python3", "testdata/driver.py", trace)
	checkDriven(t, trace)
}

func TestCSharp(t *testing.T) {
	dir := t.TempDir()
	program, trace := filepath.Join(dir, "driver.exe"), filepath.Join(dir, "trace.jsonl")
	run(t, "mcs", "-warn:4", "-warnaserror", "-doc:"+filepath.Join(dir, "doc.xml"), "-out:"+program, "Hindsight.cs", "testdata/Driver.cs")
	run(t, "mono", program, trace)
	checkDriven(t, trace)
}

func TestTheGuidesPlantedBugIsFound(t *testing.T) {
	r, err := record.NewReader(bytes.NewReader(run(t, "python3", "../examples/ducks.py")), "ducks")
	if err != nil {
		t.Fatal(err)
	}
	stats, err := explain.Summarize(r)
	if err != nil || len(stats.Findings) != 1 || stats.Total.Disputes[explain.History] == 0 {
		t.Fatalf("%v: findings %v, disputes %v", err, stats.Findings, stats.Total.Disputes)
	}
	guide, err := os.ReadFile("../your-game.md")
	if text := stats.Findings[0].Text; !strings.Contains(text, "1.0 ticks (17 ms) behind") || !bytes.Contains(guide, []byte(text)) {
		t.Errorf("the finding is %q, which the guide must quote (%v)", text, err)
	}
}
