package record

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

const (
	sessionLine = `{"type":"session","version":1,"tick_rate":60}` + "\n"
	cleanTrace  = sessionLine + `{"type":"tick","t":0.5,"tick":7,"entities":[{"id":7,"name":"Zoë","pos":[1,2],"radius":3}]}
{"type":"verdict","t":1,"client":1,"shot":2,"tick":7,"verdict":"refused","reason":"too_old","render_tick":1.5}
`
)

func asUTF16(text string, order binary.AppendByteOrder) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return b.String()
}

func reprint(t *testing.T, trace string) (text, warnings string) {
	t.Helper()
	r := open(t, []byte(trace))
	text = lines(append([]Event{r.Session()}, readAll(t, r)...))
	for _, w := range r.Warnings() {
		warnings += w.Text
	}
	return text, warnings
}

func TestTracesAsGamesWriteThem(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTrace) }
	packer, _ := zstd.NewWriter(nil)
	array := "[" + strings.TrimSuffix(with("\n", ","), ",") + "]"
	packed := gzipped(t, cleanTrace)
	for name, c := range map[string]struct{ trace, warning string }{
		"gzip":             {trace: packed},
		"zstd":             {trace: string(packer.EncodeAll([]byte(cleanTrace), nil))},
		"BOM":              {trace: "\ufeff" + cleanTrace},
		"UTF-16LE":         {trace: asUTF16("\ufeff"+with("\n", "\r\n"), binary.LittleEndian)},
		"UTF-16BE, no BOM": {trace: asUTF16(cleanTrace, binary.BigEndian)},
		"gzipped UTF-16":   {trace: gzipped(t, asUTF16("\ufeff"+cleanTrace, binary.BigEndian))},
		"blank lines":      {trace: "\n" + with("\n", "\r\n \r\n")},
		"CR only":          {trace: with("\n", "\r")},
		"no last newline":  {trace: strings.TrimSpace(cleanTrace)},
		"key order":        {trace: with(`"type":"tick","t":0.5`, `"t":0.5,"type":"tick"`)},
		"camelCase":        {trace: with("tick_rate", "tickRate", "render_tick", "renderTick", "too_old", "tooOld")},
		"PascalCase":       {trace: with("type", "Type", "tick_rate", "TickRate", "tick", "Tick", "id", "ID", "refused", "Refused", "too_old", "TooOld")},
		"object vectors":   {trace: with("[1,2]", `{"Y":2,"x":1}`)},
		"7.0":              {trace: with(":7,", ":7.0,", `"shot":2`, `"shot":0.2e1`)},
		"padded values":    {trace: with(`"tick",`, `" tick ",`, `"refused"`, `"refused "`)},
		"escapes":          {trace: with("ë", `\u00eb`, `"radius"`, `"r\u0061dius"`)},
		"array":            {trace: array},
		"indented array":   {trace: strings.NewReplacer("[", "[\n  ", "{", "{\n  ", ",", ",\n  ", "]", "\n]").Replace(array)},
		"indented objects": {trace: with("{", "{\n  ", ",", ",\n  ")},
		"log lines":        {"[12:00] Godot {ready}\n{\"level\":\"info\"}\n" + with("\n", "\nLoading {\"type\":\"png\"}\n"), "no event on 5 lines, the first being line 1"},
		"prefixes":         {with(`{"type"`, `[I] {main} LogNet: {"type"`), "prefix before the event on 3 lines"},
		"cut short":        {cleanTrace + `{"type":"tick","t":2,"enti` + "\n\n", "breaks off at line 4"},
		"array cut short":  {strings.TrimSuffix(array, "]") + `,{"type":"ti`, "cut short"},
		"gzip cut short":   {packed[:len(packed)-4], "cut short"},
	} {
		t.Run(name, func(t *testing.T) {
			got, warnings := reprint(t, c.trace)
			if diff := cmp.Diff(cleanTrace, got); diff != "" {
				t.Error(diff)
			}
			if !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
				t.Errorf("warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

func TestLikelyMistakesAreKeptWithAWarning(t *testing.T) {
	for want, line := range map[string]string{
		"no tick, snapshot or frame": `{"type":"tik","t":1,"tick":1,"entities":[]}`,
		"which are two IDs,":         `{"type":"verdict","t":1,"client":1,"shot":3,"tick":7,"verdict":"hit","target":"7"}`,
		"two entities with one ID":   `{"type":"tick","t":1,"tick":8,"entities":[{"id":7,"pos":[1,2]},{"id":7,"pos":[3,4]}]}`,
	} {
		trace := cleanTrace + line + "\n"
		if got, warnings := reprint(t, trace); got != trace || !strings.HasSuffix(warnings, want+" on 1 line, line 4") {
			t.Errorf("got %s with warnings %q", got, warnings)
		}
	}
}

func TestImportLosesNothing(t *testing.T) {
	const trace = `{"type":"session","version":1,"tick_rate":59.94,"max_rewind_ticks":0,"bounds":[[0,0,0],[8,4,0]],"scenery":[],"map":"de_dust"}
{"type":"tick","t":1798183393.123456789,"tick":9007199254740993,"entities":[{"id":18446744073709551615,"pos":[-0.0,1e+300,0],"vel":[0,0],"rot":0,"life":0,"blocks":false,"hp":{"now":1.50,"tags":[null,"a b"]}}],"cpuMs":0.10}
{"type":"frame","t":-0.000000001,"client":"7","render_tick":NaN,"entities":[{"id":-9223372036854775808,"pos":[Infinity,-Infinity],"rot":[0,0,0,1],"kind":3,"scale":[1,1,2]}]}
{"type":"snapshot","t":0,"client":7,"tick":0,"entities":[],"partial":false,"dropped":null}
{"type":"verdict","t":0,"client":0,"shot":0,"tick":0,"verdict":"miss","target":0,"rewound":[],"origin":[0,0,0]}
{"type":"PlayerJoined","t":3,"client":2,"name":"\u001b[31m"}
{"type":"packet","t":3,"seq":12}
{"type":"config","vsync":true}
`
	r := open(t, []byte(trace))
	var file bytes.Buffer
	w, err := NewWriter(&file, r.Session(), Lossless())
	if err != nil {
		t.Fatal(err)
	}
	for e := range r.Events() {
		w.Write(e)
	}
	if err := w.Close(); err != nil || r.Err() != nil {
		t.Fatal(err, r.Err())
	}
	if got := r.Warnings(); len(got) != 1 || got[0].Text != "read NaN or Infinity on 1 line, line 3" {
		t.Errorf("warnings %v", got)
	}
	if got, _ := reprint(t, file.String()); got != trace {
		t.Error(cmp.Diff(trace, got))
	}
}

func TestBadTracesNameLineAndCause(t *testing.T) {
	tick := func(entities string) string { return `{"type":"tick","t":1,"tick":1,"entities":[` + entities + `]}` }
	for want, line := range map[string]string{
		`a decimal comma near`:                             `{"type":"mark","t":0,5,"text":""}`,
		`not [1,5,2,5] (decimal commas?`:                   tick(`{"id":1,"pos":[1,5,2,5]}`),
		`tick: "entities" item 2: "pos" is missing`:        tick(`{"id":1,"pos":[1,2]},{"id":2}`),
		`"id" must be a whole number of at most 64 bits`:   tick(`{"id":1.5,"pos":[1,2]}`),
		`"rot" must be radians, or a quaternion`:           tick(`{"id":1,"pos":[1,2],"rot":[1,2,3]}`),
		`has more than 16384 entities`:                     tick(strings.Repeat(`{"id":1,"pos":[1,2]},`, maxEntities) + "{}"),
		`nested more than 64 deep`:                         tick(strings.Repeat("[", 1e6)),
		`longer than 16 MiB`:                               strings.Repeat("x", maxEventSize),
		`"verdict" must be hit, miss or refused, not "ok"`: `{"type":"verdict","t":1,"client":1,"shot":1,"tick":1,"verdict":"ok"}`,
		`"t" must be a number of seconds between`:          `{"type":"mark","t":1798183393123,"text":""}`,
		`mark: "t" appears twice`:                          `{"type":"mark","t":1,"T":2,"text":""}`,
		`the event has no "type"`:                          `{"t":1,"tick":1,"entities":[]}`,
		`is not UTF-8`:                                     "{\"type\":\"mark\",\"t\":1,\"text\":\"Zo\xeb\"}",
		`expected a key in double quotes`:                  `{'type': 'mark', 't': 1}`,
		`a second "session", with another "tick_rate"`:     strings.Replace(sessionLine, "60", "30", 1),
		`not "(1,5, 2)" (decimal commas?`:                  tick(`{"id":1,"pos":"(1,5, 2)"}`),
		`not "X=1,5 Y=2,5" (decimal commas?`:               tick(`{"id":1,"pos":"X=1,5 Y=2,5"}`),
		`not "0,5" (decimal commas?`:                       tick(`{"id":1,"pos":[1,2],"radius":"0,5"}`),
		`not "P=0 Y=90 R=0"`:                               tick(`{"id":1,"pos":[1,2],"rot":"P=0 Y=90 R=0"}`),
		`(Euler angles?`:                                   tick(`{"id":1,"pos":[1,2],"rot":"(0, 90, 0)"}`),
		`"entities" must be a list of entities`:            `{"type":"tick","t":1,"tick":1,"entities":{"7":{}}}`,
		`(milliseconds or a finer unit?`:                   `{"type":"mark","t":1798183393123000000000,"text":""}`,
		`shot: "client" is missing`:                        `LogNet: {"type":"shot","t":1}`,
	} {
		_, err := open(t, []byte(sessionLine+"\n"+line+"\n"+tick(""))).Next()
		if err == nil || !strings.HasPrefix(err.Error(), "test:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want test:3 and %s", err, want)
		}
	}
	for want, trace := range map[string]string{
		`bad:1: a trace must start with a "session"`:                     tick(""),
		`bad:1: a trace must start with a "session" event, not "sesion"`: strings.Replace(cleanTrace, "session", "sesion", 1),
		`bad:1: session: "version" is 2, newer`:                          `{"type":"session","version":2,"tick_rate":60}`,
		`bad:1: session: "tick_rate" must be`:                            `{"type":"session","version":1,"tick_rate":0}`,
	} {
		if _, err := NewReader(strings.NewReader(trace), "bad"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTraceIsReadAsItArrives(t *testing.T) {
	in, out := io.Pipe()
	go func() { _, _ = io.WriteString(out, cleanTrace) }() // and the pipe stays open
	r, err := NewReader(in, "pipe")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"tick", "verdict"} {
		if e, err := r.Next(); err != nil || e.Type() != want {
			t.Fatalf("got %v, %v, want a %s", e, err, want)
		}
	}
}
