package browser

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	scrubbed = flag.String("recording", "../../../recordings/yard.hsr", "the recording to report on and to scrub")
	level    = flag.String("level", "", "an OBJ file with its level")
	hour     = flag.String("hour", "", "a recording of an hour; without it, one is played")
)

// BenchmarkReport is from the start of loading a report's page until its story is painted, and until the viewer has started, in a new browser each time.
func BenchmarkReport(b *testing.B) {
	var shot struct{ Client, Shot any }
	check(b, json.NewDecoder(strings.NewReader(replay(b, "shots", *scrubbed, "--disputed", "--json"))).Decode(&shot))
	address := written(b, "report", *scrubbed, "--client", fmt.Sprint(shot.Client), "--shot", fmt.Sprint(shot.Shot), "--level", *level)
	var total, toText float64
	for b.Loop() {
		v := visit(b, address)
		total += value[float64](v, `new Promise((done) => {
			const look = () => document.querySelector("[aria-busy=false]") ? done(performance.now()) : requestAnimationFrame(look);
			look();
		})`)
		toText += value[float64](v, `performance.getEntriesByName("first-contentful-paint")[0].startTime`)
		check(b, chromedp.Cancel(v.ctx))
	}
	b.ReportMetric(toText/float64(b.N), "ms-to-text")
	b.ReportMetric(total/float64(b.N), "ms-to-viewer")
	page := strings.TrimPrefix(address, "file://")
	b.ReportMetric(float64(must(os.Stat(page)).Size())/1e6, "MB")
	b.ReportMetric(float64(nativePicture(b, page).Milliseconds()), "native-ms")
}

// scrub drags along the timeline's ruler, further at each frame of the browser, and counts the viewer's pictures a second.
const scrub = `(async () => {
	const canvas = document.querySelector("#timeline");
	const { y: top, width } = canvas.getBoundingClientRect();
	const y = top + 28;
	const send = (type, x) => canvas.dispatchEvent(new PointerEvent(type, { clientX: x, clientY: y, pointerId: 1 }));
	const [before, start] = [pictures, performance.now()];
	send("pointerdown", 0.35 * width);
	for (let x = 0.35 * width; x < 0.85 * width; x += width / 600) {
		send("pointermove", x);
		await new Promise(requestAnimationFrame);
	}
	send("pointerup", 0.85 * width);
	return 1000 * (pictures - before) / (performance.now() - start);
})()`

func BenchmarkScrub(b *testing.B) {
	v := visit(b, serve(b, *scrubbed, "--level", *level)).started().sees("own camera")
	var total float64
	for b.Loop() {
		total += value[float64](v, scrub)
	}
	b.ReportMetric(total/float64(b.N), "frames/s")
	b.ReportMetric(nativeScrub(b, *scrubbed, *level), "native-frames/s")
}

// BenchmarkLongestTask is the longest that the page's thread is busy during a debrief with a level of 17 MB, in which both kinds
// of report are saved. The baseline is how long the zip takes, all of which the page would wait for if the viewer ran on that thread.
func BenchmarkLongestTask(b *testing.B) {
	var obj strings.Builder
	for i := 0; obj.Len() < 17e6; i++ {
		x, z := float64(i%400)/7, float64(i/400)/7
		fmt.Fprintf(&obj, "v %f -1 %f\nv %f -1 %[2]f\nv %[1]f -1 %[4]f\nf -3 -2 -1\n", x, z, x+0.1, z+0.1)
	}
	floor := file(b, obj.String(), b.TempDir(), "floor.obj")
	for b.Loop() {
		v := visit(b, written(b, "web")).until("compiling?.then(() => window.compiled = true) && window.compiled")
		value[bool](v, `(window.longest = 0, new PerformanceObserver((tasks) => {
			longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration)); }).observe({ type: "longtask" }), true)`)
		v.drop(gallery("yard")).started().drop(floor).sees("Used as the level").started().press("ddDssp").sees("victim's screen").press("P")
		start := time.Now()
		v.click("Bug report").click("Save a zip").sees("Wrote yard")
		b.ReportMetric(float64(time.Since(start).Milliseconds()), "ms-to-save-a-zip")
		v.click("Bug report").click("Save a page").sees(".html to the browser")
		b.ReportMetric(value[float64](v, "Math.max(longest, 50)"), "ms-longest-task") // the browser tells of none under 50 ms
	}
}

// BenchmarkHour drops an hour on the page. To read all of it, which goes on behind the first picture, is the baseline.
func BenchmarkHour(b *testing.B) {
	path := *hour
	if path == "" {
		path = filepath.Join(b.TempDir(), "hour.hsr")
		check(b, command(b, "play", "--headless", "--mode", "arena", "--bots", "3", "--duration", "1h", "--out", path).Run())
	}
	address := written(b, "web")
	for b.Loop() {
		v := visit(b, address).until("compiling?.then(() => window.compiled = true) && window.compiled")
		start := time.Now()
		v.drop(must(filepath.Abs(path))).sees("server tick")
		b.ReportMetric(time.Since(start).Seconds(), "s-to-picture")
		b.ReportMetric(value[float64](v, `Number(onPage().match(/reading (\d+)%/)[1])`), "%-read-by-then")
		for !value[bool](v, `document.querySelector("#viewer").ariaBusy === "false"`) {
			time.Sleep(100 * time.Millisecond)
		}
		b.ReportMetric(time.Since(start).Seconds(), "s-to-read-all")
	}
	b.ReportMetric(float64(must(os.Stat(path)).Size())/1e6, "MB")
	_, took := nativeViewer(b, path)
	b.ReportMetric(took.Seconds(), "native-s-to-read-all")
}
