package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/view/ui"
)

// hover rests the pointer on a text.
func (u *user) hover(text string) *user {
	u.t.Helper()
	return u.send(ui.Event{Action: ui.Move, Pos: u.find(text)})
}

// standingShot is one at second n, at a target that stands still. Each side's event ends with more fields.
func standingShot(n int, fired, judged string) string {
	return fmt.Sprintf(`{"type":"tick","t":%d,"tick":%d,"entities":[{"id":7,"pos":[9,0],"radius":1}]}
{"type":"frame","t":%[1]d,"client":1,"render_tick":%[2]d,"entities":[{"id":7,"pos":[9,0],"radius":1}]}
{"type":"shot","t":%[1]d,"client":1,"shot":%[1]d,"origin":[0,0],"aim":[1,0],"render_tick":%[2]d,%[3]s}
{"type":"verdict","t":%[1]d,"client":1,"shot":%[1]d,"tick":%[2]d,"rewind_tick":%[2]d,"rewound":[{"id":7,"pos":[9,0],"radius":1}],%[4]s}
`, n, 60*n, fired, judged)
}

const hitsIt = `"verdict":"hit","target":7`

func TestProofIsListedExplainedAndSearched(t *testing.T) {
	text := session + standingShot(1, `"effect":{"backstab":true}`, hitsIt+`,"effect":{"backstab":false}`) +
		standingShot(2, `"weapon":"rifle"`, `"verdict":"miss","weapon":"pistol"`)
	u := look(t, []byte(text)).at("1")
	u.sees("shown by the recording: effects differ (effect).", "hit, but backstab differs", "no: effects differ?", "rays differ?", "? likely cause", "no: may be")
	u.hover("rays differ?").sees("the cause may be ray/weapon")
	u.click("rays differ?").sees("It may be that", "To decide, write the same names", "Likely cause, not proved: rays differ (ray/weapon)", "but the weapon differs", "no: the ray as tested")
	for search, want := range map[string]string{"likely": "Shot 2", "shown": "Shot 1", "backstab": "Shot 1"} {
		u.press("/").write(search).press("Enter").sees("Shots 1", want).press("Escape")
	}
}

func TestALikelyCauseNamesItsRivalsAndWhatToRecord(t *testing.T) {
	// The Explanation of this shot has neither.
	look(t, trace("endless-line")).at("24").sees("Likely cause, not proved", "may instead be ray", "To decide, write the server's own")
}

func TestWhatIsByDesignIsNoFaultAndDoesNotLead(t *testing.T) {
	var shots string
	for n := 1; n <= 8; n++ {
		shots += standingShot(n, `"effect":{"backstab":true}`, hitsIt+`,"effect":{"backstab":false}`)
	}
	chosen := strings.Replace(session, "}", `,"by_design":["effect"]}`, 1)
	refused := standingShot(9, `"weapon":"rifle"`, `"verdict":"refused","reason":"ammo"`)

	look(t, []byte(session+shots+refused)).sees("Finding, shown: ", "(effect)", "What to check").press("Tab").sees("Shown: For client 1")
	look(t, []byte(chosen+shots+refused)).sees("Shot 9: refused")
	u := look(t, []byte(chosen+shots)).sees("By design: ", "(effect), which is by design.", "no: Finding,", "no: What to check")
	for _, op := range u.press("Tab").sees("By design: For client 1").picture() {
		if strings.HasPrefix(op.Text, "By design") && op.Color.R > op.Color.B {
			t.Errorf("%q has the colour of a fault", op.Text)
		}
	}
}
