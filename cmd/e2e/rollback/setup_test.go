// Package rollback tests the packed npm package on the real rollback-netcode, with the game in docs/examples/orchard.
package rollback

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

// game is a folder that starts empty, and gets the example, the package and the library. bin has replay.
var game, bin string

var errNoNode = errors.New("there is no Node 22, and no micromamba to install it with")

var install = sync.OnceValue(func() error {
	node, err := exec.Command("../../../.ci/node").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 3 {
		return errNoNode
	} else if err != nil {
		return fmt.Errorf(".ci/node: %w", err)
	}
	path := []string{bin, strings.TrimSpace(string(node)), os.Getenv("PATH")}
	if err := os.Setenv("PATH", strings.Join(path, string(os.PathListSeparator))); err != nil {
		return err
	}
	built := make(chan error)
	go func() { built <- prepare("go", "build", "-ldflags=-s -w", "-o", bin+"/", "../../replay") }()
	if err := errors.Join(prepare("../../../.ci/orchard", game), <-built); err != nil {
		return err
	}
	return os.CopyFS(game, os.DirFS("testdata"))
})

func prepare(program string, args ...string) error {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w\n%s", program, args, err, out)
	}
	return nil
}

func TestMain(m *testing.M) {
	work, err := os.MkdirTemp("", "hindsight-rollback")
	if err != nil {
		panic(err)
	}
	game, bin = filepath.Join(work, "game"), filepath.Join(work, "bin")
	m.Run()
	_ = os.RemoveAll(work) // only litter
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns one that runs in the game's folder, and is killed when the test ends.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("it installs rollback-netcode, and plays whole matches")
	}
	if err := install(); errors.Is(err, errNoNode) {
		t.Skip(err)
	}
	check(t, install())
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = game
	return cmd
}

// run returns what a command prints on stdout. The command must succeed, and the adapter must report no problem.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var problems strings.Builder
	cmd.Stderr = &problems
	out, err := cmd.Output()
	if err != nil || strings.Contains(problems.String(), "hindsight:") {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, &problems)
	}
	return string(out)
}
