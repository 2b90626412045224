package edit_test

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/sim"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(file []byte) *record.Reader {
	return must(edit.Seekable(must(record.NewReader(bytes.NewReader(file), "file"))))
}

func trace(name string) []byte { return must(os.ReadFile("../explain/testdata/" + name + ".jsonl.gz")) }

func clip(r *record.Reader, part record.Clip, opts edit.ClipOptions) *record.Reader {
	var out bytes.Buffer
	must(0, edit.Clip(&out, r, part, opts))
	return open(out.Bytes())
}

func rows(shots []*explain.Shot) (all []explain.Row) {
	for _, s := range shots {
		all = append(all, s.Row())
	}
	return all
}

func text(r *record.Reader) string {
	b := record.AppendJSON(nil, r.Session())
	for e := range r.Events() {
		b = record.AppendJSON(append(b, '\n'), e)
	}
	return string(b)
}

func TestAClipGivesTheSameRowsAndResimulates(t *testing.T) {
	files := map[string][]byte{"arena": must(os.ReadFile("../../recordings/lossy-arena.hsr"))}
	for _, name := range []string{"lost-shots", "no-rewind", "trailing-view", "clean-120ms"} {
		files[name] = trace(name)
	}
	for name, file := range files {
		r := open(file)
		shots := must(explain.Shots(r))
		for i := 0; i < len(shots); i += 5 {
			s := shots[i]
			part := clip(r, record.Clip{From: s.Time(), To: s.Time(), Client: s.Client, Shot: s.ID}, edit.ClipOptions{})
			if diff := cmp.Diff(rows(shots[i:i+1]), rows(must(explain.Shots(part)))); diff != "" {
				t.Fatalf("%s: %s", name, diff)
			}
		}

		from, to := 7*time.Second, 9*time.Second
		part := clip(r, record.Clip{From: from, To: to}, edit.ClipOptions{Notes: []edit.Note{{T: 8 * time.Second, Text: "look"}, {T: time.Hour, Text: "no"}}})
		inside := slices.DeleteFunc(shots, func(s *explain.Shot) bool { return s.Time() < from || s.Time() > to })
		if diff := cmp.Diff(rows(inside), rows(must(explain.Shots(part)))); diff != "" || len(inside) == 0 {
			t.Errorf("%s, %d shots in a range: %s", name, len(inside), diff)
		}

		var notes []string
		replayer := sim.NewReplayer(part.Session(), nil)
		must(0, part.Seek(0))
		for e := range part.Events() {
			if replayer.Add(e); e.Type() == "note" {
				notes = append(notes, e.(record.Custom).Extra.Get("text"))
			}
		}
		start, _, _ := part.Span()
		if got := replayer.Result(); name == "arena" && (got.Frames == 0 || got.Divergence != nil) || start < time.Second || !slices.Equal(notes, []string{"look"}) {
			t.Errorf("%s: the clip starts at %v, has notes %q, and re-simulates as %+v", name, start, notes, got)
		}
	}
}

const personal = `{"type":"session","version":1,"tick_rate":60,"build":"1.2.3.4","server":"eu1.example.net:7777","log":"C:\\Users\\Jo Bloggs\\game.log","hostName":"jos-pc"}
{"type":"mark","t":0,"text":"Kestrel says lag from 192.168.1.20:5000 and [fe80::1]:9, see /home/jo/notes.txt or https://wiki.example.org/x at 12:30:45, 3/4 sure"}
{"type":"tick","t":0,"tick":1,"entities":[{"id":76561198000000001,"name":"Kestrel","pos":[1.25,2],"radius":1,"owner":76561198000000001,"nick":"Kes","hp":0.12345678901}]}
{"type":"shot","t":0,"client":"10.0.0.7:4000","shot":1,"origin":[0,0],"aim":[1,1],"render_tick":1}
{"type":"shot","t":0,"client":"10.0.0.8:4000","shot":1,"origin":[0,0],"aim":[1,1],"render_tick":1,"kills":{"Kestrel":2},"by":["Kestrel"]}
{"type":"checkpoint","t":0,"data":"c2VjcmV0"}`

func TestScrubbing(t *testing.T) {
	places := []string{"example.net", "Bloggs", "jos-pc", "192.168", "fe80", "/home", "wiki", "10.0.0", "c2VjcmV0"}
	names := []string{"Kestrel", "76561198000000001", `"Kes"`}
	kept := []string{`"build":"1.2.3.4"`, "says lag from", "12:30:45, 3/4 sure", `"pos":[1.25,2]`, `"hp":0.12345678901`}
	for _, anonymize := range []bool{false, true} {
		part := clip(open([]byte(personal)), record.Clip{}, edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: anonymize}})
		got := text(part)
		for _, word := range slices.Concat(places, names, kept) {
			if want := word == `"pos":[1.25,2]` || !anonymize && !slices.Contains(places, word); strings.Contains(got, word) != want {
				t.Errorf("anonymize %v: %q should be there: %v\n%s", anonymize, word, want, got)
			}
		}
		if shots := must(explain.Shots(open([]byte(got)))); len(shots) != 2 || shots[0].Client == shots[1].Client {
			t.Errorf("the two clients are no longer two:\n%s", got)
		}
	}
}

// oneSide returns the server's or the client's part of a trace, the client's on a clock of its own.
func oneSide(name string, server bool, clock func(time.Duration) time.Duration) *record.Reader {
	var out bytes.Buffer
	r := open(trace(name))
	w := must(record.NewWriter(&out, r.Session(), record.Lossless()))
	for event := range r.Events() {
		if kind := event.Type(); server != (kind == "tick" || kind == "verdict") {
			continue
		}
		switch e := event.(type) {
		case record.Snapshot:
			e.T = clock(e.T)
			w.Write(e)
		case record.Frame:
			e.T = clock(e.T)
			w.Write(e)
		case record.Shot:
			e.T = clock(e.T)
			w.Write(e)
		case record.Tick, record.Verdict:
			w.Write(e)
		}
	}
	must(0, w.Close())
	return open(out.Bytes())
}

func TestMergeAlignsAnotherGamesClocks(t *testing.T) {
	clock := func(t time.Duration) time.Duration { return 1798183393*time.Second + t + t/1000 }
	for _, name := range []string{"history-two-ahead", "clean", "lost-shots"} { // clean changes its latency in mid-game
		var merged bytes.Buffer
		a := must(edit.Merge(&merged, []*record.Reader{oneSide(name, false, clock), oneSide(name, true, nil)}))[0]
		off := a.At + a.Offset - (a.At-clock(0))*1000/1001
		if off.Abs() > 5*time.Millisecond || math.Abs(a.Drift+0.001) > 0.001 || a.Within.Value < 25*time.Millisecond {
			t.Errorf("%s: %+v is %v off", name, a, off)
		}
		want, got := must(explain.Shots(open(trace(name)))), must(explain.Shots(open(merged.Bytes())))
		if !slices.EqualFunc(want, got, func(a, b *explain.Shot) bool { return a.Cause == b.Cause && a.Age == b.Age && a.OnScreen == b.OnScreen }) {
			t.Errorf("%s: the merged file is diagnosed differently", name)
		}
	}
}

func TestMergeRefuses(t *testing.T) {
	same := func(t time.Duration) time.Duration { return t }
	server, client := oneSide("clean", true, nil), oneSide("clean", false, same)
	side := func(match, event string) *record.Reader {
		return open([]byte(`{"type":"session","version":1,"tick_rate":60` + match + "}\n" + `{"t":0,"client":1,"tick":5,` + event + "}"))
	}
	for want, files := range map[string][]*record.Reader{
		"a match has one server": {server, oneSide("no-rewind", true, nil)},
		"none of the files":      {client},
		"both hold client":       {server, client, oneSide("clean", false, same)},
		`its match is "b"`:       {side(`,"match":"a"`, `"type":"tick","entities":[]`), side(`,"match":"b"`, `"type":"snapshot","entities":[]`)},
		"elsewhere than":         {server, side("", `"type":"snapshot","entities":[{"id":1,"pos":[700,9],"radius":20}]`)},
		"none of its snapshots":  {server, side("", `"type":"mark","text":""`)},
		"before they were fired": {server, oneSide("clean", false, func(t time.Duration) time.Duration { return t + t/5 })},
	} {
		if _, err := edit.Merge(new(bytes.Buffer), files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMergeKeepsWhatOnlyTheClientsSessionSays(t *testing.T) {
	const session = `{"type":"session","version":1,"tick_rate":60`
	server := open([]byte(session + `}{"type":"tick","t":0,"tick":5,"entities":[]}`))
	client := open([]byte(session + `,"range":9,"scenery":[{"id":1,"pos":[0,0]}],"gpu":"old"}{"type":"snapshot","t":7,"client":1,"tick":5,"entities":[]}`))
	var merged bytes.Buffer
	a := must(edit.Merge(&merged, []*record.Reader{server, client}))[0]
	r := open(merged.Bytes())
	if got := text(r); !a.OtherScenery || a.Within.Set || r.Session().Range.Value != 9 || !strings.Contains(got, `"gpu":"old"`) {
		t.Errorf("%+v\n%s", a, got)
	}
}

func TestDiff(t *testing.T) {
	was := text(open(trace("server-a-tick-ahead")))
	if c := must(edit.Diff(open([]byte(was)), open([]byte(was)))); c.First != nil || c.Session != nil || len(c.Verdicts) > 0 {
		t.Errorf("a file differs from itself: %+v", c)
	}
	now := strings.Replace(was, `"verdict":"miss"`, `"verdict":"hit","target":1`, 1)
	c := must(edit.Diff(open([]byte(was)), open([]byte(now))))
	want := []edit.VerdictChange{{Client: record.Int(1), Shot: record.Int(1), A: "miss", B: "hit 1"}}
	if c.First.Tick != 112 || c.First.Field != "Outcome" || !slices.Equal(c.Verdicts, want) {
		t.Errorf("got %v and %v", c.First, c.Verdicts)
	}
	if c := must(edit.Diff(open([]byte(was)), open([]byte(was[:strings.LastIndexByte(was, '\n')])))); !strings.Contains(c.First.Diff, "+ nothing more") {
		t.Errorf("a shorter file: %v", c.First)
	}
}
