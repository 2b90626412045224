package rollback_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

func TestEveryLoadOfAWrongGuessIsOneRollback(t *testing.T) {
	game := testmatch.Melee{Peers: 2, Ticks: ticks}
	loads := slices.DeleteFunc(game.Events(), func(e record.Event) bool { return e.Type() != "load" })
	for _, game.SyncTest = range []bool{false, true} {
		a := analyze(testmatch.MeleeSession, game.Events())
		found := a.Rollbacks()
		if len(found) != len(loads) || len(a.Stats().Findings) > 0 {
			t.Fatalf("got %d rollbacks for %d loads, and %v", len(found), len(loads), a.Stats().Findings)
		}
		for i, r := range found {
			load, _ := loads[i].(record.Custom).Load()
			other := map[string]string{"p1": "p2", "p2": "p1"}[load.Client.String()]
			// A push of 1 for four ticks, of which each keeps 0.8 of the speed, moves a body by 1 + 1.8 + 2.44 + 2.952.
			isRight := r.Client == load.Client && r.Tick == load.Tick+1 && r.Depth == 4 && slices.Equal(r.Players, []string{other})
			if !isRight || r.Distance.Value < 8.19 || r.Distance.Value > 8.2 || r.Incident().Fault {
				t.Fatalf("with a sync test %v, got %+v", game.SyncTest, r)
			}
		}
	}
}

func TestARollbackSaysWhatHadBeenDrawnOtherwise(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"blocked, and still hit": {
			"a step 0 x=9; a step 1 x=9 i=0 guess; a frame 0; a step 2 x=9 i=0 guess; a frame 0; a load 0 x=9; a step 1 x=9 i=4; a step 2 x=5 i=4 guess; a step 3 x=5",
			`"tick":1,"depth":2,"players":["b"],"changed":["x"],"cause":"wrong_guess","explanation":"Peer a had guessed 0 for player b at tick 1, and that became 4. ` +
				`So it stepped 2 ticks again. Of what it had drawn, that changed x from 9 to 5."}`,
		},
		"never drawn":   {"a step 0 x=9; a step 1 x=9 i=0 guess; a load 0 x=9; a step 1 x=5 i=4", `"changed":[],"cause":"wrong_guess"`},
		"a right guess": {"a step 0 x=9; a step 1 x=9 i=0 guess; a frame 0; a load 0 x=9; a step 1 x=9 i=0", `"players":[],"changed":[],"cause":"right_guess"`},
		"a sync test":   {"a step 0 x=9; a step 1 x=9; a frame 1; a load 0 x=9; a step 1 x=9", ""},
		"a resync":      {"a step 0 x=9; a step 1 x=9 i=0 guess; a frame 0; a resync 0 x=9; a step 1 x=5 i=4", ""},
	} {
		var got []byte
		for _, in := range analyze(testmatch.MeleeSession, script(t, c.script)).Incidents(explain.RollbackKind) {
			got, _ = json.Marshal(explain.RollbackKind.Table.Row(in, ""))
		}
		if !strings.Contains(string(got), c.want) || c.want == "" && got != nil {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestTextFromTheRecordingStaysText(t *testing.T) {
	events := replace(replace(melee("unsaved"), "", -1, `"cooldown"`, `"cool\u001b[2Jdown"`), "", -1, `"move":"`, "\"move\":\"\u202e")
	a := analyze(testmatch.MeleeSession, events)
	text := a.Desyncs()[0].Account() + a.Rollbacks()[0].Account() + a.Stats().Findings[0].Summary
	if strings.ContainsAny(text, "\x1b\u202e") || !strings.Contains(text, "[2Jdown") {
		t.Errorf("got %q", text)
	}
}
