package edit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// peerFiles gives each peer a file, on a clock of its own.
func peerFiles(game testmatch.Melee, session func(seat int) record.Session) (files []*record.Reader) {
	events := game.Events()
	for seat := range game.Peers {
		own := testmatch.OfPeer(events, fmt.Sprint("p", seat+1), time.Duration(seat)*time.Hour)
		files = append(files, must(edit.Seekable(testmatch.Read(session(seat), own))))
	}
	return files
}

func sameSession(int) record.Session { return testmatch.MeleeSession }

func mergedPeers(files []*record.Reader) ([]byte, []edit.Alignment, error) {
	var out bytes.Buffer
	clocks, err := edit.Merge(&out, files)
	return out.Bytes(), clocks, err
}

func incidentsIn(file []byte, kind *incident.Kind) (all []*incident.Incident) {
	r := must(record.NewReader(bytes.NewReader(file), "peers"))
	if err := explain.EachIncident(r, func(in *incident.Incident) { all = append(all, in) }, kind); err != nil {
		panic(err)
	}
	return all
}

func TestPeersMergeInAnyOrder(t *testing.T) {
	game := testmatch.Melee{Peers: 8, Ticks: 200, Fault: "peers"}
	file, clocks, err := mergedPeers(peerFiles(game, sameSession))
	if err != nil {
		t.Fatal(err)
	}
	for seat, clock := range clocks {
		if off := clock.Offset + time.Duration(seat)*time.Hour; clock.IsClock != (seat == 0) || off.Abs() > 10*time.Millisecond {
			t.Errorf("got %+v", clock)
		}
	}
	if found := incidentsIn(file, explain.DesyncKind); len(found) != 1 || found[0].Number != "150" || found[0].Client != record.Text("p8") {
		t.Errorf("got %+v", found)
	}
	backward := peerFiles(game, sameSession)
	slices.Reverse(backward)
	if other, _, _ := mergedPeers(backward); !bytes.Equal(file, other) {
		t.Error("the order of the files changes the result")
	}
}

func TestAPeerMayJoinAfterAnotherHasLeft(t *testing.T) {
	events := testmatch.Melee{Peers: 3, Ticks: 600}.Events()
	var files []*record.Reader
	for peer, played := range map[string][2]time.Duration{"p1": {0, 3}, "p2": {6, 10}, "p3": {0, 10}} {
		own := slices.DeleteFunc(testmatch.OfPeer(events, peer, 0), func(e record.Event) bool {
			return e.Time() < played[0]*time.Second || e.Time() > played[1]*time.Second
		})
		files = append(files, must(edit.Seekable(testmatch.Read(testmatch.MeleeSession, own))))
	}
	if file, _, err := mergedPeers(files); err != nil || incidentsIn(file, explain.DesyncKind) != nil {
		t.Errorf("got %v, or a desync", err)
	}
}

func TestPeersOfOtherMatchesAreRefused(t *testing.T) {
	game, unnamed := testmatch.Melee{Peers: 2, Ticks: 60}, record.Session{TickRate: 60}
	withoutNames := func(int) record.Session { return unnamed }
	if _, _, err := mergedPeers(peerFiles(game, withoutNames)); err != nil {
		t.Error(err)
	}
	for want, files := range map[string][]*record.Reader{
		"its match is":     peerFiles(game, func(seat int) record.Session { return record.Session{TickRate: 60, Match: record.Int(seat)} }),
		"its tick rate is": peerFiles(game, func(seat int) record.Session { return record.Session{TickRate: float64(60 + seat)} }),
		"its inputs differ": {
			peerFiles(game, withoutNames)[0], peerFiles(testmatch.Melee{Peers: 3, Ticks: 60}, withoutNames)[1],
		},
		"give each connection once": {peerFiles(game, sameSession)[0], peerFiles(game, sameSession)[0]},
		`has no "step" events`: {
			peerFiles(game, sameSession)[0], must(edit.Seekable(testmatch.Read(unnamed, []record.Event{record.Mark{Text: "hi"}}))),
		},
	} {
		if _, _, err := mergedPeers(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// bareSteps is a peer's file of 200 ticks a round, a second apart. A round's inputs are its number.
func bareSteps(peer int, rounds []int, clock func(time.Duration) time.Duration) *record.Reader {
	var events []record.Event
	for _, round := range rounds {
		for tick := range 200 {
			at := clock(time.Duration(200*round+tick) * time.Second)
			events = append(events, record.Step{T: at, Client: record.Int(peer), Tick: int64(tick), Inputs: record.Extra(fmt.Sprintf(`{"1":%d}`, round)), State: `{}`}.Event())
		}
	}
	return must(edit.Seekable(testmatch.Read(record.Session{TickRate: 1}, events)))
}

func TestAPeerIsPlacedInItsOwnRoundAndItsDriftIsFollowed(t *testing.T) {
	steady := func(t time.Duration) time.Duration { return t }
	fast := func(t time.Duration) time.Duration { return t + t/1000 }
	_, clocks, err := mergedPeers([]*record.Reader{bareSteps(1, []int{0, 1, 2}, steady), bareSteps(2, []int{1}, fast)})
	if err != nil || clocks[1].Offset.Abs() > time.Second || clocks[1].Drift > -0.00099 || clocks[1].Drift < -0.00101 {
		t.Errorf("got %+v, %v", clocks, err)
	}
}

func TestPeersThatStalledOnGuessesAreOneMatch(t *testing.T) {
	var files []*record.Reader
	for seat := range 2 {
		var events []record.Event
		for tick := range int64(60) {
			step := record.Step{Client: record.Int(seat), Tick: tick, Inputs: `{"0":0}`, State: `{}`}
			if tick > 5 {
				step.Inputs, step.Predicted = record.Extra(fmt.Sprintf(`{"0":%d}`, seat)), record.ListOf(record.Int(1-seat))
			}
			events = append(events, step.Event())
		}
		files = append(files, must(edit.Seekable(testmatch.Read(record.Session{TickRate: 60}, events))))
	}
	if _, _, err := mergedPeers(files); err != nil {
		t.Error(err)
	}
}

func TestAMergeNotesBuildsThatDiffer(t *testing.T) {
	for step, want := range []record.Extra{"", `{"p1":"0","p2":"1"}`} {
		file, _, _ := mergedPeers(peerFiles(testmatch.Melee{Peers: 2, Ticks: 10}, func(seat int) record.Session {
			return record.Session{TickRate: 60, Build: fmt.Sprint(seat * step)}
		}))
		if got := must(record.NewReader(bytes.NewReader(file), "peers")).Session().Details().PeerBuilds; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAClipOfPeersTellsTheSameStory(t *testing.T) {
	for _, fault := range []string{"start", "inputs", "unsaved", "unrepeatable", "rounding"} {
		game := testmatch.Melee{Peers: 2, Ticks: 600, Fault: fault, At: 330, SyncTest: fault == "unrepeatable"}
		file, _, _ := mergedPeers(peerFiles(game, sameSession))
		subjects := incidentsIn(file, explain.DesyncKind)[:1]
		if fault == "start" {
			subjects = append(subjects, incidentsIn(file, explain.RollbackKind)[40])
		}
		for _, in := range subjects {
			for _, scrubber := range []*edit.Scrubber{nil, {Anonymize: true}} {
				var clip bytes.Buffer
				if err := edit.ClipIncident(&clip, must(record.NewReader(bytes.NewReader(file), "peers")), in, edit.ClipOptions{Scrubber: scrubber}); err != nil {
					t.Fatalf("%s: %v", fault, err)
				}
				told := incidentsIn(clip.Bytes(), in.Kind)
				if len(told) != 1 || scrubber == nil && told[0].Explanation != in.Explanation || clip.Len() > len(file)*3/4 {
					t.Fatalf("%s: got %+v in %d bytes, want %+v", fault, told, clip.Len(), in)
				}
			}
		}
	}
}

func TestAnonymizingReachesIntoSteps(t *testing.T) {
	var events []record.Event
	rename := strings.NewReplacer(`"p2"`, `"Zebulon"`, `"reach"`, `"owner":"Zebulon","Zebulon":1,"reach"`, `"radius"`, `"name":"Zebulon","radius"`)
	for _, e := range (testmatch.Melee{Peers: 2, Ticks: 200, Fault: "inputs"}).Events() {
		if custom, ok := e.(record.Custom); ok {
			custom.Extra = record.Extra(rename.Replace(string(custom.Extra)))
			e = custom
		}
		events = append(events, e)
	}
	var clip bytes.Buffer
	source := must(edit.Seekable(testmatch.Read(testmatch.MeleeSession, events)))
	if err := edit.Clip(&clip, source, record.Clip{To: time.Minute}, edit.ClipOptions{Scrubber: &edit.Scrubber{Anonymize: true}}); err != nil {
		t.Fatal(err)
	}
	for e := range must(record.NewReader(bytes.NewReader(clip.Bytes()), "clip")).Events() {
		if line := record.AppendJSON(nil, e); bytes.Contains(line, []byte("Zebulon")) {
			t.Fatalf("got %s", line)
		}
	}
	r := incidentsIn(clip.Bytes(), explain.RollbackKind)[0].Facts.(*explain.Rollback)
	if !r.Distance.Set || r.Changes == nil {
		t.Errorf("got %+v", r)
	}
}

func TestDiffNamesFieldsAsTheTraceDoes(t *testing.T) {
	step := record.Step{Client: record.Text("p1"), Tick: 3, Inputs: `{}`, State: `{"pucks":[{"vel":[1,2]}]}`}
	other := step
	other.State = `{"pucks":[{"vel":[1,3]}],"goal":true}`
	const want = "at 0.000 s, tick 0, in the step, field state.pucks.0.vel.1:\n- state.pucks.0.vel.1: 2\n+ state.pucks.0.vel.1: 3\n+ state.goal: true"
	if got := edit.Compare(step.Event(), other.Event()).String(); got != want {
		t.Errorf("got %s", got)
	}
	d := edit.Compare(record.Frame{RenderTick: 1}, record.Frame{RenderTick: 1.5})
	if d.Path != "render_tick" || d.Field != "RenderTick" || d.Diff != "- render_tick: 1\n+ render_tick: 1.5" {
		t.Errorf("got %+v", d)
	}
}
