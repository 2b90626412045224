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

// bluePixels counts those of the target on the canvas, left of the lists.
const bluePixels = `((canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 110 * devicePixelRatio, 0.45 * canvas.width, 0.5 * canvas.height);
  return data.filter((red, i) => i % 4 === 0 && data[i + 2] > 2 * red + 40).length;
})(document.querySelector("canvas"))`

func TestAReportOpensFromDisk(t *testing.T) {
	address := written(t, "report", gallery("yard"), "--shot", "10")
	if size := must(os.Stat(strings.TrimPrefix(address, "file://"))).Size(); size >= 5e6 {
		t.Errorf("the page has %d bytes", size)
	}
	v := visit(t, address).sees("Why #10: miss", "runner as tested, 67 ms later", "0:04.000").isAt("client=1&projection=eye&shot=10")
	v.until(bluePixels + " > 1000").screenshot("report")

	v.press(kb.ArrowRight).sees("0:04.017").click("Orbit").sees("Drag to turn").press("s").sees("Shooter: client 1")
	v.isAt("at=4.016666666s&client=1&projection=orbit&shot=10&split=1")
	v.press("n").write("too late, 遅い").press(kb.Enter).sees("Notes 1")
	v.do(chromedp.Reload()).sees("Shooter: client 1", "0:04.017", "Notes 1", "Note: too late")
	v.do(chromedp.Navigate(address+"#client=1&shot=10&projection=top")).sees("x →", "0:04.000")
	v.do(chromedp.Navigate(address + "#client=1&shot=99")).sees("client 1 has no shot 99")

	v.do(chromedp.Click(chromedp.CSS("summary"))).reads("You hit the head, and on the server it")
	v.until(`document.querySelector("[aria-live]").textContent.includes("67 ms later")`)
	v.do(chromedp.Click(chromedp.CSS("#save-notes")))
	if notes := must(os.ReadFile(v.downloaded("page.html.notes.json"))); !bytes.Contains(notes, []byte("too late, 遅い")) {
		t.Errorf("the notes are %s", notes)
	}
	if outside := slices.DeleteFunc(v.requested(), func(url string) bool { return url == address || strings.HasPrefix(url, "blob:") }); len(outside) > 0 {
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
	if text := value[string](v, "document.body.innerText"); !strings.Contains(text, "You were pulled") || len(text) > 1e4 {
		t.Errorf("the page reads %.2000s", text)
	}
	if value[int](v, `document.querySelector("img").naturalWidth`) != 1280 {
		t.Error("it has no picture")
	}
	must(chromedp.Call(v.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{}))
	v.do(chromedp.Reload()).sees("Why corrected at " + firstCorrection(t))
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
	const elements = `document.querySelectorAll("script, b, img[src=x], #hindsight-recording").length`
	v := visit(t, address).sees("Why #1: refused", "</script>").until(elements + " === 2")
	v.hadNoProblem()
	v.do(chromedp.Navigate(serve(t, folder))).reads(`For client "><b>`).reads("<img src=x").until(elements + " === 1")
	v.do(chromedp.Click(chromedp.CSS("#list a"))).sees("Why #2: refused").until(elements + " === 1").hadNoProblem()
}

func TestItBehavesLikeAWebPage(t *testing.T) {
	v := visit(t, written(t, "report", gallery("yard"), "--shot", "10")).sees("magnified 2.4×")
	must(chromedp.Call(v.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: 300, Y: 300, DeltaX: 1, DeltaY: -100}))
	v.sees("magnified 3.1×")

	v.do(chromedp.EmulateViewport(1100, 700, chromedp.EmulateScale(2)))
	v.until(`document.querySelector("canvas").width === 2200`).until(`Math.max(...drawn.map((d) => d.x)) > 2000`)

	value[bool](v, `(window.taken = [], addEventListener("keydown", (e) => e.defaultPrevented && taken.push(e.key)), true)`)
	for _, key := range "f+-0lo" {
		v.do(chromedp.KeyEvent(string(key), chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	}
	v.do(chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(chromedp.ModifierAlt))).press(kb.F2 + "z" + kb.Tab)
	if taken := value[string](v, "taken.join()"); taken != "z" {
		t.Errorf("it took the keys %s", taken)
	}
}

func TestCopyingAndSavingAReport(t *testing.T) {
	address := written(t, "report", gallery("yard"), "--shot", "10")
	v := visit(t, address).sees("Why #10")
	for _, permission := range []string{"clipboard-read", "clipboard-write"} {
		must(chromedp.CallBrowser(v.ctx, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: permission}, Setting: "granted"}))
	}
	v.click("Copy moment").sees("Copied the link")
	if link := value[string](v, "navigator.clipboard.readText()"); link != address+"#client=1&projection=eye&shot=10" {
		t.Errorf("it copied %s", link)
	}
	pictures := value[int](v, "pictures")
	if idle := value[int](v, "new Promise((done) => setTimeout(() => done(pictures), 500))"); idle > pictures+1 {
		t.Errorf("it drew %d pictures while paused", idle-pictures)
	}

	path := v.click("Bug report").sees("Wrote page-shot-10.zip").downloaded("page-shot-10.zip")
	archive := must(zip.OpenReader(path))
	if text := must(io.ReadAll(must(archive.Open("report.md")))); !bytes.Contains(text, []byte("67 ms later")) {
		t.Errorf("the report says %s", text)
	}
	check(t, archive.Close())
	replay(t, "verify", path)
}

func TestOnAPhone(t *testing.T) {
	v := newVisitor(t).do(chromedp.EmulateViewport(390, 760, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	v.do(chromedp.Navigate(serve(t, gallery("yard")))).sees("runner as drawn", "Why #10: miss").screenshot("phone")
	v.touch([]float64{180, 250, 220, 250}, []float64{150, 250, 250, 250}, []float64{120, 250, 280, 250})
	v.until(`Number(onCanvas().match(/magnified ([\d.]+)/)?.[1]) > 5`)

	x, y := v.find("#11")
	v.touch([]float64{x, y}).sees("Why #11:")
	x, y = v.find("The server tested where")
	v.touch([]float64{x, y + 30}, []float64{x, y - 40}, []float64{x, y - 150}).sees("pose drawn", "0:04.400")
	v.touch([]float64{x, y}, []float64{x, y + 200}).sees("Why #11:")
	x, y = v.find("view: eye")
	v.touch([]float64{x, y}).sees("view: victim").touch([]float64{x, y}).isAt("client=1&projection=orbit&shot=11").screenshot("phone-orbit").hadNoProblem()
}
