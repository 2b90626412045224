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

// BenchmarkReport is from the start of loading a report's page until the canvas explains the shot, in a new browser each time.
func BenchmarkReport(b *testing.B) {
	var shot struct{ Client, Shot any }
	check(b, json.NewDecoder(strings.NewReader(replay(b, "shots", *scrubbed, "--disputed", "--json"))).Decode(&shot))
	address := written(b, "report", *scrubbed, "--client", fmt.Sprint(shot.Client), "--shot", fmt.Sprint(shot.Shot), "--level", *level)
	var total float64
	for b.Loop() {
		v := visit(b, address)
		total += value[float64](v, `new Promise((done) => {
			const look = () => onCanvas().includes("Why #") ? done(performance.now()) : requestAnimationFrame(look);
			look();
		})`)
		check(b, chromedp.Cancel(v.ctx))
	}
	b.ReportMetric(total/float64(b.N), "ms-to-picture")
	page := strings.TrimPrefix(address, "file://")
	b.ReportMetric(float64(must(os.Stat(page)).Size())/1e6, "MB")
	b.ReportMetric(float64(nativePicture(b, page).Milliseconds()), "native-ms")
}

// scrub drags along the timeline's ruler, further at each frame of the browser, and counts the viewer's pictures a second.
const scrub = `(async () => {
	const canvas = document.querySelector("canvas");
	const y = drawn.find((d) => d.text === "overview").y + 14;
	const send = (type, x) => canvas.dispatchEvent(new PointerEvent(type, { clientX: x, clientY: y, pointerId: 1 }));
	const [before, start] = [pictures, performance.now()];
	send("pointerdown", 500);
	for (let x = 500; x < 1100; x += 2) {
		send("pointermove", x);
		await new Promise(requestAnimationFrame);
	}
	send("pointerup", 1100);
	return 1000 * (pictures - before) / (performance.now() - start);
})()`

func BenchmarkScrub(b *testing.B) {
	v := visit(b, serve(b, *scrubbed, "--level", *level)).sees("Why #", "own camera")
	var total float64
	for b.Loop() {
		total += value[float64](v, scrub)
	}
	b.ReportMetric(total/float64(b.N), "frames/s")
	b.ReportMetric(nativeScrub(b, *scrubbed, *level), "native-frames/s")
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
		v := visit(b, address).until("hindsightPage.screen")
		start := time.Now()
		v.drop(must(filepath.Abs(path))).sees("server tick")
		b.ReportMetric(time.Since(start).Seconds(), "s-to-picture")
		b.ReportMetric(value[float64](v, `Number(onCanvas().match(/reading (\d+)%/)[1])`), "%-read-by-then")
		for !value[bool](v, `document.querySelector("canvas").ariaBusy === "false"`) {
			time.Sleep(100 * time.Millisecond)
		}
		b.ReportMetric(time.Since(start).Seconds(), "s-to-read-all")
	}
	b.ReportMetric(float64(must(os.Stat(path)).Size())/1e6, "MB")
	_, took := nativeViewer(b, path)
	b.ReportMetric(took.Seconds(), "native-s-to-read-all")
}
