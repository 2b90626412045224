package edit_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// wrapping is a match whose ticks wrap every two seconds, and whose shot IDs do too.
func wrapping(fault testmatch.Fault) (record.Session, []record.Event) {
	m := testmatch.Match{
		Fault: fault, Length: 9 * time.Second, Characters: 3, Parts: 5, Scale: 1, TickRate: 60, FrameRate: 60,
		SnapshotEvery: 2, ShotRate: 4, Delay: 0.04, Wrap: 128, MeshOnly: true,
	}
	numbers := map[record.ID]record.ID{}
	wrap := record.Mapping{ID: func(field string, id record.ID) record.ID {
		if field != "shot" {
			return id
		}
		if numbers[id].IsZero() {
			numbers[id] = record.Int(len(numbers) % 8)
		}
		return numbers[id]
	}}
	events := m.Events()
	for i, e := range events {
		events[i] = wrap.Apply(e)
	}
	return m.Session(), events
}

func TestMergeWhenNumbersRepeat(t *testing.T) {
	session, events := wrapping(testmatch.HistoryAhead)
	const offset = 77 * time.Second
	for _, joins := range []time.Duration{0, 3 * time.Second} {
		var server, client, whole []record.Event
		for _, e := range events {
			onClient := slices.Contains([]string{"snapshot", "frame", "shot"}, e.Type())
			if onClient && e.Time() < joins {
				continue
			}
			whole = append(whole, e)
			if onClient || e.Type() == "mesh" {
				client = append(client, record.Mapping{Time: func(t time.Duration) time.Duration { return t + offset }}.Apply(e))
			}
			if !onClient {
				server = append(server, e)
			}
		}
		var file bytes.Buffer
		theirs := session.With(record.SessionDetails{Up: "y"})
		clocks := must(edit.Merge(&file, []*record.Reader{testmatch.Read(theirs, client), testmatch.Read(session, server)}))
		if off := (clocks[0].Offset + offset).Abs(); off > 10*time.Millisecond {
			t.Errorf("joining at %v, the clock is off by %v", joins, off)
		}
		want, got := rows(must(explain.Shots(testmatch.Read(session, whole)))), rows(must(explain.Shots(open(file.Bytes()))))
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(explain.Row{}, "T")); diff != "" || len(got) < 50 {
			t.Errorf("joining at %v, of %d rows:\n%s", joins, len(got), diff)
		}
		if merged := open(file.Bytes()); strings.Count(text(merged), `"type":"mesh"`) != 1 || merged.Session().Details().Up != "y" {
			t.Errorf("the level is not there once, or %v lacks the client's details", merged.Session().Extra)
		}
	}
}

func TestMergeRefusesRoundsThatLookAlike(t *testing.T) {
	session := record.Session{TickRate: 60, Match: record.Int(1)}
	var server, client []record.Event
	for n := range int64(600) {
		server = append(server, record.Tick{T: time.Duration(n) * time.Second / 60, Tick: n % 200})
		if n < 100 {
			client = append(client, record.Snapshot{T: time.Duration(n) * time.Second / 60, Client: record.Int(1), Tick: n})
		}
	}
	_, err := edit.Merge(new(bytes.Buffer), []*record.Reader{testmatch.Read(session, server), testmatch.Read(session, client)})
	if err == nil || !strings.Contains(err.Error(), "equally well") {
		t.Errorf("got %v", err)
	}
}

func TestAClipHasItsShotsPelletsAndOnlyTheLevelNearThem(t *testing.T) {
	session, events := wrapping(testmatch.AnimationNow)
	far := record.Mesh{Vertices: []geom.Vec{{X: 500}, {X: 501}, {X: 500, Y: 1}}, Triangles: [][3]int{{0, 1, 2}}}
	r := testmatch.Read(session, append(far.Events(0), events...))
	shots := must(explain.Shots(r))
	excerpts := 0
	for i := 0; i < len(shots); i += len(explain.PullOf(shots, shots[i])) {
		s := shots[i]
		var said string
		part := record.Clip{From: s.Time() - time.Second, To: s.Time() + time.Second, Client: s.Client, Shot: s.ID}
		clipped := clip(r, part, edit.ClipOptions{Say: func(what string) { said = what }})
		if diff := cmp.Diff(rows(explain.PullOf(shots, s)), rows(must(explain.Shots(clipped))), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Fatalf("shot %v at %v:\n%s", s.ID, s.Time(), diff)
		}
		if clipped.Seek(0) != nil || !strings.Contains(said, "of its 13 triangles") {
			t.Fatalf("shot %v: it says %q", s.ID, said)
		}
		if first, ok := must(clipped.Next()).(record.Custom); ok {
			excerpts++
			if mesh := must(first.Mesh()); mesh.ExcerptOf != 13 || slices.Contains(mesh.Vertices, far.Vertices[0]) {
				t.Fatalf("shot %v has %+v", s.ID, mesh)
			}
		}
	}
	if excerpts < 10 {
		t.Errorf("only %d clips have a level", excerpts)
	}
}

func TestAClipsLevelStopsNoShotIfTheWholeHadWalls(t *testing.T) {
	session, events := wrapping(testmatch.Healthy)
	walled := record.Shot{T: time.Minute, Client: record.Int(2), Shot: record.Int(1)}.With(record.ShotDetails{Wall: record.Some(1.0)})
	r := testmatch.Read(session, append(events, walled))
	for _, s := range must(explain.Shots(clip(r, record.Clip{To: 9 * time.Second}, edit.ClipOptions{}))) {
		if s.Seen.AtWall {
			t.Fatal(s.Explanation)
		}
	}
}

func TestDiffTellsPelletsPartsAndRepeatedNumbersApart(t *testing.T) {
	verdicts := func(lastPart string) (events []record.Event) {
		for i, part := range []string{"head", "head", "head", lastPart} {
			v := record.Verdict{T: time.Duration(i/2) * time.Minute, Client: record.Int(1), Shot: record.Int(1), Outcome: record.Hit, Target: record.Int(7)}
			events = append(events, v.With(record.VerdictDetails{Pellet: record.Some(int64(i % 2)), Part: part}))
		}
		return events
	}
	session := record.Session{TickRate: 60}
	got := must(edit.Diff(testmatch.Read(session, verdicts("head")), testmatch.Read(session, verdicts("torso")))).Verdicts
	want := []edit.VerdictChange{{Client: record.Int(1), Shot: record.Int(1), A: "hit 7 head", B: "hit 7 torso", Pellet: new(int64(1))}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDiffNamesTheMemberOfAnExtraThatChanged(t *testing.T) {
	const was = `{"weapon":"a rifle with a long name, a scope and a bayonet","part":"head","wall":12.5}`
	for now, want := range map[string]string{
		strings.Replace(was, "head", "torso", 1):                                          `(?m)^\+ part: "torso"$`,
		strings.Replace(was, "12.5", "NaN", 1):                                            `(?m)^\+.*NaN`,
		strings.Replace(was, `"part":"head","wall":12.5`, `"wall":12.5,"part":"head"`, 1): `(?m)^\+.*(wall|part)`,
	} {
		d := edit.Compare(record.Verdict{Extra: was}, record.Verdict{Extra: record.Extra(now)})
		if d.Field != "Extra" || !regexp.MustCompile(want).MatchString(d.Diff) {
			t.Errorf("against %s, got %v, want a match of %s", now, d, want)
		}
	}
}

func TestDiffNamesTheLegThatChanged(t *testing.T) {
	beam := func(second record.Outcome) *record.Reader {
		var events []record.Event
		for leg, outcome := range []record.Outcome{record.Miss, second} {
			v := record.Verdict{Client: record.Int(1), Shot: record.Int(1), Outcome: outcome}
			events = append(events, v.With(record.VerdictDetails{Leg: record.Some(int64(leg))}))
		}
		return testmatch.Read(record.Session{TickRate: 60}, events)
	}
	if got := must(edit.Diff(beam(record.Hit), beam(record.Hit))).Verdicts; len(got) > 0 {
		t.Errorf("equal beams differ in %v", got)
	}
	want := []edit.VerdictChange{{Client: record.Int(1), Shot: record.Int(1), A: "hit", B: "miss", Leg: new(int64(1))}}
	if diff := cmp.Diff(want, must(edit.Diff(beam(record.Hit), beam(record.Miss))).Verdicts); diff != "" {
		t.Error(diff)
	}
}
