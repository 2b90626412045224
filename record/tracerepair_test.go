package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/internal/loosejson"
	"github.com/hindsight/hindsight/record/internal/tracelog"
)

const playedTrace = sessionLine + `{"type":"tick","t":9,"tick":540,"entities":[]}
{"type":"frame","t":9.25,"client":1,"render_tick":534,"entities":[{"id":7,"pos":[1.5,2,3],"rot":[0,0,0,1],"radius":3,"blocks":true}]}
{"type":"move","t":9.25,"client":1,"side":"client","input":12,"pos":[1.5,2,3]}
{"type":"shot","t":9.5,"client":1,"shot":2,"origin":[1.5,2,3],"aim":[4,5],"render_tick":534,"pellet":3}
{"type":"verdict","t":10,"client":1,"shot":2,"tick":600,"verdict":"miss"}
`

func eachLine(change func(line string) string) string {
	var b strings.Builder
	for line := range strings.Lines(playedTrace) {
		b.WriteString(change(line))
	}
	return b.String()
}

func indented(line, prefix, indent string) string {
	var b bytes.Buffer
	_ = json.Indent(&b, []byte(line), prefix, indent) // it is valid
	return b.String()
}

type printedTrace struct{ trace, warning string }

// printedTraces are playedTrace as engines, serialisers and loggers print it.
func printedTraces() map[string]printedTrace {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(playedTrace) }
	vector := func(text string) printedTrace {
		return printedTrace{with("[1.5,2,3]", strconv.Quote(text)), "vector from text, which engines often round, on 3 lines"}
	}
	around := func(format string) printedTrace {
		trace := eachLine(func(line string) string { return fmt.Sprintf(format+"\n", strings.TrimSpace(line)) })
		return printedTrace{trace, "out of a logger's own record on 6 lines"}
	}
	const logs = `{"msg":"up","type":"udp"}` + "\n"
	return map[string]printedTrace{
		"JSON log lines": {logs + with("}\n", `}
{"level":"INFO","tick":60} {"t":1.5,"msg":"gc"} {"type":4} {"type":"session","msg":"login"} {"fps":60,"entities":12}
sent {"type":"shot"} and {"type":"png"
{"level":"warn","msg":"a long text that is cu
Loading config {
`), "no event on 25 lines"},
		"Docker":                  around(`{"log":%q,"stream":"stdout"}`),
		"a message field":         around(`{"level":"info","type":"log","message":%q}`),
		"an object field":         around(`{"severity":"INFO","jsonPayload":%s}`),
		"logfmt":                  around(`level=info msg=%q pid=3`),
		"Kubernetes":              around(`2026-01-01T12:00:00.1Z stdout F %s`),
		"Kubernetes, in pieces":   {eachLine(inPieces), "logger's own record"},
		"Docker, in pieces":       {`{"log":"up\n","stream":"stdout"}` + "\n" + eachLine(inDockerPieces), "logger's own record"},
		"indented after a prefix": {eachLine(func(l string) string { return "[2026.01.01][ 0]Log: " + indented(l, "", "\t") }), "prefix before the event on 6"},
		"indented, all prefixed":  {eachLine(func(l string) string { return "I Game: " + indented(l, "I Game: ", " ") }), "prefix before the event on 6"},
		"a row a line":            {"log\n" + with(`"entities":[`, `"entities":[`+"\n  "), "no event on 1 line"},
		"the session twice":       {with(`{"type":"shot"`, sessionLine+`{"type":"shot"`), "repeat of the session on 1 line, line 5"},
		"trailing commas":         {with("}]", "}, ]", `"miss"`, `"miss",`), "closing bracket on 2 lines"},
		"numbers in quotes":       {with(":540", `:"540"`, ":12", `:"12"`, `"pellet":3`, `"pellet":"3"`, ":9.25", `:"9.25"`), "number in quotes on 4 lines"},
		"1 for true":              {with("true", "1"), "false or true on 1 line"},
		"{} for a list":           {with("[]", "{ }"), "empty list on 1 line"},
		"null for a list":         {with("[]", "null"), "empty list on 1 line"},
		"more keys":               {with("[1.5,2,3]", `{"x":1.5,"y":2,"z":3,"w":1,"normalized":{"x":1}}`), "other keys on 3 lines"},
		"Unity's vectors":         vector("(1.50, 2.00, 3.00)"),
		"Unreal's vectors":        vector("X=1.500 Y=2.000 Z=3.000"),
		"Quake's vectors":         vector("(1.5 2 3)"),
		".NET's vectors":          vector("<1.5; 2; 3>"),
		"Python's vectors":        vector("<Vector3(1.5,2,3e0)>"),
		"named vectors":           vector("{z:3, x:1.5, y:2}"),
		"every default": {with(
			`:60}`, `:60,"range":0,"max_rewind_ticks":0,"bounds":[[0,0,0],[0,0,0]]}`, `true}]`, `true,"tick":0}],"camera":{"pos":[0,0],"aim":[0,0]}`,
			`"pellet":3`, `"pellet":3,"range":0,"wall":0,"shooter":""`,
			`"miss"`, `"miss","target":0,"origin":[0,0,0],"aim":[0,0,0],"received":0,"rewind_tick":0,"render_tick":0,"rewound":[]`,
		), "for an absent field on 4 lines"},
	}
}

func inPieces(line string) string {
	const time = "2026-01-01T12:00:00Z "
	return time + "stdout P " + line[:20] + "\n" + time + "stderr F a warning\n" + time + "stdout F " + line[20:]
}

func inDockerPieces(line string) string {
	const format = `{"log":%q,"stream":"stdout"}` + "\n"
	return fmt.Sprintf(format+format, line[:20], line[20:])
}

func TestTracesAsEnginesPrintThem(t *testing.T) {
	for name, c := range printedTraces() {
		t.Run(name, func(t *testing.T) {
			got, warnings := reprint(t, c.trace)
			if diff := cmp.Diff(playedTrace, got); diff != "" {
				t.Error(diff)
			}
			if !strings.Contains(warnings, c.warning) || strings.Contains(warnings, "lost") {
				t.Errorf("warnings %q, want %q", warnings, c.warning)
			}
			if err := readStrictly(t, c.trace); err == nil || !strings.Contains(err.Error(), "strict reading refuses") {
				t.Errorf("strict reading gave %v", err)
			}
		})
	}
	if err := readStrictly(t, playedTrace); err != nil {
		t.Error(err)
	}
}

func readStrictly(t *testing.T, trace string) error {
	r := open(t, []byte(trace))
	r.Strict()
	_ = slices.Collect(r.Events())
	return r.Err()
}

func TestWhatAGameCanMeanIsNotRepaired(t *testing.T) {
	const trace = sessionLine + `{"type":"frame","t":0.1,"client":1,"render_tick":3,"entities":[{"id":7,"pos":[1,2],"tick":0}]}
{"type":"shot","t":0.1,"client":1,"shot":1,"origin":[1,2],"aim":[1,2],"render_tick":3,"range":0,"radius":2,"pellet":"3","wall":0}
{"type":"verdict","t":9,"client":1,"shot":1,"tick":540,"verdict":"miss","target":0,"rewind_tick":0,"rewound":[],"received":0}
{"type":"move","t":9,"client":1,"input":"12","to":"e4"}
{"type":"udp","msg":"the game's own"}
`
	if got, warnings := reprint(t, trace); got != trace || warnings != "" {
		t.Errorf("%s%s", cmp.Diff(trace, got), warnings)
	}
}

func TestNullForNaN(t *testing.T) {
	const line = `{"type":"frame","t":1,"client":1,"render_tick":%[1]s,"entities":[{"id":7,"pos":[%[1]s,2]}]}` + "\n"
	got, warnings := reprint(t, sessionLine+fmt.Sprintf(line, "null"))
	if got != sessionLine+fmt.Sprintf(line, "NaN") || warnings != "read null as NaN on 1 line, line 2" {
		t.Error(got, warnings)
	}
}

// Wherever a logger cuts a line, and whatever it prints next, only that event is lost, and a gap says so.
func TestACutLineCostsOneEvent(t *testing.T) {
	all := slices.Collect(strings.Lines(playedTrace))
	want := strings.Replace(playedTrace, all[2], `{"type":"gap","t":9,"end":9.25,"events":1,"reason":"not recovered: line 3 of the trace could not be read"}`+"\n", 1)
	for _, form := range []struct{ prefix, after, indent string }{
		{"", "\n", ""}, {"I Game: ", "\n", ""}, {"", "...<truncated>\n", ""}, {"", "", ""}, {"", "LogNet: hello\n", ""}, {"", "\n", " "},
	} {
		line := all[2]
		if form.indent != "" {
			line = indented(line, "", form.indent)
		}
		for cut := len(`{"t`); cut < len(line)-2; cut++ {
			trace := all[0] + all[1] + form.prefix + line[:cut] + form.after + form.prefix + strings.Join(all[3:], "")
			got, warnings := reprint(t, trace)
			if got != want || !strings.Contains(warnings, "cut short, as by a logger's limit, on 1 line, line 3") {
				t.Fatalf("%s\n%s%s", trace, cmp.Diff(want, got), warnings)
			}
			if readStrictly(t, trace) == nil {
				t.Fatalf("strict reading took\n%s", trace)
			}
		}
	}
}

func TestBadLinesCanBeSkipped(t *testing.T) {
	bad := `{"type":"mark","t":0,5}` + "\n" + strings.Repeat("x", maxEventSize+1<<17) + `{"type":"mark","t":9,"text":""}` + "\n"
	r := open(t, []byte(strings.Replace(playedTrace, `{"type":"verdict"`, bad+`{"type":"verdict"`, 1)))
	var reports []string
	r.SkipBadLines(func(err error) { reports = append(reports, err.Error()[:len("test:6: a decimal comma")]) })
	events := readAll(t, r)
	gap, _ := events[4].(Gap)
	if len(events) != 6 || gap.Events != 2 || !gap.Unrecovered() || events[5].Type() != "verdict" {
		t.Errorf("read %s", lines(events))
	}
	if diff := cmp.Diff([]string{"test:6: a decimal comma", "test:7: the line is lon"}, reports); diff != "" {
		t.Error(diff)
	}
	if w := r.Warnings(); len(w) != 1 || !w[0].Damage {
		t.Errorf("warnings %v", w)
	}
}

func TestASecondRunIsNoRepeat(t *testing.T) {
	r := open(t, []byte(playedTrace+playedTrace))
	if n := len(slices.Collect(r.Events())); n != 5 || !strings.Contains(fmt.Sprint(r.Err()), `test:7: a second "session", after which the clock starts again`) {
		t.Errorf("%d events, then %v", n, r.Err())
	}
}

// quickAgrees fails unless the one-pass parser gives what the general one does, or nothing.
func quickAgrees(t *testing.T, line []byte) (taken bool) {
	t.Helper()
	quick, general := parser{allowed: ^tracelog.Oddities(0)}, parser{allowed: ^tracelog.Oddities(0)}
	got, gotRest := quick.quickEvent(line)
	if got == nil {
		return false
	}
	object, rest, err := loosejson.Scan(line)
	if err != nil {
		t.Fatalf("%s: only the general parser says %v", line, err)
	}
	want, err := general.event(object)
	if diff := cmp.Diff(want, got, sameBits); diff != "" || err != nil || !bytes.Equal(rest, gotRest) || quick.found != general.found {
		t.Fatalf("%s: %v, repairs %b and %b\n%s", line, err, general.found, quick.found, diff)
	}
	return true
}

func TestQuickParserAgrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	total, taken := 0, map[string]int{}
	for _, e := range chaoticEvents(3, 400, true) {
		line := AppendJSON(nil, e)
		if quickAgrees(t, line) {
			total++
			taken[e.Type()]++
		}
		for range 8 {
			spoilt := bytes.Clone(line)
			spoilt[rng.IntN(len(line))] = `0 .e-,"]}x`[rng.IntN(10)]
			quickAgrees(t, spoilt)
		}
	}
	if total < 300 {
		t.Errorf("it took only %d lines", total)
	}
	for _, kind := range []string{"tick", "snapshot", "frame", "verdict"} {
		if taken[kind] < 10 {
			t.Errorf("it took too few of a %s: %v", kind, taken)
		}
	}
}

func FuzzQuickParser(f *testing.F) {
	for line := range strings.Lines(playedTrace) {
		f.Add([]byte(line))
	}
	f.Add([]byte(`{"entities": [{"ID": "a", "pos": [-0, 0.1234567890123456789, 0], "vel":[0,0], "part":"head", "rot":0}], "t":1, "tick":1, "type":"tick"} x`))
	f.Fuzz(func(t *testing.T, line []byte) {
		if bytes.HasPrefix(line, []byte("{")) {
			quickAgrees(t, line)
		}
	})
}
