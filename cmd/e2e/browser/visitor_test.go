package browser

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// watch has the page keep the text of each canvas's last picture, and anything that goes wrong.
const watch = `
window.drawn = { scene: [], timeline: [] }; window.pictures = 0; window.problems = [];
const { fillText, setTransform } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  drawn[this.canvas.id].push({ text, x, y: y + this.getTransform().f, size: parseFloat(this.font.replace("bold", "")) / devicePixelRatio });
  fillText.call(this, text, x, y);
};
CanvasRenderingContext2D.prototype.setTransform = function (...matrix) {
  drawn[this.canvas.id] = [];
  pictures += this.canvas.id === "scene";
  setTransform.apply(this, matrix);
};
window.onCanvas = () => [...drawn.scene, ...drawn.timeline].map((d) => d.text).join(" ");
window.onPage = () => document.body?.innerText.replace(/\s+/g, " ") + " " + onCanvas();
addEventListener("error", (e) => problems.push(e.message));
addEventListener("unhandledrejection", (e) => problems.push(String(e.reason)));
addEventListener("securitypolicyviolation", (e) => problems.push("the policy blocked " + e.violatedDirective));
`

// visitor works a page as a person would: through input, and by reading it.
type visitor struct {
	t         testing.TB
	ctx       context.Context
	downloads string
	byFinger  bool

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
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "data:") && !strings.HasPrefix(sent.Request.URL, "blob:") {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.requests = append(v.requests, sent.Request.URL)
		}
	}))
	return v
}

// prepare sets up a new tab.
func (v *visitor) prepare() {
	check(v.t, chromedp.Do(v.ctx, chromedp.EmulateViewport(1280, 748))) // the tab lives as long as the context of its first step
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
	ctx, cancel := context.WithTimeout(v.ctx, patience) // a page that asks before it is left would never load
	defer cancel()
	check(v.t, chromedp.Do(ctx, steps...))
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
			v.screenshot("failed").t.Fatalf("never: %s\nproblems: %s\npage: %s\nat %s", expression, problems,
				value[string](v, "onPage()"), value[string](v, "location.hash"))
		}
	}
	return v
}

// sees waits for texts in the page or on a canvas. One that starts with "no: " must be absent.
func (v *visitor) sees(texts ...string) *visitor {
	v.t.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "no: ")
		v.until("onPage().includes(" + strconv.Quote(text) + ") !== " + strconv.FormatBool(absent))
	}
	return v
}

// started waits for the viewer to have read its recording.
func (v *visitor) started() *visitor {
	v.t.Helper()
	return v.until(`document.querySelector("[aria-busy=false]") && drawn.timeline.length`)
}

// reads waits for a text that is real text of the page.
func (v *visitor) reads(text string) *visitor {
	v.t.Helper()
	return v.until("document.body?.innerText.includes(" + strconv.Quote(text) + ")")
}

// isAt waits for the address to end so.
func (v *visitor) isAt(fragment string) *visitor {
	v.t.Helper()
	return v.until("location.hash.slice(1) === " + strconv.Quote(fragment))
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

// write types into the field that has the keyboard, once there is one.
func (v *visitor) write(text string) *visitor {
	v.t.Helper()
	v.until(`document.activeElement.matches("input, textarea")`)
	must(chromedp.Call(v.ctx, input.InsertText, input.InsertTextParams{Text: text}))
	return v
}

// on waits for an element by its role and its name, as a screen reader knows it, and returns what a function gives for it.
func on[T any](v *visitor, role, name, function string) (result T) {
	v.t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		root := must(chromedp.Call(v.ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: "document"})).Result.ObjectID
		query := accessibility.QueryAXTreeParams{ObjectID: root, Role: role, AccessibleName: name}
		for _, node := range must(chromedp.Call(v.ctx, accessibility.QueryAXTree, query)).Nodes {
			found, gone := chromedp.Call(v.ctx, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.BackendDOMNodeID})
			if node.Ignored || gone != nil {
				continue
			}
			call := runtime.CallFunctionOnParams{FunctionDeclaration: function, ObjectID: found.Object.ObjectID, ReturnByValue: new(true), AwaitPromise: new(true)}
			answer := must(chromedp.Call(v.ctx, runtime.CallFunctionOn, call))
			if answer.ExceptionDetails != nil {
				v.screenshot("failed").t.Fatalf("the %s %q: %v", role, name, answer.ExceptionDetails.Exception.Description)
			}
			check(v.t, json.Unmarshal(answer.Result.Value, &result))
			return result
		}
	}
	v.screenshot("failed").t.Fatalf("there is no %s %q in: %s", role, name, value[string](v, "onPage()"))
	return result
}

// reach scrolls to an element, waits for it to be still, and returns its middle. It throws if something else is there.
const reach = `async function () {
  const middle = () => { const { x, y, width, height } = this.getBoundingClientRect(); return [x + width / 2, y + height / 2]; };
  for (let before = ""; before !== String(middle()); await new Promise((done) => setTimeout(done, 40))) {
    this.scrollIntoView({ block: "center", inline: "nearest" });
    before = String(middle());
  }
  if (!this.contains(document.elementFromPoint(...middle()))) {
    throw new Error("it is out of reach, under " + document.elementFromPoint(...middle())?.outerHTML.slice(0, 200));
  }
  return middle();
}`

// use clicks or taps an element.
func (v *visitor) use(role, name string) *visitor {
	v.t.Helper()
	at := on[[]float64](v, role, name, reach)
	if v.byFinger {
		return v.touch(at)
	}
	return v.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (v *visitor) click(button string) *visitor {
	v.t.Helper()
	return v.use("button", button)
}

// choose picks from a menu, whose own list is outside the page, the first option that starts with a text.
func (v *visitor) choose(menu, option string) *visitor {
	v.t.Helper()
	on[[]float64](v, "combobox", menu, reach)
	if !on[bool](v, "combobox", menu, `function () {
	  this.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
	  this.focus();
	  this.selectedIndex = [...this.options].findIndex((o) => o.text.startsWith(`+strconv.Quote(option)+`));
	  return this.selectedIndex >= 0 && this.dispatchEvent(new Event("change", { bubbles: true }));
	}`) {
		v.t.Fatalf("the menu %q has no %q", menu, option)
	}
	return v
}

// hasOn waits for a button to be lit, or a switch to be on.
func (v *visitor) hasOn(role, name string) *visitor {
	v.t.Helper()
	return v.until(`[...document.querySelectorAll("[aria-pressed=true], [aria-checked=true]")].some((e) => (e.role ?? "button") + e.innerText === ` + strconv.Quote(role+name) + `)`)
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
			v.t.Fatalf("%s was not downloaded: %s", name, value[string](v, "onPage()"))
		}
	}
}

// screenshot has the whole of a page that scrolls, unless something lies over it.
func (v *visitor) screenshot(name string) *visitor {
	if *screenshots == "" {
		return v
	}
	capture := chromedp.FullScreenshot(100)
	if value[bool](v, `document.documentElement.scrollHeight <= innerHeight || document.querySelector("dialog[open], #taken:not([hidden])") !== null`) {
		capture = chromedp.CaptureScreenshot()
	}
	file(v.t, must(chromedp.Run(v.ctx, capture)), *screenshots, name+".png")
	return v
}

func (v *visitor) hadNoProblem() {
	v.t.Helper()
	if problems := value[string](v, "problems.join()"); problems != "" {
		v.t.Error(problems)
	}
}
