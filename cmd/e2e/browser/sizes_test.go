package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// screens are those that the page is made for. A browser at 200% zoom has half as many CSS pixels each way, each of twice the size.
var screens = []struct {
	name          string
	width, height int64
	density       float64
	phone         bool
}{
	{"desktop", 1440, 900, 1, false}, {"laptop", 1366, 650, 1, false},
	{"phone", 390, 720, 2, true}, {"phone-sideways", 750, 340, 2, true}, {"zoomed", 683, 325, 2, false},
}

// onEveryScreen does some jobs at each size. They call audit on each thing that they bring up.
func onEveryScreen(t *testing.T, jobs func(v *visitor, audit func(name string))) {
	for _, screen := range screens {
		t.Run(screen.name, func(t *testing.T) {
			v := newVisitor(t)
			options := []chromedp.EmulateViewportOption{chromedp.EmulateScale(screen.density)}
			if v.byFinger = screen.phone; screen.phone {
				options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
			}
			v.do(chromedp.EmulateViewport(screen.width, screen.height, options...))
			jobs(v, func(name string) {
				t.Helper()
				v.audit(name + "-" + screen.name)
			})
			v.hadNoProblem()
		})
	}
}

// flaws lists what is too small, cut off, or beyond the edge of the screen.
const flaws = `(async () => {
  for (let before = -1; before !== pictures; await new Promise((done) => setTimeout(done, 150))) { before = pictures; }
  const found = [];
  const flaw = (what, e) => found.push(what + ": " + e.outerHTML.slice(0, 160));
  const byFinger = matchMedia("(pointer: coarse)").matches;
  for (const e of document.body.querySelectorAll("*")) {
    const [box, style] = [e.getBoundingClientRect(), getComputedStyle(e)];
    if (!e.checkVisibility() || e.closest("svg, option, #spoken")) { continue; }
    const hasText = [...e.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim());
    if (hasText && parseFloat(style.fontSize) < 14) { flaw("small text", e); }
    if (byFinger && e.matches("button, a, select, input, summary") && Math.min(box.width, box.height) < 39.9) { flaw("small target", e); }
    if ((box.right > innerWidth + 1 || box.left < -1) && !e.parentElement.closest(".scrolled")) { flaw("beyond the edge", e); }
    const cut = (overflow, needs, has) => overflow === "hidden" && needs > has + 1 && !e.matches("select, input");
    if (cut(style.overflowX, e.scrollWidth, e.clientWidth) || cut(style.overflowY, e.scrollHeight, e.clientHeight)) { flaw("clipped", e); }
  }
  if (document.documentElement.scrollWidth > screen.width && byFinger || document.documentElement.scrollWidth > innerWidth) { found.push("the page scrolls sideways"); }
  for (const { text, size } of [...drawn.scene, ...drawn.timeline]) {
    if (size < 13.99 || text.endsWith("…")) { found.push("on a canvas, small or cut: " + text); }
  }
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  for (const { impact, id, nodes } of violations) {
    if (impact === "serious" || impact === "critical") { found.push("axe: " + id + ": " + nodes[0].html.slice(0, 160) + " " + nodes[0].failureSummary); }
  }
  return found.slice(0, 8).join("\n");
})()`

func (v *visitor) audit(name string) {
	v.t.Helper()
	if value[bool](v, `typeof axe === "undefined"`) {
		value[bool](v, string(must(os.ReadFile("../../../.lint/node_modules/axe-core/axe.min.js")))+"; true")
	}
	if found := value[string](v, flaws); found != "" {
		v.t.Errorf("%s:\n%s", name, found)
	}
	v.screenshot(name)
}

func TestAReportIsReadOnEveryScreen(t *testing.T) {
	address := written(t, "report", gallery("yard"), "--shot", "10")
	onEveryScreen(t, func(v *visitor, audit func(string)) {
		v.do(chromedp.Navigate(address)).started()
		v.sees("sniper shot at runner at 0:04.000", "sniper hit the head", "no: You ", "wrong rewind time rewind_time", "At the firing", "runner as tested")
		v.sees("no: Search", "no: Findings", "no: Any cause").hasOn("button", "Firing").hasOn("button", "Fit shot")
		audit("report")
		v.click("Verdict").sees("At the verdict", "0:04.067", "server tick 244").click("Tick drawn").sees("At the tick drawn", "server tick 233")
		v.click("One frame on").sees("no: At the").click("Firing").click("Side by side").sees("Shooter: sniper", "Victim: runner")
		audit("report-split")
		v.click("Side by side").choose("View", "Victim").sees("victim's screen", "the shooter", "no: part hit on screen")
		audit("report-victim")
		v.use("DisclosureTriangle", "Settings").sees("max_rewind_ticks").use("DisclosureTriangle", "Left out").sees("of its 336 triangles")
		v.click("Keys").sees("one drawn frame", "no: search the", "no: quit", "no: larger text", "no: next client")
		audit("keys")
		v.click("Close").sees("no: one drawn frame").click("Bug report").sees("Save a zip")
		audit("save")
	})
}

func TestADebriefIsHeldOnEveryScreen(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "tuesday")
	for _, name := range []string{"lossy-arena", "yard", "near-miss", "stutter", "rubber-band"} {
		copyTo(t, name, folder, name+".hsr")
	}
	address := serve(t, folder)
	onEveryScreen(t, func(v *visitor, audit func(string)) {
		v.do(chromedp.Navigate(address)).sees("Recordings in tuesday", "Showing 5 of 5.", "no: Still to be read", "no: Reading…")
		audit("folder")
		v.use("link", "yard.hsr").started().sees("Shot 10: miss")
		audit("debrief")
		const rowsInView = `[...document.querySelectorAll(".rows tbody tr")].filter((row) => {
		  const [own, list] = [row.getBoundingClientRect(), row.closest(".rows").getBoundingClientRect()];
		  return own.top >= list.top + 20 && own.bottom <= list.bottom + 1; }).length`
		if rows := value[int](v, rowsInView); value[int](v, "innerWidth") > 1000 && rows < 8 {
			v.t.Errorf("the list shows %d rows", rows)
		}
		v.click("#3").sees("Shot 3: hit").click("Next dispute").sees("Shot 7: miss").choose("Show", "Hits").choose("Cause", "wrong rewind").sees("Shots 3")
		v.use("switch", "trails").hasOn("switch", "trails").click("Graphs").click("Findings 1").sees("Shown: For client 1")
		audit("findings")
		v.click("Go to").write("shot 99").press(kb.Enter).sees("has no shot 99")
		audit("go-to")
		v.click("Cancel").click("Add note").write("見て").click("OK").sees("Note: 見て").press("e").sees("server now", "Follow")
		audit("notes")
		v.click("Delete").sees("Notes 0").use("link", "All recordings").use("link", "stutter.hsr").started().sees("Speed of")
		audit("glitch")
		v.use("link", "All recordings").use("link", "rubber-band.hsr").started().sees("Correction at input")
		audit("correction")
	})
}

func TestTheStartPageOnEveryScreen(t *testing.T) {
	address := written(t, "web")
	wrong := file(t, "\x89PNG\r\n\x1a\n", t.TempDir(), strings.Repeat("long name ", 9)+".png")
	onEveryScreen(t, func(v *visitor, audit func(string)) {
		v.do(chromedp.Navigate(address)).sees("Drop a recording here", ".notes.json", "stay in this browser", "no: notes file beside it")
		audit("start")
		v.click("Open a sample").started().sees("sample.hsr: Opened.", "Shot 10: miss")
		v.drop(wrong, gallery("lossy-arena"), gallery("too-old")).sees("lossy-arena.hsr: Opened.", ".png: Not opened", "too-old.hsr: Not opened").started()
		audit("dropped")
		v.click("Open it").sees("too-old.hsr: Opened.", "Shot 2: refused").started()
		v.click("Close the list of files").sees("no: Not opened")
		audit("refused")
	})
}
