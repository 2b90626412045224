// Package browser tests the viewer in Chromium, as built by make build.
package browser

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// patience is only a limit for a test that has failed.
const patience = 2 * time.Minute

var screenshots = flag.String("screenshots", "", "a folder to save screenshots in")

var bin string

var build = sync.OnceValue(func() error {
	for _, command := range [][]string{{"../../../.ci/wasm"}, {"go", "build", "-tags", "web", "-o", bin + "/", "../../replay", "../../play"}} {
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

// watch has the page keep the text of the canvas's last picture, with its places, and anything that goes wrong.
const watch = `
window.drawn = []; window.pictures = 0; window.problems = [];
const { fillText, fillRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) { drawn.push({ text, x, y }); fillText.call(this, text, x, y); };
CanvasRenderingContext2D.prototype.fillRect = function (x, y, w, h) {
  if (x === 0 && y === 0 && w >= this.canvas.width && h >= this.canvas.height && this.fillStyle.length === 7) { drawn = []; pictures++; }
  fillRect.call(this, x, y, w, h);
};
window.onCanvas = () => drawn.map((d) => d.text).join(" ");
addEventListener("error", (e) => problems.push(e.message));
addEventListener("unhandledrejection", (e) => problems.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => problems.push("the policy blocked " + e.violatedDirective));
`

// visitor works a page as a person would: through input, and by reading it.
type visitor struct {
	t         testing.TB
	ctx       context.Context
	downloads string

	mu       sync.Mutex
	requests []string
}

func newVisitor(t testing.TB) *visitor {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1280, 860), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	v := &visitor{t: t, ctx: ctx, downloads: t.TempDir()}
	t.Cleanup(func() {
		stopTab()
		stopBrowser()
	})
	v.prepare()
	must(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: v.downloads}))
	check(t, chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.requests = append(v.requests, sent.Request.URL)
		}
	}))
	return v
}

// prepare sets up a new tab.
func (v *visitor) prepare() {
	v.do(chromedp.EmulateViewport(1280, 748))
	must(chromedp.Call(v.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watch}))
}

func visit(t testing.TB, address string) *visitor {
	return newVisitor(t).do(chromedp.Navigate(address))
}

func (v *visitor) requested() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return append([]string{}, v.requests...)
}

func (v *visitor) do(steps ...chromedp.Action[chromedp.Void]) *visitor {
	v.t.Helper()
	check(v.t, chromedp.Do(v.ctx, steps...))
	return v
}

func value[T any](v *visitor, expression string) T {
	v.t.Helper()
	result, err := chromedp.Run(v.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	check(v.t, err)
	return result
}

// until waits for an expression to be true.
func (v *visitor) until(expression string) *visitor {
	v.t.Helper()
	for start := time.Now(); !value[bool](v, "Boolean("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if problems := value[string](v, "problems.join()"); problems != "" || time.Since(start) > patience {
			v.t.Fatalf("never: %s\nproblems: %s\ncanvas: %s\npage: %s\nat %s", expression, problems,
				value[string](v, "onCanvas()"), value[string](v, "document.body.innerText"), value[string](v, "location.hash"))
		}
	}
	return v
}

// sees waits for texts on the canvas.
func (v *visitor) sees(texts ...string) *visitor {
	v.t.Helper()
	for _, text := range texts {
		v.until("onCanvas().includes(" + strconv.Quote(text) + ")")
	}
	return v
}

// reads waits for a text that is real text of the page.
func (v *visitor) reads(text string) *visitor {
	v.t.Helper()
	return v.until("document.body.innerText.includes(" + strconv.Quote(text) + ")")
}

// isAt waits for the address to end so.
func (v *visitor) isAt(fragment string) *visitor {
	v.t.Helper()
	return v.until("location.hash === " + strconv.Quote("#"+fragment))
}

// press sends a character along with its key, as a keyboard does, so that a page that takes the key gets no text.
func (v *visitor) press(keys string) *visitor {
	v.t.Helper()
	for _, key := range keys {
		if key <= ' ' || key > '~' {
			v.do(chromedp.KeyEvent(string(key)))
			continue
		}
		must(chromedp.Call(v.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: string(key), Text: string(key)}))
		must(chromedp.Call(v.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: string(key)}))
	}
	return v
}

// write types into a field of the viewer, once it is there.
func (v *visitor) write(text string) *visitor {
	v.t.Helper()
	v.until(`document.activeElement.id === "keyboard"`)
	must(chromedp.Call(v.ctx, input.InsertText, input.InsertTextParams{Text: text}))
	return v
}

// find returns where the topmost text of the canvas that starts so is.
func (v *visitor) find(text string) (x, y float64) {
	v.t.Helper()
	found := "drawn.findLast((d) => d.text.startsWith(" + strconv.Quote(text) + "))"
	at := value[[]float64](v.until(found), "["+found+".x / devicePixelRatio, "+found+".y / devicePixelRatio]")
	return at[0] + 4, at[1] - 3
}

func (v *visitor) click(text string) *visitor {
	v.t.Helper()
	return v.do(chromedp.MouseClickXY(v.find(text)))
}

func (v *visitor) drop(paths ...string) *visitor {
	for _, phase := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
		must(chromedp.Call(v.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: phase, X: 200, Y: 200, Data: data}))
	}
	return v
}

// touch puts fingers down at the first of some lists of x and y, moves them through the rest, and lifts them.
func (v *visitor) touch(moments ...[]float64) *visitor {
	phase := input.DispatchTouchEventType("touchStart")
	for _, places := range moments {
		var fingers []*input.TouchPoint
		for i := 0; i < len(places); i += 2 {
			fingers = append(fingers, &input.TouchPoint{X: places[i], Y: places[i+1], ID: new(float64(i))})
		}
		must(chromedp.Call(v.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: phase, TouchPoints: fingers}))
		phase = "touchMove"
	}
	must(chromedp.Call(v.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}))
	return v
}

// downloaded waits for a file, and returns its path.
func (v *visitor) downloaded(name string) string {
	v.t.Helper()
	path := filepath.Join(v.downloads, name)
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		} else if time.Since(start) > patience {
			v.t.Fatalf("%s was not downloaded: %s", name, value[string](v, "onCanvas()"))
		}
	}
}

func (v *visitor) screenshot(name string) *visitor {
	if *screenshots != "" {
		check(v.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), must(chromedp.Run(v.ctx, chromedp.CaptureScreenshot())), 0o666))
	}
	return v
}

func (v *visitor) hadNoProblem() {
	v.t.Helper()
	if problems := value[string](v, "problems.join()"); problems != "" {
		v.t.Error(problems)
	}
}
