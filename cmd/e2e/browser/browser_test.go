// Package browser tests the viewer in Chromium, as built by make build.
package browser

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is only a limit for a test that has failed.
const patience = 2 * time.Minute

var screenshots = flag.String("screenshots", "", "a folder to save screenshots in")

var bin string

var build = sync.OnceValue(func() error {
	for _, command := range [][]string{{"../../../.ci/wasm"}, {"../../../.ci/npm-tools"}, {"go", "build", "-tags", "web", "-o", bin + "/", "../../replay", "../../play"}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, out)
		}
	}
	return nil
})

func TestMain(m *testing.M) {
	var err error
	bin, err = os.MkdirTemp("", "hindsight-bin")
	if err != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(bin) // only litter
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gallery(name string) string { return must(filepath.Abs("../../../recordings/" + name + ".hsr")) }

func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds the viewer as WebAssembly")
	}
	check(t, build())
	return exec.CommandContext(t.Context(), filepath.Join(bin, program), args...)
}

func replay(t testing.TB, args ...string) string {
	t.Helper()
	var problem strings.Builder
	cmd := command(t, "replay", args...)
	cmd.Stderr = &problem
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("replay %v: %v\n%s", args, err, &problem)
	}
	return string(out)
}

// written runs a command that writes a page, and returns its address.
func written(t testing.TB, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	replay(t, append(args, "-o", path)...)
	return "file://" + path
}

// serve runs replay web until the test ends, and returns the address that it printed.
func serve(t testing.TB, args ...string) string {
	t.Helper()
	cmd := command(t, "replay", append([]string{"web", "--no-open"}, args...)...)
	out := must(cmd.StdoutPipe())
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed with the test's context
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(address)
}

// copyTo puts a recording of the gallery at a path, and returns that.
func copyTo(t testing.TB, recording string, path ...string) string {
	t.Helper()
	return file(t, must(os.ReadFile(gallery(recording))), path...)
}

func file[Content string | []byte](t testing.TB, content Content, path ...string) string {
	t.Helper()
	whole := filepath.Join(path...)
	check(t, os.MkdirAll(filepath.Dir(whole), 0o777))
	check(t, os.WriteFile(whole, []byte(content), 0o666))
	return whole
}
