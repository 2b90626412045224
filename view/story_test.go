package view_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func TestTheWhyPanelLeadsWithTheStory(t *testing.T) {
	u := look(t, gallery("yard")).sees("The server tested where the target was 67 ms later.", "no: stands for", "no: shot_stamp", "no: truth at the tick claimed")
	if story, check, evidence := u.find("The server tested where").Y, u.find("What to check").Y, u.find("Evidence").Y; story >= check || check >= evidence {
		t.Errorf("the story is at %v, what to check at %v, and the evidence at %v", story, check, evidence)
	}
	look(t, gallery("duel-3d")).sees("something was in the way", "no: pose drawn")
}

func TestSearch(t *testing.T) {
	u := look(t, gallery("yard")).sees("Shots 18")
	for words, want := range map[string]string{
		"rewind": "Shots 10", "torso disputed": "Shots 4", "RIFLE sniper": "Shots 18", "client 2": "Shots 0", "#7": "Shots 1", "shotgun": "Shots 0",
	} {
		u.press("/").write(words).sees(want).press("Escape").sees("Shots 18")
	}
	u.at("4").press("n").write("felt wrong").press("Enter", "Home", "/").write("felt").sees("Shots 5").press("Enter").sees("Shot 2:")
	u.press("Escape").sees("Shots 18")

	u = look(t, gallery("lossy-arena")).at("1").sees("Shots 11").click("Search").write("client 2").sees("Shots 13")
	u.press("Enter").sees("Client 2 fired")
	look(t, game("prediction-healthy")).press("/").write("teleport").sees("Corrections 1 ")
}

func TestClickingAFindingListsItsShots(t *testing.T) {
	u := look(t, game("hitscan-one-attack-not-rewound"))
	all := len(u.Shots())
	u.click("Findings").click("Shown: For client").sees("Finding: rewind_time", fmt.Sprintf("no: Shots %d ", all), "no: Shots 0")
	weapon := u.Shots()[slices.IndexFunc(u.Shots(), func(s *explain.Shot) bool { return s.Disputed.Value })].Weapon
	for range all {
		u.press("Up").sees("Weapon " + weapon)
	}
	u.click("Finding: rew").sees(fmt.Sprintf("Shots %d ", all))
}

func TestCopyingAndComingBack(t *testing.T) {
	u := look(t, gallery("yard")).at("7").in("orbit").click("Copy text").press("Y", "Right", "s", "Y")
	if copied := u.effects[0].(view.Copy).Text; copied != u.Shots()[6].Account() {
		t.Errorf("it copied %q", copied)
	}
	if got, want := u.effects[1].(view.CopyPlace).Place, (view.Place{Client: "1", Shot: "7", Projection: "orbit"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	other := look(t, gallery("yard"))
	must(0, other.Show(u.effects[2].(view.CopyPlace).Place))
	if other.Place() != u.Place() || !other.Place().At.Set {
		t.Errorf("it came back to %+v, not %+v", other.Place(), u.Place())
	}
	other.sees("Victim: runner", "0:02.817")
	if err := other.Show(view.Place{Client: "1", Shot: "99"}); err == nil || err.Error() != "client 1 has no shot 99" {
		t.Error(err)
	}
}

func TestOpeningAnotherFile(t *testing.T) {
	u := look(t, trace("clean")).click("Open")
	u.Offer("matches", []string{"a.hsr", "b.hsr", "bb.hsr"})
	u.sees("Open from matches", "a.hsr").write("b").sees("no: a.hsr").press("Down", "Enter").sees("no: Open from")
	u.Offer("matches", nil)
	u.send(ui.Event{Action: ui.Paste, Key: "/else/where.hsr\n"}).press("Enter")
	if want := []view.Effect{view.Open{}, view.Open{Name: "bb.hsr"}, view.Open{Name: "/else/where.hsr"}}; !reflect.DeepEqual(u.effects, want) {
		t.Errorf("got %v", u.effects)
	}
}

func TestOverlappingShotsShowTheirNumberAndShare(t *testing.T) {
	text := session + `{"type":"mark","t":0,"text":"start"}` + "\n"
	for n, verdict := range []string{"refused", "hit", "hit", "hit"} {
		text += fmt.Sprintf(`{"type":"frame","t":5.0%d,"client":1,"render_tick":1,"entities":[{"id":7,"pos":[5,0],"radius":1}]}
{"type":"shot","t":5.0%[1]d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":1}
{"type":"verdict","t":5.0%[1]d,"client":1,"shot":%[1]d,"tick":1,"verdict":%q}
`, n, verdict)
	}
	u := look(t, []byte(text+`{"type":"mark","t":10,"text":"end"}`)).sees("no: buffer", "no: snapshots", "no: corrections", "marks")
	ops := u.picture()
	i := slices.IndexFunc(ops, func(op ui.Op) bool { return op.Text == "4" })
	width := func(op ui.Op) float64 { return op.Points[1].X - op.Points[0].X }
	if share := width(ops[i-1]) / width(ops[i-2]); math.Abs(share-0.25) > 1e-6 {
		t.Errorf("the bar is %v full", share)
	}
	u.send(ui.Event{Action: ui.Move, Pos: ops[i].Points[0]}).sees("4 shots, of which 1 disputed")
	if few, all := u.find("overview").Y, look(t, trace("clean")).find("overview").Y; few < all+60 {
		t.Errorf("the timeline starts at %v with few lanes, and at %v with all", few, all)
	}
}

func TestGraphsHaveAScaleAndTheValueAtTheCursor(t *testing.T) {
	u := look(t, gallery("drained-buffer")).press("g").write("1").press("Enter").sees("delay 134 ms 0 50 ms")
	u.press("End").sees("no: delay 134 ms 0 50 ms")
}

func TestNothingIsClippedAt720p(t *testing.T) {
	for name, file := range map[string][]byte{
		"yard": gallery("yard"), "arena": gallery("lossy-arena"), "OpenArena": gallery("openarena-short-history"),
		"pellets": game("hitscan-animation-not-rewound"), "grenade": game("projectile-other-gravity"), "ramp": game("prediction-ramp"),
	} {
		u := look(t, file).in("best")
		for _, key := range []string{"f", "Down", "Down", "d", "s", "s", "p", "?"} {
			for _, op := range u.press(key).picture() {
				box := ui.Rect{X: op.Points[0].X, Y: op.Points[0].Y - 0.7*op.Font.Size, W: op.Font.Width(op.Text), H: 0.7 * op.Font.Size}
				if seen := op.Clip.Intersect(box); op.Kind == ui.Text && (strings.HasSuffix(op.Text, "…") || seen.W*seen.H < 0.99*box.W*box.H) {
					t.Errorf("%s, after %s: %q is clipped", name, key, op.Text)
				}
			}
		}
	}
}

func TestAPhoneGetsTheWholeViewer(t *testing.T) {
	u := look(t, gallery("yard")).in("best")
	u.size = ui.Pt(390, 700)
	u.sees("runner as drawn", "The server tested where", "Shots 18", "Play", "Add note", "no: too small")
	if u.Draw(u.size).Scale < 1 || u.find("runner as drawn").Y > u.find("Shots 18").Y {
		t.Error("it should be stacked, at full size")
	}
}

func TestItPointsToCheckWhenTheRecordingLooksWrong(t *testing.T) {
	for perSecond, want := range map[float64]string{1: "no: replay check", 1000: "run replay check"} {
		text := session
		for tick := range 120 {
			text += fmt.Sprintf(`{"type":"tick","t":%v,"tick":%d,"entities":[]}`+"\n", perSecond*float64(tick)/60, tick)
		}
		look(t, []byte(text)).sees(want)
	}
}

func TestItSaysWhenTimeStartsAgain(t *testing.T) {
	for second, want := range map[int]string{6: "no: starts again", 0: "Round 1 of 2: t starts again"} {
		look(t, fmt.Appendf([]byte(session), `{"type":"tick","t":5,"tick":1,"entities":[]}`+"\n"+`{"type":"tick","t":%d,"tick":2,"entities":[]}`, second)).sees(want)
	}
}

func TestACorrectionInAFlatWorldOpensLargeEnoughToSee(t *testing.T) {
	u := look(t, gallery("rubber-band")).sees("100 px")
	if err := u.Project("best"); err != nil {
		t.Fatal(err)
	}
	u.press("Down").sees("no: 100 px", "they part again at input")
}

func TestItOpensWhereTheBufferRanOut(t *testing.T) {
	look(t, gallery("drained-buffer")).sees("ran out from 3 s", "0:03.156 frame")
}
