package view_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func TestRefusalsArePlainAtAGlance(t *testing.T) {
	look(t, trace("clean-120ms")).at("1").sees(
		"the claim was too old in 30 of 30 shots", "Shot 1: refused", "4.1 over the limit", "limit 18", "delay down 9.1",
		"as drawn: hit", "when judged, tick 68", "no: as tested")
}

func TestOpensOnTheFirstDispute(t *testing.T) {
	look(t, trace("server-a-tick-ahead")).sees("disputed", "as tested: not hit", "the stored history", "2.0 outside", "Look at how the history")
}

const session = `{"type":"session","version":1,"tick_rate":60}` + "\n"

func TestSteppingVisitsEachFrameAndTickEvenAtOneTime(t *testing.T) {
	text := session
	for n, at := range []float64{0, 0.1, 0.1, 0.1, 0.2} {
		text += fmt.Sprintf(`{"type":"tick","t":%v,"tick":%d,"entities":[]}
{"type":"frame","t":%[1]v,"client":1,"render_tick":%[2]d,"entities":[{"id":1,"pos":[%[2]d,0],"radius":1}]}
`, at, n+1)
	}
	u := look(t, []byte(text))
	var pictures [][]ui.Op
	for n := 1; n <= 5; n++ {
		pictures = append(pictures, u.sees(fmt.Sprintf("frame %d  ·  drawing tick %d.0", n, n)).picture())
		u.press("Right")
	}
	for n := 4; n >= 0; n-- {
		if !reflect.DeepEqual(u.picture(), pictures[n]) {
			t.Errorf("stepping back, frame %d looks different", n+1)
		}
		u.press("Left")
	}
	for n := 2; n <= 5; n++ {
		u.press("Shift+Right").sees(fmt.Sprint("server tick ", n))
	}
}

func TestPlayback(t *testing.T) {
	u := look(t, trace("clean")).press("g").write("10").press("Enter").sees("0:10.000")
	if u.Advance(time.Second) {
		t.Error("a paused viewer asks for frames")
	}
	for _, step := range []struct {
		keys []string
		want string
	}{
		{[]string{"Space"}, "0:11.000"}, {[]string{"]", "]", "]", "]"}, "0:19.000"}, {[]string{"r"}, "0:11.000"},
		{slices.Repeat([]string{"["}, 9), "0:10.938"}, {[]string{"i", "]", "]", "]", "]", "Space"}, "0:11.938"},
		{[]string{"o"}, "0:10.938"}, {[]string{"Space"}, "0:10.938"},
	} {
		u.press(step.keys...).Advance(time.Second)
		u.sees(step.want)
	}
	u.press("g").write("t600").press("Enter").sees("server tick 600")
	u.press("g").write("#999").press("Enter").sees("has no shot 999").press("Backspace", "Enter").sees("Shot 99")
}

func TestTimelineByMouse(t *testing.T) {
	u := look(t, trace("clean"))
	at := u.find("0:10").Add(ui.Pt(-7, 86)) // in the buffer lane, under that tick of the ruler
	u.drag(ui.Pt(200, at.Y), at).sees("0:10.0").send(ui.Event{Action: ui.Move, Pos: at}).sees("The newest snapshot's tick less")
	for range 40 {
		u.send(ui.Event{Action: ui.Scroll, Pos: at, Notches: -1})
	}
	cursor := func() float64 { // the tall, thin line
		ops := u.picture()
		return ops[slices.IndexFunc(ops, func(op ui.Op) bool {
			return op.Kind == ui.Box && op.Color.R > 0x80 && op.Points[1].Sub(op.Points[0]).X < 1.1 && op.Points[1].Y-op.Points[0].Y > 100
		})].Points[0].X
	}
	if moved := cursor() - at.X; math.Abs(moved) > 1 {
		t.Errorf("zooming moved the time at the pointer by %v", moved)
	}
	u.sees("0:10.010").send(ui.Event{Action: ui.Press, Pos: at, Shift: true}, ui.Event{Action: ui.Move, Pos: at.Add(ui.Pt(100, 0))}, ui.Event{Action: ui.Release})
	if moved := cursor() - at.X; math.Abs(moved-100) > 1 {
		t.Errorf("panning by 100 moved it by %v", moved)
	}
	u.click("All time").sees("0:20")
}

func TestListsAndFilters(t *testing.T) {
	u := look(t, trace("history-two-ahead")).sees("Shots 82")
	u.choose("All shots", "Disputed").sees("Shots 10", "no: both sides agree").press("v", "v", "v").sees("No shot passes").press("v", "v")
	u.choose("Any cause", "both sides agree (agreed)").sees("Shots 72").press("k", "k", "Home", "Down").sees("Shot 1:").press("Down").sees("Shot 2:").press("Up").sees("Shot 1:")
	u.click("#3").sees("Shot 3:").click("Next dispute").sees("disputed", "wrong stored pose (history)")
	u.click("Findings").sees("For client 1, the rewound pose is 2.0 ticks (33 ms) ahead")

	u = look(t, gallery("lossy-arena")).at("1").sees("client 1", "Shots 11")
	u.press("c").sees("client 2", "Shots 13").choose("This client", "All clients").sees("Shots 45")
}

func TestWorld(t *testing.T) {
	u := look(t, gallery("hit-thanks-to-rewind"))
	target := u.discs()[0]
	u.clickAt(target.Points[0]).sees("target 1", "server now", "rewound", "vel - 260, 0 -").press("Escape")
	u.send(ui.Event{Action: ui.Scroll, Pos: target.Points[0], Notches: -3})
	if got := u.discs()[0]; got.Radius < 1.9*target.Radius || got.Points[0].Sub(target.Points[0]).Len() > 1e-6 {
		t.Errorf("zooming at %v gave %+v", target.Points[0], got)
	}
	if got := u.drag(ui.Pt(50, 300), ui.Pt(80, 300)).discs()[0]; math.Abs(got.Points[0].X-target.Points[0].X-30) > 1e-6 {
		t.Errorf("dragging by 30 moved it from %v to %v", target.Points[0], got.Points[0])
	}
	before := u.press("t").discs()[0].Points[0]
	if after := u.press("Right", "Right").discs()[0].Points[0]; after.Sub(before).Len() > 1e-6 {
		t.Errorf("a followed entity moved from %v to %v", before, after)
	}
	if u.press("Escape", "a", "4").sees("history entry 62", "history entry 63").press("1", "3").sees("no: as tested, "); len(u.discs()) > 0 {
		t.Error("the drawn layer did not switch off")
	}
}

func TestSideBySideAndProjections(t *testing.T) {
	u := look(t, gallery("lossy-arena")).at("3").press("s")
	u.sees("Shooter: client 1", "Server", "Victim: client 2", "on its own screen it was")
	look(t, trace("clean")).press("s").sees("No recorded client was playing").press("s", "?").sees("no: next projection")
	look(t, gallery("duel-3d")).sees("x →   z ↑").press("p").sees("z →   y ↑").press("p").sees("x →   y ↑").press("p").sees("no: ↑").press("P", "P").sees("z →   y ↑")
}

func TestNotesAndReports(t *testing.T) {
	u := look(t, trace("clean")).press("g").write("2").press("Enter").click("Add note").write("quiet").press("Home").write("so ").click("OK")
	u.sees("Note: so quiet").press("Enter", "Backspace").press("Enter", "n").write("never mind").press("Escape").click("Delete").sees("Notes 0")
	u.click("Bug report").press("q")
	note := func(text string) view.Effect {
		return view.SaveNotes{Notes: []view.Note{{T: 2 * time.Second, Text: text}}}
	}
	want := []view.Effect{note("so quiet"), note("so quie"), view.SaveNotes{Notes: []view.Note{}}, view.WriteReport{Incident: u.Shots()[20].Incident(), Shot: u.Shots()[20], Notes: []view.Note{}}, view.Quit{}}
	if !reflect.DeepEqual(u.effects, want) {
		t.Errorf("got %v", u.effects)
	}
}

func TestTextGrowsAndHelpIsClickable(t *testing.T) {
	u := look(t, trace("clean"))
	if scale := u.press("Ctrl+=", "Ctrl++").Draw(u.size).Scale; scale < 1.3 {
		t.Errorf("the scale is %v", scale)
	}
	u.press("?").sees("one server tick").click("Home").sees("no: one server tick", "0:00.017")
}

func TestLoadingShowsProgress(t *testing.T) {
	file := gallery("lossy-arena")
	open := func() *record.Reader { return must(record.NewReader(bytes.NewReader(file), "file")) }
	u := &user{Viewer: view.New("file", open(), view.Progress{End: 12 * time.Second}), t: t, size: ui.Pt(1280, 720)}
	u.sees("reading 0%")
	for e := range open().Events() {
		if e.Time() > 6*time.Second {
			break
		}
		u.Add(e)
	}
	u.Update(view.Progress{End: 12 * time.Second})
	u.sees("reading 50%", "Shots 4")
	u.Update(view.Progress{End: 6 * time.Second, Done: true, Following: true})
	u.sees("following", "0:06.000", "Shot 4")
}

func oddFiles() map[string][]byte {
	damaged := gallery("lossy-arena")
	damaged[len(damaged)/2] ^= 1
	frame := func(entity string) string {
		return `{"type":"frame","t":0,"client":"` + strings.Repeat("玩家", 99) + `","render_tick":1,"entities":[` + entity + "]}\n"
	}
	shot := `{"type":"shot","t":0,"client":"` + strings.Repeat("玩家", 99) + `","shot":"` + strings.Repeat("x", 999) + `","origin":[0,0],"aim":[1,0],"render_tick":1}`
	return map[string][]byte{
		"has no ticks and no frames": []byte(session),
		"has no shots":               []byte(session + frame(`{"id":1,"pos":[1e300,0],"radius":1e-300},{"id":2,"pos":[0,0],"box":[1,0]}`)),
		"Server only":                []byte(session + `{"type":"tick","t":0,"tick":1,"entities":[]}` + "\n" + `{"type":"verdict","t":9e9,"client":1,"shot":1,"tick":1,"verdict":"hit"}`),
		"Client only":                []byte(session + frame(`{"id":1,"pos":[5,0],"radius":1,"name":"`+strings.Repeat("Игрок ", 99)+`","hp":[1]}`) + shot),
		"pose is not finite":         []byte(session + frame(`{"id":1,"pos":[NaN,0],"radius":1},{"id":2,"pos":[3,0],"radius":Infinity,"rot":NaN}`) + shot),
		"events are lost":            damaged,
	}
}

func TestOddRecordingsSayWhatIsWrong(t *testing.T) {
	for want, file := range oddFiles() {
		u := look(t, file)
		if want == "Server only" {
			u.press("Home")
		}
		u.sees(want)
		if u.size = ui.Pt(300, 200); !strings.Contains(u.text(), "too small") {
			t.Errorf("a tiny window shows %q", u.text())
		}
	}
	look(t, oddFiles()["events are lost"]).press("g").write("7.5").press("Enter").sees("Nothing is recorded from", "events lost")
	look(t, oddFiles()["Client only"]).sees("‹73A9›‹5BB6›", "Игрок").press("e").sees("hp [1]")
}

// TestAnyInputKeepsThePictureSound has a monkey use the viewer, and checks that nothing it draws is off the scale or overlaps.
func TestAnyInputKeepsThePictureSound(t *testing.T) {
	keys := strings.Fields("Space r Left Right Shift+Left ] [ Home End i o l - + , . z 0 Up Down Down Down d D c u v k Tab PageDown f a x X Ctrl+Up e t 1 2 3 4 5 p p P s Ctrl++ Ctrl+- Escape Escape")
	files := oddFiles()
	files["yard"] = gallery("yard")
	files["arena"], files["3D"], files["range"] = gallery("lossy-arena"), gallery("duel-3d"), trace("moved-muzzle")
	for name, file := range files {
		u, rng := look(t, file), rand.New(rand.NewPCG(1, uint64(len(name))))
		for step := range 400 {
			at := ui.Pt(rng.Float64()*u.size.X, 30+rng.Float64()*(u.size.Y-30))
			switch rng.IntN(8) {
			case 0:
				u.drag(at, at.Add(ui.Pt(40, 9))).send(ui.Event{Action: ui.KeyDown, Key: "Escape"})
			case 1:
				u.send(ui.Event{Action: ui.Scroll, Pos: at, Notches: 20*rng.Float64() - 10})
			case 2:
				u.size = []ui.Point{{X: 1280, Y: 720}, {X: 1920, Y: 1080}, {X: 960, Y: 540}, {X: 700, Y: 900}, {X: 390, Y: 700}}[rng.IntN(5)]
			default:
				u.press(keys[rng.IntN(len(keys))]).Advance(time.Second / 10)
			}
			u.send(ui.Event{Action: ui.Move, Pos: ui.Pt(-1, -1)})
			if problem := overlap(u.picture()); problem != "" {
				t.Fatalf("%s, step %d, at %v: %s", name, step, u.size, problem)
			}
		}
	}
}

// overlap finds text that runs into other text, unless a panel lies between the two.
func overlap(ops []ui.Op) string {
	type label struct {
		ui.Rect
		text string
	}
	var shown []label
	for _, op := range ops {
		switch p := op.Points[0]; op.Kind {
		case ui.Box:
			panel := op.Clip.Intersect(ui.Rect{X: p.X, Y: p.Y, W: op.Points[1].X - p.X, H: op.Points[1].Y - p.Y})
			shown = slices.DeleteFunc(shown, func(l label) bool {
				return op.Color.A > 0xa0 && panel.H > 8 && panel.W > 8 && !panel.Intersect(l.Rect).Empty()
			})
		case ui.Text:
			box := op.Clip.Intersect(ui.Rect{X: p.X, Y: p.Y - 0.7*op.Font.Size, W: op.Font.Width(op.Text), H: 0.8 * op.Font.Size})
			for _, other := range shown {
				if !box.Intersect(other.Rect).Empty() {
					return fmt.Sprintf("%q overlaps %q", op.Text, other.text)
				}
			}
			shown = append(shown, label{box, op.Text})
		}
	}
	return ""
}
