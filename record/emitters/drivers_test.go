package emitters

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
)

// A driver in testdata plays one of these scenes through its language's emitter, and then says that the game went on.
//
//	match     a short match with every kind of event
//	mistakes  eight bad events three times over, two more once, and a good mark
//	values    values that only its language has, good and then bad
//	numbers   an event for each double on stdin
//	lean      limbs: before any frame, added to one, none of them, and added to an empty one
//	rollback  a peer's steps, loads and frame, and then three bad steps
//	state     a step whose state has values that only its language has
//	bits      a step for each double on stdin, or in GDScript and JavaScript in the file NUMBERS
//	flood     500 ticks, and an exit without closing
//	crash     one tick, and then SIGKILL: at once, or in GDScript a second later
//	bench     ticks of 16 entities, through the emitter and through the language's usual JSON encoder
type driver struct {
	name string
	// build compiles it, if it needs that, and returns the command that runs it.
	build func() ([]string, error)
}

// built holds the compiled programs.
var built string

func TestMain(m *testing.M) {
	var err error
	built, err = os.MkdirTemp("", "hindsight-emitters")
	if err != nil {
		panic(err)
	}
	m.Run()
	stopWine()
	_ = os.RemoveAll(built) // only litter
}

const (
	cFlags      = " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror testdata/driver.c -o OUT"
	csharpFlags = " -warn:4 -warnaserror -langversion:6 -doc:OUT.xml -out:OUT Hindsight.cs"
)

var (
	c          = compiled("c", "gcc -std=c99 -fsanitize=address,undefined -fno-sanitize-recover=all"+cFlags, "OUT")
	cpp        = compiled("c++", "g++ -x c++ -std=c++11 -O1"+cFlags, "OUT")
	csharp     = compiled("csharp", "mcs -r:System.Numerics"+csharpFlags+" testdata/Driver.cs", "mono OUT")
	gdscript   = compiled("gdscript", "", "godot3-server -s")
	javascript = compiled("javascript", "", "node testdata/driver.mjs")
	python     = compiled("python", "", "python3 testdata/driver.py")

	drivers = []driver{c, cpp, csharp, gdscript, javascript, python}
)

// compiled returns a driver from two command lines, in which OUT stands for the program.
func compiled(name, compile, start string) driver {
	words := func(line string) []string {
		fields := strings.Fields(line)
		for i := range fields {
			fields[i] = strings.ReplaceAll(fields[i], "OUT", filepath.Join(built, name))
		}
		return fields
	}
	return driver{name, sync.OnceValues(func() ([]string, error) {
		if args := words(compile); len(args) > 0 {
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
			if err := cmd.Run(); err != nil {
				return nil, err
			}
		}
		return words(start), nil
	})}
}

func forEach(t *testing.T, some []driver, test func(*testing.T, driver)) {
	t.Parallel()
	for _, d := range some {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			test(t, d)
		})
	}
}

// command returns a command that is ended if it hangs, and that leaves nothing in the user's folders.
func command(t testing.TB, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	home := t.TempDir()
	cmd.Env = append(os.Environ(), "PYTHONPATH=.", "PYTHONDONTWRITEBYTECODE=1", "ASAN_OPTIONS=detect_leaks=0",
		"XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	return cmd
}

// scene returns the command that plays a scene into a trace, which is - for stdout.
func (d driver) scene(t testing.TB, scene, trace string, more ...string) *exec.Cmd {
	t.Helper()
	start, err := d.build()
	if err != nil {
		t.Fatalf("building the %s driver: %v", d.name, err)
	}
	if d.name != gdscript.name {
		return command(t, slices.Concat(start, []string{scene, trace}, more)...)
	}
	script, err := filepath.Abs("testdata/driver.gd")
	if err != nil {
		t.Fatal(err)
	}
	cmd := command(t, append(start, script)...)
	cmd.Dir = t.TempDir() // without a project, Godot keeps its logs here
	cmd.Env = append(cmd.Env, "SCENE="+scene, "TRACE="+trace, "COUNT="+strings.Join(more, ""))
	return cmd
}

var errReaderLeft = errors.New("the reader has left")

var report = regexp.MustCompile(`hindsight: (.*)`)

// play runs a scene to its end, and returns the problems that the emitter reported.
func play(t testing.TB, cmd *exec.Cmd) (problems []string) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	err := cmd.Run()
	if said := stderr.String(); err != nil && !errors.Is(err, errReaderLeft) ||
		!strings.Contains(said, "the game went on") || strings.Contains(said, "SCRIPT ERROR") {
		t.Fatalf("the game did not go on: %v\n%.4000s", err, said)
	}
	for _, found := range report.FindAllStringSubmatch(stderr.String(), -1) {
		problems = append(problems, found[1])
	}
	return problems
}

// output runs a program, and returns its stdout.
func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

func newTrace(t testing.TB) string { return filepath.Join(t.TempDir(), "match.jsonl") }

func open(t *testing.T, path string) *record.Reader {
	t.Helper()
	r, err := record.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() }) // it was only read
	return r
}

// lines returns a trace as replay cat prints it. Each line must be an event on its own, with no repair.
func lines(t *testing.T, path string) (all []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		e, err := record.ParseJSON(line)
		if err != nil {
			t.Fatalf("%v: %.300s", err, line)
		}
		all = append(all, string(record.AppendJSON(nil, e)))
	}
	return all
}
