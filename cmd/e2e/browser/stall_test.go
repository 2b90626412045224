//go:build unix

package browser

import (
	"bufio"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestAStalledServerDoesNotFreezeThePage(t *testing.T) {
	server := command(t, "replay", "web", "--no-open", "--follow", copyTo(t, "yard", t.TempDir(), "yard.hsr"))
	said := bufio.NewReader(must(server.StdoutPipe()))
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // it is killed with the test's context
	v := visit(t, strings.TrimSpace(must(said.ReadString('\n')))).started()

	check(t, server.Process.Signal(syscall.SIGSTOP))
	v.addNote("meanwhile").sees("Waiting for the server", "The notes are not saved")
	v.press("g").write("#3").press(kb.Enter).sees("Shot 3:")
	check(t, server.Process.Signal(syscall.SIGCONT))
	v.sees("no: Waiting for the server", "no: The notes are not saved", "Notes 1").hadNoProblem()
}
