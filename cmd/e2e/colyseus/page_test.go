package colyseus

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// patience is only a limit for a test that has failed.
const patience = 5 * time.Minute

var screenshot = flag.String("screenshot", "", "a PNG file to save a picture of the example in")

// serve runs the example until the test ends. It returns a function that waits for the next address which that prints.
func serve(t *testing.T, cmd *exec.Cmd) func() string {
	t.Helper()
	out, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = t.Output()
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed with the test's context
	lines := bufio.NewScanner(out)
	return func() string {
		for lines.Scan() {
			if address := regexp.MustCompile(`\w+://[\d.:]+`).FindString(lines.Text()); address != "" {
				return address
			}
		}
		t.Fatal("the example ended")
		return ""
	}
}

type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, stopTab := chromedp.NewContext(ctx)
	t.Cleanup(stopTab)
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1024, 760)))
	return tab{t, ctx}
}

func (b tab) text(expression string) string {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	check(b, err)
	return text
}

// until waits for an expression to be true. It cannot be evaluated while a page loads.
func (b tab) until(expression string) {
	b.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(100 * time.Millisecond) {
		if met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression)); err == nil && met {
			return
		}
	}
	b.Fatalf("never: %s\npage: %s\nproblems: %s", expression, b.text("document.body.innerText"), b.text("window.problems"))
}

func (b tab) reads(text string) {
	b.Helper()
	b.until("document.body.innerText.includes(" + strconv.Quote(text) + ")")
}

func TestAPersonPlaysInChromium(t *testing.T) {
	t.Parallel()
	visitor, err := os.ReadFile("testdata/visitor.js")
	check(t, err)
	for _, fault := range []string{"none", "smooth"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			matches := t.TempDir()
			cmd := command(t, "node", slices.Concat(steadyClock, []string{example, "--port", "0", "--folder", matches})...)
			cmd.Env = append(os.Environ(), "SHARE_CLOCK=1")
			nextAddress := serve(t, cmd)

			b := newTab(t)
			script := string(visitor) + "playOn(" + strconv.Quote(nextAddress()) + ");"
			_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
			check(t, err)
			check(t, chromedp.Do(b.ctx, chromedp.Navigate(nextAddress()+"/?fault="+fault)))
			b.reads("run replay " + matches)
			if problems := b.text("problems"); problems != "" {
				t.Error(problems)
			}
			diagnose(t, matches).meets(t, faults[fault], 3)
		})
	}
}

// This one keeps the real clock, so it does not ask for a diagnosis.
func TestTheSwitchStartsAnotherMatch(t *testing.T) {
	t.Parallel()
	matches := t.TempDir()
	nextAddress := serve(t, command(t, "node", example, "--port", "0", "--folder", matches, "--bots", "3"))
	b := newTab(t)
	check(t, chromedp.Do(b.ctx, chromedp.Navigate(nextAddress())))
	b.reads("Recording.")
	b.text(`(fault.value = "max-rewind", fault.dispatchEvent(new Event("change")))`)
	b.until(`location.search === "?fault=max-rewind" && !end.disabled`)
	if *screenshot != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		check(t, err)
		check(t, os.WriteFile(*screenshot, picture, 0o600))
	}
	b.text("end.click()")
	b.reads("run replay " + matches)

	trace, err := os.ReadFile(b.text(`document.querySelector("code").innerText.slice("replay ".length)`) + "/server.jsonl")
	check(t, err)
	if !bytes.Contains(trace, []byte(`"max_rewind_ticks":150,`)) {
		t.Errorf("the match starts %.400s", trace)
	}
}
