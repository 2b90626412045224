// Package e2e tests the two programs as they are built, from outside.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// patience is how long to wait for what should be quick, even on a busy machine under the race detector.
const patience = 3 * time.Minute

// noSleep keeps a program that is built for the race detector from waiting a second as it exits.
const noSleep = "atexit_sleep_ms=0"

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "hindsight-bin")
	args := []string{"build", "-o", bin + "/"}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if err == nil {
		var out []byte
		if out, err = exec.Command("go", append(args, "../play", "../replay")...).CombinedOutput(); err != nil {
			err = fmt.Errorf("%w\n%s", err, out)
		}
	}
	if err != nil || os.Setenv("GORACE", noSleep) != nil || os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")) != nil {
		panic(err)
	}
	if signal.Ignored(syscall.SIGHUP) { // as under nohup, which the programs under test would inherit
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	m.Run()
	_ = os.RemoveAll(bin) // only litter
}

func TestScripts(t *testing.T) {
	repo, _ := filepath.Abs("../..")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", noSleep)
			env.Setenv("GALLERY", filepath.Join(repo, "recordings"))
			env.Setenv("TRACES", filepath.Join(repo, "record/explain/testdata"))
			env.Setenv("GAMES", filepath.Join(repo, "record/testdata/games"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE PROGRAM ARGS... wants that exit code, and for 2 one line on stderr that is no warning.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v", err)
				}
				if stderr := ts.ReadFile("stderr"); args[0] == "2" && strings.Count(stderr, "\n")-strings.Count(stderr, ": warning: ") != 1 {
					ts.Fatalf("stderr is not one line")
				}
			},
			// keep FROM TO PATTERN copies the lines that match.
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				var kept strings.Builder
				pattern := regexp.MustCompile(args[2])
				for line := range strings.Lines(ts.ReadFile(args[0])) {
					if pattern.MatchString(line) {
						kept.WriteString(line)
					}
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(kept.String()), 0o600))
			},
			// spoil flip|cut PERCENT FILE damages a file.
			"spoil": func(ts *testscript.TestScript, _ bool, args []string) {
				data := []byte(ts.ReadFile(args[2]))
				percent, err := strconv.Atoi(args[1])
				ts.Check(err)
				if data[len(data)*percent/100] ^= 1; args[0] == "cut" {
					data = data[:len(data)*percent/100]
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[2]), data, 0o600))
			},
		},
	})
}

// process is a program running in the background. It is killed when its test ends.
type process struct {
	*exec.Cmd
	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// shell runs programs in a folder of its own.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T) *shell {
	t.Helper()
	return &shell{t, t.TempDir(), os.Environ()}
}

func (s *shell) command(program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(s.Context(), program, args...)}
	p.Dir, p.Env, p.Stdout, p.Stderr, p.WaitDelay = s.dir, s.env, p, p, time.Second
	return p
}

func (s *shell) start(program string, args ...string) *process {
	s.Helper()
	p := s.command(program, args...)
	if err := p.Start(); err != nil {
		s.Fatal(err)
	}
	return p
}

// wait wants a process to exit with a code, and returns what it printed.
func (s *shell) wait(p *process, code int) string {
	s.Helper()
	timeout := time.AfterFunc(patience, func() { _ = p.Process.Kill() })
	defer timeout.Stop()
	if _ = p.Wait(); p.ProcessState.ExitCode() != code {
		s.Fatalf("%v: %v, want exit code %d\n%s", p.Args, p.ProcessState, code, p.said())
	}
	return p.said()
}

func (s *shell) run(program string, args ...string) string {
	s.Helper()
	return s.wait(s.start(program, args...), 0)
}

// until waits for what a program prints to contain some text.
func (s *shell) until(want string, program string, args ...string) {
	s.Helper()
	s.eventually(func() string {
		p := s.command(program, args...)
		_ = p.Run() // it may fail until then
		return p.said()
	}, want)
}

func (s *shell) eventually(text func() string, want string) {
	s.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(text(), want); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("still no %q in:\n%s", want, text())
		}
	}
}

func (s *shell) wants(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("no %q in:\n%s", part, text)
		}
	}
}
