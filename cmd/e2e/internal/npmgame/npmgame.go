// Package npmgame sets up a game on the packed npm package, for the tests of an adapter. Those must be in a folder directly below cmd/e2e.
package npmgame

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Game is installed when a test first needs it.
type Game struct {
	// Folder starts empty, and gets the package, the game's library and the tests' testdata.
	Folder string

	bin     string // has replay
	install func() error
}

var errNoNode = errors.New("there is no Node 22, and no micromamba to install it with")

// Main runs a package's tests. script names the one in .ci that installs the game.
func (g *Game) Main(m *testing.M, script string) {
	work, err := os.MkdirTemp("", "hindsight-"+script)
	if err != nil {
		panic(err)
	}
	g.Folder, g.bin = filepath.Join(work, "game"), filepath.Join(work, "bin")
	g.install = sync.OnceValue(func() error { return g.installWith(script) })
	m.Run()
	_ = os.RemoveAll(work) // only litter
}

func (g *Game) installWith(script string) error {
	node, err := exec.Command("../../../.ci/node").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 3 {
		return errNoNode
	} else if ok {
		return fmt.Errorf("%w\n%s", err, exit.Stderr)
	} else if err != nil {
		return err
	}
	path := []string{g.bin, strings.TrimSpace(string(node)), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator))); err != nil {
		return err
	}
	for _, command := range [][]string{{"../../../.ci/" + script, g.Folder}, {"go", "build", "-o", g.bin + "/", "../../replay"}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", command, err, out)
		}
	}
	return os.CopyFS(g.Folder, os.DirFS("testdata"))
}

// Command returns one that runs in the game's folder, and is killed when the test ends.
func (g *Game) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("it installs a library from npm, and plays whole matches")
	}
	if err := g.install(); errors.Is(err, errNoNode) {
		t.Skip(err)
	}
	Check(t, g.install())
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = g.Folder
	return cmd
}

// Run returns what a command prints on stdout. The command must succeed, and the adapter must report no problem.
func Run(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil || strings.Contains(problems.String(), "hindsight:") {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, &problems)
	}
	return string(out)
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
