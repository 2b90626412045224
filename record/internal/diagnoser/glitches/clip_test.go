package glitches_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/testmatch"
)

// A clip keeps only a little of the level, and the wall that hid someone is far from both players.
func TestAClipKeepsTheWallThatExcusesCulling(t *testing.T) {
	g := newGame(1)
	g.cull()
	g.lookFrom(geom.Vec{}, geom.Vec{Y: 1})
	wall := record.Mesh{Vertices: []geom.Vec{{X: -90, Y: 8, Z: -90}, {X: 90, Y: 8, Z: -90}, {Y: 8, Z: 90}}, Triangles: [][3]int{{0, 1, 2}}}
	whole := testmatch.Read(g.session, slices.Concat(wall.Events(0), g.events()))
	var file bytes.Buffer
	if err := edit.Clip(&file, whole, record.Clip{From: 4 * time.Second, To: 7 * time.Second}, edit.ClipOptions{}); err != nil {
		t.Fatal(err)
	}
	clip, err := record.NewReader(&file, "clip")
	if err != nil {
		t.Fatal(err)
	}
	a := explain.NewAnalyzer(clip.Session(), nil)
	for e := range clip.Events() {
		a.Add(e)
	}
	if all := a.Glitches(); len(all) > 0 {
		t.Errorf("the clip has a glitch: %s", all[0].Explanation)
	}
}
