package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// duel records one hit, and then a tick with a bad position. It follows the emitter in the same module.
const duel = `
window.reported = [];
let now = 0;
const rec = new Recorder("duel.jsonl", 60, { units: "m" }, { clock: () => now, onError: (problem) => reported.push(problem) });
const world = [{ id: 7, pos: new DOMPoint(10, 0, 0), radius: 0.5 }];
rec.tick(1, world);
rec.snapshot(1, 1, world);
rec.frame(1, 1, world, { camera: { pos: new DOMPoint(0, 0, 0), aim: new DOMPoint(1, 0, 0) } });
rec.frame(1, 1, world, { camera: { pos: "tower", aim: 90 } }); // the game's own field
rec.shot(1, 1, [0, 0, 0], new Float32Array([1, 0, 0]), 1);
rec.verdict(1, 1, 1, "hit", { target: 7, rewind_tick: 1, rewound: world });
now = 5;
rec.tick(2, [{ id: 7, pos: [1, 2, 3, 4] }]);
rec.close();
rec.download();
`

func TestAGameInABrowserDownloadsItsTrace(t *testing.T) {
	page := filepath.Join(t.TempDir(), "game.html")
	script := replay(t, "emitter", "javascript") + duel
	check(t, os.WriteFile(page, []byte(`<meta charset="utf-8"><script type="module">`+script+`</script>`), 0o666))
	v := visit(t, "file://"+page).until("window.reported?.length")
	trace := v.downloaded("duel.jsonl")

	if row := replay(t, "shots", trace, "--json"); !strings.Contains(row, `"verdict":"hit"`) || !strings.Contains(row, `"cause":"agreed"`) {
		t.Errorf("got %s, want a hit that both sides agree on", row)
	}
	if reported := value[[]string](v, "reported"); len(reported) != 1 || !strings.Contains(reported[0], "pos") {
		t.Errorf("it reported %q, want the bad position once", reported)
	}
	r := must(record.Open(trace))
	defer func() { check(t, r.Close()) }()
	cameras, gaps := 0, 0
	for event := range r.Events() {
		switch e := event.(type) {
		case record.Frame:
			if e.Camera().Value.Aim == (geom.Vec{X: 1}) {
				cameras++
			}
		case record.Gap:
			gaps++
		}
	}
	if cameras != 1 || gaps != 1 {
		t.Errorf("got %d cameras and %d gaps, want the frame's camera, and a gap for the bad tick", cameras, gaps)
	}
	v.hadNoProblem()
}
