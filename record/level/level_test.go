package level

import (
	"bytes"
	"compress/gzip"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

func read(t *testing.T, text string) *Level {
	t.Helper()
	mesh, err := ReadOBJ(strings.NewReader(text), "map.obj")
	if err != nil {
		t.Fatal(err)
	}
	var l Level
	l.Add(mesh)
	return &l
}

func through(x, y float64) geom.Ray {
	return geom.Ray{Origin: geom.Vec{X: x, Y: y, Z: -2}, Dir: geom.Vec{Z: 1}, Range: math.Inf(1)}
}

const corners = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\n"

func TestOBJAsToolsExportIt(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(corners + "f 1 2 3 4")); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"triangles": corners + "f 1 2 3\nf 1 3 4\n",
		"a quad":    corners + "f 1 2 3 4",
		"Blender": "# Blender 4\nmtllib missing.mtl\no Wall\n" + corners +
			"vt 0 0\nvn 0 0 1\ng walls and floors\nusemtl Stone\ns off\nf 1/1/1 2/1/1 3/1/1 4/1/1\nl 1 2\n",
		"no texture":       corners + "f 1//1 2//1 3//1 4//1 # a wall\n",
		"negative indices": "v 9 9 9\n" + corners + "f -4 -3 -2 -1\nv 7 7 7\n",
		"colours, weights": "v 0 0 0 1 0 0\nv 4e0 0 0 1\nv\t4.0  4 -0\n v 0 +4 0\nf 1 2 3 4\n",
		"Windows":          "\ufeff" + strings.ReplaceAll(corners+"f 1 2 \\\n3 4\n", "\n", "\r\n"),
		"gzip":             zipped.String(),
	} {
		l := read(t, text)
		for _, at := range [][2]float64{{1, 3}, {3, 1}, {2, 2}} { // the last is on the seam
			if got := l.Cast(through(at[0], at[1])); got != record.Some(2.0) {
				t.Errorf("%s: at %v the wall is %v", name, at, got)
			}
		}
		if len(l.Triangles()) != 2 || l.Cast(through(5, 1)).Set {
			t.Errorf("%s: %v", name, l.Triangles())
		}
	}
}

func TestAConcaveFaceKeepsItsDoorway(t *testing.T) {
	const wall = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\n"
	for _, face := range []string{"f 1 2 3 4 5 6 7 8", "f 3 2 1 8 7 6 5 4"} {
		l := read(t, wall+face)
		for x := 0.05; x < 3; x += 0.1 {
			for y := 0.05; y < 3; y += 0.1 {
				if door := x > 1 && x < 2 && y < 2; l.Cast(through(x, y)).Set == door {
					t.Fatalf("%s: wrong at %.2f, %.2f", face, x, y)
				}
			}
		}
	}
}

func TestBadOBJ(t *testing.T) {
	for text, want := range map[string]string{
		corners + "f 1 2 5":        `map.obj:5: a face names vertex "5", but there are 4`,
		corners + "f 0 1 2":        `map.obj:5: a face names vertex "0"`,
		corners + "f -5 1 2":       `map.obj:5: a face names vertex "-5"`,
		corners + "f 1 2":          "map.obj:5: a face needs from 3",
		"v 1,5 0 0":                "map.obj:1: \"1,5\" has a decimal comma",
		"\nv nan 0 0":              "map.obj:2: a vertex needs finite numbers",
		"v 1 2":                    "map.obj:1: a vertex needs three",
		corners:                    "map.obj: it has no faces",
		"glTF\x02\x00":             "export the level as Wavefront OBJ",
		strings.Repeat("x", 2<<20): "map.obj:1: the line is longer",
	} {
		if _, err := ReadOBJ(strings.NewReader(text), "map.obj"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheTreeAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	point := func(spread float64) geom.Vec {
		return geom.Vec{X: rng.Float64() - 0.5, Y: rng.Float64() - 0.5, Z: rng.Float64() - 0.5}.Scale(spread)
	}
	var l Level
	for range 500 {
		at := point(20)
		l.Add(&record.Mesh{Vertices: []geom.Vec{at, at.Add(point(6)), at.Add(point(6))}, Triangles: [][3]int{{0, 1, 2}}})
	}
	walls := 0
	for range 300 {
		ray := geom.Aim(point(20), point(20), 15)
		var want record.Opt[float64]
		near := 0
		for _, triangle := range l.Triangles() {
			if at, ok := triangle.crossing(ray); ok && at < want.Or(math.Inf(1)) {
				want = record.Some(at)
			}
			if triangle.within(ray, 1) {
				near++
			}
		}
		if got := l.Cast(ray); got != want || len(l.Near([]geom.Ray{ray}, 1).Triangles) != near {
			t.Fatalf("%v: the wall is %v, want %v; or not %d are near", ray, got, want, near)
		}
		if want.Set {
			walls++
		}
	}
	if walls < 50 {
		t.Errorf("only %d rays met a wall", walls)
	}
}

func TestNear(t *testing.T) {
	l := read(t, "v 0 0 0\nv 40 0 0\nv 0 40 0\nf 1 2 3")
	short := through(10, 10)
	short.Range = 1
	for _, c := range []struct {
		ray      geom.Ray
		distance float64
	}{{short, 1}, {through(-3, 10), 3}, {through(30, 30), 10 * math.Sqrt2}} {
		if len(l.Near([]geom.Ray{c.ray}, 1.01*c.distance).Triangles) != 1 || len(l.Near([]geom.Ray{c.ray}, 0.99*c.distance).Triangles) != 0 {
			t.Errorf("%v is not %v away", c.ray, c.distance)
		}
	}
}
