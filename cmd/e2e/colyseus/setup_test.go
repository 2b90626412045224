// Package colyseus tests the packed npm package on the real Colyseus, over WebSockets on loopback.
package colyseus

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// game is a folder that starts empty, and gets the package and Colyseus. bin has replay.
var game, bin string

var errNoNode = errors.New("there is no Node 22, and no micromamba to install it with")

var install = sync.OnceValue(func() error {
	node, err := exec.Command("../../../.ci/node").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 3 {
		return errNoNode
	} else if ok {
		return fmt.Errorf("%w\n%s", err, exit.Stderr)
	} else if err != nil {
		return err
	}
	path := []string{bin, strings.TrimSpace(string(node)), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator))); err != nil {
		return err
	}
	for _, command := range [][]string{{"../../../.ci/colyseus", game}, {"go", "build", "-o", bin + "/", "../../replay"}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", command, err, out)
		}
	}
	return os.CopyFS(game, os.DirFS("testdata"))
})

func TestMain(m *testing.M) {
	work, err := os.MkdirTemp("", "hindsight-colyseus")
	if err != nil {
		panic(err)
	}
	game, bin = filepath.Join(work, "game"), filepath.Join(work, "bin")
	m.Run()
	_ = os.RemoveAll(work) // only litter
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns one that runs in the game's folder, and is killed when the test ends.
func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("it installs Colyseus, and plays whole matches")
	}
	if err := install(); errors.Is(err, errNoNode) {
		t.Skip(err)
	}
	check(t, install())
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = game
	return cmd
}

// run returns what a command prints on stdout.
func run(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil || strings.Contains(problems.String(), "hindsight:") {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, &problems)
	}
	return string(out)
}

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
