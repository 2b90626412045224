package record

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/geom"
)

func TestDetailsAreWrittenAndReadThroughExtra(t *testing.T) {
	shot := ShotDetails{Weapon: "rail", Pellet: Some[int64](0), Wall: Some(12.5), Radius: 0.25, Pierce: true, Projectile: true}
	verdict := VerdictDetails{Weapon: "rail", Part: "he\"ad", Hits: []Struck{{Int(7), "he\"ad"}, {Text("b"), ""}}, Bot: true}
	session := SessionDetails{Up: "z", Handed: "left", Tolerance: Some(0.0), TickWrap: Some[int64](256)}
	shot.Leg, shot.Effect = Some[int64](0), `{"damage":30}`
	verdict.Leg, verdict.Range, verdict.Effect = Some[int64](1), Some(0.0), `{"backstab":true}`
	session.ByDesign = ListOf(Text("clamped"), Text("ray/offset"))
	camera := Camera{geom.Vec{Z: 1}, geom.Vec{X: 2}, Some(70.0)}
	own := Extra(`{"Weapon":"old","hp":3}`)
	part := Entity{Extra: own}.WithPart("left \"arm\"")
	for _, c := range [][2]any{
		{Shot{Extra: own}.With(shot).Details(), shot},
		{Verdict{Extra: own}.With(verdict).Details(), verdict},
		{Session{}.With(session).Details(), session},
		{Frame{}.WithCamera(camera).Camera(), Some(camera)},
		{part.Part(), "left \"arm\""},
		{Shot{Extra: own}.With(ShotDetails{Weapon: "new"}).Extra, Extra(`{"weapon":"new","hp":3}`)},
		{Shot{Extra: own}.With(ShotDetails{}).Extra, own},
	} {
		if diff := cmp.Diff(c[1], c[0]); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAFieldOfAnotherFormIsTheGamesOwn(t *testing.T) {
	const extra = `{"weapon":3,"pellet":1.5,"wall":true,"radius":-1,"pierce":2,"part":{"n":"head"},"hits":[4],"bot":"yes",` +
		`"leg":"left","range":"long","effect":"sparks","by_design":true,` +
		`"up":[0,1,0],"handed":"both","tolerance":NaN,"tick_wrap":0,"camera":{"pos":[0,0]}}`
	for _, c := range [][2]any{
		{Shot{Extra: extra}.Details(), ShotDetails{}},
		{Verdict{Extra: extra}.Details(), VerdictDetails{}},
		{Session{Extra: extra}.Details(), SessionDetails{}},
		{Frame{Extra: extra}.Camera(), Opt[Camera]{}},
	} {
		if diff := cmp.Diff(c[1], c[0]); diff != "" {
			t.Error(diff)
		}
	}
	for extra, want := range map[Extra]string{
		extra: "", `{"hp":1,"Part":"head"}`: "head", `{"own":{"part":"head"}}`: "", `{"start":"x"}`: "", `{"part":"a\u0062"}`: "ab", `not JSON`: "",
	} {
		if got := (&Entity{Extra: extra}).Part(); got != want {
			t.Errorf("%s: the part is %q", extra, got)
		}
	}
}

func TestALargeMeshIsSplit(t *testing.T) {
	var mesh Mesh
	for i := range meshEventTriangles + 1 {
		mesh.Vertices = append(mesh.Vertices, geom.Vec{X: float64(i)})
		mesh.Triangles = append(mesh.Triangles, [3]int{i, i / 2, 0})
	}
	r := open(t, encode(t, []Event{Mark{T: 5}}))
	r.AddLevel(&mesh)
	for range 2 { // the level is there again after a seek to the start
		events := readAll(t, r)
		last, err := events[1].(Custom).Mesh()
		want := &Mesh{Vertices: []geom.Vec{{X: meshEventTriangles}, {X: meshEventTriangles / 2}, {}}, Triangles: [][3]int{{0, 1, 2}}}
		if len(events) != 3 || events[0].Time() != 5 || err != nil || !cmp.Equal(last, want) || r.Seek(0) != nil {
			t.Fatalf("%d events, of which the second is %v (%v)", len(events), last, err)
		}
	}
}

func TestTraceWarnsOfABrokenMeshAndNotOfParts(t *testing.T) {
	for line, want := range map[string]string{
		`{"type":"tick","t":0,"tick":1,"entities":[{"id":1,"pos":[0,0]},{"id":1,"part":"a","pos":[0,0]},{"id":1,"part":"b","pos":[0,0]}]}`: "",
		`{"type":"tick","t":0,"tick":1,"entities":[{"id":1,"part":"a","pos":[0,0]},{"id":1,"part":"a","pos":[0,0]}]}`:                      "two entities with one ID",
		`{"type":"mesh","t":0,"file":"docks.glb"}`:                         "",
		`{"type":"mesh","t":0,"vertices":[0,0,0],"triangles":[0,0,1]}`:     "triangle 0 names vertex 1, but there are 1",
		`{"type":"mesh","t":0,"vertices":[0,0,1e999],"triangles":[0,0,0]}`: "vertex 0 is not finite",
		`{"type":"mesh","t":0,"vertices":[0,0],"triangles":[0,0,0]}`:       "must come in threes",
	} {
		r := open(t, []byte(`{"type":"session","version":1,"tick_rate":60}`+"\n"+line+"\n"))
		readAll(t, r)
		warnings := r.Warnings()
		if (want == "") != (len(warnings) == 0) || want != "" && !strings.Contains(warnings[0].Text, want) {
			t.Errorf("%s: %v", line, warnings)
		}
	}
}

func TestPartsAreEachPredictedFromThemselves(t *testing.T) {
	var jointed, apart []Event
	for tick := range int64(600) {
		var parts, entities []Entity
		for n := range 5 {
			e := Entity{ID: Int(1), Pos: geom.Vec{X: float64(tick*int64(n)) / 8, Y: float64(n * n)}, Radius: 1}
			parts = append(parts, e.WithPart(string(rune('a'+n))))
			e.ID = Int(n)
			entities = append(entities, e)
		}
		jointed = append(jointed, Tick{T: 1e7, Tick: tick, Entities: parts})
		apart = append(apart, Tick{T: 1e7, Tick: tick, Entities: entities})
	}
	file := encode(t, jointed)
	if size := len(encode(t, apart)); len(file) > size+100 || lines(readAll(t, open(t, file))) != lines(jointed) {
		t.Errorf("as parts it takes %d bytes, and as entities %d", len(file), size)
	}
}
