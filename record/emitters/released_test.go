package emitters

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The programs in testdata/released were written against the released emitters, and must not change.
func TestProgramsWrittenForTheReleaseKeepWorking(t *testing.T) {
	const world = `[{"id":18446744073709551615,"name":"Zoë \"\\\u000a😀","pos":[1.5,2,1e-07],"rot":[0,0,0,1],"radius":0.5,"blocks":true}]`
	const want = `{"type":"session","version":1,"tick_rate":59.94,"units":"m"}
{"type":"tick","t":1.25,"tick":7,"entities":` + world + `}
{"type":"snapshot","t":1.25,"client":"alice","tick":7,"entities":` + world + `,"dropped":"stale"}
{"type":"frame","t":1.25,"client":"alice","render_tick":6.5,"entities":[{"id":1,"pos":[NaN,-Infinity],"vel":[0.1,-1234567.5]}]}
{"type":"shot","t":1.25,"client":"alice","shot":1,"origin":[0,0],"aim":[1,0.30000000000000004],"render_tick":6.5}
{"type":"verdict","t":1.25,"client":"alice","shot":1,"tick":7,"verdict":"hit","target":-3,"rewind_tick":6.5,"rewound":` + world + `}
{"type":"mark","t":1.25,"text":"look"}
{"type":"join","t":1.25,"hp":[1,2]}`
	forEach(t, []driver{
		compiled("released-python", "", "python3 testdata/released/driver.py"),
		compiled("released-csharp", "mcs"+csharpFlags+" testdata/released/Driver.cs", "mono OUT"),
	}, func(t *testing.T, d driver) {
		start, err := d.build()
		if err != nil {
			t.Fatal(err)
		}
		trace := newTrace(t)
		output(t, command(t, append(start, trace)...))
		if diff := cmp.Diff(want, strings.Join(lines(t, trace), "\n")); diff != "" {
			t.Error(diff)
		}
	})
}

// The program fills each struct in order and with no names, so it notices a member that has moved.
func TestACProgramWrittenForTheReleaseKeepsWorking(t *testing.T) {
	want, err := os.ReadFile("testdata/released/driver.c.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const flags = " -Wall -Werror testdata/released/driver.c -I. -o OUT"
	forEach(t, []driver{compiled("released-c", "gcc -std=c99"+flags, "OUT"), compiled("released-c++", "g++ -x c++"+flags, "OUT")},
		func(t *testing.T, d driver) {
			if diff := cmp.Diff(string(want), string(output(t, d.scene(t, "", "")))); diff != "" {
				t.Error(diff)
			}
		})
}
