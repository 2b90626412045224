package view_test

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/hindsight/hindsight/view/ui"
)

// placesOf returns where the drawn entities of a trace are in the picture, in their order.
func placesOf(u *user, count int) []ui.Point {
	var discs []ui.Op
	for _, op := range u.discs() {
		if op.Color == (color.NRGBA{0x3d, 0x8b, 0xfd, 0xff}) {
			discs = append(discs, op)
		}
	}
	var places []ui.Point
	for _, op := range discs[:count] {
		places = append(places, op.Points[0])
	}
	return places
}

func TestAThingOnThePlayersRightIsDrawnOnTheRight(t *testing.T) {
	for engine, c := range map[string]struct{ axes, ahead, right, above string }{
		"Godot":  {`"up":"y","handed":"right"`, "0,0,-10", "2,0,-10", "0,2,-10"},
		"Unity":  {`"up":"y","handed":"left"`, "0,0,10", "2,0,10", "0,2,10"},
		"Unreal": {`"up":"z","handed":"left"`, "10,0,0", "10,2,0", "10,0,2"},
		"Quake":  {`"up":"z","handed":"right"`, "10,0,0", "10,-2,0", "10,0,2"},
	} {
		u := look(t, fmt.Appendf(nil, `{"type":"session","version":1,"tick_rate":60,%s}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":1,"pos":[%s],"radius":0.5},{"id":2,"pos":[%s],"radius":0.5},{"id":3,"pos":[%s],"radius":0.5},{"id":4,"pos":[0,0,0],"radius":0.5}]}
{"type":"shot","t":0,"client":1,"shot":1,"shooter":4,"origin":[0,0,0],"aim":[%[2]s],"render_tick":1}
`, c.axes, c.ahead, c.right, c.above))

		at := placesOf(u.press("a"), 4)
		forward, aside := at[0].Sub(at[3]), at[1].Sub(at[0])
		if clockwise := forward.X*aside.Y - forward.Y*aside.X; clockwise <= 0 { // y grows downward on the screen
			t.Errorf("%s: from above, the player faces %v and has the thing on its right at %v", engine, forward, aside)
		}
		for _, projection := range []string{"side", "front", "down the ray"} {
			at = placesOf(u.press("p", "a").sees(projection), 4)
			if at[2].Y >= at[0].Y-5 {
				t.Errorf("%s: the view from the %s is upside down", engine, projection)
			}
		}
		if at[1].X <= at[0].X+5 {
			t.Errorf("%s: the view down the ray is mirrored", engine)
		}
	}
}

func TestAFlatGameMaySayThatYIsUp(t *testing.T) {
	for field, wantHigher := range map[string]bool{``: false, `,"up":"y"`: true} {
		at := placesOf(look(t, []byte(`{"type":"session","version":1,"tick_rate":60`+field+`}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":1,"pos":[0,0],"radius":1},{"id":2,"pos":[5,5],"radius":1}]}
`)), 2)
		if at[1].X <= at[0].X || (at[1].Y < at[0].Y) != wantHigher {
			t.Errorf("with %q, (0, 0) is at %v and (5, 5) at %v", field, at[0], at[1])
		}
	}
}
