package browser

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// bluePixels counts those of the target in the scene.
const bluePixels = `((canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, 0.65 * canvas.width, 0.9 * canvas.height);
  return data.filter((red, i) => i % 4 === 0 && data[i + 2] > 2 * red + 40).length;
})(document.querySelector("#scene"))`

func TestAReportOpensFromDisk(t *testing.T) {
	address := written(t, "report", gallery("yard"), "--shot", "10")
	if size := must(os.Stat(strings.TrimPrefix(address, "file://"))).Size(); size >= 5e6 {
		t.Errorf("the page has %d bytes", size)
	}
	v := visit(t, address).sees("Shot 10: miss", "runner as tested, 67 ms later", "0:04.000").isAt("client=1&shot=10")
	v.until(bluePixels + " > 1000")

	v.press(kb.ArrowRight).sees("0:04.017").choose("View", "Orbit").sees("Drag to turn").press("s").sees("Shooter: sniper")
	v.isAt("at=4.016666666s&client=1&projection=orbit&shot=10&split=1")
	v.addNote("too late, 遅い").sees("Notes 1").until(`localStorage.length > 0 && onCanvas().includes("遅い")`)
	v.until(`dispatchEvent(new Event("beforeunload", { cancelable: true }))`) // until the page knows of the save, it would ask before a reload
	v.do(chromedp.Reload()).sees("Shooter: sniper", "0:04.017", "Notes 1", "Note: too late")
	v.do(chromedp.Navigate(address+"#client=1&shot=10&projection=top")).sees("x →", "0:04.000")
	v.do(chromedp.Navigate(address + "#client=1&shot=10")).sees("own camera")
	v.do(chromedp.Navigate(address + "#client=1&shot=99")).sees("client 1 has no shot 99")

	v.until(`document.querySelector("[aria-live]").textContent.includes("67 ms later")`)
	v.click("Download notes")
	if notes := must(os.ReadFile(v.downloaded("page.html.notes.json"))); !bytes.Contains(notes, []byte("too late, 遅い")) {
		t.Errorf("the notes are %s", notes)
	}
	if outside := slices.DeleteFunc(v.requested(), func(url string) bool { return url == address }); len(outside) > 0 {
		t.Errorf("it asked for %v", outside)
	}
	v.hadNoProblem()
	if value[bool](v, `fetch("http://127.0.0.1:9/").then(() => true, () => new Promise((done) => setTimeout(() => done(!problems.join().includes("connect-src")), 500)))`) {
		t.Error("its policy does not forbid requests")
	}
}

func TestAPageHoldsTheClipOfTheZip(t *testing.T) {
	for _, args := range [][]string{{gallery("yard"), "--shot", "10", "--anonymize"}, {gallery("rubber-band"), "--client", "1", "--at", "4", "--correction", firstCorrection(t)}} {
		page, archive := strings.TrimPrefix(written(t, append([]string{"report"}, args...)...), "file://"), filepath.Join(t.TempDir(), "bug.zip")
		replay(t, append([]string{"report", "-o", archive}, args...)...)
		if clip := replay(t, "cat", page); clip != replay(t, "cat", archive) || strings.Count(clip, "\n") < 100 {
			t.Errorf("%v: the page has another clip", args)
		}
		if args[2] == "10" && bytes.Contains(must(os.ReadFile(page)), []byte("sniper")) {
			t.Error("a name is in the page")
		}
		replay(t, "verify", page)
	}
}

func firstCorrection(t *testing.T) string {
	rows := strings.Split(replay(t, "corrections", gallery("rubber-band"), "--client", "1", "--csv"), "\n")
	return strings.Split(rows[1], ",")[slices.Index(strings.Split(rows[0], ","), "input")]
}

func TestAReportShowsItsStoryWithoutJavaScript(t *testing.T) {
	address := written(t, "report", gallery("rubber-band"), "--client", "1", "--correction", firstCorrection(t))
	v := newVisitor(t)
	must(chromedp.Call(v.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	v.do(chromedp.Navigate(address)).screenshot("no-script")
	if text := value[string](v, "document.body.innerText"); !strings.Contains(text, "Client 1 was pulled") || !strings.Contains(text, "Settings") || strings.Contains(text, "Play") || len(text) > 1e4 {
		t.Errorf("the page reads %.2000s", text)
	}
	if value[int](v, `document.querySelector("img").naturalWidth`) != 960 {
		t.Error("it has no picture")
	}
	must(chromedp.Call(v.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{}))
	v.do(chromedp.Reload()).started().sees("Correction at input " + firstCorrection(t))
}

func TestTextFromARecordingStaysText(t *testing.T) {
	const evil = `</script></pre></title><img src=x onerror=problems.push(1)><script>problems.push(2)</script><div id=\"hindsight-recording\">`
	folder := t.TempDir()
	trace := filepath.Join(folder, "<img src=x onerror=problems.push(3)>.jsonl")
	text := `{"type":"session","version":1,"tick_rate":60,"game":"EVIL","EVIL":"EVIL"}` + "\n" + `{"type":"note","t":0,"text":"EVIL"}` + "\n"
	for _, n := range "123" {
		text += strings.ReplaceAll(`{"type":"frame","t":N,"client":"\"><b>","render_tick":1,"entities":[{"id":1,"name":"EVIL","pos":[5,0],"radius":1}]}
{"type":"shot","t":N,"client":"\"><b>","shot":N,"origin":[0,0],"aim":[1,0],"render_tick":1,"weapon":"EVIL"}
{"type":"verdict","t":N,"client":"\"><b>","shot":N,"tick":1,"verdict":"refused","reason":"EVIL"}
`, "N", string(n))
	}
	check(t, os.WriteFile(trace, []byte(strings.ReplaceAll(text, "EVIL", evil)), 0o666))

	address := written(t, "report", trace, "--shot", "1")
	replay(t, "explain", strings.TrimPrefix(address, "file://"))
	const elements = `document.querySelectorAll("script:not([type]), b, img[src=x], #hindsight-recording").length`
	v := visit(t, address).started().press("e").sees("Shot 1: refused", "</script>", "Follow").until(elements + " === 2")
	v.hadNoProblem()
	v.do(chromedp.Navigate(serve(t, folder))).reads(`For client "><b>`).reads("<img src=x").until(elements + " === 1")
	v.use("link", filepath.Base(trace)).sees("Shot 2: refused").until(elements + " === 1").hadNoProblem()
}

func TestItBehavesLikeAWebPage(t *testing.T) {
	v := visit(t, serve(t, gallery("yard"))).sees("magnified 2.4×")
	must(chromedp.Call(v.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: 300, Y: 300, DeltaX: 1, DeltaY: -100}))
	v.sees("magnified 3")
	v.do(chromedp.EmulateViewport(1100, 700, chromedp.EmulateScale(2))).until(`((c) => c.width === 2 * c.clientWidth)(document.querySelector("#scene"))`)

	value[bool](v, `(window.taken = [], addEventListener("keydown", (e) => e.defaultPrevented && taken.push(e.key)), true)`)
	for _, key := range "f+-0lo" {
		v.do(chromedp.KeyEvent(string(key), chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	}
	v.press(kb.F2 + "z" + kb.PageDown + kb.Tab)
	if taken := value[string](v, "taken.join()"); taken != "z" {
		t.Errorf("it took the keys %s", taken)
	}

	// Text stays selected while the viewer plays.
	v.use("heading", "yard.hsr")
	value[bool](v, `(getSelection().selectAllChildren(document.querySelector(".headline")), true)`)
	v.press(" ").sees("no: 0:04.000 frame", "Pause").press(" ").until(`String(getSelection()).includes("67 ms later")`)

	v.press("/").write("torso").sees("Shots 5")
	must(chromedp.Call(v.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "a", Modifiers: 2 /* Ctrl */, Commands: []string{"selectAll"}}))
	v.write("#7").sees("Shots 1 ").press(kb.Enter).sees("Shot 7:").press(kb.Escape).sees("Shots 18").until(`document.querySelector("#search").value === ""`)
}

func TestTabReachesEveryControlAndTheKeysOutlastAnyClick(t *testing.T) {
	v := visit(t, serve(t, gallery("yard"))).started()
	const controls = `[...document.querySelectorAll("button, select, input, a")].filter((e) => e.checkVisibility() && e.tabIndex >= 0)`
	value[bool](v, `(window.reached = new Set(), addEventListener("focusin", (e) => reached.add(e.target)), true)`)
	v.press(strings.Repeat(kb.Tab, value[int](v, controls+".length")+6)).until(controls + ".every((e) => reached.has(e))")
	on[bool](v, "button", "Verdict", "function () { this.focus(); return true; }")
	v.press(" ").sees("At the verdict", "no: Pause")

	for _, click := range []func(){
		func() { v.click("Fit all") }, func() { v.use("switch", "trails") }, func() { v.choose("Speed", "1/16") },
		func() { v.use("region", "Explanation") }, func() { v.click("Keys").click("Close") }, func() { v.click("#10") },
		func() { v.use("searchbox", "Search").use("heading", "yard.hsr") },
	} {
		click()
		v.until(`!document.querySelector("dialog[open]")`).press(kb.ArrowDown).sees("Shot 11:").press(kb.ArrowUp).sees("Shot 10:")
		v.press(" ").sees("Pause").press(" ").sees("no: Pause")
	}
	v.hadNoProblem()
}

func TestCopyingAndSavingAReport(t *testing.T) {
	address := written(t, "report", gallery("yard"), "--shot", "10")
	v := visit(t, address).started()
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		must(chromedp.CallBrowser(v.ctx, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: permission}, Setting: "granted"}))
	}
	v.click("Copy moment").sees("Copied the link")
	if link := value[string](v, "navigator.clipboard.readText()"); link != "page.html#client=1&shot=10" {
		t.Errorf("it copied %s", link)
	}
	v.isAt("client=1&shot=10")
	pictures := value[int](v, "pictures")
	if idle := value[int](v, "new Promise((done) => setTimeout(() => done(pictures), 500))"); idle > pictures+1 {
		t.Errorf("it drew %d pictures while paused", idle-pictures)
	}

	path := v.click("Bug report").click("Save a zip").sees("Wrote page-shot-10.zip").downloaded("page-shot-10.zip")
	archive := must(zip.OpenReader(path))
	if text := must(io.ReadAll(must(archive.Open("report.md")))); !bytes.Contains(text, []byte("67 ms later")) {
		t.Errorf("the report says %s", text)
	}
	check(t, archive.Close())
	replay(t, "verify", path)

	saved := v.click("Bug report").click("Save a page").downloaded("page-shot-10.html")
	replay(t, "verify", saved)
	v.newTab("file://"+saved).started().sees("sniper shot at runner", "runner as tested", "Settings").hadNoProblem()
}

func TestFingersZoomAndScrub(t *testing.T) {
	v := newVisitor(t).do(chromedp.EmulateViewport(390, 760, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	v.do(chromedp.Navigate(serve(t, gallery("yard")))).sees("runner as drawn", "Shot 10: miss")
	y := on[[]float64](v, "image", "The game at the cursor, which the explanation describes", reach)[1]
	v.touch([]float64{180, y, 220, y}, []float64{150, y, 250, y}, []float64{120, y, 280, y})
	v.until(`Number(onCanvas().match(/magnified ([\d.]+)/)?.[1]) > 5`)

	value[bool](v, `(document.querySelector("#timeline").scrollIntoView(), true)`)
	y = value[float64](v, `document.querySelector("#timeline").getBoundingClientRect().y`) + 28 // the ruler
	v.touch([]float64{150, y}, []float64{250, y}, []float64{360, y}).until(`location.hash.startsWith("#at=7.")`).hadNoProblem()
}
