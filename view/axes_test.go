package view_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// engines gives, for each, the direction ahead of a player, the one to their right, and the one above.
var engines = map[string]struct {
	axes                string
	ahead, right, above geom.Vec
}{
	"Godot":  {`"up":"y","handed":"right"`, geom.Vec{Z: -1}, geom.Vec{X: 1}, geom.Vec{Y: 1}},
	"Unity":  {`"up":"y","handed":"left"`, geom.Vec{Z: 1}, geom.Vec{X: 1}, geom.Vec{Y: 1}},
	"Unreal": {`"up":"z","handed":"left"`, geom.Vec{X: 1}, geom.Vec{Y: 1}, geom.Vec{Z: 1}},
	"Quake":  {`"up":"z","handed":"right"`, geom.Vec{X: 1}, geom.Vec{Y: -1}, geom.Vec{Z: 1}},
}

func xyz(v geom.Vec) string { return fmt.Sprintf("[%g,%g,%g]", v.X, v.Y, v.Z) }

// placeOf returns where an entity is in the picture, by finding its pixels: they are those that change when it is left out.
func placeOf(t *testing.T, trace func(without int) []byte, projection string, id int) ui.Point {
	t.Helper()
	picture := func(without int) *image.RGBA {
		u := look(t, trace(without))
		must(0, u.Project(projection))
		u.Do("a")
		return u.solids()[0]
	}
	with, without := picture(-1), picture(id)
	var sum ui.Point
	count := 0.0
	for y := range with.Rect.Dy() {
		for x := range with.Rect.Dx() {
			if with.RGBAAt(x, y) != without.RGBAAt(x, y) {
				sum, count = sum.Add(ui.Pt(float64(x), float64(y))), count+1
			}
		}
	}
	if count == 0 {
		t.Fatalf("entity %d is not in the picture from the %s", id, projection)
	}
	return sum.Mul(1 / count)
}

func TestAThingOnThePlayersRightIsDrawnOnTheRight(t *testing.T) {
	const target, onRight, above, shooter = 1, 2, 3, 4
	for engine, c := range engines {
		ahead := c.ahead.Scale(10)
		places := map[int]geom.Vec{
			target: ahead, onRight: c.ahead.Scale(5).Add(c.right.Scale(3)), above: c.ahead.Scale(6).Add(c.above.Scale(2)).Sub(c.right.Scale(1.5)), shooter: {},
		}
		trace := func(without int) []byte {
			var rows []string
			for id := target; id <= shooter; id++ {
				if id != without {
					rows = append(rows, fmt.Sprintf(`{"id":%d,"pos":%s,"radius":0.5}`, id, xyz(places[id])))
				}
			}
			return fmt.Appendf(nil, `{"type":"session","version":1,"tick_rate":60,"bounds":[[-11,-11,-11],[11,11,11]],%s}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[%s]}
{"type":"shot","t":0,"client":1,"shot":1,"shooter":4,"origin":[0,0,0],"aim":%s,"render_tick":1}
{"type":"frame","t":0,"client":2,"render_tick":1,"entities":[%s]}
`, c.axes, strings.Join(rows, ","), xyz(ahead), strings.Replace(strings.Join(rows, ","), `"id":1,`, `"id":1,"predicted":true,`, 1))
		}
		at := func(projection string, id int) ui.Point { return placeOf(t, trace, projection, id) }

		for _, projection := range []string{"top", "orbit"} {
			forward, aside := at(projection, target).Sub(at(projection, shooter)), at(projection, onRight).Sub(at(projection, shooter))
			if clockwise := forward.X*aside.Y - forward.Y*aside.X; clockwise <= 0 { // y grows downward on the screen
				t.Errorf("%s, %s: the player faces %v and has the thing on its right at %v", engine, projection, forward, aside)
			}
		}
		for _, projection := range []string{"side", "front", "ray", "eye"} {
			if at(projection, above).Y >= at(projection, onRight).Y-5 {
				t.Errorf("%s, %s: the picture is upside down", engine, projection)
			}
		}
		for _, projection := range []string{"ray", "eye"} {
			if at(projection, onRight).X <= at(projection, above).X+5 {
				t.Errorf("%s, %s: the picture is mirrored", engine, projection)
			}
		}
		// The victim faces the other way, and has the shooter's right on its left.
		if from, right := at("victim", shooter), at("victim", onRight); right.X >= from.X-5 || at("victim", above).Y >= from.Y-5 {
			t.Errorf("%s: the victim sees the shooter at %v, and the thing on the shooter's right at %v", engine, from, right)
		}
	}
}

func TestAFlatGameMaySayThatYIsUp(t *testing.T) {
	for field, wantHigher := range map[string]bool{``: false, `,"up":"y"`: true} {
		discs := look(t, []byte(`{"type":"session","version":1,"tick_rate":60`+field+`}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":1,"pos":[0,0],"radius":1},{"id":2,"pos":[5,5],"radius":1}]}
`)).discs()
		if from, to := discs[0].Points[0], discs[1].Points[0]; to.X <= from.X || (to.Y < from.Y) != wantHigher {
			t.Errorf("with %q, (0, 0) is at %v and (5, 5) at %v", field, from, to)
		}
	}
}
