package view_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

// reportOf opens the clip of the incident that a recording opens on.
func reportOf(t *testing.T, file []byte) *user {
	var clip bytes.Buffer
	in := look(t, file).press("b").effects[0].(view.WriteReport).Incident
	r := must(edit.Seekable(must(record.NewReader(bytes.NewReader(file), "file"))))
	must(0, edit.ClipIncident(&clip, r, in, edit.ClipOptions{}))
	return look(t, clip.Bytes()).in("best")
}

func TestAReportOffersWhatOneIncidentNeeds(t *testing.T) {
	u := reportOf(t, gallery("yard")).sees("sniper shot at runner at 0:04.000", "At the firing", "tick drawn fired judged")
	u.sees("no: Search", "no: Findings", "no: Finding,", "no: Any cause", "no: Notes", "no: Next dispute", "no: buffer")
	u.press("/").write("m").sees("At the verdict", "0:04.067").press("m").sees("At the tick drawn", "server tick 233")
	u.click("Firing").sees("At the firing").press("Right").sees("no: At the")
	u.press("?").sees("one drawn frame", "no: search the", "no: filter by", "no: next client", "no: next list")
	if text := u.press("Escape", "y").effects[0].(view.Copy).Text; !strings.Contains(text, "sniper hit the") || strings.Contains(text, "You") {
		t.Errorf("it copied %s", text)
	}
	look(t, gallery("yard")).press("?").sees("search the", "filter by", "next client", "next list")
}

func TestEveryIncidentOpensAtATimeThatItsTextNames(t *testing.T) {
	addressed := regexp.MustCompile(`(?i)\byou(r|rself)?\b|\b(client \d+|sniper|or) were\b`)
	for _, file := range [][]byte{gallery("lossy-arena"), gallery("rocket"), gallery("yard"), gallery("rubber-band"), trace("clean-120ms"), []byte(bounce)} {
		u := look(t, file)
		for _, in := range slices.Concat(u.Incidents(explain.ShotKind), u.Incidents(explain.CorrectionKind)) {
			u.SelectIncident(in)
			page := u.Describe(ui.Point{}, ui.Point{}, false)
			if why := page.Why; !strings.Contains(why.Title, page.Transport.Clock) || addressed.MatchString(why.Headline) {
				t.Errorf("at %s: %s. %s", page.Transport.Clock, why.Title, why.Headline)
			}
		}
	}
}

func TestEveryCauseHasWords(t *testing.T) {
	for _, kind := range explain.Kinds() {
		seen := map[string]bool{"": true}
		for _, entry := range kind.Causes {
			if seen[entry.Title] || len(entry.Title) > 24 {
				t.Errorf("the %s's cause %s is called %q", kind.Name, entry.Cause, entry.Title)
			}
			seen[entry.Title] = true
		}
	}
}

func TestSearchTakesTheWordsOnTheScreen(t *testing.T) {
	shot := func(n int, weapon, verdict string) string {
		return strings.ReplaceAll(standingShot(n, `"weapon":"`+weapon+`"`, verdict), `"id":7,`, fmt.Sprintf(`"id":7,"name":"player %d",`, n))
	}
	missed := `"verdict":"refused","reason":"ammo"`
	u := look(t, []byte(session+shot(4, "shotgun", missed)+shot(14, "shotgun", hitsIt)+shot(30, "rifle", missed)+shot(307, "rifle", hitsIt)))
	for words, want := range map[string]int{
		"shotgun disputes": 1, "dispute": 2, "player 4": 1, "player 1": 4, "30": 1, "shot 30": 1, "shot #14": 1, "client 30": 0, "0:14.000": 1,
		"refused by a rule": 2, "both sides agree": 2, "rifle, (rule)": 1, "tick 840": 1, "server agreed": 2, "unheard": 0,
	} {
		u.press("/").write(words).sees(fmt.Sprintf("Shots %d ", want)).press("Escape")
	}
	look(t, game("prediction-ramp")).press("/").write("input 176").sees("Corrections 1 ").press("Enter").sees("Correction at input 176")

	u = look(t, game("hitscan-animation-not-rewound"))
	detailed := u.Shots()[slices.IndexFunc(u.Shots(), func(s *explain.Shot) bool { return s.Detail != "" })].Incident().Standing()
	u.press("/").write(detailed).press("Enter").sees("(" + detailed + ")")
}

func TestGoToAndNextWorkForEveryKind(t *testing.T) {
	goTo := func(u *user, where string) *user { return u.press("g").write(where).press("Enter") }
	u := look(t, game("prediction-ramp"))
	for _, where := range []string{"input 176", "Correction 176", "#176"} {
		goTo(u.press("Home", "Down"), where).sees("Correction at input 176")
	}
	u.click("Next fault").sees("no: Correction at input 176", "avoidable").press("D").sees("Correction at input 176")
	goTo(u, "input 1").sees("the recording has no correction 1")

	u = look(t, gallery("stutter"))
	first := u.Incidents(explain.GlitchKind)[0]
	u.ShowClient(first.Client.String())
	goTo(u.press("End"), fmt.Sprintf("glitch %.1f", first.T.Seconds())).sees("Glitch: ", "from "+explain.Clock(first.T))
	u.press("End", "D").sees("Glitch: ", "no: No earlier")
}

func TestANoteLeadsBackToWhatItIsAbout(t *testing.T) {
	writer := look(t, gallery("lossy-arena")).at("3").press("c", "Down", "Right", "Right", "n").write("this one").press("Enter")
	want := writer.Place()
	writer.press("Home", "n").write("nothing").press("Enter")

	u := look(t, gallery("lossy-arena")).at("1")
	u.SetNotes(writer.Notes())
	if got := u.click("Notes 2").press("Down", "Down").sees("Note: this one").Place(); got != want {
		t.Errorf("it leads to %+v, not %+v", got, want)
	}
	if got := u.at("1").clickAt(u.find("this one").Sub(ui.Pt(12, 0))).Place(); got != want {
		t.Errorf("its mark on the timeline leads to %+v", got)
	}
	if got := u.press("Up").sees("Note: nothing").Place(); got.Shot != want.Shot || writer.Notes()[0].About != "" {
		t.Errorf("a note about nothing leads to %+v", got)
	}
}

func TestTheLegendHasWhatIsDrawn(t *testing.T) {
	legend := func(u *user) (labels []string) {
		for _, swatch := range u.Describe(ui.Pt(900, 500), ui.Point{}, false).Camera.Legend {
			labels = append(labels, swatch.Label)
		}
		return slices.Sorted(slices.Values(labels))
	}
	u := look(t, gallery("yard"))
	for projection, want := range map[string]string{
		"eye": "part hit on screen, the shot, the target", "victim": "the shooter, the shot", "orbit": "part hit on screen, the shooter, the shot, the target",
	} {
		if got := strings.Join(legend(u.in(projection)), ", "); got != want {
			t.Errorf("%s: the legend has %s", projection, got)
		}
	}
	if got := legend(u.in("eye").press("1")); !slices.Equal(got, []string{"the shot"}) {
		t.Errorf("with nothing drawn, it has %q", got)
	}
}

func TestTheTargetStandsApartAndNoTextIsOnABody(t *testing.T) {
	u := look(t, gallery("lossy-arena")).press("a")
	for _, shot := range u.Shots() {
		u.Select(shot)
		discs := slices.DeleteFunc(u.discs(), func(op ui.Op) bool { return op.Clip.H < 200 })
		if targets := slices.DeleteFunc(slices.Clone(discs), func(op ui.Op) bool { return op.Color.B != 0xfd }); len(targets) > 1 {
			t.Errorf("shot %s: %d bodies have the target's colour", shot.Number(), len(targets))
		}
		for _, op := range u.picture() {
			text := ui.Rect{X: op.Points[0].X, Y: op.Points[0].Y - 0.7*op.Font.Size, W: op.Font.Width(op.Text), H: 0.7 * op.Font.Size}
			covers := func(body ui.Op) bool {
				return body.Color.B > 0x80 && body.Clip.Intersect(text).Contains(body.Points[0])
			}
			if op.Kind == ui.Text && !strings.HasSuffix(op.Text, "side") && slices.ContainsFunc(discs, covers) {
				t.Errorf("shot %s: %q is on a body", shot.Number(), op.Text)
			}
		}
	}
}

func TestALabelEndsOnItsOwnBodyWhereTwoOverlap(t *testing.T) {
	moved := strings.Replace(standingShot(1, `"weapon":"rifle"`, `"verdict":"miss"`), `"rewound":[{"id":7,"pos":[9,0]`, `"rewound":[{"id":7,"pos":[9,-1.2]`, 1)
	u := look(t, []byte(session+moved)).press("f").sees("as drawn", "as tested")
	drawn, ops := u.discs()[0], u.picture()
	tested := ops[slices.IndexFunc(ops, func(op ui.Op) bool { return op.Kind == ui.Circle && op.Width == 2.5 && op.Radius > 20 })]
	ends := 0
	for _, op := range ops {
		on := func(body ui.Op) bool { return op.Points[0].Sub(body.Points[0]).Len() < body.Radius }
		if op.Kind == ui.Circle && op.Radius == 2 && (on(drawn) || on(tested)) {
			if ends++; on(drawn) == on(tested) || on(tested) != (op.Color == tested.Color) {
				t.Errorf("a leader of the colour %v ends at %v", op.Color, op.Points[0])
			}
		}
	}
	if ends < 2 {
		t.Errorf("%d leaders end on a body", ends)
	}
}

func TestSideBySideFollowsTheClockAndHasNoEmptyPane(t *testing.T) {
	u := look(t, gallery("yard")).in("eye").press("s").sees("Shooter: sniper drawing tick 233.0", "Server at tick 240")
	before := u.solids()
	u.press("Right", "Right").sees("Shooter: sniper drawing tick 235.0", "Server at tick 242")
	if after := u.solids(); bytes.Equal(before[0].Pix, after[0].Pix) || bytes.Equal(before[2].Pix, after[2].Pix) {
		t.Error("a screen stands still")
	}
	u = look(t, gallery("duel-3d")).press("s").sees("No recorded client was playing the target", "no: Victim:")
	if panes := u.solids(); len(panes) != 2 || panes[0].Rect.Dx() < 390 {
		t.Errorf("there are %d panes, %d wide", len(panes), panes[0].Rect.Dx())
	}
}

func TestALaptopListsEightRows(t *testing.T) {
	u := look(t, gallery("yard"))
	u.size = ui.Pt(1366, 650)
	if rows := strings.Count(u.sees("Shot Time Screen Server Cause").text(), " #"); rows < 8 {
		t.Errorf("it lists %d", rows)
	}
}
