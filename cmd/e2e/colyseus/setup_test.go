// Package colyseus tests the packed npm package on the real Colyseus, over WebSockets on loopback.
package colyseus

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/cmd/e2e/internal/npmgame"
)

var (
	game    npmgame.Game
	command = game.Command
	run     = npmgame.Run
	check   = npmgame.Check
)

func TestMain(m *testing.M) { game.Main(m, "colyseus") }

// steadyClock has Node load clock.mjs, so that a match goes the same way however busy the machine is.
var steadyClock = []string{"--no-warnings", "--import", "./clock.mjs"}

const example = "node_modules/.bin/hindsight-example"

// diagnosis is the part of replay stats that the tests look at.
type diagnosis struct {
	Clients []struct {
		Client string
		// Compared counts the shots of which both sides were recorded.
		Compared int
		Verdicts struct{ Hit int }
	}
	Findings []struct{ Client, Kind, Detail, Summary string }
}

// diagnose merges the one match in a folder of matches, which must have no mistake of recording.
func diagnose(t testing.TB, matches string) (d diagnosis) {
	t.Helper()
	folders, err := os.ReadDir(matches)
	if err != nil || len(folders) != 1 {
		t.Fatalf("the matches are %v (%v)", folders, err)
	}
	merged := filepath.Join(t.TempDir(), "match.hsr")
	run(t, command(t, "replay", "merge", filepath.Join(matches, folders[0].Name()), "-o", merged))
	run(t, command(t, "replay", "check", merged))
	check(t, json.Unmarshal([]byte(run(t, command(t, "replay", "stats", "--json", merged))), &d))
	return d
}

// expectation is the finding that every client must have first, with the advice in it, and any others that it may have.
type expectation struct {
	finding, advice string
	others          []string
}

func (d diagnosis) meets(t testing.TB, want expectation, clients int) {
	t.Helper()
	if len(d.Clients) != clients {
		t.Fatalf("the clients are %+v", d.Clients)
	}
	found := map[string]bool{}
	for _, f := range d.Findings {
		name := strings.TrimSuffix(f.Kind+"/"+f.Detail, "/")
		switch {
		case name == want.finding && strings.Contains(f.Summary, want.advice):
			found[f.Client] = true
		case !found[f.Client] || !slices.Contains(want.others, name):
			t.Errorf("want %+v, but got %s: %s", want, name, f.Summary)
		}
	}
	for _, c := range d.Clients {
		if c.Compared < 8 || c.Verdicts.Hit == 0 || found[c.Client] != (want.finding != "") {
			t.Errorf("want %+v, but the client is %+v, and the findings are %+v", want, c, d.Findings)
		}
	}
}
