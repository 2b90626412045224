package report_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image/gif"
	"image/png"
	"io"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// write reports a file's last shot but n.
func write(file []byte, n int, opts report.Options) (*explain.Shot, []byte, func(name string) []byte) {
	var out bytes.Buffer
	r := must(edit.Seekable(must(record.NewReader(bytes.NewReader(file), "/home/someone/match.hsr"))))
	shots := must(explain.Shots(r))
	shot := shots[len(shots)-1-n]
	must(0, report.Write(&out, r, shot, opts))
	archive := must(zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len())))
	return shot, out.Bytes(), func(name string) []byte { return must(fs.ReadFile(archive, name)) }
}

func TestReportOfAnEightPlayerMatch(t *testing.T) {
	s := sim.Defaults(sim.Arena)
	s.Bots, s.Network.Jitter, s.Network.Loss = 7, 20*time.Millisecond, 0.05
	var match bytes.Buffer
	g, bot := must(sim.New(s)), sim.NewBot(1)
	w := must(record.NewWriter(&match, g.Session(), record.Lossless()))
	g.Record(w.Write)
	for range 14 * 60 {
		g.Step(bot.Play(g, time.Second/60))
	}
	must(0, w.Close())

	shot, archive, entry := write(match.Bytes(), 20, report.Options{Name: "bug-7.zip", Build: "v9", Notes: []edit.Note{{T: 12 * time.Second, Text: "look here"}}})
	if len(archive) > 2e6 {
		t.Errorf("the zip has %d bytes", len(archive))
	}
	if got := must(explain.Shots(must(record.NewReader(bytes.NewReader(archive), "zip")))); len(got) != 1 || got[0].Account() != shot.Account() {
		t.Errorf("the zip opens as %d shots", len(got))
	}
	movie := must(gif.DecodeAll(bytes.NewReader(entry("shot.gif"))))
	if still := must(png.Decode(bytes.NewReader(entry("shot.png")))); still.Bounds().Dx() != 1280 || len(movie.Image) < 20 || movie.Image[10].Rect.Dx() < 100 {
		t.Errorf("the picture is %v, and the GIF has %d frames", still.Bounds(), len(movie.Image))
	}
	for _, want := range []string{strings.Replace(shot.Account(), "You ", "Client 5 ", 1), "replay bug-7.zip", "look here", `"jitter_ns":20000000`, "v9"} {
		if text := string(entry("report.md")); !strings.Contains(text, want) || strings.Contains(text, "someone") {
			t.Errorf("report.md should have %q, and no path:\n%s", want, text)
		}
	}
}

func TestTextFromARecordingStaysText(t *testing.T) {
	const hostile = "@team ``` <img src=x>\\n```\\n# hi"
	file := `{"type":"session","version":1,"tick_rate":60,"game":"` + hostile + `"}
{"type":"verdict","t":0,"client":"` + hostile + `","shot":1,"tick":1,"verdict":"refused","reason":"` + hostile + `"}`
	_, _, entry := write([]byte(file), 0, report.Options{Name: "$(reboot).zip"})
	fence := ""
	for line := range strings.Lines(string(entry("report.md"))) {
		switch {
		case fence == "" && strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "text\n")
		case fence != "" && strings.HasPrefix(strings.TrimSpace(line), fence):
			fence = ""
		case strings.Contains(line, "reboot") || fence == "" && strings.ContainsAny(line, "@<"):
			t.Errorf("%q is live", line)
		}
	}
}

func TestALikelyCauseIsNotStatedAsFact(t *testing.T) {
	const file = `{"type":"session","version":1,"tick_rate":60}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":7,"pos":[9,0],"radius":1}]}
{"type":"shot","t":0,"client":1,"shot":1,"origin":[0,0],"aim":[1,0],"render_tick":1,"weapon":"rifle"}
{"type":"verdict","t":0,"client":1,"shot":1,"tick":1,"verdict":"miss","weapon":"pistol"}`
	shot, _, entry := write([]byte(file), 0, report.Options{})
	text := strings.Join(strings.Fields(string(entry("report.md"))), " ")
	if !strings.Contains(text, "A disputed shot, whose cause may be `ray`") || !strings.Contains(text, shot.Next) {
		t.Error(text)
	}
}

func TestAReportOpensOnItsOwnPellet(t *testing.T) {
	file := `{"type":"session","version":1,"tick_rate":60}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":7,"pos":[9,0],"radius":1}]}`
	for _, pellet := range []string{"0", "1"} {
		file += `
{"type":"shot","t":0,"client":1,"shot":1,"pellet":` + pellet + `,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"verdict","t":0,"client":1,"shot":1,"pellet":` + pellet + `,"tick":1,"verdict":"miss"}`
	}
	r := must(edit.Seekable(must(record.NewReader(strings.NewReader(file), "match"))))
	for _, shot := range must(explain.Shots(r)) {
		must(0, report.Write(io.Discard, r, shot, report.Options{Pack: func(_ io.Writer, c *report.Contents) error {
			opened := must(view.Load("clip", must(record.NewReader(bytes.NewReader(c.Clip), "clip"))))
			named := fmt.Sprintf("(pellet %d): ", shot.Pellet.Value)
			if !strings.Contains(c.Account, named) || !strings.Contains(opened.Account(), shot.Account()) {
				t.Errorf("the report of %s has:\n%s\nand its clip opens on:\n%s", shot.Number(), c.Account, opened.Account())
			}
			return nil
		}}))
	}
}
