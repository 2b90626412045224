package sim

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/sim/internal/wire"
)

// facts returns what both programs must agree on, in order.
func facts(r *record.Reader) (rows [][]any) {
	pose := func(entities []record.Entity) (all []geom.Vec) {
		for _, e := range entities {
			all = append(all, e.Pos)
		}
		return all
	}
	for event := range r.Events() {
		row := []any{event.Type(), event.Time().Seconds()}
		switch e := event.(type) {
		case record.Tick:
			rows = append(rows, append(row, e.Tick, pose(e.Entities)))
		case record.Snapshot:
			rows = append(rows, append(row, e.Tick, pose(e.Entities)))
		case record.Frame:
			rows = append(rows, append(row, e.RenderTick, pose(e.Entities)))
		case record.Shot:
			rows = append(rows, append(row, e.Shot, e.Origin, e.Aim, e.RenderTick))
		case record.Verdict:
			rows = append(rows, append(row, e.Shot, e.Tick, e.Outcome, e.Reason, e.Target, e.RewindTick, pose(e.Rewound)))
		}
	}
	return rows
}

// The traces are from an independent pygame program that played the same scripts.
func TestRangeMatchesAnIndependentProgram(t *testing.T) {
	for _, name := range []string{"clean", "clean-120ms", "clean-clock-jumps"} {
		settings := Defaults(Range)
		g := must(New(settings))
		tape := recordGame(g)
		for _, in := range must(ReadScript(bytes.NewReader(must(os.ReadFile("testdata/"+name+".script.jsonl"))), settings)) {
			g.Step(in)
		}
		trace := must(os.ReadFile("../record/explain/testdata/" + name + ".jsonl.gz"))
		want, got := facts(must(record.NewReader(bytes.NewReader(trace), name))), facts(tape.open())
		if len(got) != len(want) {
			t.Fatalf("%s: %d events, want %d", name, len(got), len(want))
		}
		for i := range want {
			if diff := cmp.Diff(want[i], got[i], cmpopts.EquateApprox(0, 1e-6)); diff != "" {
				t.Fatalf("%s: event %d:\n%s", name, i, diff)
			}
		}
		checkReplays(t, tape.open())
	}
}

func TestBadScriptsNameTheLine(t *testing.T) {
	for want, line := range map[string]string{
		`"dt" must be given`:     `{"fire":"seen"}`,
		`not be negative`:        `{"dt":-1}`,
		`"fire" must be`:         `{"dt":0,"fire":[1]}`,
		`"latency" must be`:      `{"dt":0,"latency":"120"}`,
		`unknown field "fyre"`:   `{"dt":0,"fyre":"seen"}`,
		`always interpolates`:    `{"dt":0,"draw":"snap"}`,
		`loss must be from 0 to`: `{"dt":0,"network":{"loss":5}}`,
		`invalid character`:      `dt=1`,
	} {
		_, err := ReadScript(strings.NewReader("{\"dt\":0}\r\n\n"+line), Defaults(Range))
		if err == nil || !strings.HasPrefix(err.Error(), "3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %s", line, err, want)
		}
	}
}

func TestReplayFindsTheFirstDivergence(t *testing.T) {
	g := must(New(Defaults(Range)))
	tape := recordGame(g)
	play(g, 7*time.Second)

	for name, c := range map[string]struct {
		change func(record.Event) record.Event
		event  string
		field  string
	}{
		"one bit of a pose": {func(e record.Event) record.Event {
			if tick, ok := e.(record.Tick); ok && tick.Tick == 100 {
				tick.Entities[0].Pos.X = math.Nextafter(tick.Entities[0].Pos.X, 0)
			}
			return e
		}, "tick", "Entities[0].Pos.X"},
		"a missing verdict": {func(e record.Event) record.Event {
			if e.Type() == "verdict" {
				return nil
			}
			return e
		}, "snapshot", ""},
		"hidden state": {func(e record.Event) record.Event {
			if c, ok := e.(record.Checkpoint); ok && c.T > 0 {
				other := must(restore(c.Data, wire.Current))
				other.state.Server.World.Lives++
				other.Record(func(saved record.Event) { e = saved })
			}
			return e
		}, "checkpoint", "Server.World.Lives"},
		"a broken checkpoint": {func(e record.Event) record.Event {
			if c, ok := e.(record.Checkpoint); ok {
				other := must(restore(c.Data, wire.Current))
				other.state.Server.World.Objects = nil
				other.Record(func(saved record.Event) { e = saved })
			}
			return e
		}, "checkpoint", ""},
	} {
		r := tape.open()
		p := NewReplayer(r.Session(), nil)
		for e := range r.Events() {
			if e = c.change(e); e != nil {
				p.Add(e)
			}
		}
		if d := p.Result().Divergence; d == nil || d.Event != c.event || d.Field != c.field || d.Diff == "" {
			t.Errorf("%s: got %v, want the %s, field %q", name, d, c.event, c.field)
		}
	}

	r := tape.open()
	if err := r.Seek(2 * time.Second); err != nil {
		t.Fatal(err)
	}
	if got := replay(r); got.Divergence != nil || got.Frames < 100 || got.Frames > 125 {
		t.Errorf("from the checkpoint at 5 s: %+v", got)
	}
	other := r.Session()
	other.Rules += "0"
	if got := NewReplayer(other, nil).Result(); !strings.Contains(got.Skipped, "rules") {
		t.Errorf("under other rules: %+v", got)
	}
}
