package view_test

import (
	"image"
	"testing"

	"github.com/hindsight/hindsight/view/raster"
)

func TestA2DLevelIsOneShapeWithNoLinesInside(t *testing.T) {
	// The slab is two rectangles that meet along part of an edge, with their triangles wound both ways.
	// A row of pixels from one entity to the other crosses both diagonals and that edge.
	u := look(t, []byte(`{"type":"session","version":1,"tick_rate":60,"bounds":[[0,0],[100,100]]}
{"type":"mesh","t":0,"vertices":[30,20,0, 50,20,0, 50,80,0, 30,80,0, 50,40,0, 70,40,0, 70,60,0, 50,60,0],"triangles":[0,1,2, 0,3,2, 4,5,6, 4,6,7]}
{"type":"frame","t":0,"client":1,"render_tick":1,"entities":[{"id":1,"pos":[10,47],"radius":5},{"id":2,"pos":[90,47],"radius":5}]}
`))
	discs := u.discs()
	left, right := discs[0].Points[0], discs[1].Points[0]
	picture := raster.Draw(u.Draw(u.size), image.Pt(int(u.size.X), int(u.size.Y)))
	brightness := func(x float64) uint8 { return picture.RGBAAt(int(left.X+(right.X-left.X)*(x-10)/80), int(left.Y)).B }

	outside, inside := brightness(25), brightness(35)
	if inside < outside+20 || brightness(75) != outside {
		t.Errorf("the slab's brightness is %d, and the backdrop's %d", inside, outside)
	}
	var rim uint8
	for x := 28.0; x < 30; x += 0.05 {
		rim = max(rim, brightness(x))
	}
	if rim < inside+30 {
		t.Errorf("the outline's brightness is %d", rim)
	}
	for x := 31.0; x < 69; x += 0.05 {
		if got := brightness(x); got > inside+2 || got < inside-2 {
			t.Fatalf("at x = %.2f the brightness is %d, and not %d", x, got, inside)
		}
	}
}
