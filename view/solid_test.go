package view_test

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

// room is a shot at a target ten metres down the negative z, with any other events before it.
func room(before string, camera bool) []byte {
	view := ""
	if camera {
		view = `"camera":{"pos":[0,1,0],"aim":[0,1,-10],"fov":60},`
	}
	const own = `{"id":4,"pos":[0,1,0],"radius":0.5,"predicted":true},{"id":4,"part":"gun","pos":[0,1,-1],"radius":0.5}`
	return []byte(`{"type":"session","version":1,"tick_rate":60,"units":"m","up":"y","handed":"right","tolerance":0.05}` + "\n" + before +
		`{"type":"frame","t":0,"client":1,"render_tick":1,` + view + `"entities":[{"id":1,"name":"dummy","pos":[0,1,-10],"radius":0.5},` + own + `]}
{"type":"shot","t":0,"client":1,"shot":1,"shooter":4,"origin":[0,1,0],"aim":[0,1,-10],"render_tick":1}
`)
}

func quad(vertices string) string {
	return `{"type":"mesh","t":0,"vertices":[` + vertices + `],"triangles":[0,1,2,0,2,3]}` + "\n"
}

func wallAt(z int) string { return quad(fmt.Sprintf("-9,-9,%d,9,-9,%[1]d,9,9,%[1]d,-9,9,%[1]d", z)) }

func TestTheLevelHidesWhatIsBehindIt(t *testing.T) {
	faintOutline := func(u *user) bool {
		return slices.ContainsFunc(u.picture(), func(op ui.Op) bool {
			return op.Kind == ui.Line && len(op.Points) > 10 && op.Color == color.NRGBA{0x6c, 0xb2, 0xff, 0x7f}
		})
	}
	for wall, hidden := range map[int]bool{-5: true, -15: false, 5: false} {
		u := look(t, room(wallAt(wall), true)).in("eye")
		if seen := u.pixelsOf(blue) > 0; seen == hidden || faintOutline(u) != hidden {
			t.Errorf("with a wall at %d, the target is solid: %v, and faint: %v", wall, seen, faintOutline(u))
		}
	}
}

func TestPlanAndOrbitCutAwayTheCeiling(t *testing.T) {
	ceiling := quad("-90,3,-90,90,3,-90,90,3,90,-90,3,90")
	for _, projection := range []string{"top", "orbit"} {
		if u := look(t, room(ceiling, true)).in(projection).sees("cut away above"); u.pixelsOf(blue) < 100 {
			t.Errorf("%s: the ceiling hides the target", projection)
		}
	}
}

func TestTheViewersOwnBodyNeverBlocksItsEye(t *testing.T) {
	for _, projection := range []string{"eye", "ray"} {
		u := look(t, room("", true)).in(projection)
		pale := u.pixelsOf(func(r, g, b int) bool { return g > r+25 && !blue(r, g, b) && r > 70 })
		if pale > 0 || u.pixelsOf(blue) < 100 {
			t.Errorf("%s: %d pixels are of the player, and %d of the target", projection, pale, u.pixelsOf(blue))
		}
	}
}

func TestADerivedCameraSaysSo(t *testing.T) {
	look(t, room("", true)).in("eye").sees("Client 1's own camera", "no: Derived camera")
	u := look(t, room("", false)).in("eye").sees("Derived camera: along the ray of shot 1", "no: own camera")
	u.in("victim").sees("No recorded client was playing the target", "Derived camera: the target's eye")
	u = look(t, gallery("yard")).in("victim").sees("Client 2's own camera", "no: Derived")
	u.press("s").sees("Client 1's own camera", "Derived camera: along the ray tested", "Client 2's own camera")
}

func TestEachShotOpensInTheProjectionThatShowsItBest(t *testing.T) {
	for file, want := range map[*user]string{
		look(t, gallery("yard")): "Shooter's eye", look(t, game("projectile-other-gravity")): "Orbit",
		look(t, game("prediction-ramp")): "Orbit", look(t, trace("clean")): "no: Top",
	} {
		if got := file.in("best").sees(want).Place().Projection; got != "" {
			t.Errorf("its place pins %q, which nobody chose", got)
		}
	}
	if got := look(t, gallery("yard")).in("best").choose("Shooter's eye", "Top").press("Down").Place().Projection; got != "top" {
		t.Errorf("the next shot took the projection that the user chose away, for %s", got)
	}
}

func TestSideBySideInEveryProjection(t *testing.T) {
	for _, projection := range view.Projections() {
		u := look(t, gallery("yard")).in(projection).press("s").sees("Shooter: sniper", "runner as tested, 67 ms later", "Victim: runner")
		if problem := overlap(u.picture()); len(u.solids()) != 3 || u.pixelsOf(blue) == 0 || problem != "" {
			t.Errorf("%s: %d panes; %s", projection, len(u.solids()), problem)
		}
	}
}

func TestPartsAreNamedAndTheOneHitStandsOut(t *testing.T) {
	u := look(t, gallery("yard")).in("eye").sees("runner as drawn: hit in the head", "67 ms later: not hit", "left leg", "14 cm outside")
	if u.pixelsOf(gold) < 100 || u.press("Right").pixelsOf(gold) > 0 {
		t.Error("the head should be gold in the frame of the shot, and only there")
	}
}

func TestLabelsNeverHideTheTarget(t *testing.T) {
	u := look(t, gallery("yard")).in("eye")
	for _, shot := range u.Shots() {
		u.Select(shot)
		ops := u.picture()
		world := slices.IndexFunc(ops, func(op ui.Op) bool { return op.Kind == ui.Image })
		origin, solids := ops[world].Pixels(1).Min, u.solids()[0]
		for _, op := range ops[world:] {
			if op.Kind != ui.Box || op.Color.A != 0xe8 { // the plate of a label
				continue
			}
			plate := op.Pixels(1).Sub(origin).Intersect(solids.Rect)
			for y := plate.Min.Y; y < plate.Max.Y && op.Clip == ops[world].Clip; y++ {
				for x := plate.Min.X; x < plate.Max.X; x++ {
					if c := solids.RGBAAt(x, y); blue(int(c.R), 0, int(c.B)) || gold(int(c.R), 0, int(c.B)) {
						t.Fatalf("shot %s: the label at %v covers the target", shot.Number(), plate)
					}
				}
			}
		}
	}
}

func TestLabelsSkipDifferencesWithinTheTolerance(t *testing.T) {
	verdict := func(off float64) []byte {
		return fmt.Appendf(room("", true), `{"type":"verdict","t":0.1,"client":1,"shot":1,"tick":6,"verdict":"hit","target":1,"rewind_tick":1,`+
			`"origin":[%v,1,0],"aim":[%[1]v,1,-10],"rewound":[{"id":1,"name":"dummy","pos":[%[1]v,1,-10],"radius":0.5}]}`+"\n", off)
	}
	look(t, verdict(0.04)).in("orbit").sees("dummy as drawn and as tested: hit", "no: the ray as tested")
	look(t, verdict(0.2)).in("orbit").sees("dummy as drawn: hit", "dummy as tested: hit", "the ray as tested")
}

func TestTheOrbitTurnsPansAndZooms(t *testing.T) {
	u := look(t, room("", true)).in("orbit")
	target := func() ui.Point { return u.find("dummy as drawn") }
	shooter := func() ui.Point { return u.find("shot 1") }
	wasTarget, wasShooter, wasBlue := target(), shooter(), u.pixelsOf(blue)
	u.drag(ui.Pt(50, 200), ui.Pt(0, 200))
	if target().Sub(wasTarget).Len() > 120 || shooter().X > wasShooter.X-30 && shooter().X < wasShooter.X+30 {
		t.Errorf("turning moved the target from %v to %v, and the shooter from %v to %v", wasTarget, target(), wasShooter, shooter())
	}
	u.press("f").send(ui.Event{Action: ui.Press, Pos: ui.Pt(50, 200), Shift: true}, ui.Event{Action: ui.Move, Pos: ui.Pt(50, 150)}, ui.Event{Action: ui.Release})
	if moved := target().Sub(wasTarget); math.Abs(moved.Y+50) > 3 {
		t.Errorf("panning up by 50 moved the target by %v", moved)
	}
	if now := u.press("f").send(ui.Event{Action: ui.Scroll, Pos: ui.Pt(50, 200), Notches: -3}).pixelsOf(blue); now < 3*wasBlue {
		t.Errorf("zooming took the target from %d pixels to %d", wasBlue, now)
	}
}

func TestAPictureThatHasNotChangedIsNotPaintedAgain(t *testing.T) {
	u := look(t, gallery("yard")).in("eye")
	version := func() int {
		ops := u.Draw(u.size).Ops
		return ops[slices.IndexFunc(ops, func(op ui.Op) bool { return op.Kind == ui.Image })].Bitmap.Version
	}
	before := version()
	if u.send(ui.Event{Action: ui.Move, Pos: ui.Pt(400, 300)}); version() != before {
		t.Error("moving the pointer painted it")
	}
	if u.press("Right"); version() == before {
		t.Error("the next frame did not")
	}
	width := u.solids()[0].Rect.Dx()
	if u.SetDensity(2); u.solids()[0].Rect.Dx() < 2*width-1 {
		t.Error("it has no more pixels on a denser screen")
	}
}

func TestABrokenMeshIsNamed(t *testing.T) {
	for vertices, want := range map[string]string{"0,0,0,1,1,1": "triangle 0 names vertex 2, but there are 2", "0,0,0,1,1,1,NaN,0,0,1,2,3": "vertex 2 is not finite"} {
		file := room(quad(vertices), true)
		u := look(t, file).sees("Warning: a part of the level is left out", want)

		r := must(record.NewReader(bytes.NewReader(file), "file"))
		must(explain.Shots(r))
		u.Update(view.Progress{Done: true, Warnings: []string{r.Warnings()[0].Text}})
		u.sees(want, "no: a part of the level is left out") // the reader has said so
	}
}

func TestPelletsShowAsAPattern(t *testing.T) {
	text, _, _ := strings.Cut(string(room("", true)), `{"type":"shot"`)
	for pellet, aim := range []string{"0,1", "0.4,1", "0,1.3"} {
		text += fmt.Sprintf(`{"type":"shot","t":0,"client":1,"shot":1,"pellet":%d,"shooter":4,"origin":[0,1,0],"aim":[%s,-10],"render_tick":1}`+"\n", pellet, aim)
	}
	var dots []ui.Point
	for _, op := range look(t, []byte(text)).in("eye").at("1.0").picture() {
		if op.Kind == ui.Circle && op.Color == (color.NRGBA{0xff, 0xd4, 0x3b, 0xff}) && op.Radius < 4 && op.Radius != 2 && op.Clip.W > 500 && op.Clip.H > 200 {
			dots = append(dots, op.Points[0])
		}
	}
	if len(dots) != 3 {
		t.Fatalf("the dots are at %v", dots)
	}
	right, above := dots[0].Sub(dots[2]), dots[1].Sub(dots[2])
	if right.X < 20 || math.Abs(right.Y)+math.Abs(above.X) > 0.1 || math.Abs(above.Y/right.X+0.75) > 0.01 {
		t.Errorf("from the selected pellet, the others are at %v and %v", right, above)
	}
}
