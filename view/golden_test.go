package view_test

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"testing"

	"github.com/hindsight/hindsight/view/report"
)

var update = flag.Bool("update", false, "rewrite the golden images")

func TestGoldenImages(t *testing.T) {
	for name, u := range map[string]*user{
		"refused":      look(t, trace("clean-120ms")).at("1"),
		"door-in-3d":   look(t, gallery("duel-3d")).press("f", "z"),
		"eye":          look(t, gallery("yard")).in("best").press("z"),
		"orbit":        look(t, gallery("yard")).in("orbit"),
		"side-by-side": look(t, gallery("lossy-arena")).at("3").press("s"),
	} {
		var now bytes.Buffer
		path := "testdata/" + name + ".png"
		must(0, report.PNG(&now, u.Viewer, image.Pt(1280, 720)))
		if *update {
			must(0, os.WriteFile(path, now.Bytes(), 0o666))
		}
		got, want := must(png.Decode(&now)), must(png.Decode(bytes.NewReader(must(os.ReadFile(path)))))
		// The edges of shapes may differ a little from CPU to CPU.
		different := 0
		for y := range 720 {
			for x := range 1280 {
				r1, g1, b1, _ := got.At(x, y).RGBA()
				r2, g2, b2, _ := want.At(x, y).RGBA()
				if apart := func(a, b uint32) uint32 { return max(a, b) - min(a, b) }; apart(r1, r2)+apart(g1, g2)+apart(b1, b2) > 0x3000 {
					different++
				}
			}
		}
		if different > 100 {
			t.Errorf("%s: %d pixels differ; if that is meant, run go test ./view -update and look at the result", name, different)
		}
	}
}
